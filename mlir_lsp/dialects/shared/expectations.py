"""Checks that compare what an op has with what it should have, and the guards for rules that need readable types."""

from collections.abc import Collection, Sequence

from mlir_lsp.ir.base import Opaque, Unknown
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import UNKNOWN, OpaqueType, Type, may_be_equal
from mlir_lsp.verify.definition import quoted, same_types


def has_readable_types(op: Operation) -> bool:
    """Whether no type of the op is unknown, and those of its own dialect were all read."""
    return not any(
        type_ is UNKNOWN or (isinstance(type_, OpaqueType) and type_.dialect == op.definition.dialect)
        for type_ in op.operand_types + op.result_types
    )


def is_fully_readable(op: Operation) -> bool:
    """Whether all of the op's types and inherent attributes were read, whatever their dialect."""
    parts = (*map(op.attributes.get, op.definition.attributes), *op.operand_types, *op.result_types)
    return not any(isinstance(part, Opaque | Unknown) for part in parts)


def equal(what: str, found: Type, wanted: Type) -> str | None:
    """Checks that two types may be equal. `what` names the type in the message."""
    return None if may_be_equal(found, wanted) else f"{what} type mismatch: expected '{wanted}', but found '{found}'"


def all_equal(what: str, found: Sequence[Type], wanted: Sequence[Type]) -> str | None:
    if same_types(found, wanted):
        return None
    return f"{what} must match: expected ({quoted(wanted)}), but found ({quoted(found)})"


def one_of(name: str, value: object, allowed: Collection[object], when: str = "") -> str | None:
    """Checks that a value is among those allowed. `when` qualifies the message, as in "with a predicate"."""
    if value in allowed:
        return None
    *others, last = map(str, allowed)
    is_run = isinstance(allowed, range) and allowed.step == 1
    wanted = f"between {others[0]} and {last}" if is_run else " or ".join(filter(None, [", ".join(others), last]))
    return f"expects {name} to be {wanted}{when and ' '}{when}, but it is {'absent' if value in (None, '') else value}"
