"""Completes by context. The work is bounded, however large the file or the function."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from mlir_lsp.ide import candidates
from mlir_lsp.ide.candidates import LONGEST_DETAIL, Item
from mlir_lsp.ide.dialect_names import literals_of
from mlir_lsp.ide.fitting import BEST, ranking
from mlir_lsp.ide.markdown import clipped
from mlir_lsp.ide.op_docs import dialect_summary, our_summary
from mlir_lsp.ide.snippets import op_snippet
from mlir_lsp.ide.statements import Statement, statement_at
from mlir_lsp.ide.tokens import NAME_CHARACTERS
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import UNKNOWN, Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import SUFFIX
from mlir_lsp.syntax.recovery import RESULTS_AND_NAME
from mlir_lsp.verify.dominance import dominators
from mlir_lsp.verify.names import Names
from mlir_lsp.workspace.document import Document
from mlir_lsp.workspace.places import Places

MOST_VALUES = 30
MOST_OPS = 100
#: How many ops, blocks or names are looked at in each search.
_REACH = 200
#: How much of a line is read on either side of the cursor.
_CONTEXT = 2_000

_without_strings = re.compile(STRING).sub
_ends_in_results = re.compile(rf"\s*{RESULTS_AND_NAME}").fullmatch
_result_number = re.compile(rf"%{SUFFIX}#$").search
#: The `4x?x` that an element type follows without a break.
_shape = re.compile(r"(?:[0-9]*x)+").match
_in_location = re.compile(r"\bloc\((?:[^()]|\([^()]*\))*(?:\([^()]*)?$").search
_only_results = re.compile(rf"\s*(?:%{SUFFIX}(?::[0-9]+)?\s*,\s*)*").fullmatch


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
    sigil = lead[-1] if lead.endswith(tuple("%^@#!")) else ""
    rest = after.lstrip(NAME_CHARACTERS)
    start, end = offset - (len(before) - len(lead)) - len(sigil), offset + len(after) - len(rest)
    places, prefix = Places(part), buffer.slice(start, offset)
    node, statement = places.node_at(min(start + 1, end)), statement_at(places, start)
    is_in_dictionary = statement is not None and statement.bracket in ("{", "<") and statement.op.definition.known
    is_in_label = isinstance(node, Block) and start < places.start(node) + node.label_length
    empty = _empty_region(node, places, start)
    if sigil == "%":
        is_result = (
            _only_results(lead[:-1]) and isinstance(node, Operation) and places.start(node) >= offset - len(before)
        )
        if is_result or is_in_label:
            return None
        items, is_cut = _values(places, node, start, prefix, ranking(statement, places, buffer.slice(start, end)))
    elif sigil:
        items, is_cut = _first(_names(places, node, statement, lead, prefix, start))
        is_cut |= sigil in "#!" and "." not in prefix
    elif is_in_label and lead.rstrip().endswith(":") and lead.count("(") > lead.count(")"):
        items, is_cut = _first(item for item in candidates.builtin_types() if item.label.startswith(prefix))
    elif empty or (not is_in_dictionary and _is_op_position(lead.removesuffix('"'), node, places, start)):
        default_dialect = (empty or _region_of(node)).default_dialect
        ops = _ops(document.registry, default_dialect, prefix, is_generic=lead.endswith('"'))
        # Past the dot, the list is another one.
        items, is_cut = ops[:MOST_OPS], len(ops) > MOST_OPS or "." not in prefix
        if not lead.endswith('"') and rest.lstrip()[:1] in ("", "}", "/"):
            items = [_with_snippet(item, document.registry, default_dialect) for item in items]
    elif statement and '"' not in code:
        found = candidates.words(statement, document.registry)
        items, is_cut = _first(item for item in found if item.label.startswith(prefix))
    else:
        return None
    return Completions(Span(start, offset), Span(start, end), items, is_cut)


def _lead(before: str) -> str:
    """The line up to the word at the cursor, with that word's sigil."""
    lead = before.rstrip(NAME_CHARACTERS)
    if lead.endswith("#") and (group := _result_number(lead)):
        return lead[: group.start() + 1]
    shape = _shape(before, len(lead)) if lead.endswith(tuple("<?*]")) else None
    is_shaped = lead.rpartition("<")[0].endswith(("memref", "tensor", "vector"))
    return before[: shape.end()] if shape and is_shaped else lead


def _first(found: Iterable[Item]) -> tuple[list[Item], bool]:
    """One for each label, and whether there were more."""
    items: dict[str, Item] = {}
    for item in found:
        if len(items) == MOST_OPS:
            return list(items.values()), True
        items.setdefault(item.label, item)
    return list(items.values()), False


def _names(
    places: Places, node: Operation | Block, statement: Statement | None, lead: str, prefix: str, start: int
) -> Iterator[Item]:
    sigil, registry = prefix[0], places.part.registry
    if sigil == "@":
        yield from candidates.symbols(statement, places, lead, prefix[1:]) if statement else ()
    elif statement is None and not (isinstance(node, Block) and lead[:-1].strip()):
        # A label or an alias is being defined.
        return
    elif sigil == "^":
        yield from candidates.blocks(_region_of(statement.op if statement else node), prefix)
    elif "." in prefix:
        yield from (Item(sigil + d.name, "literal", d.summary) for d in literals_of(registry, sigil, prefix[1:]))
    else:
        is_location = bool(_in_location(lead))
        yield from candidates.aliases(places, start, prefix, is_location)
        yield from () if is_location else candidates.dialects(registry, sigil, prefix[1:])


def _with_snippet(item: Item, registry: Registry, default_dialect: str | None) -> Item:
    name = item.label if "." in item.label else f"{default_dialect}.{item.label}"
    definition = registry.op(name) if item.kind == "op" else None
    return item._replace(snippet=op_snippet(item.label, definition, registry)) if definition else item


def _region_of(node: Operation | Block) -> Region:
    block = node.parent if isinstance(node, Operation) else node
    assert block is not None and block.parent is not None
    return block.parent


def _empty_region(node: Operation | Block, places: Places, offset: int) -> Region | None:
    """One that the offset is in, and that has no block yet."""
    regions = node.regions if isinstance(node, Operation) else ()
    return next((r for r in regions if not r.blocks and 0 < offset - places.start(r) < r.length), None)


def _is_op_position(lead: str, node: Operation | Block, places: Places, start: int) -> bool:
    statement = lead.rpartition("{")[2]
    if statement.strip() and not _ends_in_results(f"{statement}x"):
        return False
    if isinstance(node, Block) or "{" not in lead:
        return True
    # After a brace, it is an op only in a region, and not in a dictionary.
    return places.start(node) >= start - len(statement) - 1


def _ops(registry: Registry, default_dialect: str | None, prefix: str, is_generic: bool) -> list[Item]:
    def of(dialect_name: str, typed: str, skip: int) -> list[Item]:
        dialect = registry.dialect(dialect_name)
        names = [name for name in (dialect.ops if dialect else ()) if typed in name.partition(".")[2]]
        names.sort(key=lambda name: (not name.startswith(f"{dialect_name}.{typed}"), name))
        own = {name: dialect.ops[name].summary for name in names[:MOST_OPS]} if dialect and dialect.is_own else {}
        return [Item(name[skip:], "op", own.get(name) or our_summary(name)) for name in names]

    dialect_name, dot, typed = prefix.partition(".")
    if dot:
        return of(dialect_name, typed, 0)
    bare = of(default_dialect, prefix, len(default_dialect) + 1) if default_dialect and not is_generic else []
    dialects = [name for name in registry.dialect_names() if name.startswith(prefix)]
    ops = of(dialects[0], "", 0) if len(dialects) == 1 else []
    return [*bare, *(ops or (Item(name, "dialect", dialect_summary(name)) for name in dialects))]


class _Scope(NamedTuple):
    """A block, and how many of its ops come before the cursor."""

    block: Block
    earlier: int


def _scopes(node: Operation | Block, offset: int) -> Iterator[_Scope]:
    """From the cursor outwards, as far as values may come from. `offset` counts from the part's start."""
    block = node.parent if isinstance(node, Operation) else node
    while block is not None:
        local = (node.start if isinstance(node, Operation) else offset) - block.start
        yield _Scope(block, bisect_left(block.ops, local, key=lambda op: op.local_start))
        holder = block.parent_op
        if holder is None or holder.has_trait("IsIsolatedFromAbove"):
            return
        node, block = holder, holder.parent


def _dominating(block: Block) -> Iterator[Block]:
    """The blocks above it in the text that always run before it, nearest first."""
    region = block.parent
    if region is not None and len(region.blocks) > 1:
        index = bisect_left(region.blocks, block.local_start, key=lambda other: other.local_start)
        near = [*reversed(region.blocks[max(1, index - _REACH) : index]), *region.blocks[: min(1, index)]]
        yield from (other for other in near if dominators(region).dominates(other, block))


def _near(scopes: list[_Scope]) -> Iterator[Value | None]:
    """Values, nearest first, from the last ops of each block. None marks where some were passed over."""
    for block, count in scopes:
        for source, end in chain([(block, count)], ((other, len(other.ops)) for other in _dominating(block))):
            for op in reversed(source.ops[max(0, end - _REACH) : end]):
                yield from op.results
            if end > _REACH:
                yield None
            yield from source.arguments
        if (holder := block.parent_op) and holder.source.loose:
            yield from (value for name, value in holder.source.loose.items() if not Names.find(name, holder)[1])


def _far(scopes: list[_Scope], names: list[str]) -> Iterator[Value]:
    for block, count in scopes:
        region = _region_of(block)
        for value in filter(None, map(region.names.get, names)):
            op = value.defining_op
            if value.block is block:
                if op is None or (count and op.local_start <= block.ops[count - 1].local_start):
                    yield value
            elif value.block and dominators(region).dominates(value.block, block):
                yield value


def _values(
    places: Places, node: Operation | Block, start: int, prefix: str, rank: Callable[[Type], int]
) -> tuple[list[Item], bool]:
    scopes = list(_scopes(node, start - places.part.start))
    found: dict[str, Value] = {}
    is_cut, fitting = False, 0
    for value in _near(scopes):
        if value is None:
            is_cut = True
        elif fitting > MOST_VALUES or len(found) > 2 * _REACH:
            break
        elif value.name and value.name.startswith(prefix) and value.name not in found:
            found[value.name] = value
            fitting += rank(value.type) == BEST
    if is_cut and len(found) < MOST_VALUES:
        for value in _far(scopes, places.part.names.starting_with(prefix, _REACH)):
            found.setdefault(value.name or "", value)
    items = [
        Item(name, "value", "" if value.type is UNKNOWN else clipped(str(value.type), LONGEST_DETAIL))
        for name, value in sorted(found.items(), key=lambda entry: rank(entry[1].type))[:MOST_VALUES]
    ]
    return items, is_cut or len(found) > MOST_VALUES
