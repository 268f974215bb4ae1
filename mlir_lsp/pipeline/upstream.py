"""The `mlir-opt` command that does what our passes did, and the list of what it cannot do."""

import os
import shutil
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.interfaces.calls import defines_function
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Pass
from mlir_lsp.pipeline.manager import Step
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.pipeline.shell import LENIENT, Command, Input, piped

MLIR_OPT = "mlir-opt"
#: The passes of mlir-opt that we lack, and that it takes only on a module.
_ON_MODULES = ("convert-math-to-funcs", "convert-math-to-libm")
_ERASE_SCRIPTS = "test-transform-dialect-erase-schedule"
_AFTER_MLIR_OPT = {
    "llvm-ir": [["mlir-translate", "--mlir-to-llvmir"]],
    "asm": [["mlir-translate", "--mlir-to-llvmir"], ["opt", "-O3"], ["llc", "-O3", "-mcpu=native"]],
}


class _Element(NamedTuple):
    """A pass in a pipeline."""

    nesting: tuple[str, ...]
    text: str


class CommandWriter:
    """Follows the passes that run on a module. What mlir-opt needs for each depends on the ops that it meets.

    `tool` is mlir-opt, or a project's own. `flags` are those that it needs beside the pipeline.
    """

    def __init__(self, given: Input, tool: str = MLIR_OPT, flags: Sequence[str] = ()) -> None:
        self._given = given
        self._tool = tool
        self._flags = list(flags)
        self._elements: list[_Element] = []
        self._omitted: list[str] = []
        #: The elements and omissions that the running step will add if it succeeds.
        self._pending: tuple[list[_Element], list[str]] = [], []
        self._level: str | None = None
        #: The ops and dialects that have been present since planning began.
        self._met: set[str] = set()

    def start(self, root: Operation) -> None:
        """Allows unregistered dialects if need be: mlir-opt reads a project's own ops only in generic form."""
        dialects = sorted({op.definition.dialect for op in root.walk()})
        foreign = [dialect for dialect in dialects if not bundled_registry().knows(dialect)]
        if foreign and self._tool == MLIR_OPT and LENIENT not in self._flags:
            self._flags.append(LENIENT)
            self._omitted += [f"the dialect '{name}', which only your project's opt tool has" for name in foreign]

    def start_planning(self, level: str, drops_scripts: bool) -> None:
        self._level = level
        if drops_scripts:
            self._elements.append(_Element((), _ERASE_SCRIPTS))

    def before(self, step: Step, root: Operation) -> None:
        pass_ = step.pass_
        if pass_.upstream is None:
            self._pending = [], [f"the pass '{pass_.name}'"]
            return
        present = {each for op in root.walk() for each in (op.name, op.definition.dialect)}
        self._met = self._met | present if self._level else present
        elements = []
        for each in pass_.upstream_passes(self._level, self._met):
            options = " ".join(_options(pass_)) if each == pass_.name else ""
            text = f"{each}{{{options}}}" if options else each
            elements += [_Element(nesting, text) for nesting in _nestings(each, step.nesting, root)]
        self._pending = elements, list(pass_.upstream_gaps(root))

    def after(self) -> None:
        elements, omitted = self._pending
        # A pass that is spelled out may be the one that was planned next.
        is_repeated = self._level and elements[:1] == self._elements[-1:]
        self._elements += elements[1:] if is_repeated else elements
        self._omitted += omitted

    def command(self) -> Command:
        """Returns the command for the passes that have run."""
        groups = (
            "".join(f"{op}(" for op in nesting) + ",".join(each.text for each in group) + ")" * len(nesting)
            for nesting, group in groupby(self._elements, key=lambda element: element.nesting)
        )
        run = [self._tool, *self._flags, f"--pass-pipeline=builtin.module({','.join(groups)})"]
        later = ([_same_release(name), *flags] for name, *flags in _AFTER_MLIR_OPT.get(self._level or "", []))
        text, omitted = piped(self._given, [run, *later])
        return Command(text, list(dict.fromkeys([*omitted, *self._omitted])))


def _same_release(name: str) -> str:
    """Returns the program that lies beside mlir-translate. The PATH may find an older LLVM's, which reads other IR."""
    translator = shutil.which("mlir-translate")
    beside = translator and shutil.which(name, path=Path(translator).resolve().parent)
    return beside if beside and not Path(beside).samefile(shutil.which(name) or os.devnull) else name


def _nestings(name: str, nesting: tuple[str, ...], root: Operation) -> list[tuple[str, ...]]:
    """Returns the nestings in which mlir-opt must run a pass. Ours run on any op, and reach into nested modules."""
    upstream = PASSES[name].upstream if name in PASSES else None
    anchor = upstream.anchor if upstream else "module" if name in _ON_MODULES else "any"
    if anchor == "module":
        return [tuple(op for op in nesting if op == "builtin.module")]
    if anchor == "any":
        return [nesting]
    paths = (
        tuple(outer.name for outer in reversed([op, *op.ancestors()]))[1:] for op in root.walk() if defines_function(op)
    )
    reached = (path for path in paths if all(want in (op, "any") for want, op in zip(nesting, path, strict=False)))
    return list(dict.fromkeys(reached))


def _options(pass_: Pass) -> Iterator[str]:
    for name, value in pass_.upstream_options().items():
        text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        yield f"{name}={text.lower() if isinstance(value, bool) else text}"
