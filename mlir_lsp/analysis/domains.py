"""Iteration domains and access relations, as isl sets. Importing this module loads islpy.

A `Model` gives each value that it cannot express by others a variable, and its sets are conditions on these variables:
isl parameters. So sets combine with `&`, `|` and `-` without more ado. What is not affine becomes a variable that may
hold anything, so a set may be too large, but is never too small. Index arithmetic is taken not to overflow.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import islpy

from mlir_lsp.analysis.accesses import Access
from mlir_lsp.analysis.loops import Applied, counters_of, is_defined_within
from mlir_lsp.interfaces.constants import constant_integer, is_constant
from mlir_lsp.ir.affine import AffineMap, IntegerSet, Kind
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation, Region, Value
from mlir_lsp.ir.types import INDEX, RankedType

isl: Any = islpy
#: An isl.Set of parameters.
Condition: TypeAlias = Any
#: An isl.PwAff of parameters.
Term: TypeAlias = Any

_CONTEXT = isl.Context()
_MOST_OPERATIONS = 2_000_000
_LONGEST_CHAIN = 60
_MOST_PIECES = 16
_ARITHMETIC: dict[str, Kind] = {"arith.addi": "+", "arith.muli": "*"}
_EXTREMES = {"affine.min": "min", "affine.max": "max", "arith.minsi": "min", "arith.maxsi": "max"}
#: The isl method for each predicate of arith.cmpi. The unsigned ones are not affine.
_COMPARISONS = dict(enumerate(("eq_set", "ne_set", "lt_set", "le_set", "gt_set", "ge_set")))


class TooComplex(Exception):
    """Raised when isl gives up."""


@contextmanager
def bounded_effort(most_operations: int = _MOST_OPERATIONS) -> Iterator[None]:
    """Raises TooComplex when the work within takes too many steps."""
    _CONTEXT.reset_operations()
    _CONTEXT.set_max_operations(most_operations)
    try:
        yield
    except isl.Error as error:
        raise TooComplex from error
    finally:
        _CONTEXT.set_max_operations(0)


def number(value: int) -> Term:
    return isl.PwAff(f"{{ [({value})] }}", context=_CONTEXT)


def all_of(conditions: Iterable[Condition]) -> Condition:
    return reduce(operator.and_, conditions, isl.Set("{ : }", context=_CONTEXT))


def any_of(conditions: Iterable[Condition]) -> Condition:
    return reduce(operator.or_, conditions, isl.Set("{ : false }", context=_CONTEXT))


def number_of(term: Term) -> int | None:
    pieces = term.get_pieces()
    return int(pieces[0][1].get_constant_val().to_python()) if len(pieces) == 1 and term.is_cst() else None


def _tuple_of(terms: Sequence[Term]) -> Any:
    """The set that holds just the point that the terms give."""
    points = (isl.Set.from_pw_aff(term) for term in terms)
    return reduce(isl.Set.flat_product, points, isl.Set("{ [] }", context=_CONTEXT))


def example(condition: Condition, terms: Sequence[Term]) -> list[int] | None:
    """Values that the terms can have together: the least, if there is a least. None if the condition never holds."""
    points = _tuple_of(terms).intersect_params(condition)
    points = points.project_out(isl.dim_type.param, 0, points.dim(isl.dim_type.param))
    if points.is_empty():
        return None
    natural = points & isl.Set.nat_universe(points.get_space())
    if not points.is_bounded():
        points = points.sample().to_set() if natural.is_empty() else natural
    point = points.lexmin().sample_point()
    return [int(point.get_coordinate_val(isl.dim_type.set, place).to_python()) for place in range(len(terms))]


class Domain(NamedTuple):
    """An iteration domain: the condition under which an op runs."""

    condition: Condition
    #: The counters of the loops around it, outermost first.
    counters: tuple[Value, ...]
    #: False if something around the op may keep it from running although the condition holds.
    is_exact: bool


class Model:
    """The values at one moment of a run, as isl terms. It caches its answers, so take a new one once the IR changes.

    `is_sound` tells which ops fit their definitions. The others, and all that they define, count as unknown.
    """

    def __init__(self, is_sound: Callable[[Operation], bool] = lambda op: op.is_read) -> None:
        self._is_sound = is_sound
        self._variables: dict[Hashable, Term] = {}
        #: What each variable stands for, by its name: a value, or something else that is not affine.
        self.meanings: dict[str, Hashable] = {}
        self._terms: dict[Value, Term] = {}
        self._domains: dict[Region, Domain] = {}
        self._depth = 0
        self._shared: tuple[Model, Operation] | None = None

    def another_moment(self, within: Operation) -> "Model":
        """Returns a model of another moment in the same run of `within`. They agree on the values from outside it."""
        other = Model(self._is_sound)
        other._shared = (self, within)
        other.meanings = self.meanings
        return other

    def variable(self, meaning: Hashable) -> Term:
        if meaning not in self._variables:
            name = f"v{len(self.meanings)}"
            self.meanings[name] = meaning
            self._variables[meaning] = isl.PwAff(f"[{name}] -> {{ [({name})] }}", context=_CONTEXT)
        return self._variables[meaning]

    def unknowns(self, condition: Condition) -> list[Hashable]:
        """What the variables that the condition depends on stand for. Loop counters are among them."""
        names = enumerate(condition.get_var_names(isl.dim_type.param))
        return [self.meanings[name] for at, name in names if condition.involves_dims(isl.dim_type.param, at, 1)]

    def term(self, value: Value) -> Term:
        if self._shared and not is_defined_within(value, self._shared[1]):
            return self._shared[0].term(value)
        if value not in self._terms:
            # Start as unknown, so that a cycle of definitions ends.
            self._terms[value] = self.variable(value)
            op = self._definer(value)
            if op and value.type is INDEX:
                self._depth += 1
                try:
                    found = self._computed(op)
                finally:
                    self._depth -= 1
                if found is not None and found.n_piece() <= _MOST_PIECES:
                    self._terms[value] = found
        return self._terms[value]

    def terms(self, applied: Applied) -> list[Term]:
        def join(kind: Kind, left: Term, right: Term) -> Term:
            found = _combined(kind, left, right)
            return self.variable(object()) if found is None else found

        return applied.fold(number, self.term, join, lambda: self.variable(object()))

    def size(self, shaped: Value, position: int) -> Term:
        """Returns the size of one dimension of a ranked memref or tensor."""
        assert isinstance(shaped.type, RankedType)
        if self._shared and not is_defined_within(shaped, self._shared[1]):
            return self._shared[0].size(shaped, position)
        if (size := shaped.type.shape[position]) is not None:
            return number(size)
        op = self._definer(shaped)
        if op and op.name in ("memref.alloc", "memref.alloca"):
            sizes = op.operand_group("dynamicSizes")
            place = shaped.type.shape[:position].count(None)
            if place < len(sizes):
                return self.term(sizes[place])
        return self.variable((shaped, position))

    def domain(self, op: Operation) -> Domain:
        """Returns the op's iteration domain within its function."""
        regions: list[Region] = []
        region = op.parent.parent if op.parent else None
        while region is not None and region not in self._domains and (holder := region.parent):
            regions.append(region)
            is_outermost = holder.has_trait("IsIsolatedFromAbove") or holder.parent is None
            region = None if is_outermost or holder.parent is None else holder.parent.parent
        domain = (region and self._domains.get(region)) or Domain(all_of(()), (), True)
        for region in reversed(regions):
            own = self.entering(region)
            is_exact = domain.is_exact and own.is_exact and len(region.blocks) == 1
            condition = (domain.condition & own.condition).coalesce()
            domain = self._domains[region] = Domain(condition, domain.counters + own.counters, is_exact)
        return domain

    def element(self, access: Access) -> tuple[list[Term], Condition]:
        """The indices of an element that the access touches, and what holds of them. It must have `indices`."""
        assert access.indices is not None
        terms = self.terms(access.indices)
        conditions: list[Condition] = []
        for position, extent in enumerate(access.extents[: len(terms)]):
            if extent != 1:
                lane = self.variable((access.op, position))
                terms[position] = terms[position].add(lane)
                conditions += lane.ge_set(number(0)), lane.lt_set(number(extent))
        return terms, all_of(conditions)

    def without(self, points: Any, meanings: Sequence[Hashable]) -> Any:
        for at, name in reversed(list(enumerate(points.get_var_names(isl.dim_type.param)))):
            if self.meanings[name] in meanings:
                points = points.project_out(isl.dim_type.param, at, 1)
        return points

    def _definer(self, value: Value) -> Operation | None:
        op = value.defining_op
        return op if op and self._depth < _LONGEST_CHAIN and self._is_sound(op) else None

    def _computed(self, op: Operation) -> Term | None:
        if is_constant(op):
            return None if (known := constant_integer(op.result)) is None else number(known)
        if op.name in ("affine.apply", "affine.min", "affine.max"):
            terms = self.terms(Applied(op.attribute("map", AffineMap), op.operands))
            return reduce(getattr(isl.PwAff, _EXTREMES.get(op.name, "min")), terms) if terms else None
        if op.has_trait("ShapedDimOpInterface") and len(op.operands) == 2:
            shaped = op.operands[0]
            position = number_of(self.term(op.operands[1]))
            is_ranked = isinstance(shaped.type, RankedType) and position in range(shaped.type.rank)
            return self.size(shaped, position) if is_ranked and position is not None else None
        if op.name not in (*_ARITHMETIC, *_EXTREMES, "arith.subi"):
            return None
        left, right = map(self.term, op.operands)
        if op.name in _ARITHMETIC:
            return _combined(_ARITHMETIC[op.name], left, right)
        return getattr(left, _EXTREMES.get(op.name, "sub"))(right)

    def entering(self, region: Region) -> Domain:
        """Returns what holds within the region, given that its op runs."""
        op = region.parent
        assert op is not None
        if not self._is_sound(op):
            return Domain(all_of(()), (), False)
        if op.name in ("affine.for", "affine.parallel"):
            counters = counters_of(op)
            ranges = (self._range(c.value, self.terms(c.lower), self.terms(c.upper), c.step) for c in counters)
            return Domain(all_of(ranges), tuple(counter.value for counter in counters), True)
        if op.name == "scf.for" and op.operands[0].type is INDEX and "unsignedCmp" not in op.attributes:
            lower, upper, step = map(self.term, op.operands[:3])
            counter = op.body.arguments[0]
            stride = number_of(step) or 0
            return Domain(self._range(counter, [lower], [upper], stride), (counter,), stride > 0)
        if op.name in ("affine.if", "scf.if") and (test := self._guard(op)) is not None:
            return Domain(test if region is op.regions[0] else test.complement(), (), True)
        return Domain(all_of(()), (), op.has_trait("IsIsolatedFromAbove") or op.name == "memref.alloca_scope")

    def _range(self, counter: Value, lower: list[Term], upper: list[Term], step: int) -> Condition:
        term = self.term(counter)
        conditions = [*map(term.ge_set, lower), *map(term.lt_set, upper)]
        if step > 1 and lower:
            conditions.append(_combined("mod", term.sub(reduce(isl.PwAff.max, lower)), number(step)).zero_set())
        return all_of(conditions)

    def _guard(self, op: Operation) -> Condition | None:
        if op.name == "scf.if":
            return self._truth(op.operands[0], _MOST_PIECES)
        test = op.attribute("condition", IntegerSet)
        map_ = AffineMap(test.dims, test.symbols, tuple(expr for expr, _ in test.constraints))
        pairs = zip(self.terms(Applied(map_, op.operands)), test.constraints, strict=True)
        return all_of(term.zero_set() if is_equality else term.nonneg_set() for term, (_, is_equality) in pairs)

    def _truth(self, value: Value, most_tests: int) -> Condition | None:
        op = self._definer(value)
        if op is None or not most_tests:
            return None
        if op.name == "arith.cmpi" and op.operands[0].type is INDEX:
            comparison = _COMPARISONS.get(op.attribute("predicate", IntegerAttr).value)
            return getattr(self.term(op.operands[0]), comparison)(self.term(op.operands[1])) if comparison else None
        if op.name not in ("arith.andi", "arith.ori"):
            return None
        left, right = (self._truth(operand, most_tests // 2) for operand in op.operands)
        return None if left is None or right is None else left & right if op.name == "arith.andi" else left | right


def _combined(kind: Kind, left: Term, right: Term) -> Any:
    """Applies an affine operator. Returns None if the result is not affine."""
    if kind == "+":
        return left.add(right)
    constant = number_of(right)
    if kind == "*":
        return None if constant is None and number_of(left) is None else left.mul(right)
    if constant is None or constant <= 0:
        return None
    if kind == "mod":
        return left.sub(left.div(right).floor().mul(right))
    return left.div(right).floor() if kind == "floordiv" else left.div(right).ceil()
