"""The attribute that a property is written as in an op's generic form."""

import re
from typing import NamedTuple

from mlir_lsp.schema.terms import Term
from mlir_lsp.tablegen.ods.cpp_library import CLASSES
from mlir_lsp.tablegen.ods.cpp_names import mlir_name
from mlir_lsp.tablegen.ods.cpp_terms import Scope
from mlir_lsp.tablegen.ods.fields import child, flag, number, text, wrapped
from mlir_lsp.tablegen.ods.terms import SELF, all_of, any_of, is_a
from mlir_lsp.tablegen.records import Record

_INTEGER = re.compile(r"\bu?int(8|16|32|64)_t\b")


class PropertyForm(NamedTuple):
    test: Term = None
    storage: str | None = None
    value_type: str | None = None
    enum: Record | None = None
    keyword: str | None = None


def property_form(record: Record, scope: Scope) -> PropertyForm:
    *_, base = wrapped(record, "baseProperty")
    cpp = text(base, "storageType")
    width = _INTEGER.search(cpp)
    integer_type = f"i{width[1]}" if width else None
    if enum := child(base, "enum"):
        return _enum_form(record, base, enum, scope)
    if base.is_a("_cls_UnitProp"):
        return PropertyForm(is_a(SELF, "unit_attr", "bool_attr"), "UnitAttr")
    if base.is_a("_cls_BoolProp"):
        return PropertyForm(is_a(SELF, "bool_attr"), "BoolAttr", "i1")
    if base.is_a("_cls_StringProp"):
        return PropertyForm(is_a(SELF, "string_attr"), "StringAttr")
    if base.is_a("IntProp"):
        return PropertyForm(all_of(is_a(SELF, "integer_attr"), _condition(record, scope)), "IntegerAttr", integer_type)
    if base.is_a("OptionalProp"):
        test = all_of(is_a(SELF, "array_attr"), ["<=", ["size", SELF], 1], None)
        return PropertyForm(test, "ArrayAttr", integer_type)
    if base.is_a("IntArrayProp") and f"mlir::Dense{str(integer_type).upper()}ArrayAttr" in CLASSES:
        return PropertyForm(None, f"Dense{str(integer_type).upper()}ArrayAttr")
    if base.is_a("ArrayProp"):
        return PropertyForm(None, "ArrayAttr")
    return PropertyForm()


def _condition(record: Record, scope: Scope, view: str = "signed") -> Term:
    """A property's predicate speaks of the value itself, not of an attribute."""
    inner = Scope(scope.names, scope.namespace, variables={"$_self": [view, SELF]})
    return inner.predicate(child(record, "predicate"))


def _enum_form(record: Record, base: Record, enum: Record, scope: Scope) -> PropertyForm:
    test = all_of(is_a(SELF, "integer_attr"), _condition(record, scope, "unsigned"))
    storage = "IntegerAttr"
    if wrapper := child(base, "attrForm"):
        test = any_of(test, scope.predicate(child(wrapper, "predicate")))
        storage = mlir_name(wrapper) if flag(base, "storeInCustomAttribute") else storage
    return PropertyForm(test, storage, f"i{number(enum, 'bitwidth')}", enum, text(base, "mnemonic"))
