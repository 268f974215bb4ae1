"""Builds the terms of `schema.terms`, in their simplest form."""

from collections.abc import Iterable, Iterator
from typing import Any

from mlir_lsp.schema.terms import Term

SELF: Term = ["self"]


def head(term: Term) -> str:
    return str(term[0]) if isinstance(term, list) else ""


def apply(function: str, *arguments: Term) -> Term:
    return None if any(argument is None for argument in arguments) else [function, *arguments]


def _flattened(connective: str, terms: Iterable[Term]) -> list[Term]:
    parts: list[Term] = []
    for term in terms:
        parts += [part for part in (term[1:] if head(term) == connective else [term]) if part not in parts]
    return parts


def _joined(connective: str, parts: list[Term], neutral: bool) -> Term:
    if any(part is (not neutral) for part in parts):
        return not neutral
    parts = [part for part in parts if part is not neutral]
    return [connective, *parts] if len(parts) > 1 else parts[0] if parts else neutral


def all_of(*terms: Term) -> Term:
    parts: list[Term] = []
    for part in _flattened("and", terms):
        match parts[-1:], part:
            case [["==", *sides]], ["==", list(shared), *others] if shared in sides:
                parts[-1] = ["==", *sides, *(side for side in others if side not in sides)]
            case _:
                parts.append(part)
    return _joined("and", parts, neutral=True)


def any_of(*terms: Term) -> Term:
    parts: list[Term] = []
    for part in _flattened("or", terms):
        before, now = _choices(parts[-1] if parts else None), _choices(part)
        if before and now and before[0] == now[0]:
            parts[-1] = ["in", now[0], ["list", *before[1], *now[1]]]
        else:
            parts.append(part)
    return _joined("or", parts, neutral=False)


def _choices(term: Term) -> tuple[Term, list[Term]] | None:
    """The subject and the numbers of a term that says "this is one of these numbers"."""
    match term:
        case ["==", subject, int(number)]:
            return subject, [number]
        case ["in", subject, ["list", *numbers]]:
            return subject, numbers
    return None


def negation(term: Term) -> Term:
    if isinstance(term, int):
        return not term
    return apply("not", term)


def is_a(term: Term, *kinds: str) -> Term:
    return any_of(*(apply("is", term, kind) for kind in kinds))


def is_integer(term: Term, signedness: str = "any", width: Term = 0) -> Term:
    return apply("is_integer", term, signedness, width)


def is_float(term: Term, *names: str) -> Term:
    return any_of(*(apply("is_float", term, name) for name in names))


def is_type(term: Term, *names: str) -> Term:
    return any_of(*(apply("is_type", term, name) for name in names))


def subterms(term: Term) -> Iterator[Any]:
    yield term
    if isinstance(term, list):
        for argument in term[1:]:
            yield from subterms(argument)


def replaced(term: Term, old: Term, new: Term) -> Term:
    """`term` with `new` for each `old`. The body of an "all" has a self of its own, and is left alone."""
    if term == old:
        return new
    if head(term) == "all":
        return ["all", replaced(term[1], old, new), term[2]]
    return [term[0], *(replaced(part, old, new) for part in term[1:])] if isinstance(term, list) else term


def is_complete(term: Term) -> bool:
    return all(part is not None for part in subterms(term))
