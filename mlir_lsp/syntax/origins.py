"""Prints a module, and tells for each line which source text it came from."""

from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import Operation
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.naming import Namer
from mlir_lsp.syntax.printer import Printer, print_module


def print_with_origins(module: Module, registry: Registry, generic: bool = False) -> tuple[str, list[Span | None]]:
    """Returns the module's text, and the source span of each of its lines.

    A block's label and a closing brace go with the op that holds them. The module's own lines have no span.
    """
    printer = _Tracer(registry, Namer(module.op), generic)
    text = print_module(module, registry, printer=printer)
    above = text.count("\n", 0, text.rindex(printer.body))
    origins = [None] * above + [None if op is module.op else op.origin for op in printer.owners]
    return text, origins + [None] * (text.count("\n") - len(origins))


class _LineBreak(str):
    """A line break in the printer's output, marked with the op that the next line belongs to."""

    owner: Operation


class _Tracer(Printer):
    """A printer that notes the op of each line. It marks the output's pieces, as a printer may take some back."""

    def text_of(self, op: Operation, before_result: bool = False) -> str:
        self._current = op
        self.owners = [op]
        self.body = super().text_of(op, before_result)
        for piece in self._out:
            self.owners += [piece.owner if isinstance(piece, _LineBreak) else self.owners[-1]] * piece.count("\n")
        return self.body

    def newline(self) -> None:
        super().newline()
        self._out[-1] = piece = _LineBreak(self._out[-1])
        piece.owner = self._current

    def _op(self, op: Operation, before_result: bool) -> None:
        if self._out and isinstance(self._out[-1], _LineBreak):
            self._out[-1].owner = op
        outer = self._current
        self._current = op
        super()._op(op, before_result)
        self._current = outer
