"""The analysis of bufferization: what each op does with the buffers of its tensors."""

from collections.abc import Callable, Mapping, Sequence

from mlir_lsp.conversions.bufferize.buffers import (
    Allocation,
    Buffer,
    Convention,
    may_repeat_elements,
    one_of,
    slice_key,
)
from mlir_lsp.conversions.bufferize.liveness import CHOICES, LOOPS, exits, in_flow_order, may_run_late, path_to
from mlir_lsp.conversions.bufferize.local_views import local_views
from mlir_lsp.conversions.bufferize.options import BufferizationOptions
from mlir_lsp.conversions.bufferize.sharing import Sharing
from mlir_lsp.dialects.shared.destinations import init_positions
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import MemRefType, Type
from mlir_lsp.rewrite.errors import NotLowered, PassError, Refusal
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.tensor_ops import is_structured, is_tensor, maps_over_tensors, touches_tensors

READERS = ("tensor.dim", "tensor.rank", "tensor.extract", "vector.transfer_read")
#: The ops that overwrite an operand, with its position.
WRITERS = {"tensor.insert": 1, "vector.transfer_write": 1, "vector.scatter": 0, "linalg.softmax": 1}
_MAKERS = ("tensor.empty", "tensor.from_elements", "bufferization.alloc_tensor")
_BOUNDARY = ("func.func", "func.call", "func.return")


def tensor_positions(values: Sequence[Value]) -> list[int]:
    return [index for index, value in enumerate(values) if is_tensor(value)]


class Analysis(Sharing):
    def __init__(
        self,
        rewriter: Rewriter,
        root: Operation,
        callees: Mapping[Operation, Convention],
        options: BufferizationOptions,
    ) -> None:
        super().__init__(rewriter, root, options.copy_before_write)
        self.callees = callees
        self.allows_unknown = options.allow_unknown_ops
        self.allows_new_buffers_from_loops = options.allow_return_allocs_from_loops
        #: Ops that stay on tensors.
        self.foreign: set[Operation] = set()
        #: Reshapes that copy their source if its layout turns out not to allow a view.
        self.doubtful_reshapes: set[Operation] = set()
        self.copied_slices: set[Operation] = set()
        #: The terminators that are handled along with their parent op.
        self.claimed: set[Operation] = set()
        #: The allocations that a memref made by to_buffer, or a view of one, may lie in.
        self._exposed: dict[Value, list[Allocation]] = {}
        self._rules: dict[str, Callable[[Operation], None]] = {
            **dict.fromkeys(READERS, self._read),
            **dict.fromkeys(WRITERS, lambda op: self._overwrite(op, [WRITERS[op.name]])),
            **dict.fromkeys(_MAKERS, lambda op: self.allocate(op.result)),
            **dict.fromkeys(CHOICES, self._choice),
            **dict.fromkeys(LOOPS, self._loop),
            "arith.constant": lambda op: self.allocate(op.result, is_owned=False, is_writable=False),
            "bufferization.dealloc_tensor": self._read,
            "bufferization.materialize_in_destination": self._materialize,
            "bufferization.to_buffer": self._to_buffer,
            "bufferization.to_tensor": self._to_tensor,
            "cf.br": lambda op: self.hand_over(op, tensor_positions(op.operands)),
            "scf.forall": self._forall,
            "scf.while": self._while,
            "tensor.cast": lambda op: self.place(op.result, self.buffer(op.operands[0])),
            "tensor.collapse_shape": self._reshape,
            "tensor.expand_shape": self._reshape,
            "tensor.extract_slice": self._extract_slice,
            "tensor.insert_slice": self._insert_slice,
            "tensor.reshape": self._reshape,
            "vector.gather": self._gather_or_scatter,
            "vector.scatter": self._gather_or_scatter,
        }

    def visit_regions(self, op: Operation, claim: bool = False) -> None:
        """Visits the ops in the regions. The tensor arguments of the entry blocks must have buffers already."""
        self.claimed.update(exits(op) if claim else ())
        for region in op.regions:
            for block in in_flow_order(region):
                if block is not region.blocks[0]:
                    self._own_arguments(block)
                for inner in list(block.ops):
                    self.visit(inner)

    def visit(self, op: Operation) -> None:
        if op in self.claimed or op.definition.dialect == "transform":
            return
        if may_run_late(op):
            self._capture(op)
        if not touches_tensors(op):
            self.visit_regions(op)
        elif is_structured(op):
            self.visit_regions(op)
            self._overwrite(op, [index for index in init_positions(op) or () if is_tensor(op.operands[index])])
        elif op.name == "arith.select" and not is_tensor(op.operands[0]):
            self.place(op.result, one_of(map(self.buffer, op.operands[1:])))
        elif op in self.callees:
            self._call(op, self.callees[op])
        else:
            self._rules.get(op.name, self._unknown)(op)

    def _capture(self, op: Operation) -> None:
        for tensor in dict.fromkeys(self.used_within(op)):
            self.shield(op, tensor)
        for tensor in self.used_within(op):
            self.escape(tensor)

    def _own_arguments(self, block: Block) -> None:
        for argument in filter(is_tensor, block.arguments):
            self.allocate(argument)

    def _unknown(self, op: Operation) -> None:
        is_branch = any(is_tensor(argument) for block in op.successors for argument in block.arguments)
        if is_branch or not (self.allows_unknown or op.name in _BOUNDARY):
            cure = ": run convert-elementwise-to-linalg first" if maps_over_tensors(op) else ""
            raise NotLowered(f"'{op.name}' on tensors cannot be bufferized{cure}", op)
        self.foreign.add(op)
        for operand in filter(is_tensor, op.operands):
            self.escape(operand)
        for tensor in filter(is_tensor, (*entry_arguments(op.regions), *op.results)):
            self.allocate(tensor, is_dense=False, is_owned=False, is_writable=False)
        self.visit_regions(op)

    def _read(self, op: Operation) -> None:
        self.buffer(op.operands[0])

    def _overwrite(self, op: Operation, indices: Sequence[int]) -> None:
        for result, buffer in zip(op.results, self.write(op, indices), strict=True):
            self.place(result, buffer)

    def _gather_or_scatter(self, op: Operation) -> None:
        if ranked(op.operands[0].type).rank > 1:
            self._close_gaps(op, 0)
        if op.name in WRITERS:
            self._overwrite(op, [0])

    def _close_gaps(self, op: Operation, index: int) -> None:
        """Copies the operand if it is a slice: the op may index past the end of a row, and a slice's rows have gaps."""
        *views, whole = self.buffer(op.operands[index]).outwards()
        first = whole.allocations[0].first
        # The gaps of an argument are closed by the call or loop that passes it.
        is_whole = whole.is_dense or self.buffers.get(first) is whole
        if any(view.key is not None for view in views) or not is_whole:
            self.copy(op, index)
        for allocation in self.buffer(op.operands[index]).allocations:
            allocation.needs_adjoining_rows = True

    def _extract_slice(self, op: Operation) -> None:
        whole = self.buffer(op.operands[0])
        if may_repeat_elements(op):
            # Copy it: in a view, one write would change several elements.
            self.copied_slices.add(op)
            self.allocate(op.result)
        else:
            self.place(op.result, Buffer(whole.allocations, False, whole, slice_key(op)))

    def is_in_position(self, insert: Operation) -> bool:
        """Whether the slice to be inserted was computed in place, within its destination."""
        return self.buffer(insert.operands[0]).is_slice(self.buffer(insert.operands[1]), slice_key(insert))

    def _insert_slice(self, op: Operation) -> None:
        if self.is_in_position(op):
            self.place(op.result, self.buffer(op.operands[1]))
        else:
            self._overwrite(op, [1])

    def _reshape(self, op: Operation) -> None:
        source = self.buffer(op.operands[0])
        allocations = source.allocations
        if not source.is_dense and op.name != "tensor.expand_shape":
            self.doubtful_reshapes.add(op)
            allocations += (self.new_allocation(op.result),)
        self.place(op.result, Buffer(allocations, source.is_dense, source))

    def _to_tensor(self, op: Operation) -> None:
        if "restrict" in op.attributes:
            allocation = self.new_allocation(op.result, is_owned=False, is_writable="writable" in op.attributes)
            allocation.lenders = list(dict.fromkeys(self._exposed.get(op.operands[0], ())))
            self.place(op.result, Buffer((allocation,)))
        else:
            # Others may change the memref, so the tensor is a snapshot.
            self.allocate(op.result)

    def _to_buffer(self, op: Operation) -> None:
        views = local_views(op.result)
        is_written = "read_only" not in op.attributes
        if not views:
            self.shield(op, op.operands[0], is_written)
        if is_written:
            self.write(op, [0])
        if views:
            # The first allocation is for the copy that is made if the buffer's layout differs from the result's.
            allocations = [self.new_allocation(op.result), *self.buffer(op.operands[0]).kept_alive()]
            for allocation in allocations:
                allocation.is_writable = False
                allocation.values += views
            for view in views:
                self._exposed.setdefault(view, []).extend(allocations)
        else:
            self.escape(op.operands[0])

    def _materialize(self, op: Operation) -> None:
        if not op.results:
            return
        source, dest = map(self.buffer, op.operands)
        if source is dest:
            self.place(op.result, dest)
            return
        if source.overlaps(dest):
            self.copy(op, 0)
        # Write in place even with copy-before-write: the buffer's owner expects to find the elements there.
        if self.can_overwrite(op, 1):
            dest.note_write()
            self.place(op.result, dest)
        elif all(allocation.is_owned for allocation in dest.allocations):
            self._overwrite(op, [1])
        else:
            reason = "it is read-only, or its old elements are still needed"
            raise Refusal(f"'{op.name}' cannot write to the buffer of its destination: {reason}", op.origin)

    def _call(self, op: Operation, callee: Convention) -> None:
        for index in tensor_positions(op.operands):
            if has_fixed_layout(callee.signature.inputs[index]) and not self.buffer(op.operands[index]).is_dense:
                self.copy(op, index)
        for index in sorted(callee.needing_adjoining_rows):
            self._close_gaps(op, index)
        for index in sorted(callee.escaping):
            self.shield(op, op.operands[index], index in callee.written)
        self.write(op, sorted(callee.written))
        for index in callee.escaping:
            self.escape(op.operands[index])
        for index, (is_dense, arguments, is_same) in callee.results.items():
            if arguments:
                viewed = one_of(self.buffer(op.operands[argument]) for argument in arguments)
                self.place(op.results[index], viewed if is_same else Buffer(viewed.allocations))
            else:
                self.allocate(op.results[index], is_dense)

    def _choice(self, op: Operation) -> None:
        self.visit_regions(op, claim=True)
        ends = exits(op)
        for index in tensor_positions(op.results):
            buffer = one_of(self.buffer(end.operands[index]) for end in ends)
            if ends and all(path_to(op, allocation.first) for allocation in buffer.allocations):
                self.place(op.results[index], buffer)
                continue
            for end in ends:
                self.hand_over(end, [index])
            self.allocate(op.results[index])

    def _loop(self, op: Operation) -> None:
        """Visits a loop. A tensor that is yielded in its own buffer stays there; others get a new one per trip."""
        end = op.body.ops[-1]
        carried = op.body.arguments[1:]
        first = len(op.operands) - len(op.results)
        tensors = tensor_positions(carried)
        for index in tensors:
            self.allocate(carried[index], is_dense=False, is_owned=False)
        self.visit_regions(op, claim=True)
        staying = [index for index in tensors if self.buffer(end.operands[index]) is self.buffers[carried[index]]]
        moving = [index for index in tensors if index not in staying]
        for index in moving:
            self._note_new_buffer(end, index)
            self.buffers[carried[index]].allocations[0].is_owned = True
            self.buffers[carried[index]].is_dense = True
            self._give(op, first + index)
            self.allocate(op.results[index])
        self.hand_over(end, moving)
        self._lend(op, [(first + index, carried[index], op.results[index]) for index in staying])

    def _note_new_buffer(self, end: Operation, index: int) -> None:
        """Checks that a loop may yield another buffer than its block was given."""
        if not self.allows_new_buffers_from_loops:
            message = f"operand #{index} of '{end.name}' is in another buffer than the loop's argument"
            raise PassError(f"{message}, which needs 'allow-return-allocs-from-loops'", end.origin)

    def _give(self, op: Operation, index: int) -> None:
        """Gives the op's region a copy of the operand, which the region then owns."""
        self.copy(op, index).allocations[0].is_owned = False

    def _lend(self, op: Operation, carried: Sequence[tuple[int, Value, Value]]) -> None:
        """Lets the region work in the operands' buffers. `carried` has (operand position, block argument, result)."""
        for index, argument, _ in carried:
            if self.buffers[argument].allocations[0].needs_adjoining_rows:
                self._close_gaps(op, index)
        for (_, argument, result), buffer in zip(carried, self.write(op, [item[0] for item in carried]), strict=True):
            self.place(result, buffer)
            if self.buffers[argument].allocations[0].has_escaped:
                self.escape(result)

    def _while(self, op: Operation) -> None:
        for index in tensor_positions(op.operands):
            self._give(op, index)
        for region in op.regions:
            self._own_arguments(region.blocks[0])
        self.visit_regions(op, claim=True)
        for end in exits(op):
            assert end.parent is not None
            first = int(end.name == "scf.condition")
            given = {index: self.buffers.get(argument) for index, argument in enumerate(end.parent.arguments, first)}
            for index in tensor_positions(end.operands):
                if self.buffer(end.operands[index]) is not given.get(index):
                    self._note_new_buffer(end, index)
            self.hand_over(end, tensor_positions(end.operands))
        for result in filter(is_tensor, op.results):
            self.allocate(result)

    def _forall(self, op: Operation) -> None:
        count = len(op.results)
        inserts = op.body.ops[-1].body.ops
        shared = op.body.arguments[len(op.body.arguments) - count :]
        for argument in shared:
            # Only the insertions keep the rest of a shared tensor from being used as scratch space.
            is_inserted_into = any(argument in insert.operands[1:2] for insert in inserts)
            self.allocate(argument, is_dense=False, is_owned=False, is_writable=is_inserted_into)
            self.buffers[argument].note_write()
        self.visit_regions(op, claim=True)
        for insert in inserts:
            if insert.name != "tensor.parallel_insert_slice":
                raise PassError(f"'{insert.name}' on tensors cannot be bufferized", insert.origin)
            source = self.buffer(insert.operands[0])
            if not self.is_in_position(insert) and any(source.overlaps(self.buffers[tensor]) for tensor in shared):
                self.copy(insert, 0)
        self._lend(op, list(zip(range(len(op.operands) - count, len(op.operands)), shared, op.results, strict=True)))


def entry_arguments(regions: Sequence[Region]) -> list[Value]:
    return [argument for region in regions for block in region.blocks[:1] for argument in block.arguments]


def has_fixed_layout(type_: Type) -> bool:
    return isinstance(type_, MemRefType) and type_.layout is None
