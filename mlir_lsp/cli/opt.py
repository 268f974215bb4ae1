"""`mlir-lsp opt`: reads MLIR, runs passes on it and prints it, with mlir-opt's flags."""

import argparse
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mlir_lsp.cli import expectations
from mlir_lsp.cli.configuration import project_of
from mlir_lsp.cli.definitions import require_sound_definitions
from mlir_lsp.cli.inputs import STDIN, display_name, read_input, writing_to
from mlir_lsp.cli.render import printable, render
from mlir_lsp.document.advice import advised
from mlir_lsp.document.document import Document, misspelling, to_diagnostic
from mlir_lsp.document.part import Part
from mlir_lsp.document.registration import unregistered_ops
from mlir_lsp.document.splitting import MARKER, Splitting
from mlir_lsp.execution.protocol import LEVELS
from mlir_lsp.execution.steps import Descent, View
from mlir_lsp.ir.module import Module
from mlir_lsp.ir.problems import Undefined
from mlir_lsp.pipeline.base import Pass
from mlir_lsp.pipeline.manager import Step
from mlir_lsp.pipeline.old_names import fate_of_pass
from mlir_lsp.pipeline.parsing import parse_pipeline, parse_step
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.pipeline.shell import LENIENT, Input
from mlir_lsp.pipeline.upstream import CommandWriter
from mlir_lsp.project.config import Config
from mlir_lsp.project.configuration.libraries import declared_passes, passes_of
from mlir_lsp.rewrite.errors import PassError, PipelineError
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span
from mlir_lsp.source.reading import TextFile
from mlir_lsp.source.writing import rewrite, write_file
from mlir_lsp.syntax.printer import print_module
from mlir_lsp.verify.copies import take_module
from mlir_lsp.verify.places import Places

_WRONG_USAGE = 2
_UNKNOWN = "unknown-dialect"
#: Assemblers differ in what starts a line comment, but all take the form of C.
_COMMENTS = {"mlir": "// {}", "llvm": "; {}", "asm": "/* {} */"}
_SWITCHES = {
    "allow-unregistered-dialect": "accept ops, types and attributes of unknown dialects",
    "mlir-print-op-generic": "print ops in generic form",
    "mlir-print-debuginfo": "print the location of each op and block argument",
    "mlir-print-ir-after-all": "print the IR after each pass, on stderr",
    "print-source-lines": "end each printed line with the source line that it came from",
    "print-command": "print the equivalent mlir-opt command, on stderr",
}
#: Flags whose value may be left out, and what it then is.
_IMPLIED = {"split-input-file": MARKER, expectations.FLAG: expectations.ALL}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # With a flag for each pass, the usage that argparse writes would bury the error that follows it.
    parser.usage = "%(prog)s [FILE] [--PASS[=OPTIONS] ...] [--lower-to LEVEL] [-o FILE] [other flags]"
    parser.add_argument("file", metavar="FILE", nargs="?", default=STDIN, help="the input; by default, stdin")
    parser.add_argument("-o", dest="output", default="-", metavar="FILE", help="the output; by default, stdout")
    parser.add_argument("--pass-pipeline", "-p", metavar="TEXT", help="as in 'builtin.module(func.func(lower-affine))'")
    parser.add_argument("--lower-to", choices=LEVELS, help="after any passes given, choose those that reach this level")
    about = f"treat each part between markers on its own; with no `=MARKER`, that is `{MARKER}`"
    parser.add_argument("--split-input-file", nargs="?", default="", metavar="=MARKER", help=about)
    expectations.add_flag(parser)
    for flag, summary in _SWITCHES.items():
        parser.add_argument(f"--{flag}", action="store_true", help=summary)
    parser.add_argument("--mlir-disable-threading", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--pass", dest="passes", action="append", default=[], help=argparse.SUPPRESS)
    passes = parser.add_argument_group(
        "passes",
        "They run in the order given. Options: --PASS='name=value other=1'. A lowering in mlir-lsp.toml is --NAME",
    )
    for name, pass_ in PASSES.items():
        passes.add_argument(f"--{name}", action="store_true", help=_help(pass_))


def respell(word: str) -> str:
    """What mlir-opt takes and argparse cannot: one dash for two, and a pass with or without `=options`."""
    bare = word.lstrip("-")
    name, _, value = bare.partition("=")
    if bare != word and name in _IMPLIED:
        return f"--{name}={value or _IMPLIED[name]}"
    if bare != word and name in (*_SWITCHES, "pass-pipeline", "lower-to", "mlir-disable-threading", "pass", "help"):
        return f"--{bare}"
    # Any other long option may be one of the project's lowerings, which are not known until its file is.
    is_pass = name in PASSES or fate_of_pass(name)
    return f"--pass={bare}" if (bare != word and is_pass) or (word.startswith("--") and name) else word


def _help(pass_: Pass) -> str:
    options = "".join(f"; {option.name}: {option.summary}" for option in pass_.options)
    return f"{pass_.summary}{options}".replace("%", "%%")


def _steps(arguments: argparse.Namespace, passes: Mapping[str, Pass]) -> list[Step]:
    if arguments.pass_pipeline is None:
        return [parse_step(*word.split("=", 1), passes=passes) for word in arguments.passes]
    if arguments.passes:
        raise PipelineError("--pass-pipeline cannot be used together with passes given one by one")
    return parse_pipeline(arguments.pass_pipeline, passes)


def run(arguments: argparse.Namespace) -> int:
    config, registry = project_of(arguments.file)
    try:
        steps = _steps(arguments, passes_of(config, registry))
    except PipelineError as error:
        print(f"mlir-lsp opt: error: {printable(str(error))}", file=sys.stderr)
        return _WRONG_USAGE
    file = read_input(arguments.file)
    document = Document(file.text, registry, Splitting(arguments.split_input_file)).analyse()
    require_sound_definitions(arguments.file, document)
    diagnostics = [] if document.parts else document.diagnostics()
    parts = [part for part in document.parts if part.is_mlir]
    outputs = [_output_of(document, part, steps, config, arguments, diagnostics) for part in parts]
    if arguments.verify_diagnostics:
        diagnostics = expectations.verify_diagnostics(document, diagnostics, arguments.verify_diagnostics)
    for diagnostic in diagnostics:
        print(render(display_name(arguments.file), document, diagnostic), file=sys.stderr)
    failed = _has_errors(diagnostics)
    # Like mlir-opt, never replace a file with the output of a failed run.
    if arguments.output == "-" or not failed:
        _write(arguments, f"{MARKER}\n".join(outputs), file, document.line_end)
    return int(failed)


def _has_errors(diagnostics: Sequence[Diagnostic]) -> bool:
    return any(diagnostic.severity is Severity.ERROR for diagnostic in diagnostics)


def _problems_of(part: Part, config: Config, allow_unregistered: bool) -> list[Diagnostic]:
    places = Places(part)
    faults = [to_diagnostic(problem, node, places) for node, problem in part.problems if problem.code != _UNKNOWN]
    found = []
    for node, problem in part.problems:
        if problem.code != _UNKNOWN:
            continue
        if error := misspelling(problem, node, part, config, lambda: allow_unregistered):
            faults.append(error)
        elif not allow_unregistered:
            dialect = problem.reason_as(Undefined).name
            message = f"dialect '{dialect}' is not registered; to accept it, pass --allow-unregistered-dialect"
            found.append(replace(to_diagnostic(problem, node, places), severity=Severity.ERROR, message=message))
    found += advised(faults, lambda _: part)
    if config.registered is not None and not allow_unregistered:
        unlisted = unregistered_ops([part], config.registered)
        found += config.apply(to_diagnostic(problem, op, places) for _, op, problem in unlisted)
    return sorted(found, key=lambda diagnostic: diagnostic.span)


def _output_of(
    document: Document,
    part: Part,
    steps: Sequence[Step],
    config: Config,
    arguments: argparse.Namespace,
    diagnostics: list[Diagnostic],
) -> str:
    """Empty if it fails. What there is to say is added to `diagnostics`."""

    def line_of(offset: int) -> int:
        return document.buffer.position(offset)[0]

    def text_of(module: Module) -> str:
        if arguments.print_source_lines:
            return _with_source_lines(descent.view("output", arguments.mlir_print_op_generic))
        return print_module(module, part.registry, arguments.mlir_print_op_generic)

    def dump(step: Step, module: Module) -> None:
        print(f"{MARKER}// IR Dump After {step.pass_.name} //----- //\n{text_of(module)}", file=sys.stderr)

    found = _problems_of(part, config, arguments.allow_unregistered_dialect)
    diagnostics += found
    if _has_errors(found):
        return ""
    add_location = None
    if arguments.mlir_print_debuginfo:
        from mlir_lsp.document.default_locations import DefaultLocations

        add_location = DefaultLocations(part, display_name(arguments.file), document.buffer).add
    module = take_module(part, add_location)
    declared = declared_passes(config, part.registry)
    writer = _command_writer(part, arguments) if arguments.print_command else None
    after_each = dump if arguments.mlir_print_ir_after_all else None
    descent = Descent(module, part.registry, line_of, declared, after_each, writer)
    try:
        descent.through(steps, is_whole=not arguments.lower_to and not arguments.verify_diagnostics)
        listings = descent.to_level(arguments.lower_to) if arguments.lower_to else []
    except PassError as error:
        diagnostics.append(error.diagnostic(Span(part.start, part.start)))
        return ""
    diagnostics += descent.warnings
    if writer:
        command, omitted = writer.command()
        print(command, *(f"# It leaves out {each}." for each in omitted), sep="\n", file=sys.stderr)
    if listings:
        return _with_source_lines(listings[-1]) if arguments.print_source_lines else listings[-1].text
    return text_of(module)


def _command_writer(part: Part, arguments: argparse.Namespace) -> CommandWriter:
    flags = [LENIENT] if arguments.allow_unregistered_dialect else []
    flags += ["--mlir-print-op-generic"] if arguments.mlir_print_op_generic else []
    flags += ["--mlir-print-debuginfo"] if arguments.mlir_print_debuginfo else []
    return CommandWriter(Input(part.buffer.text, None if arguments.file == STDIN else arguments.file), flags=flags)


def _with_source_lines(view: View) -> str:
    comment = "  " + _COMMENTS[view.language].format("line {}")
    lines = zip(view.text.split("\n"), view.origins, strict=False)
    return "".join(f"{text}{'' if line is None else comment.format(line + 1)}\n" for text, line in lines)


def _write(arguments: argparse.Namespace, text: str, given: TextFile, line_end: str) -> None:
    """Output that replaces its own input keeps that file's encoding and line ends."""
    path = arguments.output
    if path == "-":
        sys.stdout.write(text)
        sys.stdout.flush()
        return
    with writing_to(path):
        if os.path.isfile(path) and os.path.isfile(arguments.file) and os.path.samefile(path, arguments.file):
            rewrite(path, given, text.replace("\n", line_end))
        else:
            write_file(path, text.encode(errors="surrogateescape"))
