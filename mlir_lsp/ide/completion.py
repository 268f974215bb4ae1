"""Completes ops and values. The work is bounded, however large the file or the function."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

from mlir_lsp.ide.dialect_names import literals_of
from mlir_lsp.ide.markdown import clipped
from mlir_lsp.ide.op_docs import dialect_summary, our_summary
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import UNKNOWN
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
_LONGEST_DETAIL = 80

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.-"
_without_strings = re.compile(STRING).sub
_ends_in_results = re.compile(rf"\s*{RESULTS_AND_NAME}").fullmatch
_only_results = re.compile(rf"\s*(?:%{SUFFIX}(?::[0-9]+)?\s*,\s*)*").fullmatch


class Item(NamedTuple):
    label: str
    kind: Literal["value", "op", "dialect", "literal"]
    detail: str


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
    after = buffer.slice(offset, offset + _CONTEXT)
    lead = before.rstrip(_NAME_CHARACTERS)
    code = _without_strings("", lead)
    if part is None or "//" in code:
        return None
    end = offset + len(after) - len(after.lstrip(_NAME_CHARACTERS))
    start = offset - (len(before) - len(lead)) - lead.endswith("%")
    places, prefix = Places(part), buffer.slice(start, offset)
    node = places.node_at(min(start + 1, end))
    if lead.endswith("%") and '"' not in code:
        is_result = (
            _only_results(lead[:-1]) and isinstance(node, Operation) and places.start(node) >= offset - len(before)
        )
        if is_result or (isinstance(node, Block) and start < places.start(node) + node.label_length):
            return None
        items, is_cut = _values(places, node, start, prefix)
    elif lead.endswith(("!", "#")) and "." in prefix and '"' not in code:
        found = literals_of(document.registry, lead[-1], prefix)
        items, is_cut = [Item(each.name, "literal", each.summary) for each in found[:MOST_OPS]], len(found) > MOST_OPS
    elif _is_op_position(lead.removesuffix('"'), node, places, start):
        ops = _ops(document.registry, _region_of(node).default_dialect, prefix, is_generic=lead.endswith('"'))
        # Past the dot, the list is another one.
        items, is_cut = ops[:MOST_OPS], len(ops) > MOST_OPS or "." not in prefix
    else:
        return None
    return Completions(Span(start, offset), Span(start, end), items, is_cut)


def _region_of(node: Operation | Block) -> Region:
    block = node.parent if isinstance(node, Operation) else node
    assert block is not None and block.parent is not None
    return block.parent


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


def _values(places: Places, node: Operation | Block, start: int, prefix: str) -> tuple[list[Item], bool]:
    scopes = list(_scopes(node, start - places.part.start))
    found: dict[str, Value] = {}
    is_cut = False
    for value in _near(scopes):
        if value is None or len(found) > MOST_VALUES:
            is_cut = True
            if value is not None:
                break
        elif value.name and value.name.startswith(prefix):
            found.setdefault(value.name, value)
    if is_cut and len(found) < MOST_VALUES:
        for value in _far(scopes, places.part.names.starting_with(prefix, _REACH)):
            found.setdefault(value.name or "", value)
    items = [
        Item(name, "value", "" if value.type is UNKNOWN else clipped(str(value.type), _LONGEST_DETAIL))
        for name, value in islice(found.items(), MOST_VALUES)
    ]
    return items, is_cut or len(found) > MOST_VALUES
