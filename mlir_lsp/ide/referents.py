"""What a name refers to: a value, a block, a symbol or an alias. Each kind knows where it is defined and used."""

import heapq
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from mlir_lsp.document.document import Document
from mlir_lsp.ide.tokens import Token, line_tokens, named_by, own_tokens, token_at
from mlir_lsp.ir.operation import Block, Operation, Region, Status, Value
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX
from mlir_lsp.verify.names import Names, base_name, enclosing, values_of
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.symbols import defined_symbol

T = TypeVar("T")

is_suffix = re.compile(SUFFIX).fullmatch
_usual_declaration = re.compile(rf"[\w. ]+(@{BARE_NAME})[ (]").match
MOST_NEAR = 1_000
#: What the names of ops that declare a symbol tend to have in them, and those of ops that only use one.
_DECLARING = frozenset(("global", "import", "export", "rodata", "func", "function"))
_USING = frozenset(("load", "store", "address", "get", "set", "call"))
#: Their ops name symbols from outside the table that they are in.
_LOOK_OUTWARDS = ("irdl", "transform")


@dataclass(frozen=True)
class Referent(ABC):
    places: Places = field(compare=False)

    @abstractmethod
    def definition(self) -> Span | None:
        """Of its name."""

    @abstractmethod
    def candidates(self, near: int | None = None) -> Iterable[Token]:
        """Every token that may refer to it, its definition too. Given an offset, only the many that are nearest it."""


@dataclass(frozen=True)
class ValueReferent(Referent):
    """The results of a group share a name, so they are one referent."""

    first: Value
    value: Value = field(compare=False)

    @staticmethod
    def of(places: Places, value: Value) -> "ValueReferent":
        siblings = values_of(value.owner) if value.owner and "#" in (value.name or "") else ()
        first = next((other for other in siblings if other.name == base_name(value.name or "")), value)
        return ValueReferent(places, first, value)

    def definition(self) -> Span | None:
        return self.places.definition(self.first)

    def users(self) -> list[Operation]:
        name, owner = self.first.name or "", self.first.owner
        group = [value for value in values_of(owner) if base_name(value.name or "") == name] if owner else []
        pending = [self.first, *group]
        found: dict[Operation, None] = {}
        while pending:
            value = pending.pop()
            for user in value.users:
                # Inside an op that was not read, uses are bound to the name as that op mentions it.
                if user not in found and user.source.loose:
                    pending += [loose for key, loose in user.source.loose.items() if base_name(key) == name]
                found[user] = None
        return list(found)

    def candidates(self, near: int | None = None) -> Iterator[Token]:
        for node in dict.fromkeys([named_by(self.first), *_nearest(self.users(), near, self.places.start)]):
            if node is not None:
                yield from (token for token in own_tokens(node, self.places) if token.name == self.first.name)


@dataclass(frozen=True)
class BlockReferent(Referent):
    block: Block

    def definition(self) -> Span:
        return self.places.name(self.block)

    def candidates(self, near: int | None = None) -> Iterator[Token]:
        label, blocks = self.block.label, self.block.parent.blocks if self.block.parent else []
        users: list[Operation | Block] = [op for block in blocks for op in block.ops if label in op.source.labels]
        for node in (self.block, *_nearest(users, near, self.places.start)):
            yield from (token for token in own_tokens(node, self.places) if token.name == label)


@dataclass(frozen=True)
class SymbolReferent(Referent):
    op: Operation

    def definition(self) -> Span | None:
        token = declaring_token(self.op, self.places)
        return token.span if token else None

    def candidates(self, near: int | None = None) -> Iterator[Token]:
        name = f"@{defined_symbol(self.op)}"
        yield from _tokens_named(name, (name, '@"'), self.places, near)
        if (token := declaring_token(self.op, self.places)) and token.is_string:
            yield token


@dataclass(frozen=True)
class AliasReferent(Referent):
    name: str
    op: Operation

    def definition(self) -> Span:
        start = self.places.start(self.op)
        return Span(start, start + len(self.name))

    def candidates(self, near: int | None = None) -> Iterator[Token]:
        return _tokens_named(self.name, (self.name,), self.places, near)


class Mention(NamedTuple):
    token: Token
    referent: Referent


def mention_at(document: Document, offset: int) -> Mention | None:
    part = document.part_at(offset)
    if part is None:
        return None
    places = Places(part)
    token = token_at(offset, places)
    referent = resolve(token, places) if token else None
    return Mention(token, referent) if token and referent else None


def resolve(token: Token, places: Places) -> Referent | None:
    if token.sigil in "#!":
        op = places.part.aliases.definitions.get(token.name)
        # With a `<` it is a dialect's name.
        is_alias = places.text(Span(token.span.end, token.span.end + 1)) != "<"
        return AliasReferent(places, token.name, op) if op and is_alias else None
    node = places.node_at(token.span.start + 1)
    if token.sigil == "%":
        value = _defined_value(token, node, places) or _used_value(token, node)
        return ValueReferent.of(places, value) if value else None
    if token.sigil == "^":
        block = _block(token, node)
        return BlockReferent(places, block) if block else None
    op = _symbol(token, node, places) if isinstance(node, Operation) else None
    return SymbolReferent(places, op) if op else None


def _nearest(items: list[T], near: int | None, offset_of: Callable[[T], int]) -> list[T]:
    if near is None or len(items) <= MOST_NEAR:
        return items
    return heapq.nsmallest(MOST_NEAR, items, key=lambda item: abs(offset_of(item) - near))


def _tokens_named(name: str, spellings: Iterable[str], places: Places, near: int | None) -> Iterator[Token]:
    part = places.part
    found = [at for spelling in spellings for at in part.buffer.find_all(spelling)]
    for line in sorted({*map(part.buffer.line_start, _nearest(found, near, lambda at: part.start + at))}):
        yield from (token for token in line_tokens(part.start + line, places) if token.name == name)


def _defined_value(token: Token, node: Operation | Block, places: Places) -> Value | None:
    values = list(values_of(node))
    for region in node.regions if isinstance(node, Operation) else ():
        if region.blocks and not region.blocks[0].label:
            values += region.blocks[0].arguments
    named = (value for value in values if value.name == token.name)
    return next(
        (value for value in named if (span := places.definition(value)) and token.span.start == span.start), None
    )


def _is_loose(value: Value) -> bool:
    op = value.defining_op
    return op is not None and (op.source.loose or {}).get(value.name or "") is value


def _used_value(token: Token, node: Operation | Block) -> Value | None:
    """A name that only ops we cannot read mention is taken to be defined by the outermost of them."""
    if isinstance(node, Block):
        return None
    number = token.number.lstrip("0")
    name = f"{token.name}#{number}" if number else token.name
    value = (node.source.loose or {}).get(name) or Names.find(name, node)[0]
    while value and _is_loose(value) and value.defining_op:
        outer, is_earlier, _ = Names.find(name, value.defining_op)
        if outer is None or not (is_earlier or _is_loose(outer) or not value.users):
            break
        value = outer
    return value


def _block(token: Token, node: Operation | Block) -> Block | None:
    if isinstance(node, Block):
        return node if node.label == token.name else None
    blocks = node.parent.parent.blocks if node.parent and node.parent.parent else []
    return next((block for block in blocks if block.label == token.name), None)


def declares_symbol(op: Operation) -> bool:
    """Of an op that was not read, this is a guess: a call, too, mentions a symbol."""
    if op.is_read or "sym_name" in op.attributes:
        return op.symbol_name is not None
    if op.source.symbol is None or op.source.status is Status.DIRECTIVE or op.results:
        return False
    if op.definition.known:
        return "sym_name" in op.definition.attributes
    holder, words = op.parent_op, op.name.split(".")[1:]
    if op.regions or holder is None or holder.definition.known:
        return bool(op.regions) or (holder is not None and holder.has_trait("SymbolTable"))
    return not _DECLARING.isdisjoint(words) and _USING.isdisjoint(words)


def declaring_token(op: Operation, places: Places, start: int | None = None) -> Token | None:
    """`start` is the op's, where that is at hand."""
    name = f"@{defined_symbol(op)}"
    start = places.start(op) if start is None else start
    head = _usual_declaration(places.text(Span(start, start + min(op.length, len(name) + 80))))
    if head and head[1] == name and op.is_read:
        return Token("@", name, Span(*head.span(1)).shifted(start), path=(name[1:],))
    named = [token for token in own_tokens(op, places) if token.name == name]
    return next((token for token in named if token.is_string), named[0] if named else None)


def symbol_in(region: Region, name: str, places: Places) -> Operation | None:
    declaring = filter(declares_symbol, places.part.verifier.context.symbols.table(region).get(name, ()))
    return min(declaring, key=lambda op: (not op.is_read, not op.regions, op.start), default=None)


def _symbol(token: Token, op: Operation, places: Places) -> Operation | None:
    # An op that we know nothing of may only mention a symbol that another declares.
    is_sure = op.definition.known or token.is_string
    if is_sure and declares_symbol(op) and declaring_token(op, places) == token:
        return op
    if token.is_string:
        return None
    found = next(filter(None, (symbol_in(region, token.path[0], places) for region in tables_around(op))), None)
    for name in token.path[1:]:
        found = symbol_in(found.regions[0], name, places) if found and found.regions else None
    return found


def tables_around(op: Operation) -> Iterator[Region]:
    """Where a symbol is sought, in order. An op that we have no definition of may be a table, or look beyond one."""
    for region, _ in enclosing(op):
        assert region.parent is not None
        is_table = region.parent.has_trait("SymbolTable")
        if is_table or not region.parent.definition.known:
            yield region
        if is_table and op.definition.known and op.definition.dialect not in _LOOK_OUTWARDS:
            break
    # A table's own attributes, and aliases above it, may name what is inside it.
    for table in op.parent.ops if op.parent and op.source.status is Status.DIRECTIVE else [op]:
        if table.has_trait("SymbolTable"):
            yield from table.regions[:1]
