"""Builds affine ops from expressions over values."""

from collections.abc import Iterable, Sequence

from mlir_lsp.analysis.loops import Applied, Counter, counter_of
from mlir_lsp.dialects.affine.validity import Validity
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Const, Dim, IntegerSet, Symbol, input_place
from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr, IntegerAttr
from mlir_lsp.ir.layouts import flattened
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import I32, INDEX, Type
from mlir_lsp.rewrite.patterns import IN_PLACE, NoMatch, Patterns, Replacement
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath


class Inputs:
    """Numbers values as dimensions and symbols, so that expressions from different maps can be combined."""

    def __init__(self) -> None:
        self._leaves: dict[tuple[type, Value], AffineExpr] = {}

    def dim(self, value: Value) -> AffineExpr:
        return self._leaves.setdefault((Dim, value), Dim(len(self._leaves)))

    def symbol(self, value: Value) -> AffineExpr:
        return self._leaves.setdefault((Symbol, value), Symbol(len(self._leaves)))

    def expressions(self, applied: Applied) -> list[AffineExpr]:
        map_, operands = applied
        dims = [*map(self.dim, operands[: map_.dims])]
        symbols = [*map(self.symbol, operands[map_.dims :])]
        return [result.substitute(dims, symbols) for result in map_.results]

    def applied(self, expressions: Iterable[AffineExpr]) -> Applied:
        """Returns a map of the expressions, with only the operands that they use."""
        results = list(map(flattened, expressions))
        used = {leaf for result in results for leaf in result.walk()}
        dims, symbols = (
            {leaf: value for (role, value), leaf in self._leaves.items() if role is kind and leaf in used}
            for kind in (Dim, Symbol)
        )
        renumbered: dict[AffineExpr, AffineExpr] = {leaf: Dim(at) for at, leaf in enumerate(dims)}
        renumbered |= {leaf: Symbol(at) for at, leaf in enumerate(symbols)}
        map_ = AffineMap(len(dims), len(symbols), tuple(result.replace(renumbered) for result in results))
        return Applied(map_, [*dims.values(), *symbols.values()])


def evaluate(rewriter: Rewriter, applied: Applied, extreme: str = "affine.max") -> Value:
    """Builds the value of a map. For a map of several results, that is their `extreme`."""
    map_, operands = applied
    if len(map_.results) > 1:
        return rewriter.value(extreme, operands, INDEX, {"map": map_})
    result = map_.results[0]
    if isinstance(result, Const):
        return rewriter.index(result.value)
    if isinstance(result, Dim | Symbol):
        return operands[input_place(result, map_.dims)]
    return rewriter.value("affine.apply", operands, INDEX, {"map": map_})


def _loop_attributes(counter: Counter, carried: int) -> dict[str, Attribute]:
    return {
        "lowerBoundMap": counter.lower.map,
        "upperBoundMap": counter.upper.map,
        "step": IntegerAttr(counter.step, INDEX),
        OPERAND_SEGMENTS: DenseArrayAttr(I32, (len(counter.lower.operands), len(counter.upper.operands), carried)),
    }


def create_loop(rewriter: Rewriter, counter: Counter, region: Region, inits: Sequence[Value] = ()) -> Operation:
    operands = [*counter.lower.operands, *counter.upper.operands, *inits]
    types = [value.type for value in inits]
    return rewriter.create("affine.for", operands, types, _loop_attributes(counter, len(inits)), [region])


def change_loop(
    rewriter: Rewriter,
    loop: Operation,
    lower: Applied | None = None,
    upper: Applied | None = None,
    step: int | None = None,
    inits: Sequence[Value] | None = None,
) -> None:
    old = counter_of(loop)
    inits = inits or loop.operand_group("inits")
    new = Counter(old.value, lower or old.lower, upper or old.upper, step or old.step)
    rewriter.set_operands(loop, [*new.lower.operands, *new.upper.operands, *inits])
    rewriter.set_attributes(loop, _loop_attributes(new, len(inits)))


def create_guard(rewriter: Rewriter, tests: Applied, types: Sequence[Type] = (), with_else: bool = False) -> Operation:
    """Builds an affine.if that tests that all results are at least 0. Its blocks are empty, without terminators."""
    condition = IntegerSet(tests.map.dims, tests.map.symbols, tuple((test, False) for test in tests.map.results))
    regions = [Region([Block()]), Region([Block()] if types or with_else else [])]
    return rewriter.create("affine.if", tests.operands, types, {"condition": condition}, regions)


def correct_roles(rewriter: Rewriter, ops: Iterable[Operation]) -> None:
    """Turns the symbols of each affine.apply that have become counters of affine loops into dimensions."""
    Patterns({"affine.apply": _correct_roles}).apply_once(rewriter, ops)


def _correct_roles(rewriter: Rewriter, apply: Operation) -> Replacement:
    map_ = apply.attribute("map", AffineMap)
    validity = Validity()
    inputs = Inputs()
    symbols = apply.operands[map_.dims :]
    wrong = {v for v in symbols if validity.dimension(v, apply) is True and validity.symbol(v, apply) is not True}
    if not wrong:
        raise NoMatch("its symbols are still symbols")
    if not map_.results[0].is_pure_affine:
        return IndexMath(rewriter, apply).apply(map_, apply.operands)
    dims = [inputs.dim(value) for value in apply.operands[: map_.dims]]
    leaves = [inputs.dim(value) if value in wrong else inputs.symbol(value) for value in symbols]
    corrected, operands = inputs.applied([map_.results[0].substitute(dims, leaves)])
    rewriter.set_attributes(apply, {"map": corrected})
    rewriter.set_operands(apply, operands)
    return IN_PLACE
