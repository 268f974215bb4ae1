"""What hover says of a word with no sigil: a shaped type, an attribute's name, or an enum's case."""

import re
from collections.abc import Iterator
from contextlib import suppress

from mlir_lsp.ide.forms import enum_in_format
from mlir_lsp.ide.markdown import code, code_block, escaped
from mlir_lsp.ide.statements import statement_at
from mlir_lsp.ide.value_facts import shape_facts
from mlir_lsp.ir.definitions import AttrField
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import BARE_NAME, ParseError, Unreadable
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.verify.places import Places

#: How much of a line is read on either side of the cursor.
_CONTEXT = 2_000
_MOST_CASES = 40
_words = re.compile(rf"//.*|{STRING}|[%^#!@][\w$.-]+|[0-9]+x?|({BARE_NAME})").finditer


def about_word(places: Places, offset: int) -> tuple[Span, str] | None:
    """Returns the word's span and its Markdown. This goes by the text, so it serves opaque and broken ops too."""
    part = places.part
    start = max(part.start + part.buffer.line_start(offset - part.start), offset - _CONTEXT)
    text = places.text(Span(start, min(offset + _CONTEXT, part.start + part.buffer.line_end(offset - part.start))))
    before = [found for found in _words(text) if found[1] and start + found.start() <= offset]
    for found in reversed(before):
        if found[1] in ("memref", "tensor", "vector"):
            parser = LiteralParser(text, part.registry, part.aliases.above(start - part.start), found.start())
            with suppress(ParseError, Unreadable):
                type_ = parser.type()
                if offset < start + parser.end and (facts := shape_facts(type_)):
                    return Span(found.start(), parser.end).shifted(start), f"{code_block(str(type_))}\n\n{facts}"
    if not before or start + before[-1].end() < offset:
        return None
    span = Span(*before[-1].span()).shifted(start)
    about = "\n\n".join(_about_attribute(before[-1][1], span.start, places))
    return (span, about) if about else None


def _about_attribute(word: str, start: int, places: Places) -> Iterator[str]:
    statement = statement_at(places, start)
    if statement is None:
        return
    fields = statement.op.definition.attributes
    for field in (fields.get(piece.name) for piece in statement.expected if piece.kind == "attribute"):
        if field and (enum := enum_in_format(field, places.part.registry)[0]) and word in enum.cases:
            yield f"{code(word)} is a case of attribute {code(field.name)} of {code(statement.op.name)}."
            cases = ", ".join(map(code, [*enum.cases][:_MOST_CASES]))
            yield f"The cases: {cases}{', …' * (len(enum.cases) > _MOST_CASES)}"
            return
    if statement.last != "=" and (field := fields.get(word)):
        summary = escaped(field.constraint.summary)
        yield f"The attribute {code(word)} of {code(statement.op.name)}{presence(field)}: {summary}."


def presence(field: AttrField) -> str:
    return f" (default {code(field.default)})" if field.default else " (optional)" * field.optional
