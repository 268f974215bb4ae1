"""The problems of one module, by the node that each was found on."""

from collections.abc import Hashable, Iterator, Sequence

from mlir_lsp.ir.operation import Block, Operation, Region
from mlir_lsp.ir.problems import Problem

Holder = Operation | Block
#: Past this many members, the first of a group is found sooner by walking from the top than by comparing.
_LARGE_GROUP = 200


class ProblemStore:
    """The problems of a module.

    Each phase replaces its own on a node. Of a group, only the first in the text is listed.
    """

    def __init__(self, root: Operation) -> None:
        self.root = root
        self._found: dict[Holder, dict[str, Sequence[Problem]]] = {}
        self._ungrouped: dict[Holder, None] = {}
        self._groups: dict[Hashable, dict[Holder, None]] = {}
        self._firsts: dict[Hashable, Holder] = {}

    def set(self, node: Holder, phase: str, problems: Sequence[Problem]) -> None:
        phases = self._found.get(node)
        if not problems and not (phases and phase in phases):
            return
        phases = {**(phases or {}), phase: problems}
        self._replace(node, {name: found for name, found in phases.items() if found})

    def forget(self, node: Holder) -> None:
        if node in self._found:
            self._replace(node, {})

    def _replace(self, node: Holder, phases: dict[str, Sequence[Problem]]) -> None:
        before = {problem.group for problem in self._on(node)}
        self._found[node] = phases
        after = {problem.group for problem in self._on(node)}
        if not phases:
            del self._found[node]
        for key in before - after:
            members = self._ungrouped if key is None else self._groups[key]
            del members[node]
            if self._firsts.get(key) is node:
                del self._firsts[key]
            if not members:
                self._groups.pop(key, None)
        for key in after - before:
            (self._ungrouped if key is None else self._groups.setdefault(key, {}))[node] = None
            if key in self._firsts and node.start < self._firsts[key].start:
                self._firsts[key] = node

    def _on(self, node: Holder) -> Iterator[Problem]:
        phases = self._found.get(node, {})
        for phase in sorted(phases):
            yield from phases[phase]

    def __iter__(self) -> Iterator[tuple[Holder, Problem]]:
        for node in self._ungrouped:
            yield from ((node, problem) for problem in self._on(node) if problem.group is None)
        by_group: dict[Holder, dict[Hashable, Problem]] = {}
        for key in self._groups:
            first = self._firsts.get(key) or self._firsts.setdefault(key, self._find_first(key))
            if first not in by_group:
                by_group[first] = {problem.group: problem for problem in reversed([*self._on(first)])}
            yield first, by_group[first][key]

    def _find_first(self, key: Hashable) -> Holder:
        members = self._groups[key]
        if len(members) > _LARGE_GROUP and not any(isinstance(node, Block) for node in members):
            return next(op for op in self.root.walk() if op in members)
        return min(members, key=lambda node: node.start)

    def ops_within(self, region: Region) -> list[Operation]:
        """Returns the ops in a region that have a problem outside any group."""
        return [node for node in self._ungrouped if isinstance(node, Operation) and node.is_within(region)]
