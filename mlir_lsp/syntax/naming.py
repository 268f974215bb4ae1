"""Chooses the names that the printer writes. A value or block keeps its own name, unless that would clash."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from mlir_lsp.ir.operation import Block, Operation, Region, Value


class Namer:
    """Names each value and block when it is first printed, and tracks which names are in scope."""

    def __init__(self, root: Operation | None = None) -> None:
        self.names: dict[Value, str] = {}
        self.labels: dict[Block, str] = {}
        #: The names in scope at the point being printed.
        self.taken: set[str] = set()
        #: Names that the input has somewhere, which no made-up name may take.
        self.reserved = set(_names_in(root)) if root else set()
        self._declared: dict[Region | None, list[str]] = {}
        self.restart_numbers()

    def restart_numbers(self) -> None:
        #: The next suffixes for each name, so that a thousand loops over `%i` do not each try every suffix.
        self._numbers: dict[str, Iterator[int]] = {}

    def value(self, value: Value) -> str:
        value = value.target or value
        if value not in self.names:
            op = value.defining_op
            if op and value not in op.results:
                # A name in the text of an op that was not read, which may bind it for its regions.
                return value.name or ""
            for group in result_groups(op.results) if op else [[value]]:
                name = self._declare(group[0])
                self.names.update({v: f"{name}#{n}" if len(group) > 1 else name for n, v in enumerate(group)})
        return self.names[value]

    def results(self, op: Operation) -> str:
        """Returns the op's result names as they stand before the `=`."""
        names = [self.value(value).partition("#")[0] for value in op.results]
        return ", ".join(
            name if names.count(name) == 1 else f"{name}:{names.count(name)}" for name in dict.fromkeys(names)
        )

    def _declare(self, value: Value) -> str:
        name = wanted = (value.name or "%0").partition("#")[0]
        if value.name is None or name in self.taken:
            numbered = wanted[1].isdigit()
            stem = "%" if numbered else f"{wanted}_"
            candidates = (f"{stem}{n}" for n in self._numbers.setdefault(stem, count(0 if numbered else 1)))
            name = next(name for name in candidates if name not in self.taken and name not in self.reserved)
        self.taken.add(name)
        block = value.block
        self._declared.setdefault(block.parent if block else None, []).append(name)
        return name

    def leave(self, region: Region) -> None:
        """Frees the names that were declared in a region."""
        self.taken.difference_update(self._declared.pop(region, ()))

    def label(self, block: Block) -> str:
        if block not in self.labels:
            blocks = block.parent.blocks if block.parent else [block]
            keepers = {other.label: other for other in reversed(blocks)}
            spare = (f"^bb{n}" for n in count() if f"^bb{n}" not in keepers)
            for other in blocks:
                self.labels[other] = other.label if other.label and keepers[other.label] is other else next(spare)
        return self.labels[block]


def result_groups(results: Sequence[Value]) -> list[list[Value]]:
    """Groups the results that are printed under one name, as in `%name:2`."""
    groups: list[list[Value]] = []
    for value in results:
        if groups and ("#" in value.name if value.name else groups[-1][0].name is None):
            groups[-1].append(value)
        else:
            groups.append([value])
    return groups


def _names_in(root: Operation) -> Iterable[str]:
    for op in root.walk():
        yield from (value.name for value in (*op.results, *op.block_arguments()) if value.name)
        yield from op.source.loose or ()
