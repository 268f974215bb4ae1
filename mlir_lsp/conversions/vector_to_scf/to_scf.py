"""Vector transfers become loops over contiguous 1-D transfers or elements, and prints over scalars."""

from collections.abc import Sequence

from mlir_lsp.analysis.index_ranges import IndexRanges
from mlir_lsp.conversions.vector_to_scf.printing import PRINT, expand_print, prints_vector
from mlir_lsp.dialects.vector.transfer_maps import minor_identity, moved_vector
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.attributes import FALSE, TRUE, ArrayAttr, Attribute
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import MemRefType, VectorType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import NoMatch, Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.scf_building import Step, for_loop, guarded
from mlir_lsp.transforms.vector.building import broadcast, extract, insert, is_scalable
from mlir_lsp.transforms.vector.limits import refuse_huge_vectors
from mlir_lsp.transforms.vector.masks import MASK, is_masked, masked_op, unmask
from mlir_lsp.transforms.vector.transfers import TRANSFERS, Transfer
from mlir_lsp.transforms.vector.walking import Position, Shared, Walk


def needs_loops(op: Operation) -> bool:
    if op.name not in TRANSFERS:
        return False
    transfer = Transfer(op)
    return transfer.vector.rank != 1 or not transfer.has_contiguous_rows


def is_ready_for_loops(op: Operation) -> bool:
    """Whether to lower it now. A tensor is better bufferized first, and a scalable vector given its size."""
    return needs_loops(op) and isinstance(op.operand("base").type, MemRefType) and not is_scalable(moved_vector(op))


def convert_vector_to_scf(b: Rewriter, root: Operation, full_unroll: bool, lower_tensors: bool) -> list[Operation]:
    def is_chosen(op: Operation | None) -> bool:
        if op is None or not needs_loops(op):
            return False
        return lower_tensors or isinstance(op.operand("base").type, MemRefType)

    masks = (op for op in root.walk() if op.name == MASK and is_chosen(masked_op(op)))
    made = Patterns({MASK: unmask}).apply_once(b, masks)
    shared = Shared(b, IndexMath(b, root), full_unroll, {})
    ranges = IndexRanges()

    def lower(b: Rewriter, op: Operation) -> Sequence[Value]:
        if not (prints_vector(op) or is_chosen(op)):
            raise NoMatch("it needs no loops")
        if reason := _obstacle(op):
            raise PassError(f"'{op.name}' cannot be lowered: {reason}", op.origin)
        refuse_huge_vectors(op)
        if op.name == PRINT:
            return expand_print(shared, op)
        loops = _TransferLoops(shared, ranges, op)
        return loops.write(op.operands[0]) if loops.transfer.is_write else [loops.read(op.operand("padding"))]

    made += shared.math.rewrite_in_order(Patterns(dict.fromkeys([*TRANSFERS, PRINT], lower)), root.walk())
    for vector in shared.buffers:
        if not vector.users and (load := vector.defining_op):
            b.erase(load)
    return [op for op in made if op.parent]


def _obstacle(op: Operation) -> str | None:
    if is_masked(op):
        return f"lower the '{MASK}' around it too"
    if scalable := next(filter(is_scalable, (*op.operand_types, *op.result_types)), None):
        return f"'{scalable}' is scalable; run fix-vscale first"
    if op.name in TRANSFERS and (transfer := Transfer(op)).reinterprets:
        return f"'{transfer.vector}' is not made of the elements of '{transfer.base_type}'"
    return None


class _TransferLoops:
    """Builds a transfer's loops, over the block's rows, or over elements if they are vectors or the block is 0-D."""

    def __init__(self, shared: Shared, ranges: IndexRanges, op: Operation) -> None:
        transfer = Transfer(op)
        self.b = shared.b
        self.math = shared.math
        self.op = op
        self.transfer = transfer
        self.is_memref = isinstance(transfer.base_type, MemRefType)
        self.has_rows = bool(transfer.axes) and not transfer.holds_vectors
        depth = len(transfer.axes) - self.has_rows
        self.walk = Walk(shared, op, transfer.block.shape[:depth])
        self.part = VectorType(transfer.block.element, transfer.block.shape[depth:])
        self.mask_at = self.walk.parts(transfer.mask) if transfer.mask else lambda at: None
        #: The size of each of the base's dimensions that the block may run out of.
        self.limits: dict[int, Index] = {}
        for axis, count, is_promised in zip(transfer.axes, transfer.block.shape, transfer.in_bounds, strict=False):
            size = transfer.base_type.shape[axis]
            start = ranges.of(transfer.indices[axis])
            if not is_promised and not (size and start and 0 <= start.least <= start.greatest <= size - count):
                self.limits[axis] = self.math.size(transfer.base, axis)

    def read(self, padding: Value) -> Value:
        blank = padding if padding.type is self.part else None
        if blank is None and (self.limits or not self.transfer.has_contiguous_rows):
            blank = broadcast(self.b, padding, self.part)

        def part_at(at: Position) -> Value:
            indices, conditions = self._moved(self.transfer.indices, self.transfer.axes, at)
            mask = self.mask_at(at)
            return guarded(self.b, conditions, lambda: [read_part(indices, mask)], [blank] if blank else ())[0]

        def read_part(indices: Sequence[Value], mask: Value | None) -> Value:
            if self.transfer.has_contiguous_rows:
                return self._row_transfer({"base": self.transfer.base, "padding": padding}, indices, mask)[0]
            assert blank is not None

            def read_lane(lane: Index, row: Sequence[Value]) -> Sequence[Value]:
                place, conditions = self._lane(indices, mask, lane)
                if self.has_rows:
                    return guarded(self.b, conditions, lambda: [insert(self.b, self._load(place), row[0], [lane])], row)
                return guarded(self.b, conditions, lambda: [broadcast(self.b, self._load(place), self.part)], row)

            return self._over_lanes([blank], read_lane)[0]

        return self.transfer.to_vector_order(self.b, self.walk.collect(self.transfer.block, part_at))

    def write(self, vector: Value) -> Sequence[Value]:
        """Builds a write. A tensor is carried through the loops; a memref need not be."""
        b = self.b
        part_at = self.walk.parts(self.transfer.to_block_order(b, vector))

        def visit(at: Position, carried: Sequence[Value]) -> Sequence[Value]:
            indices, conditions = self._moved(self.transfer.indices, self.transfer.axes, at)
            return guarded(b, conditions, lambda: write_part(part_at(at), indices, self.mask_at(at), carried), carried)

        def write_part(
            part: Value, indices: Sequence[Value], mask: Value | None, carried: Sequence[Value]
        ) -> Sequence[Value]:
            if self.transfer.has_contiguous_rows:
                return self._row_transfer({"valueToStore": part, "base": self._target(carried)}, indices, mask)

            def write_lane(lane: Index, held: Sequence[Value]) -> Sequence[Value]:
                place, conditions = self._lane(indices, mask, lane)
                element = part if self.transfer.holds_vectors else extract(b, part, [lane] * self.has_rows)
                return guarded(b, conditions, lambda: self._store(element, held, place), held)

            return self._over_lanes(carried, write_lane)

        return self.walk.each([] if self.is_memref else [self.transfer.base], visit)

    def _over_lanes(self, carried: Sequence[Value], step: Step) -> Sequence[Value]:
        if not self.has_rows:
            return step(0, carried)
        return for_loop(self.b, self.math.values([0, self.part.shape[0], 1]), carried, step)

    def _moved(self, start: Sequence[Value], axes: Sequence[int], at: Position) -> tuple[list[Value], list[Value]]:
        """Returns the indices that lie `at` further along the axes, and the conditions that they are in bounds."""
        indices = list(start)
        conditions = []
        for axis, distance in zip(axes, at, strict=False):
            indices[axis] = self.math.value(self.math.add(start[axis], distance))
            if axis in self.limits:
                conditions.append(self.math.compare("ult", indices[axis], self.limits[axis]))
        return indices, conditions

    def _lane(self, start: Sequence[Value], mask: Value | None, lane: Index) -> tuple[list[Value], list[Value]]:
        indices, conditions = self._moved(start, self.transfer.axes[-1:], [lane] * self.has_rows)
        return indices, [*conditions, extract(self.b, mask, [lane])] if mask else conditions

    def _row_transfer(self, operands: dict[str, Value], at: Sequence[Value], mask: Value | None) -> Sequence[Value]:
        attributes: dict[str, Attribute] = {
            "permutation_map": minor_identity(len(at), 1),
            "in_bounds": ArrayAttr((FALSE if self.transfer.axes[-1] in self.limits else TRUE,)),
        }
        types = self.op.result_types if self.transfer.is_write else [self.part]
        groups: dict[str, Value | Sequence[Value] | None] = {**operands, "indices": at, "mask": mask}
        return self.b.create_in_place_of(self.op, self.op.name, groups, types, attributes).results

    def _target(self, carried: Sequence[Value]) -> Value:
        return carried[0] if carried else self.transfer.base

    def _load(self, indices: Sequence[Value]) -> Value:
        op_name = "memref.load" if self.is_memref else "tensor.extract"
        return self.b.value(op_name, [self.transfer.base, *indices], self.transfer.base_type.element)

    def _store(self, element: Value, carried: Sequence[Value], indices: Sequence[Value]) -> Sequence[Value]:
        op_name = "memref.store" if self.is_memref else "tensor.insert"
        return self.b.create(op_name, [element, self._target(carried), *indices], self.op.result_types).results
