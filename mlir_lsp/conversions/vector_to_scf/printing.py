"""Lowers `vector.print` of a vector to loops that print scalars and punctuation."""

from collections.abc import Callable, Sequence

from mlir_lsp.dialects.shared.enums import enum_attribute
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import IntegerType, VectorType
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.scf_building import Step, for_loop, guarded
from mlir_lsp.transforms.vector.building import bitcast, extract, padded_width, reshape, signless
from mlir_lsp.transforms.vector.walking import Position, Shared, Walk

PRINT = "vector.print"


def prints_vector(op: Operation) -> bool:
    return op.name == PRINT and any(isinstance(type_, VectorType) for type_ in op.operand_types)


def expand_print(shared: Shared, op: Operation) -> Sequence[Value]:
    b = shared.b
    math = shared.math
    shape = vector_type(op.operands[0]).shape or (1,)
    walk = Walk(shared, op, shape[:-1])
    row_at = walk.parts(reshape(b, op.operands[0], shape))

    def emit(punctuation: str, *values: Value) -> Sequence[Value]:
        case = enum_attribute(op.definition, "punctuation", [punctuation])
        return b.create(PRINT, values, (), {"punctuation": case}).results

    def separated(item: Callable[[Index], object]) -> Step:
        def step(index: Index, _: Sequence[Value]) -> Sequence[Value]:
            if index != 0:
                guarded(b, [math.compare("ne", index, 0)] if isinstance(index, Value) else [], lambda: emit("comma"))
            item(index)
            return ()

        return step

    def bracketed(at: Position) -> None:
        emit("open")
        if len(at) < len(walk.shape):
            walk.loop(shape[len(at)], (), separated(lambda index: bracketed([*at, index])))
        else:
            row = _widened(b, row_at(at))
            print_lane = separated(lambda lane: emit("no_punctuation", extract(b, row, [lane])))
            for_loop(b, math.values([0, shape[-1], 1]), (), print_lane)
        emit("close")

    bracketed(())
    return b.create(PRINT, (), (), op.attributes).results


def _widened(b: Rewriter, row: Value) -> Value:
    """Widens a row of odd integers, because back ends are poor at extracting one lane of those."""
    type_ = vector_type(row)
    element = type_.element
    if not isinstance(element, IntegerType) or (width := padded_width(element.width)) == element.width:
        return row
    extension = "arith.extui" if element.signedness == "u" or element.width == 1 else "arith.extsi"
    wide = b.value(extension, [bitcast(b, row, signless(element))], type_.with_element(IntegerType(width)))
    return bitcast(b, wide, IntegerType(width, element.signedness))
