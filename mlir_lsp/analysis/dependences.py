"""Dependences between the iterations of loops: two accesses to one element, of which at least one writes.

The answers are exact for affine accesses in affine loops. Anything else that may be a dependence counts as one.
Values that loops carry in `iter_args` are not memory, and are the caller's to look at. Importing this loads islpy.
"""

from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import Literal, NamedTuple

from mlir_lsp.analysis.accesses import Access, accesses_within
from mlir_lsp.analysis.aliases import Aliases, identity, origins
from mlir_lsp.analysis.domains import (
    Condition,
    Model,
    Term,
    TooComplex,
    all_of,
    any_of,
    bounded_effort,
    example,
    number,
)
from mlir_lsp.analysis.loops import is_defined_within
from mlir_lsp.ir.operation import Operation, Value

#: Why a dependence is assumed, where it is not proved.
Doubt = Literal["effects", "alias", "layout", "indices", "effort"]
#: Selects pairs of iterations, given the counters of the earlier and of the later.
_Order = Callable[[list[Term], list[Term]], Condition]


class Dependence(NamedTuple):
    earlier: Access
    later: Access
    doubt: Doubt | None
    counters: Sequence[Value] = ()
    #: The counters' values at the two accesses, in one case of a dependence that is not in doubt.
    example: tuple[Sequence[int], Sequence[int]] | None = None


def carried_dependence(
    loop: Operation, closer_than: int | None = None, aliases: Aliases | None = None
) -> Dependence | None:
    """Finds a dependence between two iterations of an affine.for, optionally less than `closer_than` apart."""

    def order(earlier: list[Term], later: list[Term]) -> Condition:
        near = [later[0].sub(earlier[0]).lt_set(number(closer_than))] if closer_than else []
        return all_of([earlier[0].lt_set(later[0]), *near])

    return _Search([loop], order, aliases).first()


def backward_dependence(nest: Sequence[Operation], aliases: Aliases | None = None) -> Dependence | None:
    """Finds a dependence that goes forward in an outer loop and back in an inner one, which forbids tiling."""

    def order(earlier: list[Term], later: list[Term]) -> Condition:
        return any_of(
            all_of(earlier[at].eq_set(later[at]) for at in range(outer))
            & earlier[outer].lt_set(later[outer])
            & earlier[inner].gt_set(later[inner])
            for outer, inner in combinations(range(len(nest)), 2)
        )

    return _Search(nest, order, aliases).first() if len(nest) > 1 else None


class _Search:
    def __init__(self, nest: Sequence[Operation], order: _Order, aliases: Aliases | None) -> None:
        self.root = nest[0]
        self.aliases = aliases or Aliases(nest[0], distinct_arguments=True)
        self.counters = [loop.body.arguments[0] for loop in nest]
        self.early = Model()
        self.late = self.early.another_moment(self.root)
        self.moments = [[model.term(counter) for counter in self.counters] for model in (self.early, self.late)]
        self.order = order(*self.moments)
        self._settings: dict[object, tuple[Condition, Doubt | None] | None] = {}
        self._elements: dict[tuple[Model, Operation], tuple[list[Term], Condition]] = {}

    def first(self) -> Dependence | None:
        """Returns a proved dependence if there is one, and otherwise a doubtful one."""
        doubtful = None
        # Calls and prints go first: that one depends on itself says more than that it may depend on a load.
        accesses = sorted(_distinct(accesses_within(self.root)), key=lambda access: access.memref is not None)
        for earlier, later in product(accesses, repeat=2):
            if earlier.is_write or later.is_write:
                if doubtful and not (earlier.indices and later.indices):
                    continue
                try:
                    with bounded_effort():
                        found = self._between(earlier, later)
                except TooComplex:
                    return doubtful or Dependence(earlier, later, "effort")
                if found and not found.doubt:
                    return found
                doubtful = doubtful or found
        return doubtful

    def _between(self, earlier: Access, later: Access) -> Dependence | None:
        key = earlier.op.parent, earlier.memref, later.op.parent, later.memref
        if key not in self._settings:
            self._settings[key] = self._setting(earlier, later)
        if (setting := self._settings[key]) is None:
            return None
        meeting, doubt = setting
        doubt = doubt or (None if earlier.indices and later.indices else "indices")
        if doubt is None:
            first, lanes = self._element(self.early, earlier)
            second, other_lanes = self._element(self.late, later)
            for a, b in zip(first, second, strict=False):
                meeting &= a.eq_set(b)
            if (meeting := meeting & lanes & other_lanes).is_empty():
                return None
        domains = self.early.domain(earlier.op), self.late.domain(later.op)
        if doubt is None and not (
            domains[0].is_exact and domains[1].is_exact and self._is_affine(meeting, earlier, later)
        ):
            doubt = "indices"
        if doubt:
            return Dependence(earlier, later, doubt)
        values = example(meeting, [*self.moments[0], *self.moments[1]]) or []
        count = len(self.counters)
        return Dependence(earlier, later, None, self.counters, (values[:count], values[count:]))

    def _setting(self, earlier: Access, later: Access) -> tuple[Condition, Doubt | None] | None:
        """Returns the condition under which the two may meet, whatever their indices. None if they never do."""
        if earlier.memref and later.memref and not self.aliases.may_alias(earlier.memref, later.memref):
            return None
        domains = self.early.domain(earlier.op).condition & self.late.domain(later.op).condition
        meeting = domains & self.order & self._same_allocation(earlier, later)
        return None if meeting.is_empty() else (meeting, self._doubt(earlier, later))

    def _element(self, model: Model, access: Access) -> tuple[list[Term], Condition]:
        if (model, access.op) not in self._elements:
            self._elements[model, access.op] = model.element(access)
        return self._elements[model, access.op]

    def _doubt(self, earlier: Access, later: Access) -> Doubt | None:
        """Why the indices cannot tell the elements apart."""
        if earlier.memref is None or later.memref is None:
            return "effects"
        memref = identity(earlier.memref)
        if memref is not identity(later.memref):
            return "alias"
        if isinstance(memref, Value) and is_defined_within(memref, self.root) and origins(memref) != {memref}:
            return "alias"
        return "layout" if self.aliases.may_repeat_elements(earlier.memref) else None

    def _same_allocation(self, earlier: Access, later: Access) -> Condition:
        """Returns the condition that both use one allocation: a loop allocates anew in each iteration."""
        sources = origins(earlier.memref) | origins(later.memref) if earlier.memref and later.memref else set()
        only = sources.pop() if len(sources) == 1 else None
        allocation = only.defining_op if isinstance(only, Value) else None
        counters = self.early.domain(allocation).counters if allocation else ()
        return all_of(self.early.term(counter).eq_set(self.late.term(counter)) for counter in counters)

    def _is_affine(self, meeting: Condition, *accesses: Access) -> bool:
        counters = {counter for access in accesses for counter in self.early.domain(access.op).counters}
        return all(
            isinstance(meaning, tuple)
            or (isinstance(meaning, Value) and (meaning in counters or not is_defined_within(meaning, self.root)))
            for meaning in self.early.unknowns(meeting)
        )


def _distinct(accesses: list[Access]) -> list[Access]:
    """Keeps one of each group of accesses that touch the same elements in the same iterations."""
    kept: dict[object, Access] = {}
    for access in accesses:
        indices = access.indices and (access.indices.map, *access.indices.operands)
        kept.setdefault((access.op.parent, access.is_write, access.memref, indices, access.extents), access)
    return list(kept.values())
