"""The Context, through which a rule looks beyond its op. It records each look, so an edit rechecks only those ops."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from mlir_lsp.ir.attributes import SymbolRefAttr
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.verify.names import enclosing
from mlir_lsp.verify.symbols import Lookup, SymbolTables


class Context:
    """Gives a rule access to other ops. One that is broken, opaque or invalid is never returned: None means unknown."""

    #: The op being checked.
    op: Operation

    def __init__(self, is_sound: Callable[[Operation], bool]) -> None:
        self.is_sound = is_sound
        self.symbols = SymbolTables()
        #: Conclusions that many ops share. Each watches what it rests on, and is watched under its own key.
        #: It lasts until something that it rests on changes, or nothing watches it.
        self.facts: dict[Hashable, Any] = {}
        #: Keys are values, regions (for the op that holds one), ops (for what they hold), symbol names and facts.
        self._watchers: dict[Hashable, dict[Hashable, None]] = {}
        self._watched: dict[Hashable, list[Hashable]] = {}

    def watch(self, key: Hashable, fact: Hashable = None) -> None:
        """Records that `fact`, or else the op being checked, depends on `key`."""
        watcher = fact or self.op
        self._watchers.setdefault(key, {})[watcher] = None
        self._watched.setdefault(watcher, []).append(key)

    def forget(self, watcher: Hashable) -> None:
        """Drops what an op or a fact watches, and the facts that nothing watches any more."""
        pending = [watcher]
        while pending:
            watcher = pending.pop()
            self.facts.pop(watcher, None)
            for key in self._watched.pop(watcher, ()):
                if watchers := self._watchers.get(key):
                    watchers.pop(watcher, None)
                    if not watchers:
                        del self._watchers[key]
                        if key in self.facts:
                            pending.append(key)

    def watchers(self, key: Hashable) -> Iterable[Operation]:
        """Returns the ops to check again now that `key` has changed, and drops the facts that depended on it."""
        ops = []
        pending = [key]
        while pending:
            for watcher in list(self._watchers.get(pending.pop(), ())):
                if isinstance(watcher, Operation):
                    ops.append(watcher)
                elif watcher in self.facts:
                    self.forget(watcher)
                    pending.append(watcher)
        return ops

    def owner(self, value: Value) -> Operation | Block | None:
        """Returns the op or block that defines a value, if known. Past its name and traits, ask `is_sound` first."""
        # The users of a value are rechecked anyway.
        if value not in self.op.operands:
            self.watch(value)
        return value.owner

    def definer(self, value: Value) -> Operation | None:
        owner = self.owner(value)
        return owner if isinstance(owner, Operation) and self.is_sound(owner) else None

    def parent(self, node: Operation | Block | None = None) -> Operation | None:
        """Returns the parent op of `node`, or of the op being checked. Its name and traits need no Context."""
        node = node or self.op
        block = node.parent if isinstance(node, Operation) else node
        if block is None or block.parent_op is None:
            return None
        self.watch(block.parent)
        return block.parent_op if self.is_sound(block.parent_op) else None

    def enclosing(self, *names: str) -> Lookup:
        """Finds the nearest ancestor of the op being checked that has one of these names or traits."""
        sure = True
        for region, inner in enclosing(self.op):
            assert region.parent is not None
            definition = region.parent.definition
            if definition.name in names or not definition.traits.keys().isdisjoint(names):
                return Lookup(self.parent(inner), False)
            sure &= definition.known or region.default_dialect is not None
        return Lookup(None, sure)

    def lookup(self, reference: SymbolRefAttr, within: Operation | None = None) -> Lookup:
        """Resolves a symbol reference in the nearest symbol table, or in the table `within`."""
        for name in reference.path:
            self.watch(name)
        found = self.symbols.descend(within, reference.path) if within else self.symbols.lookup(self.op, reference.path)
        return Lookup(None, False) if found.op and not self.is_sound(found.op) else found
