"""The lint for affine accesses that are certain to be out of bounds. Intervals clear most; isl judges the rest."""

from collections.abc import Callable
from functools import cache

from mlir_lsp.analysis.accesses import Access, accesses_of
from mlir_lsp.analysis.intervals import Intervals, number, number_of, plus
from mlir_lsp.analysis.lints.base import Soundness, Survey
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem

_ACCESSES = ("affine.load", "affine.store", "affine.vector_load", "affine.vector_store")


def applies_to(definition: OpDef) -> bool:
    return definition.name in _ACCESSES


def check(op: Operation, survey: Survey) -> Problem | None:
    if not any(_is_suspect(access, survey.intervals) for access in accesses_of(op)):
        return None
    prove = _prover()
    return survey.remembered(op, prove) if prove else None


@cache
def _prover() -> Callable[[Operation, Soundness], Problem | None] | None:
    """Imports the exact check. Returns None if islpy is missing."""
    try:
        from mlir_lsp.analysis.lints.overruns import find_overrun
    except ImportError:
        return None
    return find_overrun


def _is_suspect(access: Access, intervals: Intervals) -> bool:
    if access.indices is None or access.memref is None:
        return False
    for position, (index, extent) in enumerate(zip(intervals.results(access.indices), access.extents, strict=False)):
        least = intervals.least(index)
        if least is None or least < 0:
            return True
        excess = plus(plus(index, number(extent)), intervals.size(access.memref, position), -1)
        # A size that nothing ties to the index may always be large enough.
        if not any(
            (access.memref, position) in ceiling or ((most := number_of(ceiling)) is not None and most <= 0)
            for ceiling in intervals.ceilings(excess)
        ):
            return True
    return False
