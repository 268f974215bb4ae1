"""Loads and stores of vectors, a row at a time."""

from collections.abc import Callable, Sequence

from mlir_lsp.conversions.to_llvm.descriptors import Memref, pack, row_major
from mlir_lsp.conversions.to_llvm.lowering import Lowering
from mlir_lsp.conversions.to_llvm.types import lowered_type
from mlir_lsp.conversions.to_llvm.vector.rows import (
    Position,
    Rows,
    constant_row,
    element_alignment,
    from_rows,
    lowers_vectors,
    positions,
    row_type,
    shape_of,
    splat,
    stored_element,
    widened,
)
from mlir_lsp.dialects.vector.transfer_maps import is_store, moved_vector
from mlir_lsp.interfaces.constants import Index, folded_index
from mlir_lsp.ir.attributes import TRUE, UNIT, Attribute, IntegerAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I1, I32, I64, MemRefType, VectorType
from mlir_lsp.rewrite.patterns import NoMatch
from mlir_lsp.transforms.vector.transfers import TRANSFERS, Transfer

_PAGE_BYTES = 4096


class _Access:
    """An access to the block that starts at some indices of the op's base. It spans the base's dimensions `axes`."""

    def __init__(
        self, b: Lowering, op: Operation, type_: VectorType, axes: Sequence[int], indices: str = "indices"
    ) -> None:
        self.b = b
        self.op = op
        self.type = type_
        self.row = row_type(type_)
        self.base = Memref(b, op.operand("base"))
        self._start = self.base.address(b.operands(op, indices))
        self._strides = [self.base.strides[axis] for axis in axes] or [1]
        self._stored = self.row.with_element(stored_element(self.row.element))
        # A stated alignment is that of the first row only.
        stated = op.optional_attribute("alignment", IntegerAttr) if type_.rank <= 1 else None
        self._alignment = stated.value if stated else element_alignment(self.row.element)

    @property
    def is_contiguous(self) -> bool:
        return self._strides[-1] == 1 or self.row.shape == (1,)

    def address(self, at: Position) -> Value:
        """A pointer to the row; or a pointer to each of its lanes, if they are not contiguous."""
        count = self.row.shape[0]
        distance: Index = 0
        for index, stride in zip(at, self._strides, strict=False):
            distance = self.b.add(distance, self.b.multiply(index, stride) if index else 0)
        first = self.b.advance(self._start, self.base.element, distance)
        if count * element_alignment(self.row.element) > _PAGE_BYTES:
            # If LLVM saw a global here it would align it to the whole row, and no loader aligns beyond a page.
            first = self.b.llvm("intr.launder.invariant.group", [first], first.type)
        return first if self.is_contiguous else self.scattered(constant_row(self.b, range(count)), first)

    def scattered(self, distances: Value, first: Value | None = None) -> Value:
        """Returns a pointer for each lane, at its distance along the last axis."""
        first = first or self._start
        stride = self._strides[-1]
        if stride != 1:
            distances = self.b.compute("mul", self.b.resize(distances, I64), splat(self.b, stride, self.row.shape[0]))
        return self.b.advance(first, self.base.element, distances)

    def read(self, address: Value, mask: Value | None = None, otherwise: Value | None = None) -> Value:
        is_scattered = isinstance(address.type, VectorType)
        if mask is None and not is_scattered:
            loaded = self.b.llvm("load", [address], self._stored, **self._plain_attributes())
        else:
            lanes = mask or self._all_lanes()
            operands = [address, lanes, widened(self.b, otherwise) if otherwise else self.b.poison(self._stored)]
            mnemonic = "intr.masked.gather" if is_scattered else "intr.masked.load"
            loaded = self.b.llvm(mnemonic, operands, self._stored, alignment=IntegerAttr(self._alignment, I32))
        return self.b.cast("trunc", loaded, self.row.element)

    def write(self, row: Value, address: Value, mask: Value | None = None) -> None:
        is_scattered = isinstance(address.type, VectorType)
        if mask is None and not is_scattered:
            self.b.emit("store", [widened(self.b, row), address], **self._plain_attributes())
        else:
            mnemonic = "intr.masked.scatter" if is_scattered else "intr.masked.store"
            operands = [widened(self.b, row), address, mask or self._all_lanes()]
            self.b.emit(mnemonic, operands, alignment=IntegerAttr(self._alignment, I32))

    def move(self, address_at: Callable[[Position], Value]) -> Value | None:
        """Does the op's load or store, with its mask and pass-through values if it has them."""
        names = {group.name for group in self.op.definition.operands} & {"mask", "pass_thru", "valueToStore"}
        given = {name: Rows(self.b, self.op.operand(name)) for name in sorted(names)}

        def row(name: str, at: Position) -> Value | None:
            return given[name][at] if name in given else None

        if not is_store(self.op):
            return from_rows(
                self.b, self.type, lambda at: self.read(address_at(at), row("mask", at), row("pass_thru", at))
            )
        for at in positions(self.type.shape[:-1]):
            self.write(given["valueToStore"][at], address_at(at), row("mask", at))
        return None

    def _all_lanes(self) -> Value:
        return self.b.number(1, self.row.with_element(I1))

    def _plain_attributes(self) -> dict[str, Attribute]:
        hint = {"nontemporal": UNIT} if self.op.attributes.get("nontemporal") is TRUE else {}
        return {"alignment": IntegerAttr(self._alignment), **hint}


def _last_axes(op: Operation, count: int) -> range:
    """Returns the last `count` dimensions of the op's base. A memref of rank 0 counts as a row."""
    base = op.operand("base").type
    assert isinstance(base, MemRefType)
    if count > max(base.rank, 1):
        raise NoMatch(f"'{moved_vector(op)}' has more dimensions than '{base}'")
    return range(max(base.rank - count, 0), base.rank)


@lowers_vectors("vector.load", "vector.store", "vector.maskedload", "vector.maskedstore")
def _load_or_store(b: Lowering, op: Operation) -> Value | Sequence[Value] | None:
    type_ = moved_vector(op)
    base = op.operand("base")
    if isinstance(base.type, MemRefType) and base.type.element is type_:
        return b.create("memref.store" if is_store(op) else "memref.load", op.operands, op.result_types).results
    access = _Access(b, op, type_, _last_axes(op, type_.rank))
    return access.move(access.address)


@lowers_vectors("vector.gather", "vector.scatter")
def _gather_or_scatter(b: Lowering, op: Operation) -> Value | None:
    access = _Access(b, op, moved_vector(op), _last_axes(op, 1), "offsets")
    distances = Rows(b, op.operand("indices"))
    return access.move(lambda at: access.scattered(distances[at]))


@lowers_vectors("vector.expandload", "vector.compressstore")
def _expand_or_compress(b: Lowering, op: Operation) -> Value | None:
    access = _Access(b, op, moved_vector(op), _last_axes(op, 1))
    if access.type.rank > 1 or not access.is_contiguous:
        raise NoMatch("only a 1-D vector is packed, and only into elements that have a stride of 1")
    address = access.address(())
    mask = b.converted(op.operand("mask"))
    row = widened(b, b.converted(op.operands[-1]))
    if is_store(op):
        b.emit("intr.masked.compressstore", [row, address, mask])
        return None
    return b.cast("trunc", b.llvm("intr.masked.expandload", [address, mask, row], row.type), access.row.element)


@lowers_vectors(*TRANSFERS)
def _transfer(b: Lowering, op: Operation) -> Value | None:
    """Lowers a transfer. Lanes that lie outside the base are masked off."""
    transfer = Transfer(op)
    if transfer.reinterprets:
        raise NoMatch(f"'{transfer.vector}' is not made of the elements of '{transfer.base_type}'")
    if transfer.holds_vectors:
        raise NoMatch("the elements of its base are vectors; run convert-vector-to-scf first")
    access = _Access(b, op, transfer.block, transfer.axes)
    mask_at = _transfer_masks(b, transfer, access.base)
    if transfer.is_write:
        rows = Rows(b, transfer.to_block_order(b, op.operands[0]))
        for at in positions(rows.shape[:-1]):
            access.write(rows[at], access.address(at), mask_at(at))
        return None
    padding = splat(b, b.converted(op.operand("padding")), access.row.shape[0])
    block = from_rows(b, transfer.block, lambda at: access.read(access.address(at), mask_at(at), padding))
    return transfer.to_vector_order(b, b.materialize(block, transfer.block))


def _transfer_masks(b: Lowering, transfer: Transfer, base: Memref) -> Callable[[Position], Value | None]:
    given = Rows(b, transfer.mask) if transfer.mask else None
    count = shape_of(transfer.block)[-1]
    #: For each dimension of the block that may leave the base, a mask of the indices that stay within it.
    within: dict[int, Value] = {}
    for dimension, (axis, extent) in enumerate(zip(transfer.axes, transfer.block.shape, strict=True)):
        if transfer.in_bounds[dimension]:
            continue
        start = folded_index(b.converted(transfer.indices[axis]))
        size = base.size(axis)
        if isinstance(start, Value) or isinstance(size, Value) or not 0 <= start <= size - extent:
            indices = b.compute("add", splat(b, start, extent), constant_row(b, range(extent)))
            within[dimension] = b.test("ult", indices, splat(b, size, extent))

    def mask_at(at: Position) -> Value | None:
        mask = given[at] if given else None
        for dimension, flags in within.items():
            lanes = splat(b, b.lane(flags, at[dimension]), count) if dimension < len(at) else flags
            mask = b.compute("and", mask, lanes) if mask else lanes
        return mask

    return mask_at


@lowers_vectors("vector.type_cast")
def _type_cast(b: Lowering, op: Operation) -> Value:
    source = Memref(b, op.operands[0])
    type_ = op.result.type
    assert isinstance(type_, MemRefType)
    assert isinstance(source.type, MemRefType)
    if _is_padded(source.type) != _is_padded(type_):
        raise NoMatch(f"LLVM pads or packs the rows of a vector, so '{type_}' does not lie as '{source.type}' does")
    sizes = source.sizes[: type_.rank] + list(shape_of(source.type.element))[: max(type_.rank - source.type.rank, 0)]
    return pack(b, type_, [source.allocated, source.address(), 0, *sizes, *row_major(b, sizes)])


def _is_padded(memref: MemRefType) -> bool:
    """Whether its elements are vectors whose scalars do not lie as in a plain array."""
    vector = memref.element
    if not isinstance(vector, VectorType) or not vector.rank:
        return False
    element = lowered_type(vector.element)
    lanes = vector.shape[-1]
    has_gaps = lanes & (lanes - 1) and (memref.count, vector.count) != (1, lanes)
    return bool(has_gaps) or (lanes > 1 and stored_element(element) is not element)
