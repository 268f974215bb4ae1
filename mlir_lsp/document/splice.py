"""Puts a window's new statements in the tree, and rechecks them and whatever depended on the old ones."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from mlir_lsp.document.window import Window, written_ops
from mlir_lsp.ir.operation import IMPLICIT, Block, Node, Operation, Region, Value
from mlir_lsp.verify.names import nodes_in, values_of
from mlir_lsp.verify.store import Holder
from mlir_lsp.verify.symbols import defined_symbol
from mlir_lsp.verify.verifier import plan_for

if TYPE_CHECKING:
    from mlir_lsp.document.part import Part


class Splice:
    """The replacement of one window's old ops by its new ones. `apply` carries it out."""

    def __init__(self, part: "Part", window: Window) -> None:
        assert window.block.parent is not None
        self.part = part
        self.window = window
        self.names = part.names
        self.context = part.verifier.context
        self.region = window.block.parent
        self.old = window.block.ops[window.first : window.last]
        self.kept = set(window.stubs.values())
        #: Names whose definitions changed, each with the region where they did.
        self.renamed: dict[tuple[str, Region], None] = {}
        #: Old values that are kept, though the op that defines them is new.
        self.retained: dict[Value, None] = {}
        self.to_bind: dict[Operation, None] = {}
        self.to_check: dict[Operation, None] = {}
        self.clashing: dict[Holder, None] = {}

    def apply(self, delta: int) -> None:
        window = self.window
        block = self.window.block
        removed = list(nodes_in(self.old, self.kept))
        for node in removed:
            self._forget(node)
        self._retain_results()
        for stub, region in window.stubs.items():
            self._adopt(stub, region)
        for node in removed:
            self._undefine(node)

        _open_gap(block.ops, window.first, window.last)
        block.ops[window.first : window.last] = window.ops
        _grow(block, delta)
        self._restore_terminator(self.region)
        self.context.symbols.update(self.region, self.old, window.ops)
        for op in (*self.old, *window.ops):
            self._notify(defined_symbol(op))
        for node in nodes_in(window.ops, self.kept):
            self._define(node)
        self._rebind()
        # Whether the op before is last in its block may have changed.
        self.to_check.update(dict.fromkeys(block.ops[max(0, window.first - 1) : window.first]))
        self._recheck()
        for node in removed:
            _dismantle(node, self.kept)

    def _forget(self, node: Holder) -> None:
        self.part.problems.forget(node)
        if isinstance(node, Operation):
            self.names.unbind(node)
            self.context.forget(node)
            self.part.overreaching.pop(node, None)
            self.part.layouts.pop(node, None)
            for region in node.regions:
                if region not in self.kept:
                    self.context.symbols.forget(region)

    def _retain_results(self) -> None:
        """Gives the new ops the old result values where nothing differs, so their users need no binding."""
        old = dict(_unambiguous_results(self.old, self.kept))
        for key, value in _unambiguous_results(self.window.ops, self.window.stubs):
            if (kept := old.get(key)) and (op := value.defining_op):
                op.results = [kept if result is value else result for result in op.results]
                kept.owner = op
                self.retained[kept] = None

    def _adopt(self, stub: Region, region: Region) -> None:
        """Moves an unchanged region to its new op, in place of the stub that the parser made for it."""
        old_op = region.parent
        op = stub.parent
        entry = region.blocks[0]
        assert old_op is not None and op is not None
        op.regions = [region if other is stub else other for other in op.regions]
        region.parent = op
        region.offset = stub.offset
        region.implicit_terminator = stub.implicit_terminator
        self._restore_terminator(region)
        self._notify(region)
        # Their notes may point at the op that is being replaced.
        self.to_check.update(dict.fromkeys(self.part.problems.ops_within(region)))
        for name in (*(old_op.source.loose or ()), *(op.source.loose or ())):
            self.renamed[name, region] = None
        if entry.label is None:
            self._replace_arguments(entry, stub.blocks[0].arguments, region)
        for block in region.blocks:
            self.retained.update(dict.fromkeys(block.arguments))

    def _replace_arguments(self, entry: Block, arguments: Sequence[Value], region: Region) -> None:
        counts = Counter(value.name for value in (*entry.arguments, *arguments))
        old = {(value.name, value.type): value for value in entry.arguments if counts[value.name] == 2}
        before = entry.arguments
        entry.arguments = [old.pop((value.name, value.type), value) for value in arguments]
        for value, written in zip(entry.arguments, arguments, strict=True):
            value.location = written.location
        for value in set(before).symmetric_difference(entry.arguments):
            if value.owner is entry:
                self._remove_value(value)
            else:
                value.owner = entry
                self.names.define(value)
            self.renamed[value.name or "", region] = None
        self.clashing[entry] = None

    def _remove_value(self, value: Value) -> None:
        self.names.undefine(value)
        self.to_bind.update(dict.fromkeys(value.users))
        value.owner = None

    def _undefine(self, node: Holder) -> None:
        for value in values_of(node):
            if value not in self.retained:
                self._note_change(node, value)
                self._remove_value(value)

    def _define(self, node: Holder) -> None:
        for value in values_of(node):
            if value not in self.retained:
                self._note_change(node, value)
                self.names.define(value)
        self.clashing[node] = None
        if isinstance(node, Operation):
            self.to_bind[node] = None
            self.part.note_reach(node)

    def _note_change(self, node: Holder, value: Value) -> None:
        """Records that a name's definitions changed. Names in the window's nested regions are not seen outside it."""
        if node.parent is self.window.block and value.name:
            self.renamed[value.name, self.region] = None

    def _restore_terminator(self, region: Region) -> None:
        block = region.blocks[-1]
        if written_ops(block) < len(block.ops):
            implicit = block.ops.pop()
            self._forget(implicit)
            implicit.parent = None
        if region.implicit_terminator:
            region.ensure_terminator(region.implicit_terminator)
        self.to_check.update(
            dict.fromkeys(op for op in block.ops[-2:] if op.source is IMPLICIT or op.has_trait("IsTerminator"))
        )

    def _rebind(self) -> None:
        # Every table must be right before any name is looked up.
        for name, region in self.renamed:
            users, definers = self.names.reconsider(name, region)
            self.to_bind.update(dict.fromkeys(users))
            self.clashing.update(dict.fromkeys(definers))
        labels: dict[Region, dict[str | None, Block]] = {}
        for op in self.to_bind:
            self.names.bind(op, labels)
        for node in self.clashing:
            self.names.check_definitions(node)

    def _notify(self, key: Hashable) -> None:
        """Queues for checking the ops whose rules looked at `key`."""
        self.to_check.update(dict.fromkeys(self.context.watchers(key)))

    def _recheck(self) -> None:
        to_check = self.to_check
        to_check.update(self.to_bind)
        for value in (*self.retained, *(value for op in self.to_bind for value in op.results)):
            self._notify(value)
            to_check.update(dict.fromkeys(user for user in value.users if plan_for(user.definition).context_rules))
        ancestors: dict[Operation, None] = {}
        for parent in (self.region.parent, *(op.parent_op for op in self.to_bind)):
            while parent is not None and parent not in ancestors:
                ancestors[parent] = None
                self._notify(parent)
                parent = parent.parent_op
        to_check.update(ancestors)
        for op in to_check:
            if op.parent is not None or op is self.part.root:
                self.part.verifier.recheck(op)
        self.part.verifier.end_run()


def _unambiguous_results(ops: Sequence[Operation], kept: Iterable[Region]) -> Iterator[tuple[Hashable, Value]]:
    """Yields each uniquely named result, keyed by its name, its type and its place among the kept regions."""
    counts = Counter(value.name for op in ops for value in op.results)
    regions = set(kept)
    passed = 0
    for op in ops:
        inside = len(regions.intersection(op.regions))
        passed += inside
        for value in op.results:
            if value.name and counts[value.name] == 1:
                yield (value.name, value.type, passed, inside), value


def _open_gap(siblings: Sequence[Node], before: int, after: int) -> None:
    """Anchors `siblings[:before]` to their parent's start and `siblings[after:]` to its end."""
    for index in range(before - 1, -1, -1):
        node = siblings[index]
        if node.offset >= 0:
            break
        node.offset += node.parent.length
    for index in range(after, len(siblings)):
        node = siblings[index]
        if node.offset < 0:
            break
        node.offset -= node.parent.length


def _grow(node: Node, delta: int) -> None:
    """Adds `delta` to the length of the node and its ancestors, and moves what follows them."""
    while (parent := node.parent) is not None and delta:
        if isinstance(parent, Operation):
            for region in parent.regions:
                region.offset += delta if region.offset > node.offset else 0
        else:
            siblings = parent.ops if isinstance(parent, Block) else parent.blocks
            after = bisect_right(siblings, node.local_start, key=lambda sibling: sibling.local_start)
            _open_gap(siblings, after, after)
        node.length += delta
        node = parent
    node.length += delta


def _dismantle(node: Holder, kept: set[Region]) -> None:
    """Breaks a removed node's reference cycles, as the garbage collector never scans frozen IR."""
    node.parent = None
    if isinstance(node, Operation):
        node.successors = ()
        for value in (node.source.loose or {}).values():
            value.owner = None
        for region in node.regions:
            if region not in kept:
                region.parent = None
