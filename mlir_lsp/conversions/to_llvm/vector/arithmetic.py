"""Lowers vector products, reductions and scans."""

from collections.abc import Sequence

from mlir_lsp.conversions.to_llvm.arith import DIRECT, FLOAT_EXTREMES
from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers_rows, refuse_small_floats
from mlir_lsp.conversions.to_llvm.types import lowered_type
from mlir_lsp.conversions.to_llvm.vector.nests import Indexed, Nest, evaluate
from mlir_lsp.conversions.to_llvm.vector.rows import Position, Rows, from_rows, lowers_vectors
from mlir_lsp.dialects.arith.reductions import combiner
from mlir_lsp.dialects.vector.contractions import operand_loops
from mlir_lsp.dialects.vector.reductions import combining_kind
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import FloatType, Type, VectorType, bit_width, element_or_self
from mlir_lsp.rewrite.patterns import NoMatch
from mlir_lsp.transforms.vector import multi_reduction
from mlir_lsp.transforms.vector.building import arith_kind, inverse, reshape, transpose

#: The intrinsic for each kind, where it is not named alike.
_REDUCERS = {"minsi": "smin", "maxsi": "smax", "minui": "umin", "maxui": "umax", **FLOAT_EXTREMES}
_ORDERED = {"add": 0.0, "mul": 1.0}


def _combine(b: Lowering, kind: str, left: Value, right: Value) -> Value:
    return b.compute(DIRECT[combiner(arith_kind(kind, element_or_self(left.type)))], left, right)


def _accumulate(b: Lowering, kind: str, total: Value, left: Value, right: Value) -> Value:
    if kind == "add" and isinstance(element_or_self(total.type), FloatType):
        return b.compute("intr.fmuladd", left, right, total)
    return _combine(b, kind, total, _combine(b, "mul", left, right))


@lowers_rows("vector.fma")
def _fma(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    return b.compute("intr.fmuladd", *operands)


@lowers_vectors("vector.reduction")
def _reduction(b: Lowering, op: Operation) -> Value:
    refuse_small_floats(op)
    row, *start = b.operands(op)
    kind = combining_kind(op)
    type_ = lowered_type(op.result.type)
    if isinstance(type_, FloatType) and kind in _ORDERED:
        mnemonic = f"intr.vector.reduce.f{kind}"
        return b.llvm(mnemonic, [*(start or [b.number(_ORDERED[kind], type_)]), row], type_, **b.flags(op, mnemonic))
    mnemonic = f"intr.vector.reduce.{_REDUCERS.get(kind, kind)}"
    total = b.llvm(mnemonic, [row], type_, **b.flags(op, mnemonic))
    return _combine(b, kind, start[0], total) if start else total


@lowers_vectors("vector.multi_reduction")
def _multi_reduction(b: Lowering, op: Operation) -> Sequence[Value]:
    refuse_small_floats(op)
    if reason := multi_reduction.obstacle(op):
        raise NoMatch(reason)
    return multi_reduction.expand(b, op)


@lowers_vectors("vector.outerproduct")
def _outer_product(b: Lowering, op: Operation) -> Value:
    refuse_small_floats(op)
    left, right, *start = op.operands
    kind = combining_kind(op)
    loops = range(vector_type(op.result).rank)

    def step(*rows: Value) -> Value:
        return _accumulate(b, kind, *rows) if start else _combine(b, "mul", *rows)

    inputs = [Indexed(left, loops[:1]), Indexed(right, loops[1:])]
    return evaluate(b, Nest(f"outerproduct_{kind}", inputs, op.result.type, loops, step, *start))


def _promotion(source: Type, target: Type) -> str:
    """Returns the cast by which a contraction brings a factor to the type of its result."""
    is_float = isinstance(source, FloatType)
    widens = (bit_width(source) or 0) < (bit_width(target) or 0)
    if source is target or (widens and is_float == isinstance(target, FloatType)):
        return "fpext" if is_float else "sext"
    if not is_float and isinstance(target, FloatType):
        return "sitofp"
    raise NoMatch(f"'{source}' cannot be promoted to '{target}'")


def contract(b: Lowering, op: Operation, mask: Value | None = None) -> Value:
    """Lowers a contraction. As in MLIR, each product is rounded, and a matrix product adds its accumulator last."""
    refuse_small_floats(op)
    element = lowered_type(element_or_self(op.result.type))
    kind = combining_kind(op)
    if element_or_self(op.operands[2].type) is not element_or_self(op.result.type):
        raise NoMatch("its accumulator and its result have different elements")
    casts = [_promotion(lowered_type(element_or_self(type_)), element) for type_ in op.operand_types[:2]]
    *factor_loops, result_loops = operand_loops(op)

    def step(total: Value, left: Value, right: Value, is_active: Value | None = None) -> Value:
        product = _combine(b, "mul", b.cast(casts[0], left, element), b.cast(casts[1], right, element))
        new = _combine(b, kind, total, product)
        return b.choose(is_active, new, total) if is_active else new

    inputs = list(map(Indexed, op.operands, factor_loops))
    if mask:
        inputs.append(Indexed(mask, range(vector_type(mask).rank)))
    type_ = op.result.type
    accumulator = op.operands[2]
    nest = Nest(f"contract_{kind}", inputs, type_, result_loops, step, accumulator)
    is_matrix_product = kind == "add" and len(nest.reduced) == 1 and result_loops and not mask
    if not (is_matrix_product and isinstance(element, FloatType)):
        return evaluate(b, nest)
    assert isinstance(type_, VectorType)
    sums = evaluate(b, nest._replace(start=b.constant(dense.splat(type_, 0))))
    return b.binary("arith.addf", b.materialize(sums, type_), accumulator)


lowers_vectors("vector.contract")(contract)


@lowers_vectors("vector.scan")
def _scan(b: Lowering, op: Operation) -> list[Value]:
    """Lowers a scan a row at a time, with the scanned dimension outermost. An inclusive scan has no initial value."""
    refuse_small_floats(op)
    source = vector_type(op.operands[0])
    kind = combining_kind(op)
    along = op.attribute("reduction_dim", IntegerAttr).value
    order = [along, *(axis for axis in range(source.rank) if axis != along)]
    initial = Rows(b, op.operands[1])
    turned = transpose(b, op.operands[0], order)
    is_inclusive = op.attribute("inclusive", IntegerAttr).value
    steps = Rows(b, reshape(b, turned, [source.shape[along], *initial.shape]))
    totals: dict[Position, Value] = {}

    def row_at(at: Position) -> Value:
        step = at[0]
        rest = at[1:]
        if step:
            totals[rest] = _combine(b, kind, totals[rest], steps[at if is_inclusive else (step - 1, *rest)])
        else:
            totals[rest] = steps[at] if is_inclusive else initial[rest]
        return totals[rest]

    scanned = reshape(b, b.materialize(from_rows(b, steps.type, row_at), steps.type), vector_type(turned).shape)
    return [transpose(b, scanned, inverse(order)), from_rows(b, initial.type, totals.__getitem__)]
