"""Cuts a module down to what one function can reach, and renames symbols."""

from collections.abc import Iterator, Mapping

from mlir_lsp.analysis.aliases import symbol_references
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, StringAttr, SymbolRefAttr
from mlir_lsp.ir.operation import Operation

#: These have no name, and take effect by being there.
ROOTS = ("llvm.mlir.global_ctors", "llvm.mlir.global_dtors")


def keep_reachable(table: Operation, entry: Operation) -> None:
    """`table` is the module that holds `entry`. Whatever else stands in it, such as a transform script, goes."""
    ops = table.body.ops
    symbols = {op.symbol_name: op for op in ops}
    kept = {entry, *(op for op in ops if op.name in ROOTS)}
    pending = list(kept)
    while pending:
        op = pending.pop()
        names = {name for inner in op.walk() for name in symbols_used(inner)}
        if "llvm.emit_c_interface" in op.attributes and not op.regions[0].blocks:
            names.add(f"_mlir_ciface_{op.symbol_name}")
        found = {symbols[name] for name in names if name in symbols} - kept
        kept |= found
        pending += found
    table.body.ops = [op for op in ops if op in kept]


def symbols_used(op: Operation) -> Iterator[str]:
    """By the op itself, not by those within it."""
    return (reference.path[0] for reference in symbol_references(op.attributes.values()))


def rename_symbols(table: Operation, names: Mapping[str, str]) -> None:
    """Those directly in `table`, with the references to them from outside any inner table."""
    for symbol in table.body.ops if names else ():
        if (name := symbol.symbol_name or "") in names:
            symbol.attributes["sym_name"] = StringAttr(names[name])
        for op in () if symbol.has_trait("SymbolTable") else symbol.walk():
            rename_references(op, names)


def rename_references(op: Operation, names: Mapping[str, str]) -> None:
    """Those of the op itself, also in arrays and dictionaries."""

    def renamed(value: Attribute) -> Attribute:
        if isinstance(value, SymbolRefAttr):
            return SymbolRefAttr((names.get(value.path[0], value.path[0]), *value.path[1:]))
        if isinstance(value, DictionaryAttr):
            return DictionaryAttr.of({key: renamed(item) for key, item in value.entries})
        return ArrayAttr(tuple(map(renamed, value.items))) if isinstance(value, ArrayAttr) else value

    op.attributes = {key: renamed(value) for key, value in op.attributes.items()}
