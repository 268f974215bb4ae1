"""Ops that move elements about."""

import math

from mlir_lsp.dialects.shared.accessors import integers, number
from mlir_lsp.dialects.shared.sizes import Size, agree, total
from mlir_lsp.dialects.tosa.tensors import (
    constant,
    count,
    inferred_result,
    length,
    named_sizes,
    result_shape,
    result_size,
    same_element,
    same_rank,
    shape,
    valid_axis,
)
from mlir_lsp.ir.attributes import DYNAMIC
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, require, rule, wrong_attribute, wrong_result

#: How a shape operand says `?`.
_UNKNOWN_SIZE = -1


@rule("tosa.gather", "tosa.pad", "tosa.reshape", "tosa.reverse", "tosa.scatter", "tosa.slice", "tosa.tile")
def _keeps_element_type(op: Operation) -> Findings:
    yield same_element(op, op.operands[0])
    if op.name in ("tosa.pad", "tosa.scatter"):
        yield same_element(op, op.operands[2])


@rule("tosa.pad", "tosa.reverse", "tosa.slice", "tosa.tile", "tosa.transpose")
def _keeps_rank(op: Operation) -> Findings:
    yield same_rank(op)


@rule("tosa.concat", code="type-relation")
def _concat(op: Operation) -> Findings:
    yield require(op.operands, "expect at least one input")
    axis, merged = number(op, "axis"), list[Size]()
    for position, value in enumerate(op.operands):
        yield same_element(op, value)
        if not (given := shape(value)):
            continue
        merged = merged or list(given)
        if len(given) != len(merged):
            message = f"expect all operands to have the same rank, but got {len(merged)} vs {len(given)}"
            yield problem(op, message, At("operand", position), "type-relation")
        yield valid_axis(op, value)
        for index, size in enumerate(given):
            if index != axis and not agree(size, merged[index]):
                message = "expect all operand shapes to have the same sizes on non-axis dimensions, but got"
                yield problem(op, f"{message} {merged[index]} vs {size} at index {index}", At("operand", position))
            merged[index] = merged[index] or size
    if merged:
        merged[axis] = total(given[axis] if (given := shape(value)) else None for value in op.operands)
    yield inferred_result(op, merged or None)


@rule("tosa.reverse")
def _reverse(op: Operation) -> Findings:
    yield valid_axis(op, op.operands[0]) or valid_axis(op, op.result)


def _entry_per_dimension(op: Operation, position: int, rank: int) -> Problem | None:
    if agree(got := length(op.operands[position]), rank):
        return None
    message = f"length of {op.definition.operands[position].name} is not equal to rank of input shape: {got} and {rank}"
    return problem(op, message, At("operand", position), "operand-type")


@rule("tosa.slice")
def _slice(op: Operation) -> Findings:
    if given := shape(op.operands[0]):
        yield _entry_per_dimension(op, 1, len(given)) or _entry_per_dimension(op, 2, len(given))


@context_rule("tosa.tile")
def _tile(op: Operation, context: Context) -> Findings:
    if given := shape(op.operands[0]) or shape(op.result):
        yield _entry_per_dimension(op, 1, len(given))
    multiples = constant(context, op.operands[1]) or []
    if any(multiple <= 0 and multiple != _UNKNOWN_SIZE for multiple in multiples):
        message = f"expect element of 'multiples' to be positive integer or -1, got {multiples}"
        yield problem(op, message, At("operand", 1))


@context_rule("tosa.pad")
def _pad(op: Operation, context: Context) -> Findings:
    given, padding = shape(op.operands[0]), constant(context, op.operands[1])
    if not given or not shape(op.result) or padding is None:
        return
    if len(padding) != 2 * len(given):
        message = f"padding tensor must have {len(given)} * 2 = {2 * len(given)} elements, but got {len(padding)}"
        yield problem(op, message, At("operand", 1))
    for axis, size in enumerate(given):
        pair = padding[2 * axis : 2 * axis + 2]
        if min(pair) < _UNKNOWN_SIZE:
            message = f"invalid padding values at dimension {axis}: each must be non-negative or -1, got {pair}"
            yield problem(op, message, At("operand", 1))
        yield result_size(op, axis, total([size, *pair]), f"mismatch in output shape at dimension {axis}")


@context_rule("tosa.reshape")
def _reshape(op: Operation, context: Context) -> Findings:
    yield inferred_result(op, None)
    target, stated = constant(context, op.operands[1]), shape(op.result)
    if target is None:
        return
    if target.count(_UNKNOWN_SIZE) > 1:
        yield problem(op, f"expected at most one target dimension to be -1, got {target}", At("operand", 1))
    if stated is None:
        return
    wanted = [None if size in (_UNKNOWN_SIZE, DYNAMIC) else size for size in target]
    if (least := min((size for size in wanted if size is not None), default=0)) < 0:
        yield problem(op, f"new shape has invalid tensor dimension size {least}", At("operand", 1))
    yield result_shape(op, wanted, ": new shape is inconsistent with result shape")
    if (given := count(op.operands[0])) is not None:
        known = math.prod(size for size in target if size > 0)
        if not agree(given, count(op.result)):
            yield wrong_result(op, f"cannot reshape {given} elements into {count(op.result)}")
        if known > given or (known < given and all(size > 0 for size in target)):
            yield problem(op, f"cannot reshape {given} elements into {known}", At("operand", 1))


@rule("tosa.transpose")
def _transpose(op: Operation) -> Findings:
    perms, given = integers(op, "perms"), shape(op.operands[0])
    if (ranked := given or shape(op.result)) and len(perms) != len(ranked):
        message = f"expected perms attribute to have size {len(ranked)} (the rank) but got size {len(perms)}"
        yield wrong_attribute(op, "perms", message)
    if sorted(perms) != list(range(len(perms))):
        yield wrong_attribute(op, "perms", f"expected valid permutation indices, got {list(perms)}")
    if given:
        yield result_shape(op, [given[axis] for axis in perms])


@rule("tosa.gather")
def _gather(op: Operation) -> Findings:
    yield from named_sizes(op, ("NKC", "NW", "NWC"), {})


@rule("tosa.scatter", code="type-relation")
def _scatter(op: Operation) -> Findings:
    found: dict[str, int] = {}
    yield from named_sizes(op, ("NKC", "NW", "NWC", "NKC"), found)
    if "K" in found and found["K"] < found.get("W", 0):
        yield f"requires dimensions K >= W, got K={found['K']} and W={found['W']}: no index may be written twice"
