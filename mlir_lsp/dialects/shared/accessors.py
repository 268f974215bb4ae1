"""Reads an op's attributes and regions, and the parameters of a dialect's types, as plain values."""

from collections.abc import Sequence
from typing import Any, TypeGuard

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import UNIT, ArrayAttr, DenseArrayAttr, DialectAttr, IntegerAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Region, Value
from mlir_lsp.ir.types import DialectType, MemRefType, Type
from mlir_lsp.syntax.formats.elements import default_of


def named(dialect: str, names: str) -> list[str]:
    """Returns the full names of ops: "acc" and "init set" give "acc.init" and "acc.set"."""
    return [f"{dialect}.{name}" for name in names.split()]


def is_a(type_: object, *names: str) -> TypeGuard[DialectType]:
    return isinstance(type_, DialectType) and type_.name in names


def lacks(op: Operation, trait: str) -> bool:
    """Whether the op surely lacks a trait. An op that we do not know may have any."""
    return op.definition.known and not op.has_trait(trait)


def part(owner: object, parameter: str) -> Any:
    """Returns a parameter of a dialect's type or attribute, or None for anything else."""
    return owner.get(parameter) if isinstance(owner, DialectType | DialectAttr) else None


def integer(op: Operation, name: str) -> int | None:
    found = op.optional_attribute(name, IntegerAttr)
    return found.value if found else None


def number(op: Operation, name: str) -> int:
    """Returns the value of an integer attribute, or its default. A boolean or a unit attribute is 0 or 1."""
    held = op.attributes.get(name) or default_of(op.definition, name, bundled_registry())
    return held.value if isinstance(held, IntegerAttr) else int(held is UNIT)


def held_type(op: Operation, name: str = "type") -> Type:
    return op.attribute(name, TypeAttr).value


def items(op: Operation, name: str) -> tuple[Any, ...]:
    """Returns the items of an array attribute. One that is left out has none."""
    found = op.optional_attribute(name, ArrayAttr)
    return found.items if found else ()


def integers(op: Operation, name: str) -> Sequence[int]:
    """Returns the integers of an array or dense array attribute. One that is left out has none."""
    found = op.attributes.get(name)
    if isinstance(found, DenseArrayAttr):
        return found.values
    return [item.value for item in items(op, name) if isinstance(item, IntegerAttr)]


def memref_type(value: Value) -> MemRefType:
    """Returns the type of a value that its op's definition requires to be a ranked memref."""
    assert isinstance(value.type, MemRefType)
    return value.type


def ops_in(region: Region) -> list[Operation]:
    """Returns the ops of the region's first block, or none if it has no block."""
    return region.blocks[0].ops if region.blocks else []


def last_op(region: Region) -> Operation | None:
    """Returns the op that ends the region's first block, if it was read."""
    ops = ops_in(region)
    return ops[-1] if ops and ops[-1].is_read else None


def argument_types(region: Region) -> tuple[Type, ...]:
    return region.blocks[0].argument_types if region.blocks else ()
