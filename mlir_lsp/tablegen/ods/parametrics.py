"""A type's or attribute's record to plain data."""

import re
from dataclasses import replace

from mlir_lsp.tablegen.ods.cpp_names import look_up, namespace_of, unqualified
from mlir_lsp.tablegen.ods.fields import arguments, compact, text
from mlir_lsp.tablegen.ods.tables import Data, Tables
from mlir_lsp.tablegen.ods.traits import trait_names
from mlir_lsp.tablegen.records import Record, Value

_CONTAINER = re.compile(r"[\w:]+<\s*([^,]*?)\s*(?:,.*)?>")


def convert_parametric(definition: Record, tables: Tables) -> Data:
    namespace = namespace_of(definition)
    parameters = [_parameter(value, name, namespace, tables) for value, name in arguments(definition, "parameters")]
    return compact(parameters=parameters, traits=trait_names(definition))


def _parameter(value: Value, name: str, namespace: str, tables: Tables) -> Data:
    cpp = (text(value, "cppType") or text(value, "storageType") if isinstance(value, Record) else str(value)).strip()
    item = cpp
    while container := _CONTAINER.fullmatch(item):
        item = container[1]
    enum = look_up(tables.scope.names.enums, item, namespace)
    entry: Data = {"name": name, "cpp": unqualified(cpp)}
    entry |= compact(storage=tables.storage(item), enum=tables.enum(enum) if enum else None)
    if not isinstance(value, Record):
        return entry
    default = text(value, "defaultValue").strip()
    constant = replace(tables.scope, namespace=namespace).expression(default)
    entry |= compact(
        optional=bool(default),
        default=unqualified(default),
        is_self_type=value.is_a("AttributeSelfTypeParameter"),
        has_cpp_parser=bool(text(value, "parser")) and not value.is_a("EnumParameter"),
    )
    if isinstance(constant, int | str):
        entry["default_value"] = constant
    if value.is_a("TypeConstraint"):
        entry["constraint"] = tables.type_constraint(value)
    elif value.is_a("Attr"):
        entry["constraint"] = tables.attr_constraint(value)
    return entry
