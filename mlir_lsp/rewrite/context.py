"""What the builders and rewriters of one pass share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Diagnostic


class Listener:
    """Hears of every change to the IR. A subclass overrides what it needs."""

    def inserted(self, op: Operation) -> None:
        """A new op has been put in a block. The ops within it are not reported one by one."""
        self.changed(op)

    def modified(self, op: Operation) -> None:
        """The op has moved, or its operands, attributes, types, successors or blocks have changed."""
        self.changed(op)

    def replaced(self, op: Operation, values: Sequence[Value]) -> None:
        """The values are about to take the place of the op's results. The op is erased next."""

    def erased(self, op: Operation) -> None:
        """The op is about to go, with all that it holds."""
        self.changed(op)

    def changed(self, op: Operation) -> None:
        """Called for any of the above, for a listener that need not tell them apart."""


@dataclass
class RewriteContext:
    registry: Registry
    #: The dialects whose ops may be built.
    loaded: Collection[str]
    pass_name: str
    listeners: list[Listener] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    #: The op being rewritten. New ops take its location and origin, and a failure is blamed on it.
    subject: Operation | None = None
