"""Run-time checks of vector accesses.

A load or store may run on from one row into the next if there is no gap between them, so in a dense memref it faults
only outside the whole buffer.
MLIR also lets `vector.load` read past the end, so only its start is checked. Lanes that are masked off never fault.
"""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.enums import enum_attribute
from mlir_lsp.dialects.shared.index_lists import mixed
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.dialects.vector.transfer_maps import moved_vector
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I1, INDEX, MemRefType, VectorType
from mlir_lsp.transforms.instrument.runtime_checks import Checker, Condition, checks, listed
from mlir_lsp.transforms.vector.building import bitcast, broadcast, is_scalable, reshape, signless
from mlir_lsp.transforms.vector.masks import is_masked
from mlir_lsp.transforms.vector.transfers import TRANSFERS, Transfer


def _is_checkable(op: Operation) -> bool:
    is_fixed = not any(map(is_scalable, (*op.operand_types, *op.result_types)))
    return is_fixed and isinstance(op.operand("base").type, MemRefType) and not is_masked(op)


def _flat(c: Checker, base: Value, indices: Sequence[Index], sizes: Sequence[Index]) -> tuple[Index, Index, Condition]:
    """Returns an element's position in its contiguous stretch, the stretch's length, and whether it is in the base.

    The stretch is the last dimension, and those before it whose rows follow one another without gaps.
    """
    assert isinstance(base.type, MemRefType)
    if not sizes:
        return 0, 1, True
    is_dense = base.type.layout is None
    strides = c.layout(base)[1] if not is_dense and len(sizes) > 1 and strides_and_offset(base.type) else None
    place = indices[-1]
    length = sizes[-1]
    adjoins: Condition = is_dense or strides is not None
    within: Condition = True
    for axis in reversed(range(len(sizes) - 1)):
        if strides:
            adjoins = c.both(adjoins, c.test("eq", strides[axis], c.multiply(length, strides[-1])))
        if adjoins is not True:
            within = c.both(within, c.either(adjoins, c.test("ult", indices[axis], sizes[axis])))
        place = c.add(place, c.multiply(c.choose(adjoins, indices[axis], 0), length))
        length = c.multiply(length, c.choose(adjoins, sizes[axis], 1))
    return place, length, within


def _require(c: Checker, op: Operation, holds: Condition, indices: Sequence[Value], sizes: Sequence[Index]) -> None:
    access = (f"'{moved_vector(op)}' at index [", *listed(indices), "]")
    c.require([holds], *access, " is out of bounds for shape ", *listed(sizes, "x"))


def _reduced(c: Checker, kind: str, vector: Value) -> Value:
    type_ = vector_type(vector)
    case = enum_attribute(c.b.definition("vector.reduction"), "kind", [kind])
    return c.b.value("vector.reduction", [reshape(c.b, vector, [type_.count or 1])], type_.element, {"kind": case})


def _none_of(c: Checker, lanes: Value) -> Value:
    return c.b.binary("arith.xori", _reduced(c, "or", lanes), c.b.integer(1, I1))


def _strays(c: Checker, mask: Value, start: Index, distances: Value, length: Index) -> Value:
    """Returns a mask of the active lanes that lie outside [0, length)."""
    type_ = vector_type(mask).with_element(INDEX)
    places = c.binary("arith.addi", broadcast(c.b, c.value(start), type_), distances)
    return c.binary("arith.andi", mask, c.compare("uge", places, broadcast(c.b, c.value(length), type_)))


def _steps(c: Checker, shape: Sequence[int], axis: int) -> Value:
    """Returns a vector that holds each lane's index along one dimension."""
    steps = c.b.value("vector.step", (), VectorType(INDEX, (shape[axis],)))
    column = reshape(c.b, steps, [shape[axis], *[1] * len(shape[axis + 1 :])])
    return broadcast(c.b, column, VectorType(INDEX, tuple(shape)))


@checks("vector.load", "vector.store")
def _whole(c: Checker, op: Operation) -> None:
    if not _is_checkable(op):
        return
    base = op.operand("base")
    indices = op.operand_group("indices")
    vector = moved_vector(op)
    assert isinstance(base.type, MemRefType)
    sizes = c.sizes(base)
    corners = [list[Index](indices)]
    if op.name == "vector.store" and base.type.element is not vector:
        counts = [*[1] * (len(indices) - vector.rank), *vector.shape]
        corners.append([c.add(index, count - 1) for index, count in zip(indices, counts, strict=True)])
    if all(c.is_known("ult", index, size) for corner in corners for index, size in zip(corner, sizes, strict=True)):
        return
    places = [_flat(c, base, corner, sizes) for corner in corners]
    _require(c, op, c.all_of([c.both(within, c.test("ult", *at)) for *at, within in places]), indices, sizes)


@checks("vector.maskedload", "vector.maskedstore", "vector.gather", "vector.scatter")
def _masked(c: Checker, op: Operation) -> None:
    if not _is_checkable(op):
        return
    is_scattered = op.name in ("vector.gather", "vector.scatter")
    base = op.operand("base")
    indices = op.operand_group("offsets" if is_scattered else "indices")
    mask = op.operand("mask")
    sizes = c.sizes(base)
    shape = moved_vector(op).shape
    if is_scattered:
        distances = _as_indices(c, op.operand("indices"))
    elif len(shape) == 1:
        distances = _steps(c, shape, 0)
    else:
        return
    start, length, within = _flat(c, base, indices, sizes)
    holds = c.both(_none_of(c, _strays(c, mask, start, distances, length)), _unless_idle(c, within, mask))
    _require(c, op, holds, indices, sizes)


def _unless_idle(c: Checker, condition: Condition, mask: Value | None) -> Condition:
    return condition if condition is True or mask is None else c.either(condition, _none_of(c, mask))


def _as_indices(c: Checker, vector: Value) -> Value:
    type_ = vector_type(vector)
    return c.b.cast_to("arith.index_cast", bitcast(c.b, vector, signless(type_.element)), type_.with_element(INDEX))


@checks("vector.expandload", "vector.compressstore")
def _packed(c: Checker, op: Operation) -> None:
    if not _is_checkable(op):
        return
    base = op.operand("base")
    indices = op.operand_group("indices")
    mask = op.operand("mask")
    sizes = c.sizes(base)
    count = _reduced(c, "add", c.b.value("arith.index_castui", [mask], vector_type(mask).with_element(INDEX)))
    start, length, within = _flat(c, base, indices, sizes)
    fits = c.all_of([within, c.test("ult", start, length), c.test("sge", length, c.add(start, count))])
    _require(c, op, _unless_idle(c, fits, mask), indices, sizes)


@checks(*TRANSFERS)
def _transfer(c: Checker, op: Operation) -> None:
    """Checks the dimensions that are not padded: only padded ones may run out of bounds."""
    if not _is_checkable(op):
        return
    transfer = Transfer(op)
    mask = transfer.mask
    sizes = c.sizes(transfer.base)
    shape = transfer.block.shape
    conditions: list[Condition] = []
    for axis, (index, size) in enumerate(zip(transfer.indices, sizes, strict=True)):
        dimension = transfer.axes.index(axis) if axis in transfer.axes else None
        if dimension is None:
            conditions.append(_unless_idle(c, c.test("ult", index, size), mask))
        elif transfer.in_bounds[dimension] and mask:
            conditions.append(_none_of(c, _strays(c, mask, index, _steps(c, shape, dimension), size)))
        elif transfer.in_bounds[dimension]:
            conditions += [c.test("ult", end, size) for end in (index, c.add(index, shape[dimension] - 1))]
    _require(c, op, c.all_of(conditions), transfer.indices, sizes)


@checks("vector.extract", "vector.insert")
def _position(c: Checker, op: Operation) -> None:
    whole = vector_type(op.operands[op.name == "vector.insert"])
    position = mixed(op.operand_group("dynamic_position"), op.attribute("static_position", DenseArrayAttr))
    # -1 is the poison index, which is allowed.
    pairs = [(index, size) for index, size in zip(position, whole.shape, strict=False) if isinstance(index, Value)]
    doubtful = [] if whole.scalable else [(index, size) for index, size in pairs if not c.is_known("ult", index, size)]
    within = [c.test("ult", c.add(index, 1), size + 1) for index, size in doubtful]
    c.require(within, "position [", *listed(position), f"] is out of bounds for '{whole}'")
