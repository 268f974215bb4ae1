"""Compiles terms, the JSON form of constraints and derivations, to three-valued closures.

A term is null (unknown), a number, a truth value, a string, or a list that begins with its head:

    ["self"]                        the type or attribute under test; inside "all", the item
    ["and", ...], ["or", ...]       Kleene's logic: one failure decides "and", whatever else is unknown
    ["==", a, b, ...]               all are equal
    ["if", condition, then, else]
    ["all", list, body]
    ["type_of", name], ["types_of", name], ["attribute", name], ["present", name]     an op's named parts
    ["operand_types"], ["result_types"]
    [function, argument, ...]       one of `schema.functions`; unknown when an argument is
"""

from collections.abc import Callable
from typing import Any

from mlir_lsp.schema.functions import FUNCTIONS
from mlir_lsp.schema.kinds import UNKNOWNS, all_hold, any_holds, same

Term = Any
#: From the value of ["self"] and the op, either of which may be None, to the term's value or None.
Closure = Callable[[Any, Any], Any]


def compile_term(term: Term) -> Closure:
    if not isinstance(term, list):
        return lambda _subject, _op: term
    head, *arguments = term
    if head in _PARTS:
        part = _PARTS[head]
        return lambda _subject, op: None if op is None else part(op, *arguments)
    parts = [compile_term(argument) for argument in arguments]
    return _FORMS[head](*parts) if head in _FORMS else _application(FUNCTIONS[head], parts)


def _application(function: Callable[..., Any], parts: list[Closure]) -> Closure:
    def apply(subject: Any, op: Any) -> Any:
        values = []
        for part in parts:
            value = part(subject, op)
            if value is None or isinstance(value, UNKNOWNS):
                return None
            values.append(value)
        return function(*values)

    return apply


def _equality(*parts: Closure) -> Closure:
    def equal(subject: Any, op: Any) -> Any:
        first = None
        verdict: bool | None = True
        for part in parts:
            value = part(subject, op)
            if value is None or isinstance(value, UNKNOWNS):
                verdict = None
            elif first is None:
                first = value
            elif value is not first:
                found = same(first, value)
                if found is False:
                    return False
                verdict = verdict and found
        return verdict

    return equal


def _choice(condition: Closure, then: Closure, otherwise: Closure) -> Closure:
    def choose(subject: Any, op: Any) -> Any:
        holds = condition(subject, op)
        return None if holds is None else (then if holds else otherwise)(subject, op)

    return choose


def _for_all(items: Closure, body: Closure) -> Closure:
    def test(subject: Any, op: Any) -> Any:
        found = items(subject, op)
        return all_hold(body(item, op) for item in found) if isinstance(found, tuple) else None

    return test


def _only_type(op: Any, name: str) -> Any:
    types = op.types_of(name)
    return types[0] if len(types) == 1 else None


_FORMS: dict[str, Callable[..., Closure]] = {
    "self": lambda: lambda subject, _op: subject,
    "and": lambda *parts: lambda subject, op: all_hold(part(subject, op) for part in parts),
    "or": lambda *parts: lambda subject, op: any_holds(part(subject, op) for part in parts),
    "==": _equality,
    "if": _choice,
    "all": _for_all,
}

_PARTS: dict[str, Callable[..., Any]] = {
    "type_of": _only_type,
    "types_of": lambda op, name: tuple(op.types_of(name)),
    "attribute": lambda op, name: op.attributes.get(name),
    "present": lambda op, name: op.attributes.get(name) is not None or bool(op.types_of(name)),
    "operand_types": lambda op: op.operand_types,
    "result_types": lambda op: op.result_types,
}
