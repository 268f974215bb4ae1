"""Decomposes linalg.softmax on memrefs into structured ops."""

import math
from collections.abc import Sequence

from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.floats import float_attr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import FloatType, MemRefType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.linalg.building import filled, generic, nest, uninitialised


def decompose_softmax(b: Rewriter, op: Operation) -> list[Operation]:
    """Replaces the op, and returns the new ops. The maximum is subtracted first, so that no exponential overflows."""
    source, output = op.operands
    axis = op.attribute("dimension", IntegerAttr).value
    type_ = ranked(source.type)
    element = type_.element
    every = range(type_.rank)
    if not isinstance(element, FloatType) or ranked(output.type).element is not element:
        raise PassError("'linalg.softmax' can be lowered only between floats of one type", op.origin)
    kept = [dim for dim in every if dim != axis]
    ops = b.block.ops
    start = b.position(ops, op)

    def reduced(values: Value, combiner: str, identity: float) -> Value:
        row = MemRefType(element, tuple(type_.shape[dim] for dim in kept))
        total = uninitialised(b, row, lambda dim: IndexMath(b).size(source, kept[dim]))
        filled(b, b.constant(float_attr(identity, element)), total)
        loops = nest(type_.rank, every, kept, reduced=[axis])
        return generic(b, [values], [total], loops, lambda pair: [b.binary(combiner, pair[0], pair[1])])[0]

    def exponential(elements: Sequence[Value]) -> list[Value]:
        return [b.value("math.exp", [b.binary("arith.subf", elements[0], elements[1])], element)]

    largest = reduced(source, "arith.maxnumf", -math.inf)
    generic(b, [source, largest], [output], nest(type_.rank, every, kept, every), exponential)
    total = reduced(output, "arith.addf", 0.0)
    rows = nest(type_.rank, kept, every)
    generic(b, [total], [output], rows, lambda pair: [b.binary("arith.divf", pair[1], pair[0])])
    for temporary in (largest, total):
        b.create("memref.dealloc", [temporary])
    made = ops[start : b.position(ops, op)]
    b.erase(op)
    return made
