"""Symbol tables, built when first asked for and kept up to date."""

from collections.abc import Iterable
from typing import NamedTuple

from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.verify.names import enclosing


class Lookup(NamedTuple):
    """The result of a search. With no op and `missing` false, the answer is unknown."""

    #: The op that defines the symbol, or may.
    op: Operation | None
    #: True only when the symbol is surely not defined.
    missing: bool


def defined_symbol(op: Operation) -> str | None:
    """Returns the symbol that an op defines, or may define if it was not read."""
    return op.symbol_name if "sym_name" in op.attributes else op.source.symbol


class SymbolTables:
    def __init__(self) -> None:
        self._tables: dict[Region, dict[str, list[Operation]]] = {}

    def table(self, region: Region) -> dict[str, list[Operation]]:
        if region not in self._tables:
            self._tables[region] = {}
            self.update(region, (), (op for block in region.blocks for op in block.ops))
        return self._tables[region]

    def update(self, region: Region, removed: Iterable[Operation], added: Iterable[Operation]) -> None:
        table = self._tables.get(region)
        if table is None:
            return
        for op in removed:
            if (name := defined_symbol(op)) is not None:
                table[name].remove(op)
                if not table[name]:
                    del table[name]
        for op in added:
            if (name := defined_symbol(op)) is not None:
                table.setdefault(name, []).append(op)

    def forget(self, region: Region) -> None:
        self._tables.pop(region, None)

    def first(self, region: Region, name: str) -> Operation | None:
        """Returns the first op in a region that defines a name.

        An op that was read wins over one that only may define it.
        """
        found = self.table(region).get(name, ())
        return found[0] if len(found) == 1 else min(found, key=lambda op: (not op.is_read, op.start), default=None)

    def lookup(self, user: Operation, path: tuple[str, ...]) -> Lookup:
        """Resolves a reference from the nearest symbol table around `user`. An op with no definition may be a table."""
        sure = True
        for region, _ in enclosing(user):
            assert region.parent is not None
            is_table = region.parent.has_trait("SymbolTable")
            if is_table or not region.parent.definition.known:
                if found := self.first(region, path[0]):
                    return self.descend(found, path[1:])
                if is_table:
                    break
                sure &= region.default_dialect is not None
        return Lookup(None, sure)

    def descend(self, op: Operation, path: tuple[str, ...]) -> Lookup:
        for name in path:
            sure = op.is_read and op.definition.known
            searchable = op.regions and (op.has_trait("SymbolTable") or not sure)
            found = self.first(op.regions[0], name) if searchable else None
            if found is None:
                return Lookup(None, sure)
            op = found
        return Lookup(op, False)
