"""Holds the shapes of a structured op's operands to its indexing maps."""

from functools import lru_cache
from typing import NamedTuple

from mlir_lsp.dialects.linalg.indexing import INDEXED, Nest, first_uses
from mlir_lsp.dialects.linalg.reporting import blame
from mlir_lsp.ir.affine import AffineExpr, Dim
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem
from mlir_lsp.ir.types import OpaqueType, Shape
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.rules import Findings


class _Plan(NamedTuple):
    """All that follows from the maps alone."""

    fault: str | None = None
    ranks: tuple[int, ...] = ()
    #: The operand and dimension that bound each loop.
    sources: tuple[tuple[int, int], ...] = ()
    #: Each other dimension that one loop indexes: operand, dimension, loop.
    repeats: tuple[tuple[int, int, int], ...] = ()
    #: The rest: operand, dimension, index.
    computed: tuple[tuple[int, int, AffineExpr], ...] = ()


@lru_cache(maxsize=1024)
def _plan(nest: Nest) -> _Plan:
    loops, maps = len(nest.iterators), nest.maps
    for index, map_ in enumerate(maps):
        if map_.symbols:
            return _Plan(f"unexpected symbols in indexing_map #{index}")
        if map_.dims != loops:
            message = f"expected indexing_map #{index} to have {loops} dim(s) to match the number of loops"
            return _Plan(f"{message}, but it has {map_.dims}")
    sources = first_uses(maps)
    if maps and len(sources) < loops:
        loop = next(loop for loop in range(loops) if loop not in sources)
        return _Plan(f"invalid indexing maps are non-invertible: no result is just d{loop}, so that loop has no bound")
    indices = [(operand, dim, index) for operand, map_ in enumerate(maps) for dim, index in enumerate(map_.results)]
    return _Plan(
        None,
        tuple(len(map_.results) for map_ in maps),
        tuple(sources[loop] for loop in sorted(sources)),
        tuple((o, d, i.position) for o, d, i in indices if isinstance(i, Dim) and sources[i.position] != (o, d)),
        tuple((o, d, i) for o, d, i in indices if not isinstance(i, Dim)),
    )


def check_shapes(op: Operation, nest: Nest) -> Findings:
    if len(nest.maps) != len(op.operands):
        message = f"expected the number of indexing_map ({len(nest.maps)}) to be equal to the number of"
        yield blame(op, f"{message} input/output operands ({len(op.operands)})", "indexing_maps", "arity")
    plan = _plan(nest)
    if plan.fault:
        yield blame(op, plan.fault, "indexing_maps")
    shapes = [value.type.shape if isinstance(value.type, INDEXED) else () for value in op.operands]
    if tuple(map(len, shapes)) != plan.ranks:
        yield _wrong_rank(op, shapes, plan)
        return
    bounds = [size for operand, dim in plan.sources if (size := shapes[operand][dim]) is not None]
    # One dynamic bound, and MLIR checks no size at all.
    if len(bounds) < len(plan.sources):
        return
    for operand, dim, loop in plan.repeats:
        if (size := shapes[operand][dim]) and size != bounds[loop]:
            source, source_dim = plan.sources[loop]
            cause = f"loop d{loop} takes its size from dimension #{source_dim} of operand #{source}"
            yield _wrong_size(op, operand, dim, f"{bounds[loop]}, but found {size}: {cause}")
    if plan.computed:
        yield from _check_computed(op, shapes, plan, bounds)


def _wrong_rank(op: Operation, shapes: list[Shape], plan: _Plan) -> Problem | None:
    for index, (shape, rank) in enumerate(zip(shapes, plan.ranks, strict=True)):
        type_ = op.operands[index].type
        # A type that we cannot read may have a shape.
        if len(shape) != rank and not isinstance(type_, OpaqueType):
            message = f"expected operand rank ({len(shape)}) to match the result rank of indexing_map #{index} ({rank})"
            return blame(op, f"{message}: '{type_}' needs {counted(rank, 'dimension')}", index, "operand-type")
    return None


def _wrong_size(op: Operation, operand: int, dim: int, wanted: str) -> Problem:
    message = f"inferred input/output operand #{operand} has shape's dimension #{dim} to be {wanted}"
    return blame(op, message, operand, "type-relation")


def _check_computed(op: Operation, shapes: list[Shape], plan: _Plan, bounds: list[int]) -> Findings:
    """Like MLIR, tries the first and the last iteration only."""
    corners = [0] * len(bounds), [bound - 1 for bound in bounds]
    for operand, dim, index in plan.computed:
        if not (size := shapes[operand][dim]):
            continue
        try:
            low, high = sorted(index.evaluate(corner) for corner in corners)
        except ZeroDivisionError:
            yield blame(op, f"expression #{dim} of indexing_map #{operand} divides by zero", "indexing_maps")
        if low < 0:
            message = f"unexpected result less than 0 at expression #{dim} in indexing_map #{operand}: it reaches {low}"
            yield blame(op, message, operand)
        if high >= size:
            yield _wrong_size(op, operand, dim, f"greater than or equal to {high + 1}, but found {size}")
