"""One dialect's shared tables: each distinct constraint, relation and enum is held once, under a key."""

import hashlib
import json
from typing import Any

from mlir_lsp.schema.terms import Term
from mlir_lsp.tablegen.ods.cpp_names import Names, look_up, mlir_name, namespace_of, unqualified
from mlir_lsp.tablegen.ods.cpp_terms import Scope
from mlir_lsp.tablegen.ods.fields import child, children, compact, flag, number, text, wrapped
from mlir_lsp.tablegen.ods.properties import property_form
from mlir_lsp.tablegen.ods.spelling import spell_type
from mlir_lsp.tablegen.ods.summaries import describe_constraint, describe_relation, listed
from mlir_lsp.tablegen.records import Record

Data = dict[str, Any]

_SPECIAL_KINDS = ("SymbolNameAttr", "TypeAttrBase", "UnitAttr")


class Tables:
    def __init__(self, names: Names, namespace: str) -> None:
        self.scope = Scope(names, namespace)
        self.data: dict[str, dict[str, Data]] = {
            section: {} for section in ("enums", "type_constraints", "attr_constraints", "relations")
        }
        self._keys: dict[Record, str] = {}

    def _add(self, section: str, entry: Data) -> str:
        # A key that follows from the content stays the same when other definitions come and go.
        digest = hashlib.sha256(json.dumps(entry).encode()).hexdigest()
        table = self.data[section]
        keys = (section[0] + digest[:length] for length in range(5, len(digest)))
        return next(key for key in keys if table.setdefault(key, entry) == entry)

    def relation(self, test: Term) -> str:
        return self._add("relations", {"summary": describe_relation(test), "test": test})

    def enum(self, record: Record) -> str:
        is_bits = record.is_a("BitEnumBase") or record.is_a("BitEnumAttr")
        entry = {"cases": {text(case, "str"): number(case, "value") for case in children(record, "enumerants")}}
        entry |= compact(
            width=number(record, "bitwidth") or None,
            is_bits=is_bits,
            separator=text(record, "separator"),
            quoted=flag(record, "printBitEnumQuoted"),
            prefers_groups=flag(record, "printBitEnumPrimaryGroups"),
        )
        name = text(record, "className")
        if self.data["enums"].setdefault(name, entry) != entry:
            name = f"{unqualified(namespace_of(record))}.{name}"
            self.data["enums"][name] = entry
        return name

    def storage(self, cpp: str) -> str:
        """The MLIR name of a dialect's type or attribute, given its C++ class; else empty."""
        names = self.scope.names
        namespace = self.scope.namespace
        definition = look_up(names.definitions, cpp, namespace)
        return mlir_name(definition) if definition else look_up(names.type_names, cpp, namespace) or ""

    def type_constraint(self, record: Record) -> str:
        if record not in self._keys:
            test = self.scope.predicate(child(record, "predicate"))
            cpp = text(record, "cppType")
            storage = self.storage(cpp) or unqualified(cpp)
            entry = compact(
                buildable=spell_type(self.scope.expression(text(record, "builderCall"))),
                storage=storage if storage != "Type" else None,
            )
            summary = describe_constraint(test, "type")
            self._keys[record] = self._add("type_constraints", {"summary": summary, "test": test} | entry)
        return self._keys[record]

    def attr_constraint(self, record: Record) -> str:
        if record not in self._keys:
            entry = self._property(record) if record.is_a("Property") else self._attribute(record)
            cases = self.data["enums"][entry["enum"]]["cases"] if "enum" in entry else None
            if cases and entry.get("storage") == "IntegerAttr":
                summary = f"an {entry.get('value_type', 'integer')} that stands for {listed(list(cases), 'or')}"
            else:
                summary = describe_constraint(entry["test"], "attribute")
            self._keys[record] = self._add("attr_constraints", {"summary": summary} | entry)
        return self._keys[record]

    def _attribute(self, record: Record) -> Data:
        layers = list(wrapped(record, "baseAttr"))
        cpp = text(record, "storageType")
        # An array of enums also has a base, but is not held as its base is.
        layers = [layer for layer in layers if text(layer, "storageType") == cpp]
        storage = (mlir_name(layers[-1]) if layers[-1].is_a("AttrDef") else "") or self.storage(cpp)
        enum = child(layers[-1], "enum")
        if bare := next((layer for layer in layers if layer.is_a("EnumAttrInfo")), None):
            storage = "IntegerAttr"
            enum = bare
        storage = storage or unqualified(cpp)
        value_type = child(record, "valueType")
        kinds = (kind for layer in layers for kind in _SPECIAL_KINDS if layer.name == kind or layer.is_a(kind))
        return {"test": self.scope.predicate(child(record, "predicate"))} | compact(
            storage=storage if storage != "Attribute" else None,
            value_type=spell_type(self.scope.expression(text(value_type, "builderCall"))) if value_type else None,
            enum=self.enum(enum) if enum else None,
            kind=next(kinds, None),
        )

    def _property(self, record: Record) -> Data:
        form = property_form(record, self.scope)
        return {"test": form.test} | compact(
            storage=form.storage,
            value_type=form.value_type,
            enum=self.enum(form.enum) if form.enum else None,
            kind="UnitAttr" if form.storage == "UnitAttr" else "Property",
            keyword=form.keyword,
        )
