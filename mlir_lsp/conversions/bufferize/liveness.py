"""The order in which ops run, and which uses of a tensor need its elements."""

import math
from collections.abc import Iterator
from enum import Enum

from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.transforms.tensor_ops import is_structured
from mlir_lsp.verify.dominance import Dominators

#: The ops that run at most one of their regions, once.
CHOICES = ("scf.if", "scf.index_switch", "scf.execute_region", "affine.if", "memref.alloca_scope", "vector.mask")
LOOPS = ("scf.for", "affine.for")
#: The ops whose regions never run in two threads at once.
SEQUENTIAL = (*CHOICES, *LOOPS, "scf.while")
SHAPE_QUERIES = ("tensor.dim", "tensor.rank")
VIEWS = ("tensor.cast", "tensor.extract_slice", "tensor.expand_shape", "tensor.collapse_shape")
#: The dialects whose ops return only once their regions have ended.
_SYNCHRONOUS = ("affine", "linalg", "memref", "scf", "tensor", "vector")


class When(Enum):
    """When a use runs, as seen from a write."""

    BEFORE = "before it, or never along with it"
    TOGETHER = "it is an operand of the writing op"
    AFTER = "later, on the same trip of any loop"
    AGAIN = "within the writing op, or perhaps on a later trip"


class Order:
    def __init__(self, root: Operation) -> None:
        #: A sort key for each op, which rises within each block.
        self.positions = {op: (position, math.inf) for position, op in enumerate(root.walk())}

    def note_before(self, made: Operation, anchor: Operation) -> None:
        self.positions[made] = self.positions[anchor][0], len(self.positions)

    def when(self, value: Value, user: Operation, writer: Operation) -> When:
        """Returns when the user runs, as seen from the writer, up to the next time that `value` is defined."""
        writers = path_to(writer, value)
        users = path_to(user, value)
        if not writers or not users:
            return When.BEFORE
        block = value.block
        for outer_writer, outer_user in zip(writers, users, strict=False):
            if block is not None and outer_writer.parent is not block:
                return When.AGAIN
            if outer_writer.parent is not outer_user.parent:
                is_other_branch = _region_of(outer_writer) is not _region_of(outer_user)
                return When.BEFORE if is_other_branch else When.AGAIN
            if outer_writer is not outer_user:
                return When.AFTER if self.positions[outer_user] > self.positions[outer_writer] else When.BEFORE
            if outer_writer is writer:
                return When.TOGETHER if user is writer else When.AGAIN
            if outer_writer.name not in CHOICES or any(len(region.blocks) > 1 for region in outer_writer.regions):
                return When.AGAIN
            block = None
        return When.AGAIN


def _region_of(op: Operation) -> Region | None:
    return op.parent.parent if op.parent else None


def path_to(op: Operation, value: Value) -> list[Operation]:
    """Returns the ops from the value's region inwards to `op`, inclusive. Empty if `op` is outside that region."""
    region = value.block and value.block.parent
    path = []
    for outer in (op, *op.ancestors()):
        path.append(outer)
        if _region_of(outer) is region:
            return path[::-1]
    return []


def uses(value: Value) -> Iterator[tuple[Operation, int]]:
    for user in dict.fromkeys(value.users):
        yield from ((user, index) for index, operand in enumerate(user.operands) if operand is value)


def is_undefined(value: Value) -> bool:
    """Whether the tensor's elements have never been given values."""
    maker = value.defining_op
    while maker and maker.name in VIEWS:
        maker = maker.operands[0].defining_op
    if maker and maker.name == "bufferization.alloc_tensor":
        return not maker.operand_group("copy")
    return maker is not None and maker.name == "tensor.empty"


def needs_elements(op: Operation, index: int) -> bool:
    if is_undefined(op.operands[index]):
        return False
    if is_structured(op):
        is_read = index < len(op.body.arguments) and bool(op.body.arguments[index].users)
        return is_read or (index >= indexing.input_count(op) and not indexing.indexing_maps(op)[index].is_permutation)
    return not (index == 1 and op.name in ("linalg.softmax", "bufferization.materialize_in_destination"))


def may_run_late(op: Operation) -> bool:
    """Whether its regions may use outer values after it has returned, as a task or a closure does."""
    if not op.regions or op.definition.dialect in _SYNCHRONOUS or op.has_trait("IsIsolatedFromAbove"):
        return False
    return op.definition.dialect != "gpu" or (op.name == "gpu.launch" and bool(op.results))


def in_flow_order(region: Region) -> list[Block]:
    """Returns the reachable blocks in reverse post-order, so each comes after those that dominate it."""
    return list(reversed(Dominators(region).number) if len(region.blocks) > 1 else region.blocks)


def successors(block: Block) -> list[Block]:
    return list(block.ops[-1].successors) if block.ops else []


def exits(op: Operation) -> list[Operation]:
    """Returns the terminators that leave the op's regions."""
    ends = [block.ops[-1] for region in op.regions for block in region.blocks if block.ops]
    return [end for end in ends if not end.successors and end.name not in ("ub.unreachable", "llvm.unreachable")]
