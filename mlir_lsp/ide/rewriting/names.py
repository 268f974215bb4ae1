"""Names for rewritten IR. Where two clash, the value that was there first keeps its name."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from mlir_lsp.ide.rewriting.snapshot import Snapshot
from mlir_lsp.ir.operation import Operation, Region, Value
from mlir_lsp.syntax.naming import Namer, result_groups
from mlir_lsp.verify.names import base_name

#: Whether a name, in a region, may be taken by a value that the copy leaves out.
Clash = Callable[[str, Region], bool]


@dataclass
class _Function:
    """Made-up names are unique in a function, so that the reader need not think of scopes."""

    used: set[str] = field(default_factory=set)
    suffixes: defaultdict[str, Iterator[int]] = field(default_factory=lambda: defaultdict(count))


@dataclass
class _Claim:
    """A name is taken from its first mention to the end of its region."""

    value: Value
    region: Region
    function: _Function
    start: int
    end: int = 0


class StableNamer(Namer):
    def __init__(self, before: Snapshot, may_clash: Clash) -> None:
        super().__init__()
        self._chosen: dict[Value, str] = {}
        self._claims: list[_Claim] = []
        self._first_use: dict[Value, int] = {}
        self._granted: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        self._clock = count()
        self._visit(before.root, _Function())
        had = {(region, base_name(value.name)) for value, region in before.homes.items() if value.name}

        def rank(claim: _Claim) -> tuple[bool, bool, bool]:
            home = before.homes.get(claim.value)
            return home is not claim.region, (claim.region, _wish(claim)) not in had, home is None

        for claim in sorted(self._claims, key=rank):
            if (wish := _wish(claim)) and ((claim.region, wish) in had or not may_clash(wish, claim.region)):
                self._grant(claim, wish)
        for claim in self._claims:
            wish = _wish(claim)
            stem = f"{wish}_" if wish and not wish[1].isdigit() else "%"
            while claim.value not in self._chosen:
                name = f"{stem}{next(claim.function.suffixes[stem])}"
                if name not in claim.function.used and not may_clash(name, claim.region):
                    self._grant(claim, name)

    def _visit(self, op: Operation, function: _Function) -> None:
        for value in op.operands:
            self._first_use.setdefault(value, next(self._clock))
        if op.has_trait("IsIsolatedFromAbove"):
            function = _Function()
        for region in op.regions:
            claims = []
            for block in region.blocks:
                claims += [self._claim([value], region, function) for value in block.arguments]
                for inner in block.ops:
                    self._visit(inner, function)
                    claims += [self._claim(group, region, function) for group in result_groups(inner.results)]
            end = next(self._clock)
            for claim in claims:
                claim.end = end

    def _claim(self, group: Sequence[Value], region: Region, function: _Function) -> _Claim:
        now = next(self._clock)
        self._claims.append(_Claim(group[0], region, function, min(self._first_use.get(v, now) for v in group)))
        return self._claims[-1]

    def _grant(self, claim: _Claim, name: str) -> None:
        """Unless the name is taken anywhere that the claim needs it."""
        granted = self._granted[name]
        place = bisect_left(granted, (claim.start, 0))
        if not any(start <= claim.end and claim.start <= end for start, end in granted[max(0, place - 1) : place + 1]):
            granted.insert(place, (claim.start, claim.end))
            claim.function.used.add(name)
            self._chosen[claim.value] = name

    def _declare(self, value: Value) -> str:
        # Code with errors, which is left as it is, may use values that nothing defines.
        return self._chosen.get(value) or base_name(value.name or "%0")


def _wish(claim: _Claim) -> str | None:
    return base_name(claim.value.name) if claim.value.name else None
