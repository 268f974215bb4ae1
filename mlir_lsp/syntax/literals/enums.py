"""Reads and writes enum cases, as keywords or strings."""

from mlir_lsp.ir.definitions import EnumDef
from mlir_lsp.ir.problems import ExpectedOneOf
from mlir_lsp.syntax.cursor import Cursor
from mlir_lsp.syntax.literals.numbers import shortened
from mlir_lsp.syntax.literals.strings import keyword_or_string, quoted

_MOST_LISTED = 12


def starts(cursor: Cursor, definition: EnumDef) -> bool:
    end = cursor.end
    spelling = _spelling(cursor)
    cursor.seek(end)
    return spelling is not None and _value(spelling, definition) is not None


def read(cursor: Cursor, definition: EnumDef) -> int:
    value = _case(cursor, definition)
    while definition.is_bits and _accept_separator(cursor, definition):
        value |= _case(cursor, definition)
    return value


def _accept_separator(cursor: Cursor, definition: EnumDef) -> bool:
    if "|" in definition.separator:
        return cursor.accept("|")
    end = cursor.end
    if cursor.accept(","):
        comma_end = cursor.end
        spelling = _spelling(cursor)
        # The comma may also lead to whatever follows the enum.
        if spelling is not None and not cursor.at("=") and (spelling in definition.cases or cursor.at(">")):
            cursor.seek(comma_end)
            return True
    cursor.seek(end)
    return False


def _spelling(cursor: Cursor) -> str | None:
    return cursor.optional_keyword() or cursor.optional_string()


def _value(spelling: str, definition: EnumDef) -> int | None:
    if spelling in definition.cases or not definition.is_bits:
        return definition.cases.get(spelling)
    value = 0
    for part in spelling.split(definition.separator.strip()):
        if part.strip() not in definition.cases:
            return None
        value |= definition.cases[part.strip()]
    return value


def _case(cursor: Cursor, definition: EnumDef) -> int:
    start = cursor.pos
    spelling = _spelling(cursor)
    value = None if spelling is None else _value(spelling, definition)
    if value is None:
        cases = [keyword_or_string(case) for case in definition.cases]
        choices = ", ".join(cases[:_MOST_LISTED]) + (", ..." if len(cases) > _MOST_LISTED else "")
        reason = ExpectedOneOf(tuple(cases))
        if spelling is None:
            cursor.expected(f"one of {choices}", reason)
        message = f"invalid {definition.name} '{shortened(spelling)}': expected one of {choices}"
        cursor.fail(message, start, code="invalid-attribute", reason=reason)
    return value


def text(definition: EnumDef, value: int, may_quote_sets: bool = True) -> str:
    """Returns an enum value's spelling. Some bit enums quote a set of several bits, if `may_quote_sets` allows."""
    exact = next((spelling for spelling, case in definition.cases.items() if case == value), None)
    if not definition.is_bits or not value:
        return keyword_or_string(exact or "")
    names = []
    cases = list(definition.cases.items())
    for spelling, case in reversed(cases if definition.prefers_groups else []):
        if case.bit_count() > 1 and value & case == case:
            names.append(spelling)
            value &= ~case
    names += [spelling for spelling, case in cases if case and value & case == case]
    if may_quote_sets and definition.quoted:
        return keyword_or_string(exact) if exact else quoted(definition.separator.join(names))
    return definition.separator.join(map(keyword_or_string, names))
