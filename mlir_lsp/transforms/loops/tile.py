"""Tiling: a perfect nest becomes loops over tiles around the same loops, each cut down to one tile."""

from collections.abc import Iterable, Mapping

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.dependences import backward_dependence
from mlir_lsp.analysis.loops import Counter, counter_of, perfect_nest
from mlir_lsp.ir.affine import ZERO, AffineExpr, Const, Kind, combine
from mlir_lsp.ir.operation import Block, Operation, Region
from mlir_lsp.ir.types import INDEX
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops.building import Inputs, change_loop, create_loop
from mlir_lsp.transforms.loops.refusals import dependence_refusal, require_nothing_carried
from mlir_lsp.transforms.scf_building import enter_body

_ACTION = "tile {}"

#: An interval: the least and the greatest value.
_Range = tuple[AffineExpr, AffineExpr]


def tileable_band(loop: Operation, aliases: Aliases) -> list[Operation]:
    """The loops that `tile` would tile, outermost first. Raises Refusal if that could change the result."""
    require_nothing_carried(_ACTION, loop)
    band = _band(loop)
    if found := backward_dependence(band, aliases):
        raise dependence_refusal(_ACTION, loop, found)
    return band


def _band(loop: Operation) -> list[Operation]:
    """Returns the outer loops of the perfect nest whose bounds have a rectangular bounding box."""
    band: list[Operation] = []
    for inner in perfect_nest(loop):
        counter = counter_of(inner)
        outer = {each.body.arguments[0] for each in band}
        varying = [bound for bound in (counter.lower, counter.upper) if not outer.isdisjoint(bound.operands)]
        is_shifting = counter.step != 1 and not outer.isdisjoint(counter.lower.operands)
        if inner.results or is_shifting or not all(e.is_pure_affine for bound in varying for e in bound.map.results):
            break
        band.append(inner)
    return band


def tile(rewriter: Rewriter, outermost: Operation, sizes: Iterable[int], aliases: Aliases) -> list[Operation]:
    """Tiles the nest, taking one size for each of its loops. Returns the new loops over tiles, outermost first."""
    band = tileable_band(outermost, aliases)
    rewriter.at(outermost)
    made = []
    inputs = Inputs()
    tiles: dict[AffineExpr, _Range] = {}
    for loop, size in zip(band, sizes, strict=False):
        counter = counter_of(loop)
        block = Block([INDEX])
        block.arguments[0].name = counter.value.name and f"%tile_{counter.value.name[1:]}"
        lower = inputs.expressions(counter.lower)
        upper = inputs.expressions(counter.upper)
        first = [_range(e, tiles)[0] for e in lower]
        beyond = [_range(e, tiles)[1] for e in upper]
        start = inputs.dim(block.arguments[0])
        length = size * counter.step
        outer = Counter(block.arguments[0], inputs.applied(first), inputs.applied(beyond), length)
        made.append(create_loop(rewriter.standing_for(loop), outer, Region([block])))
        enter_body(rewriter, made[-1], "affine.yield")
        is_whole = counter.trip_count is not None and counter.trip_count % size == 0
        starts = [start, *(bound for bound in lower if bound not in first)]
        ends = [start + length, *(() if is_whole else upper)]
        change_loop(rewriter, loop, inputs.applied(starts), inputs.applied(ends))
        tiles[inputs.dim(counter.value)] = start, start + (length - counter.step)
    rewriter.move(band[0])
    return made


def _range(expr: AffineExpr, tiles: Mapping[AffineExpr, _Range]) -> _Range:
    """The range of an expression while the outer counters stay within their tiles."""

    def join(kind: Kind, left: _Range, right: _Range) -> _Range:
        low = combine(kind, left[0], right[0])
        high = combine(kind, left[1], right[1])
        if kind == "mod" and left[0] is not left[1]:
            return ZERO, right[0] - 1
        is_flipped = kind != "+" and any(isinstance(a, Const) and a is b and a.value < 0 for a, b in (left, right))
        return (high, low) if is_flipped else (low, high)

    return expr.fold(lambda leaf: tiles.get(leaf, (leaf, leaf)), join)
