"""Translates ODS predicates and C++ expressions to terms. Whatever is not understood becomes unknown."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from inspect import signature

from mlir_lsp.schema.terms import Term
from mlir_lsp.tablegen.ods import cpp_library as library
from mlir_lsp.tablegen.ods.cpp_names import Names, dialect_name, look_up, mlir_name, unqualified
from mlir_lsp.tablegen.ods.cpp_syntax import Node, parse_body, parse_expression
from mlir_lsp.tablegen.ods.fields import arguments, child, children, text
from mlir_lsp.tablegen.ods.terms import SELF, all_of, any_of, apply, head, is_a, negation, replaced, subterms
from mlir_lsp.tablegen.ods.traits import trait_names
from mlir_lsp.tablegen.records import ExhaustedError, Record
from mlir_lsp.tablegen.values import MAX_LENGTH, TooLargeError, check_length, substituted

_CASTS = ("cast", "dyn_cast", "cast_if_present", "dyn_cast_if_present", "dyn_cast_or_null")
_CLASS_TESTS = ("isa", "isa_and_nonnull", "isa_and_present", "hasTrait", "hasPromiseOrImplementsInterface")
_FOLDED: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "|": operator.or_,
    "&": operator.and_,
}
_signature = cache(signature)
_CONTEXT: Term = ["context"]
#: Heads that mean something only on the way to a term: C++ objects that the vocabulary has no value for.
_SCAFFOLDING = ("context", "op", "builder", "part", "value_of_type", "kind")


def condition_of(predicate: Record | None) -> str:
    """The C++ that a Pred stands for."""
    try:
        return _condition(predicate, ())
    except TooLargeError:
        assert predicate is not None
        raise ExhaustedError(f"this predicate's C++ has more than {MAX_LENGTH:,} characters", predicate.place) from None


def _condition(predicate: Record | None, substitutions: tuple[tuple[str, str], ...]) -> str:
    if predicate is None:
        return "true"

    def code_in(name: str) -> str:
        code = text(predicate, name)
        for pattern, replacement in reversed(substitutions):
            code = substituted(code, pattern, replacement)
        return code

    if predicate.is_a("CPred"):
        return f"({code_in('predExpr')}\n)"
    if predicate.is_a("SubstLeaves"):
        substitutions = (*substitutions, (text(predicate, "pattern"), text(predicate, "replacement")))
    parts = []
    length = 0
    for inner in children(predicate, "children"):
        parts.append(_condition(inner, substitutions))
        length = check_length(length + len(parts[-1]))
    kind = child(predicate, "kind")
    match kind.name if kind else "", parts:
        case "PredCombinerAnd", _:
            return f"({' && '.join(parts) or 'true'})"
        case "PredCombinerOr", _:
            return f"({' || '.join(parts) or 'false'})"
        case "PredCombinerNot", [part]:
            return f"(!{part})"
        case "PredCombinerSubstLeaves", [part]:
            return part
        case "PredCombinerConcat", [part]:
            return f"({code_in('prefix')}{part}{code_in('suffix')})"
    return "(unknown)"


def plain_name(name: str) -> str:
    """Makes `static_sizes` and the `StaticSizes` of its getter alike."""
    return name.replace("_", "").lower()


@dataclass(frozen=True)
class Scope:
    """Where a piece of C++ stands."""

    names: Names
    namespace: str = ""
    #: An op's parts, to their arity or to "attribute" or "optional_attribute".
    parts: Mapping[str, str] = field(default_factory=dict)
    #: The op's extra C++, whose one-line methods a predicate may call.
    methods: str = ""
    variables: Mapping[str, Term] = field(default_factory=lambda: {"$_self": SELF})

    def predicate(self, predicate: Record | None) -> Term:
        return _finished(self._truth(self._value(parse_expression(condition_of(predicate)))))

    def expression(self, code: str) -> Term:
        return _finished(self._value(parse_expression(code)))

    def _with(self, variables: Mapping[str, Term]) -> "Scope":
        return replace(self, variables={**self.variables, **variables})

    def _value(self, node: Node) -> Term:
        term = self._term(node)
        return term[2] if head(term) == "cast" else term

    def _term(self, node: Node) -> Term:
        """May be ["cast", class, term], which tells a method whose it is."""
        match node:
            case ("constant", value):
                return value
            case ("list", items):
                return apply("list", *map(self._value, items))
            case ("let", name, value, body):
                return self._with({name: self._term(value)})._term(body)
            case ("name", name, _):
                return self._name(name)
            case ("operator", symbol, *operands):
                return self._operator(symbol, [self._value(operand) for operand in operands])
            case ("member", ("call", ("name", "getProperties", _), []), name, _) if name in self.parts:
                return ["attribute", name]
            case ("call", ("lambda", parameters, body), values) if len(parameters) == len(values):
                return self._with(dict(zip(parameters, map(self._term, values), strict=True)))._term(body)
            case ("call", ("call", ("name", "std::equal_to", _), []), [left, right]):
                return self._operator("==", [self._value(left), self._value(right)])
            case ("call", ("member", receiver, name, classes), values):
                return self._method(self._term(receiver), name, classes, self._arguments(values))
            case ("call", ("name", name, classes), values):
                return self._function(name, classes, values)
        return None

    def _arguments(self, nodes: list[Node]) -> list[Term]:
        return [term for term in map(self._value, nodes) if term != _CONTEXT]

    def _name(self, name: str) -> Term:
        if name in self.variables:
            return self.variables[name]
        if name[0] == "$" and name[1:] in self.parts:
            return ["part", name[1:]]
        known = {"$_op": ["op"], "$_builder": ["builder"], "$_ctxt": _CONTEXT, "std::nullopt": ["list"]}
        return known[name] if name in known else look_up(self.names.enum_cases, name, self.namespace)

    def _truth(self, term: Term) -> Term:
        if head(term) == "part":
            return ["present", term[1]] if self.parts[term[1]].startswith("optional") else None
        return True if term == SELF else term

    def _operator(self, symbol: str, operands: list[Term]) -> Term:
        match symbol, operands:
            case "&&", _:
                return all_of(*map(self._truth, operands))
            case "||", _:
                return any_of(*map(self._truth, operands))
            case "!", [operand]:
                return operand[1] if head(operand) == "not" else negation(self._truth(operand))
            case "?", [condition, then, otherwise]:
                return ["if", self._truth(condition), then, otherwise] if condition is not None else None
            case "-", [int(number)]:
                return -number
            case "~", [int(number)]:
                return ~number
            case "[]", [items, index]:
                return apply("item", apply("items", items), index)
            case "!=", [_, _]:
                return negation(self._operator("==", operands))
            case "==", [["kind", left], ["kind", right]]:
                return ["same_kind", left, right]
            case _, [int(left), int(right)] if symbol in _FOLDED:
                return _FOLDED[symbol](left, right)
            case (("==" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%" | "&" | "|"), [_, _]):
                return apply(symbol, *map(self._number, operands))
        return None

    def _number(self, term: Term) -> Term:
        """An attribute's getter gives the value in it."""
        is_attribute = head(term) == "part" and self.parts[term[1]].endswith("attribute")
        return ["value", ["attribute", term[1]]] if is_attribute else term

    def _function(self, name: str, classes: list[str], nodes: list[Node]) -> Term:
        short = re.sub(r"^(mlir|llvm|std)::", "", name)
        if short in ("all_of", "any_of", "none_of"):
            return self._quantified(short, nodes)
        values = self._arguments(nodes)
        if short in _CASTS and len(classes) == len(values) == 1:
            # The null that a failed dyn_cast gives has no term.
            return ["cast", classes[0], values[0]] if short == "cast" else None
        if short in _CLASS_TESTS and len(values) == 1:
            return any_of(*(self._is_instance(values[0], class_) for class_ in classes))
        if short == "bool" and len(values) == 1:
            return self._truth(values[0])
        if name.endswith("::get"):
            return self._construct(name.removesuffix("::get"), values)
        if short == "getElementTypeOrSelf":
            values = [self._type_of(value) or value for value in values]
        meaning = library.FUNCTIONS.get(short) or library.FUNCTIONS.get(f"{unqualified(self.namespace)}::{short}")
        if meaning:
            return _call(meaning, values)
        return None if values else self._own_method(name)

    def _own_method(self, name: str) -> Term:
        for part in self.parts:
            if plain_name(name) == "get" + plain_name(part):
                return ["part", part]
        found = re.search(rf"\b{re.escape(name)}\(\)\s*(?:const\s*)?(?=\{{)", self.methods)
        if not found:
            return None
        others = self.methods[: found.start()] + self.methods[found.end() :]
        return replace(self, methods=others)._term(parse_body(self.methods[found.end() :]))

    def _quantified(self, quantifier: str, nodes: list[Node]) -> Term:
        match nodes:
            case [items, ("lambda", [parameter], body)]:
                # Inside, self is the item, so whatever rests on the outer self is out of reach.
                hidden = {name: None for name, term in self.variables.items() if SELF in subterms(term)}
                test = self._truth(self._with(hidden | {parameter: SELF})._value(body))
                test = test if quantifier == "all_of" else negation(test)
                every = True if test is True else apply("all", apply("items", self._value(items)), test)
                return negation(every) if quantifier == "any_of" else every
        return None

    def _type_of(self, term: Term) -> Term:
        if head(term) == "part":
            return ["types_of" if self.parts[term[1]].startswith("variadic") else "type_of", term[1]]
        return term[1] if head(term) == "value_of_type" else None

    def _method(self, receiver: Term, name: str, classes: list[str], values: list[Term]) -> Term:
        class_, receiver = receiver[1:] if head(receiver) == "cast" else ("", receiver)
        if name == "getContext":
            return _CONTEXT
        if receiver == ["builder"]:
            if name == "getType" and classes:
                return self._construct(classes[0], values)
            return _call(library.BUILDERS.get(name), values)
        if receiver == ["op"]:
            return _op_method(name, values)
        if name in _CLASS_TESTS and classes:
            return any_of(*(self._is_instance(receiver, tested) for tested in classes))
        if name in _CASTS and classes:
            return ["cast", classes[0], receiver] if name == "cast" else None
        if name in ("getType", "getTypes") and self._type_of(receiver):
            return self._type_of(receiver)
        if name == "size" and head(self._type_of(receiver)) == "types_of":
            return ["size", self._type_of(receiver)]
        owners = (look_up(table, class_, self.namespace) for table in (self.names.definitions, self.names.type_names))
        if class_ and not look_up(library.CLASSES, class_, "") and any(owners):
            return self._parameter(receiver, class_, name) if not values else None
        return _call(library.METHODS.get(name), [receiver, *values])

    def _parameter(self, receiver: Term, class_: str, getter: str) -> Term:
        """A getter of a dialect's type or attribute gives the parameter of its name."""
        definition = look_up(self.names.definitions, class_, self.namespace)
        for parameter, name in arguments(definition, "parameters") if definition else []:
            if plain_name(getter) == "get" + plain_name(name):
                default = self.expression(text(parameter, "defaultValue")) if isinstance(parameter, Record) else None
                return apply("parameter", receiver, name, *([default] if isinstance(default, int) else []))
        if getter == "getRank":
            return apply("size", self._parameter(receiver, class_, "getShape"))
        if definition is None and re.fullmatch(r"get\w+Type", getter):
            return apply("parameter", receiver, getter[3].lower() + getter[4:])
        return None

    def _construct(self, class_: str, values: list[Term]) -> Term:
        name = look_up(self.names.type_names, class_, self.namespace)
        if not name:
            return _call(look_up(library.CONSTRUCTORS, class_, self.namespace), values)
        definition = look_up(self.names.definitions, class_, self.namespace)
        parameters = arguments(definition, "parameters") if definition else []
        if name == "llvm.ptr" and not definition:
            parameters += [(None, "addressSpace") for _ in values]
        if len(parameters) != len(values):
            return None
        given: list[Term] = []
        for (parameter, label), value in zip(parameters, values, strict=True):
            if not isinstance(parameter, Record) or self.expression(text(parameter, "defaultValue")) != value:
                given += [label, value]
        return None if None in values else apply("make_type", name, *given)

    def _is_instance(self, value: Term, class_: str) -> Term:
        if name := look_up(self.names.type_names, class_, self.namespace):
            return apply("is_type", value, name)
        if definition := look_up(self.names.definitions, class_, self.namespace):
            return _is_defined_by(value, definition)
        if enum := look_up(self.names.enum_attrs, class_, self.namespace):
            base = child(enum, "baseAttrClass")
            return replaced(Scope(self.names).predicate(child(base, "predicate")), SELF, value) if base else None
        if unqualified(class_) in library.DECLARED_INTERFACES:
            return self._implements(value, unqualified(class_))
        return _call(look_up(library.CLASSES, class_, self.namespace), [value])

    def _implements(self, value: Term, interface: str) -> Term:
        holders = [record for record in self.names.definitions.values() if interface in trait_names(record)]
        kin = {(dialect_name(record), record.is_a("TypeDef")) for record in holders}
        others = [
            record
            for record in self.names.definitions.values()
            if (dialect_name(record), record.is_a("TypeDef")) in kin and record not in holders and mlir_name(record)
        ]
        # Only transform's types are sure to gain no interface from outside their definitions.
        ruled_out = [_is_defined_by(value, record) for record in others if dialect_name(record) == "transform"]
        stranger = all_of(is_a(value, "foreign"), negation(any_of(*ruled_out)), None)
        return any_of(*(_is_defined_by(value, record) for record in holders), stranger)


def _is_defined_by(value: Term, definition: Record) -> Term:
    if not mlir_name(definition):
        return all_of(apply("in_dialect", value, dialect_name(definition)), None)
    return apply("is_type" if definition.is_a("TypeDef") else "is_attr", value, mlir_name(definition))


def _op_method(name: str, values: list[Term]) -> Term:
    types = ["operand_types"] if "Operand" in name else ["result_types"]
    match name, values:
        case (("getOperand" | "getResult"), [int(index)]):
            return ["value_of_type", ["item", types, index]]
        case (("getNumOperands" | "getNumResults"), []):
            return ["size", types]
        case (("getOperandTypes" | "getResultTypes"), []):
            return types
    return None


def _call(meaning: library.Meaning | None, values: list[Term]) -> Term:
    if meaning is None or None in values:
        return None
    try:
        _signature(meaning).bind(*values)
    except TypeError:
        return None  # An overload that we do not know.
    return meaning(*values)


def _finished(term: Term) -> Term:
    if not isinstance(term, list):
        return term
    if term[0] in _SCAFFOLDING:
        return None
    parts = [_finished(part) for part in term[1:]]
    if term[0] in ("and", "or"):
        return (all_of if term[0] == "and" else any_of)(*parts)
    return ["if", *parts] if term[0] == "if" else apply(term[0], *parts)
