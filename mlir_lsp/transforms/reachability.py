"""Cuts a module down to what one function can reach, and renames symbols."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import count

from mlir_lsp.interfaces.calls import defines_function, is_function, symbol_references, symbols_in
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, StringAttr, SymbolRefAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.rewrite.rewriter import Rewriter

#: The ops that are always kept: they have no name, and take effect by being there.
ROOTS = ("llvm.mlir.global_ctors", "llvm.mlir.global_dtors")


def keep_reachable(rewriter: Rewriter, table: Operation, entry: Operation) -> None:
    """Erases every op of the module `table` that `entry` does not need, transform scripts included."""
    ops = table.body.ops
    roots = [entry, *(op for op in ops if op.name in ROOTS)]
    users = [op for root in roots for op in root.walk()]
    kept = {*roots, *reachable_symbols(users, symbols_in(table), _symbols_linked)}
    rewriter.erase(*(op for op in reversed(ops) if op not in kept))


def symbols_used(op: Operation) -> Iterator[str]:
    """The symbols that the op itself refers to. The ops within it do not count."""
    return (reference.path[0] for reference in symbol_references(op.attributes.values()))


def _symbols_linked(op: Operation) -> Iterator[str]:
    yield from symbols_used(op)
    if "llvm.emit_c_interface" in op.attributes and is_function(op) and not defines_function(op):
        yield f"_mlir_ciface_{op.symbol_name}"


def reachable_symbols(
    users: Iterable[Operation],
    symbols: Mapping[str, Operation],
    used_by: Callable[[Operation], Iterable[str]] = symbols_used,
) -> list[Operation]:
    """Returns the symbols that the users refer to, directly or through the bodies of other symbols."""
    found: dict[Operation, None] = {}
    pending = list(users)
    while pending:
        for symbol in filter(None, map(symbols.get, used_by(pending.pop()))):
            if symbol not in found:
                found[symbol] = None
                pending += symbol.walk()
    return list(found)


def free_name(wish: str, taken: Container[str | None], numbers: Iterable[int] | None = None) -> str:
    """Returns `wish`, or if that is taken, adds the first of the numbers (from 0 by default) that makes it free."""
    return wish if wish not in taken else next(name for n in numbers or count() if (name := f"{wish}_{n}") not in taken)


def rename_symbols(rewriter: Rewriter, table: Operation, names: Mapping[str, str]) -> None:
    """Renames symbols that stand directly in `table`, with the references to them from outside any inner table."""
    for symbol in table.body.ops if names else ():
        if (name := symbol.symbol_name or "") in names:
            rewriter.set_attributes(symbol, {"sym_name": StringAttr(names[name])})
        for op in () if symbol.has_trait("SymbolTable") else symbol.walk():
            rename_references(rewriter, op, names)


def rename_references(rewriter: Rewriter, op: Operation, names: Mapping[str, str]) -> None:
    """Renames the op's own references, including those in arrays and dictionaries."""

    def renamed(value: Attribute) -> Attribute:
        if isinstance(value, SymbolRefAttr):
            return SymbolRefAttr((names.get(value.path[0], value.path[0]), *value.path[1:]))
        if isinstance(value, DictionaryAttr):
            return DictionaryAttr.of({key: renamed(item) for key, item in value.entries})
        return ArrayAttr(tuple(map(renamed, value.items))) if isinstance(value, ArrayAttr) else value

    rewriter.set_attributes(op, {key: renamed(value) for key, value in op.attributes.items()})
