"""Barriers, for threads that run one after another.

A block runs in rounds. In each, every thread goes on from where it stopped until its next barrier or its end. Values
that outlive a basic block are kept in an array with a place for each thread, so a barrier may stand in any loop or
branch. A thread that has ended holds no barrier up.
"""

from collections.abc import Sequence
from itertools import chain

from mlir_lsp.analysis.accesses import is_memref
from mlir_lsp.conversions import scf_to_cf
from mlir_lsp.dialects.arith.reductions import combiner
from mlir_lsp.dialects.shared.destinations import MEMREFS
from mlir_lsp.dialects.shared.enums import enum_case
from mlir_lsp.interfaces.constants import is_constant
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import FALSE, TRUE, DenseArrayAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import I1, I32, INDEX, ComplexType, FloatType, IntegerType, MemRefType, Type, VectorType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.gpu.kernels import replace_exits
from mlir_lsp.transforms.vector.building import arith_kind

BARRIER = "gpu.barrier"
_ENDED = -1
_STORABLE = (IntegerType, FloatType, ComplexType, VectorType, *MEMREFS)


class Memory:
    """The buffers that last as long as one launch."""

    def __init__(self, rewriter: Rewriter, launch: Operation) -> None:
        self._rewriter = rewriter
        self._launch = launch
        self._buffers: list[Value] = []
        #: The op before which the buffers are allocated.
        self.first_user = launch

    def allocate(self, type_: Type, *sizes: Value) -> Value:
        with self._rewriter.insertion_guard() as rewriter:
            self._buffers.append(rewriter.before(self.first_user).value("memref.alloc", {"dynamicSizes": sizes}, type_))
        return self._buffers[-1]

    def release(self) -> None:
        for buffer in self._buffers:
            self._rewriter.at(self._launch).create("memref.dealloc", [buffer])


class Rounds:
    def __init__(self, rewriter: Rewriter, memory: Memory, threads: Value) -> None:
        """Builds the loop over the rounds of one block, and goes on building within it."""
        self.rewriter = rewriter
        self.memory = memory
        self.threads = threads
        innermost = rewriter.block.parent_op
        assert innermost is not None
        around = (innermost, *innermost.ancestors())
        memory.first_user = next(op for op in around if op.parent is memory.first_user.parent)
        #: For each thread, the number of the barrier that it waits at, counting from 1.
        self._states = self._per_thread(I32)
        self._any_waits = memory.allocate(MemRefType(I1, ()))
        is_first = Block([I1])
        after = Block([I1])
        regions = [Region([is_first]), Region([after])]
        self.loop = rewriter.create("scf.while", [rewriter.constant(TRUE)], [I1], regions=regions)
        rewriter.at_end(after).create("scf.yield", after.arguments)
        self._is_first = is_first.arguments[0]
        no = rewriter.at_end(is_first).constant(FALSE)
        rewriter.create("memref.store", [no, self._any_waits])
        goes_on = rewriter.create("memref.load", [self._any_waits], [I1])
        rewriter.create("scf.condition", [goes_on.result, no])
        rewriter.before(goes_on)

    def make_resumable(self, kernel: Operation, thread: Value) -> None:
        """Lets a thread stop and resume at barriers. `kernel` is the scf.execute_region with one thread's work."""
        region = kernel.regions[0]
        reductions = Patterns[Rewriter]({"gpu.all_reduce": lambda _, op: self._reduce(op, thread)})
        reductions.apply_once(self.rewriter, kernel.walk())
        barriers = [op for op in kernel.walk() if op.name == BARRIER]
        for op in dict.fromkeys(_outermost_within(kernel, barrier) for barrier in barriers):
            if op.definition.dialect == "scf":
                scf_to_cf.convert_scf_to_cf(self.rewriter, op)
        ends = [block.ops[-1] for block in region.blocks if block.ops[-1].name == "scf.yield"]
        resumptions = [region.blocks[0], *(self._suspend(op, at + 1, kernel, thread) for at, op in enumerate(barriers))]
        self._move_stack_to_heap(kernel, ends)
        for end in ends:
            self._set_state(self.rewriter.at(end), _ENDED, thread)
        defined = (chain(block.arguments, *(op.results for op in block.ops)) for block in region.blocks)
        for value in list(chain.from_iterable(defined)):
            self._keep(value, kernel, thread)
        self._dispatch(region, resumptions, thread)

    def _per_thread(self, type_: Type) -> Value:
        return self.memory.allocate(MemRefType(type_, (None,)), self.threads)

    def _set_state(self, rewriter: Rewriter, state: int, thread: Value) -> None:
        rewriter.create("memref.store", [rewriter.integer(state, I32), self._states, thread])

    def _suspend(self, barrier: Operation, number: int, kernel: Operation, thread: Value) -> Block:
        """Replaces the barrier with a return to the loop over threads. Returns the block where the thread resumes."""
        block = barrier.parent
        if block is None or block.parent_op is not kernel:
            holder = barrier.parent_op.name if barrier.parent_op else ""
            raise PassError(f"'{BARRIER}' cannot run on the CPU within '{holder}'", barrier.origin)
        rest = self.rewriter.split_block(block, self.rewriter.next_op(barrier))
        self._set_state(self.rewriter.at(barrier), number, thread)
        self.rewriter.create("memref.store", [self.rewriter.constant(TRUE), self._any_waits])
        self.rewriter.create("scf.yield")
        self.rewriter.erase(barrier)
        return rest

    def _move_stack_to_heap(self, kernel: Operation, ends: Sequence[Operation]) -> None:
        """Gives each thread one buffer for each alloca, from its start to its end, where one buffer is enough.

        The others stay on the stack, where each execution gets memory of its own until the block has ended.
        """
        for op in [op for op in kernel.walk() if op.name == "memref.alloca"]:
            if op.operands or (op.parent is not kernel.body and _is_passed_on(op.result)):
                continue
            buffer = self.rewriter.at(op).at_start(kernel.body).value("memref.alloc", {}, op.result.type, op.attributes)
            self.rewriter.replace(op, [buffer])
            for end in ends:
                self.rewriter.before(end).create("memref.dealloc", [buffer])

    def _keep(self, value: Value, kernel: Operation, thread: Value) -> None:
        """Spills a value: stores it where it is defined, and loads it in each other block that uses it."""
        op = value.defining_op
        home = value.block
        users: dict[Block | None, list[Operation]] = {}
        for user in value.users:
            users.setdefault(_outermost_within(kernel, user).parent, []).append(user)
        users.pop(home, None)
        if not users or home is None:
            return
        if op and is_constant(op):
            self.rewriter.before(kernel).move(op)
            return
        if value.type is not INDEX and not isinstance(value.type, _STORABLE):
            message = f"'{BARRIER}' cannot run on the CPU in a kernel that holds on to a value of '{value.type}'"
            raise PassError(message, (op or kernel).origin)
        array = self._per_thread(value.type)
        (self.rewriter.after(op) if op else self.rewriter.at_start(home)).create("memref.store", [value, array, thread])
        for block, ops in users.items():
            assert block is not None
            loaded = self.rewriter.at_start(block).value("memref.load", [array, thread], value.type)
            self.rewriter.replace_uses(value, loaded, set(ops).__contains__)

    def _dispatch(self, region: Region, resumptions: Sequence[Block], thread: Value) -> None:
        """Adds an entry block that branches to where the thread stopped."""
        rewriter = self.rewriter
        ended = rewriter.new_block(region.blocks[-1])
        entry = rewriter.new_entry_block(region)
        rewriter.at_end(ended).create("scf.yield")
        stored = rewriter.at_end(entry).value("memref.load", [self._states, thread], I32)
        state = rewriter.select(self._is_first, rewriter.integer(0, I32), stored)
        attributes = {
            "case_values": dense.from_values(VectorType(I32, (len(resumptions),)), range(len(resumptions))),
            "case_operand_segments": DenseArrayAttr(I32, (0,) * len(resumptions)),
        }
        rewriter.create("cf.switch", {"flag": state}, (), attributes, successors=[ended, *resumptions])

    def _reduce(self, op: Operation, thread: Value) -> Sequence[Value]:
        """Lowers gpu.all_reduce. The threads take turns, so each can add its value to a shared total."""
        rewriter = self.rewriter
        value = op.operands[0]
        total = self.memory.allocate(MemRefType(value.type, ()))
        is_first = rewriter.compare("eq", thread, rewriter.index(0))
        choice = rewriter.create("scf.if", [is_first], [value.type], regions=[Region([Block()]), Region([Block()])])
        rewriter.at_end(choice.body).create("scf.yield", [value])
        so_far = rewriter.at_end(choice.regions[1].blocks[0]).value("memref.load", [total], value.type)
        rewriter.create("scf.yield", [_combined(rewriter, op, so_far, value)])
        rewriter.at(op).create("memref.store", [choice.result, total])
        rewriter.create(BARRIER)
        result = rewriter.value("memref.load", [total], value.type)
        rewriter.create(BARRIER)
        return [result]


def _combined(rewriter: Rewriter, reduction: Operation, left: Value, right: Value) -> Value:
    if kind := enum_case(reduction.attributes.get("op"), "gpu.all_reduce_op"):
        return rewriter.binary(combiner(arith_kind(kind, left.type)), left, right)
    region = rewriter.take_region(reduction)
    rewriter.replace_arguments(region.blocks[0], [left, right])
    replace_exits(rewriter, region, "scf.yield")
    return rewriter.create("scf.execute_region", (), [left.type], regions=[region]).result


def _is_passed_on(buffer: Value) -> bool:
    """Whether the buffer, or a view of it, may outlive an iteration of a loop: it is yielded or stored."""
    for user in buffer.users:
        is_stored = user.name == "memref.store" and user.operands[0] is buffer
        if is_stored or user.has_trait("IsTerminator") or user.successors or user.definition.dialect == "scf":
            return True
        if any(_is_passed_on(view) for view in user.results if is_memref(view)):
            return True
    return False


def _outermost_within(kernel: Operation, op: Operation) -> Operation:
    return next(each for each in (op, *op.ancestors()) if each.parent_op is kernel)
