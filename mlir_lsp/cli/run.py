"""`mlir-lsp run`: lowers, compiles and runs one function of a file."""

import argparse
import math
import re
import sys
from contextlib import suppress
from functools import partial
from typing import get_args

from mlir_lsp.cli.configuration import project_of
from mlir_lsp.cli.definitions import require_sound_definitions
from mlir_lsp.cli.inputs import display_name, read_input
from mlir_lsp.cli.render import printable, render
from mlir_lsp.document.document import Document
from mlir_lsp.execution.api import Run
from mlir_lsp.execution.protocol import Emit, Outcome
from mlir_lsp.execution.signatures import functions_in, no_such_function
from mlir_lsp.source.buffer import normalise_line_ends
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, or - for stdin")
    parser.add_argument("-e", "--entry", default="main", metavar="NAME", help="the function to run (default: main)")
    parser.add_argument(
        "--arg",
        action="append",
        type=str.strip,
        default=[],
        metavar="VALUE",
        help="the next argument: a number, a JSON list or a .npy file; a number fills a static shape",
    )
    parser.add_argument("--print-args", action="store_true", help="print the memref arguments afterwards")
    parser.add_argument(
        "--save", metavar="FOLDER", help="write the results, and the memref arguments that changed, as .npy files"
    )
    parser.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="stop after this long (default: never)")
    parser.add_argument("--no-checks", action="store_true", help="do not check bounds and divisions while running")
    parser.add_argument("--emit", choices=get_args(Emit), help="print LLVM IR, optimised IR or assembly; do not run")
    parser.add_argument(
        "--shared-libs",
        action="extend",
        type=lambda paths: [path for path in paths.split(",") if path],
        default=[],
        metavar="PATH,...",
        help="libraries whose functions the program may call",
    )
    # mlir-runner needs to be told these. We read the result's type from the function, and always optimise.
    parser.add_argument("--entry-point-result", help=argparse.SUPPRESS)
    parser.add_argument("-O", choices=list("0123"), help=argparse.SUPPRESS)


def respell(word: str) -> str:
    """mlir-runner takes one dash for two. A space keeps argparse from taking `-1e3` or `-inf` for a flag."""
    if word.partition("=")[0] in ("-entry-point-result", "-shared-libs"):
        return f"-{word}"
    return f" {word}" if re.fullmatch(r"-(\.?\d[\w.+-]*|inf|nan)", word) else word


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of seconds")


def run(arguments: argparse.Namespace) -> int:
    name, entry = display_name(arguments.file), arguments.entry.removeprefix("@")
    text = normalise_line_ends(read_input(arguments.file).text)
    config, registry = project_of(arguments.file)
    require_sound_definitions(arguments.file, Document(text, registry))
    part = _part_with(entry, Document(text, registry))
    if isinstance(part, str):
        print(printable(f"{name}: error: {part}"), file=sys.stderr)
        return 1
    outcome = Run(
        text[part.start : part.end],
        entry,
        arguments.arg,
        arguments.timeout,
        not arguments.no_checks,
        shared_libs=arguments.shared_libs,
        emit=arguments.emit,
        print_arguments=arguments.print_args,
        path=arguments.file,
        save=arguments.save,
        entry_option="-e",
    ).wait(partial(print, end="", flush=True), partial(print, end="", file=sys.stderr, flush=True))
    # No run-time check catches these, and the numbers that come of them may look right. Other files are spared a parse.
    if outcome.status == "ok" and re.search(r"tensor\.empty|alloc_tensor", text):
        _warn_of_undefined_results(name, Document(text, registry, config=config), part)
    if outcome.status != "ok":
        print(_explain(name, Document(text, registry), part, outcome), file=sys.stderr)
    return int(outcome.status != "ok")


def _warn_of_undefined_results(name: str, document: Document, part: Span) -> None:
    from mlir_lsp.document.linting import lint

    for found in lint(document.analyse(), Severity.WARNING):
        if found.code == "uninitialised-accumulator" and part.start <= found.span.start < part.end:
            print(render(name, document, found), file=sys.stderr)


def _part_with(entry: str, document: Document) -> Span | str:
    """The first part that defines the entry, or why there is none."""
    if len(document.splitting.pieces(document.buffer.text)) == 1:
        return Span(0, len(document.buffer))
    parts = [part for part in document.analyse().parts if part.is_mlir]
    for part in parts:
        if any(function.symbol_name == entry for function in functions_in(part.root)):
            return Span(part.start, part.start + len(part.buffer))
    return no_such_function(entry, [function for part in parts for function in functions_in(part.root)], "-e")


def _explain(name: str, document: Document, part: Span, outcome: Outcome) -> str:
    if outcome.status == "error":
        found = document.analyse().diagnostics()
        errors = [d for d in found if d.severity is Severity.ERROR and part.start <= d.span.start <= part.end]
        if errors:
            return "\n".join(render(name, document, error) for error in errors)
    if outcome.span is None:
        return printable(f"{name}: error: {outcome.message}")
    span = outcome.span.shifted(part.start)
    return render(name, document, Diagnostic("run-failed", Severity.ERROR, outcome.message, span))
