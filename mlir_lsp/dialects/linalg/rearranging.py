"""The shapes that map, reduce, transpose and broadcast ask for. Unlike in other ops, a `?` matches only a `?`."""

from collections.abc import Callable

from mlir_lsp.dialects.linalg.indexing import shape_of
from mlir_lsp.dialects.linalg.reporting import blame, size_text, spelt
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import Shape
from mlir_lsp.verify.rules import Findings, require


def _map(op: Operation, shapes: list[Shape]) -> Findings:
    for index, shape in enumerate(shapes):
        if shape != shapes[-1]:
            message = f"expected shape of input {spelt(shape)} to match shape of output {spelt(shapes[-1])}"
            yield blame(op, message, index, "type-relation")


def _reduce(op: Operation, shapes: list[Shape]) -> Findings:
    count = len(shapes) // 2
    for kind, first in (("inputs", 0), ("outputs", count)):
        for index in range(first, first + count):
            if shapes[index] != shapes[first]:
                found = f"{spelt(shapes[first])} and {spelt(shapes[index])}"
                yield blame(op, f"expects all {kind} to have the same shapes, but got {found}", index, "type-relation")
    source, init, reduced = shapes[0], shapes[count], op.attribute("dimensions", DenseArrayAttr).values
    if any(not 0 <= dim < len(source) for dim in reduced):
        yield blame(op, f"dimensions for reduction should be in the range [0, {len(source) - 1}]", "dimensions")
    kept = tuple(size for dim, size in enumerate(source) if dim not in reduced)
    if len(kept) != len(init):
        message = f"number of dimensions after reduction {len(kept)} doesn't match the init rank {len(init)}"
        yield blame(op, message, count, "type-relation")
    if kept != init:
        message = f"init dimensions {spelt(init)} doesn't match input dimensions after reduction {spelt(kept)}"
        yield blame(op, message, count, "type-relation")


def _transpose(op: Operation, shapes: list[Shape]) -> Findings:
    (source, init), order = shapes, op.attribute("permutation", DenseArrayAttr).values
    if sorted(order) != list(range(len(order))):
        yield blame(op, f"permutation is not valid: it must hold each of 0 to {len(order) - 1} once", "permutation")
    if len(source) != len(init):
        yield blame(op, f"input rank {len(source)} does not match init rank {len(init)}", 1, "type-relation")
    if len(order) != len(source):
        message = f"size of permutation {len(order)} does not match the argument rank {len(source)}"
        yield blame(op, message, "permutation")
    for dim, origin in enumerate(order):
        if init[dim] != source[origin]:
            wanted = f"dim(input, permutation[{dim}]) = {size_text(source[origin])}"
            yield blame(op, f"dim(result, {dim}) = {size_text(init[dim])} doesn't match {wanted}", 1, "type-relation")


def _broadcast(op: Operation, shapes: list[Shape]) -> Findings:
    (source, init), added = shapes, op.attribute("dimensions", DenseArrayAttr).values
    if len(source) + len(added) != len(init):
        sum_ = f"{len(source)} + {len(added)} is not {len(init)}"
        yield blame(op, f"input rank plus added dimensions does not match init rank: {sum_}", "dimensions")
    for index, dim in enumerate(added):
        if not 0 <= dim < len(init):
            message = f"dimension {index} is out of range. expected range: [0, {len(init) - 1}], got: {dim}"
            yield blame(op, message, "dimensions")
        if dim in added[:index]:
            yield blame(op, f"adds dimension {dim} twice", "dimensions")
    for origin, dim in enumerate(dim for dim in range(len(init)) if dim not in added):
        if source[origin] != init[dim]:
            sizes = f"input: {size_text(source[origin])}, init: {size_text(init[dim])}"
            yield blame(op, f"input dim {origin} should match init dim {dim}. {sizes}", 1, "type-relation")


REARRANGING: dict[str, Callable[[Operation, list[Shape]], Findings]] = {
    "linalg.map": _map,
    "linalg.reduce": _reduce,
    "linalg.transpose": _transpose,
    "linalg.broadcast": _broadcast,
}


def check_rearranging(op: Operation) -> Findings:
    yield require(op.operands, "expects at least one input and one output")
    yield from REARRANGING[op.name](op, [shape_of(value.type) for value in op.operands])
