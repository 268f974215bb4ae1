"""What is known of the memory behind a tensor."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mlir_lsp.dialects.shared.slices import mixed_slice
from mlir_lsp.interfaces.constants import Index, folded_index
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import FunctionType

#: The offsets, sizes and strides of a slice. Equal keys name the same elements.
SliceKey = tuple[Index, ...]


@dataclass(eq=False)
class Allocation:
    """A piece of memory. It overlaps no other allocation that is written to."""

    #: The tensor that it was allocated for.
    first: Value
    #: Whether the block of `first` must free it, or hand it over.
    is_owned: bool
    is_writable: bool = True
    is_written: bool = False
    #: Whether code that we cannot follow may hold on to it. From then on it is neither written nor freed.
    has_escaped: bool = False
    #: Whether a gather or scatter may index past the end of one of its rows.
    needs_adjoining_rows: bool = False
    #: All the tensors and memrefs that may lie in it.
    values: list[Value] = field(default_factory=list)
    #: The tensors that may still be needed.
    pending: list[Value] = field(default_factory=list)
    #: The blocks whose terminators pass on the duty to free it.
    handed_over_by: set[Block | None] = field(default_factory=set)
    #: The allocations of other tensors that it may lie in, if it is a tensor made from a memref.
    lenders: list["Allocation"] = field(default_factory=list)


@dataclass(eq=False)
class Buffer:
    """The memory of a tensor. Tensors with the same Buffer have the very same elements."""

    #: The allocations that it may lie in.
    allocations: tuple[Allocation, ...]
    #: Whether it is the whole of its allocation, in row-major order.
    is_dense: bool = False
    #: The buffer that it is a view of, and which slice of that it is.
    parent: "Buffer | None" = None
    key: SliceKey | None = None

    def kept_alive(self) -> list[Allocation]:
        """Returns its allocations and their lenders."""
        return [each for allocation in self.allocations for each in (allocation, *allocation.lenders)]

    def overlaps(self, other: "Buffer") -> bool:
        return not set(self.allocations).isdisjoint(other.allocations)

    def note_write(self) -> None:
        for allocation in self.allocations:
            allocation.is_written = True

    def is_slice(self, whole: "Buffer", key: SliceKey) -> bool:
        return self.parent is whole and self.key == key

    def outwards(self) -> Iterator["Buffer"]:
        buffer: Buffer | None = self
        while buffer:
            yield buffer
            buffer = buffer.parent


def one_of(buffers: Iterable[Buffer]) -> Buffer:
    choices = list(dict.fromkeys(buffers))
    if len(choices) == 1:
        return choices[0]
    allocations = dict.fromkeys(allocation for buffer in choices for allocation in buffer.allocations)
    return Buffer(tuple(allocations), all(buffer.is_dense for buffer in choices))


def slice_key(op: Operation) -> SliceKey:
    return tuple(folded_index(entry) for entries in mixed_slice(op) for entry in entries)


def may_repeat_elements(slice_: Operation) -> bool:
    """Whether the slice may take several steps with a stride of 0."""
    key = slice_key(slice_)
    rank = len(key) // 3
    steps = zip(key[rank : 2 * rank], key[2 * rank :], strict=True)
    return any(size != 1 and (stride == 0 or isinstance(stride, Value)) for size, stride in steps)


class Returned(NamedTuple):
    """The buffer that a function returns: a new one that the caller must free, or else a view of an argument."""

    is_dense: bool
    arguments: tuple[int, ...] = ()
    #: Whether it is all of its one argument, rather than a part.
    is_same: bool = False


@dataclass
class Convention:
    """What callers need to know of a function. Arguments and results go by position."""

    signature: FunctionType
    written: set[int] = field(default_factory=set)
    escaping: set[int] = field(default_factory=set)
    needing_adjoining_rows: set[int] = field(default_factory=set)
    results: dict[int, Returned] = field(default_factory=dict)
