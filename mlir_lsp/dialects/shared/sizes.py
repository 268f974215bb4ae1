"""Arithmetic on sizes, strides and offsets, where None is a dynamic one, and rules that count them."""

from collections.abc import Iterable

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import RankedType, Shape, Type
from mlir_lsp.verify.rules import Findings, problem, rule

Size = int | None


def times(a: Size, b: Size) -> Size:
    """Multiplies two sizes. Zero times a dynamic size is zero."""
    return 0 if a == 0 or b == 0 else None if a is None or b is None else a * b


def total(sizes: Iterable[Size]) -> Size:
    result = 0
    for size in sizes:
        if size is None:
            return None
        result += size
    return result


def agree(a: Size, b: Size) -> bool:
    return a is None or b is None or a == b


def shapes_agree(a: Shape, b: Shape) -> bool:
    return len(a) == len(b) and all(map(agree, a, b))


def spelled(size: Size) -> str:
    return "dynamic" if size is None else str(size)


def ranked(type_: Type) -> RankedType:
    """Narrows a type that the op's definition requires to be ranked."""
    assert isinstance(type_, RankedType)
    return type_


def check_dynamic_sizes(op: Operation, given: int) -> Problem | None:
    """Checks that the op is given a size for each `?` of its result."""
    result = op.result.type
    wanted = result.shape.count(None) if isinstance(result, RankedType) else 0
    if given == wanted:
        return None
    message = f"incorrect number of dynamic sizes, has {given}, expected {wanted}: one for each '?' in '{result}'"
    return problem(op, message, code="arity")


def add_indices_rule(position: int, *names: str) -> None:
    """Registers the rule that these ops have an index for each dimension of their operand at `position`."""

    @rule(*names)
    def check(op: Operation) -> Findings:
        indexed = ranked(op.operands[position].type)
        # The indices are the op's one variadic group.
        given = len(op.operands) - len(op.definition.operands) + 1
        if given != len(indexed.shape):
            message = f"incorrect number of indices, expected {indexed.rank} but got {given}"
            yield problem(op, f"{message}: '{indexed}' has rank {indexed.rank}", At("operand", position), "arity")
