"""The tool's passes, from its `--help`, and the flags that run them."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from mlir_lsp.document.run_lines import PIPELINE, THIS_FILE, RunLine, split_flag
from mlir_lsp.external.opt_tool.process import Tool, ToolError
from mlir_lsp.pipeline.old_names import fate_of_pass

#: Flags that are not passes, and change only what the CHECK lines see.
_HARMLESS = ("mlir-print-op-generic", "mlir-print-local-scope", "no-implicit-module")
_section = re.compile(r"Compiler passes to run\n(.*?)(?:^ {0,2}--|\Z)", re.DOTALL | re.MULTILINE).search
_entries = re.compile(r"^( +)--([\w.-]+)\S* +- +(.*)", re.MULTILINE).findall
_names = re.compile(r"\w[\w.-]*").findall
#: Finds the names of options, except for switches such as `enable-runtime-library=false`.
_option_names = re.compile(r"(?<![\w-])([\w-]+)\s*=(?!(?:true|false)(?:[\s}]|$))").findall
#: Some passes write files, load libraries or start programs. The text of a file must not choose which.
_names_a_file = re.compile(
    r"(?:^|[-_])(?:file(?:name)?s?|paths?|dir(?:ectory)?|toolkit|libs?|librar(?:y|ies)|plugins?|output|opts)$|^[lo]$"
).search


class ToolPass(NamedTuple):
    summary: str
    #: The summary of each option, by its name.
    options: dict[str, str]


def read_passes(tool: Tool) -> dict[str, ToolPass]:
    output = tool.run(["--help"])
    section = _section(output.text)
    if section is None:
        raise ToolError(f"`{tool.name} --help` lists no passes; is it an opt tool?", output.messages)
    entries = _entries(section[1])
    passes = {}
    options = dict[str, str]()
    for indent, name, summary in entries:
        if indent == entries[0][0]:
            options = {}
            passes[name] = ToolPass(summary.strip(), options)
        else:
            options[name] = summary.strip()
    return passes


def names_in(step: str) -> list[str]:
    """Returns the names of the passes in a flag or in a piece of a pipeline."""
    name, value = split_flag(step)
    if name and name != PIPELINE:
        return [name]
    return _names(re.sub(r"\{.*?\}+|\w[\w.-]*\s*\(", " ", value or step))


def pass_flag(step: str, passes: Container[str]) -> str:
    """Returns the flag that runs a step: a pass, with or without dashes, or a piece of a pipeline. Raises ToolError."""
    name, value = split_flag(step)
    if not name:
        name = PIPELINE
        value = step if step.startswith("builtin.module(") else f"builtin.module({step})"
    if name != PIPELINE and name not in passes:
        fate = fate_of_pass(name)
        raise ToolError(f"'{name}' is not a pass of the tool" + (f"; it {fate}" if fate else ""))
    if risky := next(filter(_names_a_file, _option_names(value or "")), None):
        raise ToolError(f"the option '{risky}' names a file or a program, so it is not passed to the tool")
    if value and re.search(r"[/\\]", value):
        raise ToolError(f"the options of '{name}' hold a path, so they are not passed to the tool")
    return f"--{name}" if value is None else f"--{name}={value}"


def flags_to_run(line: RunLine, passes: Container[str]) -> tuple[list[list[str]], list[str]]:
    """Returns the flags for each run of the tool that a RUN line asks for, and the flags that are left out."""
    if not line.stages:
        raise ToolError(f"this RUN line does not give {THIS_FILE} to an opt tool")
    runs = list[list[str]]()
    omitted = list[str]()
    for stage in line.stages:
        chosen = [flag for flag in stage if split_flag(flag)[0] == PIPELINE or split_flag(flag)[0] in passes]
        kept = [flag for flag in stage if flag.lstrip("-") in _HARMLESS]
        omitted += [flag for flag in stage if flag not in chosen and flag not in kept]
        runs += [[*(pass_flag(flag, passes) for flag in chosen), *kept]] if chosen else []
    if not runs:
        raise ToolError(f"this RUN line names no pass that the tool has: {' '.join(omitted)}")
    return runs, omitted


def nested(flag: str) -> str | None:
    """Returns a flag that runs this flag's pass on each of a module's ops, or None for a pipeline."""
    name, value = split_flag(flag)
    return None if name == PIPELINE else f"--{PIPELINE}=builtin.module(any({name}{{{value or ''}}}))"


def likely_passes(
    passes: Mapping[str, ToolPass], text: str, dialects: Iterable[str], named: Container[str]
) -> list[str]:
    """Returns the passes worth offering, `named` first. Drops test passes and those for a dialect the text lacks."""
    is_used = {dialect.replace("_", "-"): f"{dialect}." in text for dialect in dialects}
    first_dialect = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(is_used, key=len, reverse=True)))})\b").search

    def is_likely(name: str) -> bool:
        found = first_dialect(name)
        return not name.startswith("test-") and (not found or is_used.get(found[0], True))

    return sorted((name for name in passes if name in named or is_likely(name)), key=lambda name: name not in named)
