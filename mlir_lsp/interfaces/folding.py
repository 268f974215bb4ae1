"""Folding: an op's result, where that is known without running the op.

A fold gives exactly what the compiled op would. Where that is undefined, or is a NaN, it leaves the op for run time.
"""

from collections.abc import Callable

from mlir_lsp.interfaces.base import OpInterface
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import Attribute, IntegerAttr, wrap_integer
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import RankedType, Type, element_or_self

#: An existing value, the attribute of a new constant, or None if the op does not fold.
Folded = Value | Attribute | None

_FOLDS = OpInterface[Callable[[Operation], Folded]]()
#: Registers the fold of ops that have one result. A fold changes nothing.
folds = _FOLDS.implement


def fold(op: Operation) -> Folded:
    method = _FOLDS.method_of(op)
    folded = method(op) if method else None
    return None if folded in op.results else folded


def integer_constant(number: int, type_: Type) -> Attribute | None:
    """The number, wrapped to the type's width, as a scalar or a splat. None for a type that has no such constant."""
    wrapped = wrap_integer(number, element_or_self(type_))
    if isinstance(type_, RankedType):
        is_plain = type_.count is not None and getattr(type_, "encoding", None) is None
        return dense.splat(type_, wrapped) if is_plain else None
    return IntegerAttr(wrapped, type_) if element_or_self(type_) is type_ else None
