"""Lowers a module step by step, and keeps the text after each step. LLVM is loaded only for the levels that need it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from mlir_lsp.execution.protocol import RunError
from mlir_lsp.ir.module import Module
from mlir_lsp.pipeline import planning
from mlir_lsp.pipeline.base import Pass
from mlir_lsp.pipeline.leftovers import missing_passes
from mlir_lsp.pipeline.manager import PassManager, Step
from mlir_lsp.pipeline.upstream import CommandWriter
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import StillInUse
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Diagnostic
from mlir_lsp.syntax.origins import print_with_origins


class View(NamedTuple):
    """The code after one step of a lowering."""

    #: "input", a pass, "llvm-ir" or "asm".
    name: str
    language: str
    text: str
    #: For each line of the text, the source line where its op starts, counting from 0.
    origins: list[int | None]


class Descent:
    """The lowering of one module. Its methods raise PassError, after which the steps so far can still be read."""

    def __init__(
        self,
        module: Module,
        registry: Registry,
        line_of: Callable[[int], int],
        declared: Sequence[Pass] = (),
        after_each: Callable[[Step, Module], None] | None = None,
        writer: CommandWriter | None = None,
    ) -> None:
        self._module = module
        self._registry = registry
        self._line_of = line_of
        self._declared = declared
        self._after_each = after_each
        self._writer = writer
        self._manager = PassManager(module, registry, self._note, writer.before if writer else None)
        if writer:
            writer.start(module.op)

    @property
    def warnings(self) -> list[Diagnostic]:
        return self._manager.warnings

    def _note(self, step: Step, module: Module) -> None:
        if self._writer:
            self._writer.after()
        if self._after_each:
            self._after_each(step, module)

    def through(self, steps: Sequence[Step], is_whole: bool = True) -> None:
        """Runs the passes. `is_whole` says that no more passes will follow."""
        self._manager.run(steps)
        if is_whole:
            self._manager.warnings += missing_passes(self._module.op, steps, self._declared)

    def to_level(self, level: str, checks: bool = False) -> list[View]:
        """Lowers to a level. Returns the views of LLVM IR and assembly, if the level is below the llvm dialect."""
        scripts = list(filter(planning.is_transform_script, self._module.op.body.ops))
        if self._writer:
            self._writer.start_planning(level, drops_scripts=bool(scripts))
        # A script whose values other ops use stays, and is reported as something that nothing lowers.
        with suppress(StillInUse):
            self._manager.rewriter("lower-to").erase(*scripts)
        for _ in planning.lower(self._manager, level if level in planning.LEVELS else "llvm", checks, self._declared):
            pass
        try:
            return [] if level in planning.LEVELS else self._listings(level)
        except RunError as error:
            raise PassError(error.message, error.span) from None

    def _listings(self, level: str) -> list[View]:
        from mlir_lsp.execution.listing import Listing

        listing = Listing(self._module, self._line_of)
        found = [("llvm-ir", "llvm", listing.llvm_ir())]
        if level == "asm":
            found.append(("asm", "asm", listing.assembly()))
        return [
            View(name, language, "".join(f"{line}\n" for line, _ in lines), [origin for _, origin in lines])
            for name, language, lines in found
        ]

    def view(self, name: str, generic: bool = False) -> View:
        """Returns a view of the module as it is now."""
        text, spans = print_with_origins(self._module, self._registry, generic)
        lines = {span: self._line_of(span.start) for span in set(spans) if span}
        return View(name, "mlir", text, [lines[span] if span else None for span in spans])
