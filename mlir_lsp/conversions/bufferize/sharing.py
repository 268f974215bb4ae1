"""Keeps track of which tensors share memory, and copies one when a write to it would be seen through another."""

from collections.abc import Iterable, Sequence

from mlir_lsp.conversions.bufferize.buffers import Allocation, Buffer, slice_key
from mlir_lsp.conversions.bufferize.liveness import (
    LOOPS,
    SEQUENTIAL,
    SHAPE_QUERIES,
    Order,
    When,
    is_undefined,
    needs_elements,
    path_to,
    uses,
)
from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.tensor_ops import is_structured

INSERTS = ("tensor.insert_slice", "tensor.parallel_insert_slice")
#: The ops whose regions have no room for a copy.
_CRAMPED = ("vector.mask", "scf.forall.in_parallel")


class Sharing:
    """The buffer of each tensor. It must be told of the ops in the order in which they run."""

    def __init__(self, rewriter: Rewriter, root: Operation, copies_always: bool) -> None:
        self.rewriter = rewriter
        self.order = Order(root)
        self.copies_always = copies_always
        self.buffers: dict[Value, Buffer] = {}
        self.allocations: list[Allocation] = []
        #: Copies whose elements nothing needs.
        self.blank_copies: set[Operation] = set()

    def buffer(self, tensor: Value) -> Buffer:
        if tensor not in self.buffers:
            raise PassError("a tensor that is used before it is defined cannot be bufferized", tensor.users[0].origin)
        return self.buffers[tensor]

    def place(self, tensor: Value, buffer: Buffer) -> None:
        self.buffers[tensor] = buffer
        for allocation in buffer.kept_alive():
            allocation.values.append(tensor)
        for allocation in () if is_undefined(tensor) else buffer.allocations:
            allocation.pending.append(tensor)

    def new_allocation(self, tensor: Value, is_owned: bool = True, is_writable: bool = True) -> Allocation:
        self.allocations.append(Allocation(tensor, is_owned, is_writable))
        return self.allocations[-1]

    def allocate(self, tensor: Value, is_dense: bool = True, is_owned: bool = True, is_writable: bool = True) -> None:
        self.place(tensor, Buffer((self.new_allocation(tensor, is_owned, is_writable),), is_dense))

    def escape(self, tensor: Value) -> None:
        for allocation in self.buffer(tensor).kept_alive():
            allocation.has_escaped = True

    def shield(self, op: Operation, tensor: Value, is_written: bool = False) -> None:
        """Copies a tensor for an op that keeps it, if a later iteration or another thread would write to it."""
        allocations = self.buffer(tensor).kept_alive()
        if any((is_written or each.is_written) and self._outlasts(each, op) for each in allocations):
            copy = self._copy_before(op, tensor).result
            self.rewriter.replace_uses(tensor, copy, lambda user: user.is_within(op))

    def _outlasts(self, allocation: Allocation, op: Operation) -> bool:
        """Whether the op may run again on the same allocation."""
        first = allocation.first
        holder = first.owner.parent_op if isinstance(first.owner, Block) else None
        is_carried = holder is not None and holder.name in (*LOOPS, "scf.forall")
        return is_carried or self.order.when(first, op, op) is When.AGAIN

    def copy(self, op: Operation, index: int) -> Buffer:
        """Gives the operand a buffer of its own."""
        made = self._copy_before(op, op.operands[index])
        if not needs_elements(op, index):
            self.blank_copies.add(made)
        self.rewriter.set_operand(op, index, made.result)
        return self.buffers[made.result]

    def _copy_before(self, op: Operation, tensor: Value) -> Operation:
        anchor = op.parent_op if op.parent_op and op.parent_op.name in _CRAMPED else op
        made = self.rewriter.at(anchor).create("bufferization.alloc_tensor", {"copy": tensor}, [tensor.type])
        self.order.note_before(made, anchor)
        self.allocate(made.result)
        return made

    def write(self, op: Operation, indices: Iterable[int]) -> list[Buffer]:
        """Notes that the op overwrites these operands, and returns their buffers. Each is copied if it must be."""
        written: list[Buffer] = []
        for index in indices:
            buffer = self.buffer(op.operands[index])
            if self.copies_always or any(map(buffer.overlaps, written)) or not self.can_overwrite(op, index):
                buffer = self.copy(op, index)
            buffer.note_write()
            written.append(buffer)
        return written

    def can_overwrite(self, op: Operation, index: int) -> bool:
        buffer = self.buffer(op.operands[index])
        # Even a use that needs no elements is in the way here: it may have been allowed to write.
        if any(buffer.overlaps(self.buffers[tensor]) for tensor in self.used_within(op)):
            return False
        for allocation in buffer.allocations:
            is_shared_by_threads = any(outer.name not in SEQUENTIAL for outer in path_to(op, allocation.first)[:-1])
            if allocation.has_escaped or not allocation.is_writable or is_shared_by_threads:
                return False
            allocation.pending = [tensor for tensor in allocation.pending if not self._is_spent(tensor, op)]
            if any(self._suffers(*use, op, index) for tensor in allocation.pending for use in uses(tensor)):
                return False
        return True

    def used_within(self, op: Operation) -> list[Value]:
        """Returns the tensors that already have buffers and that the ops in its regions use."""
        inner = (user for user in op.walk() if user is not op and self._counts(user))
        return [value for user in inner for value in user.operands if value in self.buffers]

    def _counts(self, user: Operation) -> bool:
        """Whether the user may need more of its tensors than their shapes."""
        return user.name not in SHAPE_QUERIES and user not in self.blank_copies

    def _is_spent(self, tensor: Value, op: Operation) -> bool:
        """Whether all uses of the tensor run before the op. Forgetting such tensors keeps long chains linear."""
        return tensor.block is op.parent and all(self.order.when(tensor, u, op) is When.BEFORE for u in tensor.users)

    def _suffers(self, user: Operation, place: int, writer: Operation, index: int) -> bool:
        """Whether the user's operand at `place` conflicts with a write to the writer's operand at `index`."""
        tensor = user.operands[place]
        written = self.buffers[writer.operands[index]]
        when = self.order.when(tensor, user, writer)
        if when is When.BEFORE or not self._counts(user) or not needs_elements(user, place):
            return False
        if when is When.TOGETHER:
            return place != index and not (self.buffers[tensor] is written and _is_pointwise(writer, place, index))
        if when is When.AFTER and user.name in INSERTS and place == 1:
            key = slice_key(user)
            return not any(view.is_slice(self.buffers[tensor], key) for view in written.outwards())
        return True

    def hand_over(self, end: Operation, indices: Iterable[int], views: bool = False) -> None:
        """Gives each of these operands of a terminator a buffer of its own, which the receiver must free."""
        for index in indices:
            buffer = self.buffer(end.operands[index])
            if not ((views or buffer.is_dense) and _can_hand_over(buffer.allocations, end)):
                buffer = self.copy(end, index)
            buffer.allocations[0].handed_over_by.add(end.parent)


def _is_pointwise(op: Operation, read: int, written: int) -> bool:
    """Whether each element is read only in the iteration that writes it."""
    if not is_structured(op) or read >= indexing.input_count(op):
        return False
    maps = indexing.indexing_maps(op)
    return maps[read] is maps[written] and maps[read].is_permutation


def _can_hand_over(allocations: Sequence[Allocation], end: Operation) -> bool:
    allocation = allocations[0]
    if len(allocations) > 1 or not allocation.is_owned or allocation.has_escaped:
        return False
    if end.parent in allocation.handed_over_by or path_to(end, allocation.first) != [end]:
        return False
    # After a branch, the old tensors are still in scope.
    return not end.successors or {allocation.first.block, *(op.parent for op in outer_users(allocation))} == {
        end.parent
    }


def outer_users(allocation: Allocation) -> set[Operation]:
    """The ops in the allocation's own region that use it, or hold an op that does."""
    users = {user for value in allocation.values for user in value.users}
    return {path[0] for user in users if (path := path_to(user, allocation.first))}
