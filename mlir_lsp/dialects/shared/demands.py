"""Short ways to state the rules of dialects that have many small ones, most of them about their own types."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeGuard

from mlir_lsp.dialects.shared.checks import first
from mlir_lsp.ir.attributes import ArrayAttr, DialectAttr, IntegerAttr, StringAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.ir.types import UNKNOWN, DialectType, OpaqueType, Type, may_be_equal
from mlir_lsp.verify.definition import quoted, same_types
from mlir_lsp.verify.rules import Finding, rule

#: What has to be true, and the message for when it is not.
Demands = Iterator[tuple[object, str]]


def named(dialect: str, names: str) -> list[str]:
    return [f"{dialect}.{name}" for name in names.split()]


def first_unmet(demands: Demands) -> str | None:
    """Stops there, so each demand may rely on those before it."""
    return first(message for holds, message in demands if not holds)


def has_readable_types(op: Operation) -> bool:
    return not any(
        type_ is UNKNOWN or (isinstance(type_, OpaqueType) and type_.dialect == op.definition.dialect)
        for type_ in op.operand_types + op.result_types
    )


def demands(dialect: str, names: str) -> Callable[[Callable[[Operation], Demands]], Callable[[Operation], Demands]]:
    """A `rule` that yields its demands. It is skipped when one of the op's types could not be read."""

    def register(stated: Callable[[Operation], Demands]) -> Callable[[Operation], Demands]:
        def check(op: Operation) -> Finding:
            return first_unmet(stated(op)) if has_readable_types(op) else None

        rule(*named(dialect, names))(check)
        return stated

    return register


def equal(what: str, found: Type, wanted: Type) -> tuple[bool, str]:
    holds = may_be_equal(found, wanted)
    return holds, "" if holds else f"{what} type mismatch: expected '{wanted}', but found '{found}'"


def all_equal(what: str, found: Iterable[Type], wanted: Iterable[Type]) -> tuple[bool, str]:
    these, those = list(found), list(wanted)
    holds = same_types(these, those)
    return holds, "" if holds else f"{what} must match: expected ({quoted(those)}), but found ({quoted(these)})"


def is_a(type_: object, *names: str) -> TypeGuard[DialectType]:
    return isinstance(type_, DialectType) and type_.name in names


def lacks(op: Operation, trait: str) -> bool:
    """False for an op that we do not know, which may have any trait."""
    return op.definition.known and not op.has_trait(trait)


def part(owner: object, parameter: str) -> Any:
    """A parameter of a dialect's type or attribute; None for anything else."""
    return owner.get(parameter) if isinstance(owner, DialectType | DialectAttr) else None


def integer(op: Operation, name: str) -> int | None:
    found = op.optional_attribute(name, IntegerAttr)
    return found.value if found else None


def text(op: Operation, name: str) -> str:
    return op.attribute(name, StringAttr).value


def held_type(op: Operation, name: str = "type") -> Type:
    return op.attribute(name, TypeAttr).value


def items(op: Operation, name: str) -> tuple[Any, ...]:
    found = op.optional_attribute(name, ArrayAttr)
    return found.items if found else ()


def last_op(region: Region) -> Operation | None:
    """The op that ends the first block, if it was read."""
    ops = region.blocks[0].ops if region.blocks else ()
    return ops[-1] if ops and ops[-1].is_read else None


def argument_types(region: Region) -> tuple[Type, ...]:
    return region.blocks[0].argument_types if region.blocks else ()
