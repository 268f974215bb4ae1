"""Completes by context. The work is bounded, however large the file or the function."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.ide.completion import attributes, names
from mlir_lsp.ide.completion.items import MOST_ITEMS, Item, Request
from mlir_lsp.ide.completion.nearby import Nearby
from mlir_lsp.ide.completion.ops import ops
from mlir_lsp.ide.completion.types import argument_types
from mlir_lsp.ide.completion.values import values
from mlir_lsp.ide.completion.words import words
from mlir_lsp.ide.statements import Statement, statement_at
from mlir_lsp.ide.tokens import NAME_CHARACTERS
from mlir_lsp.ir.operation import Block, Operation, Region
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import SUFFIX
from mlir_lsp.syntax.recovery import RESULTS_AND_NAME
from mlir_lsp.verify.places import Places

#: How much of a line is read on either side of the cursor.
_CONTEXT = 2_000
_SIGILS = tuple("%^@#!")

_without_strings = re.compile(STRING).sub
_ends_in_results = re.compile(rf"\s*{RESULTS_AND_NAME}").fullmatch
_result_number = re.compile(rf"%{SUFFIX}#$").search
#: The `4x?x` that an element type follows without a break.
_shape = re.compile(r"(?:(?<=[?*\]])x|(?<=<)[0-9]+x)(?:[0-9]+x)*").match
_only_results = re.compile(rf"\s*(?:%{SUFFIX}(?::[0-9]+)?\s*,\s*)*").fullmatch

Found = tuple[list[Item], bool]


class Completions(NamedTuple):
    #: The part of the word before the cursor, and the whole word.
    typed: Span
    word: Span
    #: Best first.
    items: list[Item]
    is_incomplete: bool


def complete(document: Document, offset: int) -> Completions | None:
    buffer, part = document.buffer, document.part_at(offset)
    before = buffer.slice(max(buffer.line_start(offset), offset - _CONTEXT), offset)
    after = buffer.slice(offset, offset + _CONTEXT).partition("\n")[0]
    lead = _lead(before)
    code = _without_strings("", lead)
    if part is None or "//" in code or '"' in code.removesuffix('"'):
        return None
    has_sigil = before[len(lead) :].startswith(_SIGILS)
    rest = after.lstrip(NAME_CHARACTERS if has_sigil else NAME_CHARACTERS.replace("-", ""))
    word = Span(offset - (len(before) - len(lead)), offset + len(after) - len(rest))
    prefix = before[len(lead) :]
    request = Request(Places(part), Nearby(buffer, word), word.start, prefix, buffer.slice(*word), lead, rest)
    items, is_cut = _in_string(request) if code.endswith('"') else _in_code(request)
    # A word that is whole must not turn into a longer one at the next Enter.
    items.sort(key=lambda item: item.label != prefix)
    return Completions(Span(word.start, offset), word, items, is_cut)


def _lead(before: str) -> str:
    """The line before the word at the cursor, and before that word's sigil."""
    lead = before.rstrip(NAME_CHARACTERS)
    if lead.endswith("#") and (group := _result_number(lead)):
        return lead[: group.start()]
    if lead.endswith(_SIGILS):
        return lead[:-1]
    if shape := _shape(before, len(lead)):
        return before[: shape.end()]
    return before[: max(len(lead), before.rfind("-") + 1)]


def _node(request: Request) -> Operation | Block:
    # The end of the word may be the end of a region that nothing closes.
    return request.places.node_at(request.start + (len(request.word) > 1))


def _in_string(request: Request) -> Found:
    """Just after a quote."""
    statement = statement_at(request.places, request.start - 1)
    if (statement is None or statement.may_be_over) and _starts_op(request.lead[:-1]):
        return ops(request, _region_at(request))
    if statement is None or request.prefix.startswith(_SIGILS):
        return [], False
    quoted = [choice for piece in statement.expected for choice in piece.choices if choice[0] == '"']
    texts = [*attributes.STRINGS.get(attributes.key_of(statement), ()), *(choice[1:-1] for choice in quoted)]
    return _first(request, (Item(text, "case") for text in texts))


def _in_code(request: Request) -> Found:
    node, sigil, places = _node(request), request.prefix[:1], request.places
    if isinstance(node, Block) and node.label and 0 <= request.start - places.start(node) < node.label_length:
        return _in_label(request, node)
    statement = statement_at(places, request.start)
    may_start = statement is None or statement.may_be_over
    if sigil == "%":
        is_result = may_start and _only_results(request.lead.rpartition("{")[2]) and not _wants_operand(statement)
        if is_result or (statement and _is_binding(statement)):
            return [], False
        return values(request, statement.op if statement else node, statement)
    if sigil in _SIGILS:
        if statement is None or (
            may_start and sigil != "@" and not statement.expects("attribute", "type", "successor")
        ):
            # An alias is being defined.
            return [], False
        return _first(request, _named(request, statement))[0], True
    items = _first(request, words(request, statement))[0] if statement else []
    if statement and _wants_operand(statement):
        items += values(request, statement.op, statement)[0]
    elif statement and not may_start and statement.expects("symbol"):
        bare = request._replace(prefix=f"@{request.prefix}")
        items += _first(bare, names.symbols(bare, statement))[0]
    if may_start and _starts_op(request.lead):
        more, is_cut = ops(request, _region_at(request))
        return [*items, *more][:MOST_ITEMS], is_cut
    # What is offered depends on more than what starts with the prefix.
    return items, True


def _in_label(request: Request, block: Block) -> Found:
    if request.start == request.places.start(block):
        return _first(request, names.awaited_labels(block))
    if request.prefix.startswith(("#", "!")):
        return _first(request, names.literals(request, None))[0], True
    lead = request.lead.rstrip()
    is_at_type = lead.count("(") > lead.count(")") and (lead.endswith(":") or lead.count("<") > lead.count(">"))
    return _first(request, argument_types(request, block) if is_at_type else ())[0], is_at_type


def _named(request: Request, statement: Statement) -> Iterable[Item]:
    if request.prefix[0] == "@":
        return names.symbols(request, statement)
    if request.prefix[0] == "^":
        return names.blocks(request, statement.op.parent) if statement.op.parent else ()
    return names.literals(request, statement)


def _wants_operand(statement: Statement | None) -> bool:
    if statement is None or any(statement.words[index] in "<{" for index in statement.opened):
        return False
    if statement.may_be_over:
        return not statement.op.source.is_parsed and bool(statement.expects("operand"))
    return any(
        piece.kind == "operand" or (piece.kind == "custom" and "%" in piece.example) for piece in statement.expected
    )


def _is_binding(statement: Statement) -> bool:
    """Whether a value is given its name here."""
    slot = next((piece for piece in statement.expected if piece.kind != "literal"), None)
    return slot is not None and slot.kind == "binding" and statement.last != "="


def _first(request: Request, found: Iterable[Item]) -> Found:
    """Of those that start with what was typed, one for each label; and whether there were more."""
    items: dict[str, Item] = {}
    starts = request.prefix, f'"{request.prefix}', f'{request.prefix[:1]}"{request.prefix[1:]}'
    for item in found:
        if len(items) == MOST_ITEMS:
            return list(items.values()), True
        if item.label.startswith(starts):
            items.setdefault(item.label, item)
    return list(items.values()), False


def _starts_op(lead: str) -> bool:
    statement = lead.rpartition("{")[2]
    return not statement.strip() or bool(_ends_in_results(f"{statement}x"))


def _region_at(request: Request) -> Region:
    node, places = _node(request), request.places
    if isinstance(node, Operation):
        # One that has no block yet.
        for region in node.regions:
            if 0 < request.start - places.start(region) <= region.length:
                return region
    block = node.parent if isinstance(node, Operation) else node
    assert block is not None and block.parent is not None
    return block.parent
