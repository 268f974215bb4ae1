"""An op's record to plain data."""

from collections.abc import Iterator
from dataclasses import replace

from mlir_lsp.schema.terms import Term
from mlir_lsp.tablegen.ods.cpp_names import namespace_of
from mlir_lsp.tablegen.ods.cpp_terms import Scope
from mlir_lsp.tablegen.ods.defaults import default_text
from mlir_lsp.tablegen.ods.fields import child, compact, constraints, flag, strings, text
from mlir_lsp.tablegen.ods.tables import Data, Tables
from mlir_lsp.tablegen.ods.terms import SELF, head, is_complete
from mlir_lsp.tablegen.ods.traits import default_dialect, extra_code, flattened_traits, op_traits
from mlir_lsp.tablegen.records import Record

_ARITIES = {"VariadicOfVariadic": "variadic_of_variadic", "Variadic": "variadic", "Optional": "optional"}


def convert_op(op: Record, tables: Tables) -> Data:
    given = constraints(op, "arguments")
    operands = [_value(part, name, tables) for part, name in given if part.is_a("TypeConstraint")]
    results = [_value(part, name, tables) for part, name in constraints(op, "results")]
    attributes = [_attribute(part, name, tables) for part, name in given if not part.is_a("TypeConstraint")]
    successors = constraints(op, "successors")
    parts = {value["name"]: value.get("arity", "one") for value in operands + results}
    for attribute in attributes:
        may_be_absent = "optional" in attribute and "has_default" not in attribute
        parts[attribute["name"]] = "optional_attribute" if may_be_absent else "attribute"
    scope = replace(tables.scope, namespace=namespace_of(op), parts=parts, methods=extra_code(op))
    conditions = [trait for trait in flattened_traits(op) if trait.is_a("PredTrait")]
    tests = (replace(scope, variables={}).predicate(child(trait, "predicate")) for trait in conditions)
    return compact(
        operands=operands,
        results=results,
        attributes=attributes,
        regions=[_region(part, name, tables.scope) for part, name in constraints(op, "regions")],
        successors=[{"name": name} | compact(variadic=part.is_a("VariadicSuccessor")) for part, name in successors],
        traits=op_traits(op, scope.names),
        relations=list(dict.fromkeys(tables.relation(test) for test in tests if test is not True)),
        derivations=[found for trait in conditions for found in _derivations(trait, scope)],
        has_cpp_verifier=flag(op, "hasVerifier") or flag(op, "hasRegionVerifier"),
        default_dialect=default_dialect(op),
    )


def _value(part: Record, name: str, tables: Tables) -> Data:
    arity = next((arity for class_name, arity in _ARITIES.items() if part.is_a(class_name)), None)
    base = (child(part, "baseType") if arity else None) or part
    entry = {"name": name, "constraint": tables.type_constraint(base)}
    return entry | compact(arity=arity, segments=text(part, "segmentAttrName"))


def _attribute(part: Record, name: str, tables: Tables) -> Data:
    key = tables.attr_constraint(part)
    is_unit = tables.data["attr_constraints"][key].get("kind") == "UnitAttr"
    has_default = bool(text(part, "defaultValue")) and not is_unit
    return {"name": name, "constraint": key} | compact(
        # A property that is left out keeps the value that it was initialised with.
        optional=flag(part, "isOptional") or has_default or is_unit or part.is_a("Property"),
        default=default_text(part, tables) if has_default else None,
        has_default=has_default,
        keeps_default=has_default and flag(part, "isOptional"),
    )


def _region(part: Record, name: str, scope: Scope) -> Data:
    entry = {"name": name} | compact(variadic=part.is_a("VariadicRegion"))
    test = scope.predicate(child(part, "predicate"))
    for condition in test[1:] if head(test) == "and" else [test]:
        match condition:
            case ["==" | "<=" | ">=" as comparison, ["size", ["self"]], int(count)]:
                entry |= {"min_blocks": count} if comparison != "<=" else {}
                entry |= {"max_blocks": count} if comparison != ">=" else {}
    return entry


def _derivations(trait: Record, scope: Scope) -> Iterator[Data]:
    if trait.is_a("AllTypesMatch"):
        yield {"match": strings(trait, "values")}
    elif trait.is_a("TypesMatchWith"):
        source = text(trait, "lhs")
        term = scope.expression(text(trait, "transformer"))
        entry = {"source": source, "target": text(trait, "rhs"), "derive": term if is_complete(term) else None}
        yield entry | compact(variadic=scope.parts.get(source, "").startswith("variadic"))
    elif trait.is_a("ShapedTypeMatchesElementCountAndTypes"):
        elements: Term = ["repeat", ["count", SELF], ["element", SELF]]
        yield {"source": text(trait, "shaped"), "target": text(trait, "elements"), "derive": elements}
