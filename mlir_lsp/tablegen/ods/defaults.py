"""The default of an attribute or property, as MLIR text."""

from mlir_lsp.schema.terms import Term
from mlir_lsp.tablegen.ods.cpp_names import look_up, namespace_of, unqualified
from mlir_lsp.tablegen.ods.fields import arguments, child, children, number, text
from mlir_lsp.tablegen.ods.formats import parse_format
from mlir_lsp.tablegen.ods.spelling import spell_builtin, spell_wrapped_case
from mlir_lsp.tablegen.ods.tables import Tables
from mlir_lsp.tablegen.ods.terms import head, subterms
from mlir_lsp.tablegen.records import Record


def default_text(record: Record, tables: Tables) -> str | None:
    code = text(record, "defaultValue")
    constraint = tables.data["attr_constraints"][tables.attr_constraint(record)]
    storage = constraint.get("storage", "")
    value = tables.scope.expression(code)
    if "." not in storage:
        if record.is_a("Property") and code.endswith("nullopt"):
            return "[]"
        value_type = constraint.get("value_type") or _element_type(constraint["test"])
        return spell_builtin(value, code, storage, value_type)
    definition = look_up(tables.scope.names.definitions, text(record, "storageType"), tables.scope.namespace)
    definition = definition or child(record, "attrForm")
    enum = _only_enum(definition, tables) if definition else None
    if definition is None or enum is None or not text(definition, "assemblyFormat"):
        return None
    for case in children(enum, "enumerants"):
        if text(case, "symbol") == unqualified(code) or (value == ["list"] and number(case, "value") == 0):
            return spell_wrapped_case(storage, parse_format(text(definition, "assemblyFormat")), text(case, "str"))
    return None


def _only_enum(definition: Record, tables: Tables) -> Record | None:
    match arguments(definition, "parameters"):
        case [(parameter, _)]:
            cpp = text(parameter, "cppType") if isinstance(parameter, Record) else str(parameter)
            return look_up(tables.scope.names.enums, cpp, namespace_of(definition))
    return None


def _element_type(test: Term) -> str | None:
    widths = (part[3] for part in subterms(test) if head(part) == "is_integer" and head(part[1]) == "element")
    return next((f"i{width}" for width in widths if width), None)
