"""Segments: how an op's operands or results are divided among the named groups of its definition."""

from collections.abc import Sequence
from functools import lru_cache

from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr
from mlir_lsp.ir.definitions import ValueDef

OPERAND_SEGMENTS = "operandSegmentSizes"
RESULT_SEGMENTS = "resultSegmentSizes"


def group_sizes(groups: Sequence[ValueDef], count: int, stated: Attribute | None) -> Sequence[int] | None:
    """Returns each group's size, or None if `count` values do not fit. `stated` is the segment sizes attribute."""
    if isinstance(stated, DenseArrayAttr):
        sizes = stated.values
        fits = len(sizes) == len(groups) and sum(sizes) == count and min(sizes, default=0) >= 0
        return sizes if fits else None
    flexible = [group.arity != "one" for group in groups]
    sharing = sum(flexible)
    spare = count - len(groups) + sharing
    if not sharing:
        return None if spare else [1] * count
    if spare < 0 or spare % sharing:
        return None
    return [spare // sharing if is_flexible else 1 for is_flexible in flexible]


@lru_cache(maxsize=2048)
def group_slice(groups: tuple[ValueDef, ...], name: str, count: int, stated: Attribute | None) -> slice:
    start = 0
    for group, size in zip(groups, group_sizes(groups, count, stated) or (), strict=False):
        if group.name == name:
            return slice(start, start + size)
        start += size
    raise KeyError(name)
