"""Finds the entries of an op's attribute dictionary that MLIR accepts and then drops."""

from mlir_lsp.ir import attributes as a
from mlir_lsp.ir.definitions import AttrField, OpDef
from mlir_lsp.syntax.literals.classes import DENSE_ARRAYS

_CLASSES: dict[str | None, type] = {
    "ArrayAttr": a.ArrayAttr,
    "BoolAttr": a.IntegerAttr,
    "DictionaryAttr": a.DictionaryAttr,
    "FlatSymbolRefAttr": a.SymbolRefAttr,
    "FloatAttr": a.FloatAttr,
    "IntegerAttr": a.IntegerAttr,
    "StringAttr": a.StringAttr,
    "SymbolRefAttr": a.SymbolRefAttr,
    "TypeAttr": a.TypeAttr,
    "UnitAttr": a.UnitAttr,
}
_BUILTIN = (*_CLASSES.values(), a.DenseArrayAttr)


def without_ignored(definition: OpDef, written: dict[str, a.Attribute], checked: bool) -> dict[str, a.Attribute]:
    """Returns the entries that MLIR keeps.

    `checked` says that MLIR tests the entries before it stores them. If it does not, one of the wrong class is dropped.
    """
    fields = definition.attributes
    return {k: v for k, v in written.items() if k not in fields or not _is_ignored(fields[k], v, checked)}


def _is_ignored(field: AttrField, value: a.Attribute, checked: bool) -> bool:
    # A property that is no attribute is set only by the op's own syntax, or in `<{...}>`.
    if field.constraint.kind == "Property":
        return True
    if checked or not field.optional or field.constraint.test(value) is not False:
        return False
    storage = field.constraint.storage
    if element := DENSE_ARRAYS.get(storage):
        return not isinstance(value, a.DenseArrayAttr) or value.element is not element
    if storage in _CLASSES:
        return not isinstance(value, _CLASSES[storage])
    return "." in (storage or "") and isinstance(value, _BUILTIN)
