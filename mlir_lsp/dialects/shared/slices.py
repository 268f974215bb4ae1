"""Helpers and checks for slices: ops with a list each of offsets, sizes and strides."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from mlir_lsp.dialects.shared.index_lists import check_index_list, mixed_list, static_entries
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import RankedType, Shape, may_be_equal
from mlir_lsp.verify.rules import Findings, problem

T = TypeVar("T")

_LISTS = (
    ("offset", "static_offsets", "offsets"),
    ("size", "static_sizes", "sizes"),
    ("stride", "static_strides", "strides"),
)


class Slice(NamedTuple):
    """The static offsets, sizes and strides of a slice. A dynamic entry is None."""

    offsets: Shape
    sizes: Shape
    strides: Shape


def static_slice(op: Operation) -> Slice:
    return Slice(*[static_entries(op, attribute) for _, attribute, _ in _LISTS])


def mixed_slice(op: Operation) -> list[list[Value | int]]:
    """Returns the offsets, the sizes and the strides, each entry as an integer or a value."""
    return [mixed_list(op, group) for _, _, group in _LISTS]


def dropped_dimensions(sizes: Shape, reduced: Shape) -> tuple[bool, ...] | None:
    """Returns which sizes of 1 to drop to leave `reduced`, or None if no choice does.

    It prefers to drop the outermost.
    """
    dropped = []
    left = len(reduced)
    for size in reversed(sizes):
        is_kept = left > 0 and reduced[left - 1] == size
        if not is_kept and size != 1:
            return None
        left -= is_kept
        dropped.append(not is_kept)
    return None if left else tuple(reversed(dropped))


def without(items: Sequence[T], dropped: Sequence[bool]) -> tuple[T, ...]:
    return tuple([item for item, goes in zip(items, dropped, strict=True) if not goes])


def check_lists(op: Operation, rank: int, offset_count: int | None = None) -> Findings:
    """Checks that each list has `rank` entries (the offsets `offset_count`), and that no offset or size is negative."""
    lengths = (rank if offset_count is None else offset_count, rank, rank)
    for (noun, attribute, group), length in zip(_LISTS, lengths, strict=True):
        yield check_index_list(op, noun, length, attribute, group)
    for _, attribute, group in _LISTS[:2]:
        for entry in static_entries(op, attribute):
            if entry is not None and entry < 0:
                yield problem(op, f"expected {group} to be non-negative, but got {entry}", At("text", str(entry)))


def reduction_mismatch(full: RankedType, reduced: RankedType) -> str | None:
    """Says why `reduced` is not `full` with some sizes of 1 left out. It completes "expected result ..."."""
    if reduced.rank > full.rank:
        return f"rank to be smaller or equal to {full.rank}, the rank of the slice, but got '{reduced}'"
    if reduced.shape != full.shape and dropped_dimensions(full.shape, reduced.shape) is None:
        return f"type to be '{full}' or a rank-reduced version (size mismatch), but got '{reduced}'"
    if not may_be_equal(full.element, reduced.element):
        return f"element type to be '{full.element}', but got '{reduced}'"
    return None


def check_bounds(op: Operation, position: int, part: Slice) -> Findings:
    """Checks that the slice lies within the operand at `position`, as far as static values tell."""
    whole = ranked(op.operands[position].type)
    for dimension, (limit, offset, size, stride) in enumerate(zip(whole.shape, *part, strict=True)):
        if limit is None or offset is None:
            continue
        if offset >= limit:
            message = f"offset {dimension} is out-of-bounds: {offset} >= {limit} in '{whole}'"
            yield problem(op, message, At("operand", position))
        if size is not None and stride is not None and (last := offset + (size - 1) * stride) >= limit:
            message = f"slice along dimension {dimension} runs out-of-bounds: {last} >= {limit} in '{whole}'"
            yield problem(op, message, At("operand", position))
