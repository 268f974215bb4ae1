"""What is under the cursor, in Markdown."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.ide import op_docs
from mlir_lsp.ide.dialect_names import about_literal, literal_at, op_named_at
from mlir_lsp.ide.loop_facts import loop_facts
from mlir_lsp.ide.markdown import code, code_block, described, escaped
from mlir_lsp.ide.referents import AliasReferent, BlockReferent, Mention, SymbolReferent, ValueReferent, mention_at
from mlir_lsp.ide.tokens import named_by, own_spans, tokens_in
from mlir_lsp.ide.value_facts import affine_role, shape_facts
from mlir_lsp.ide.word_facts import about_word, presence
from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.definitions import OpDef, ValueDef
from mlir_lsp.ir.operation import Block, Operation, Region, Status, Value
from mlir_lsp.ir.types import UNKNOWN, Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.directives import alias_value
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.verifier import is_fully_checked

_MOST_QUOTED = 2_000
_MOST_LISTED = 10
_is_for_tools = re.compile(r"\s*//+\s*(?:[A-Z][A-Z0-9_-]+:|expected-|[-=]{5})").match
#: A longer constraint is spelt out only once.
_SHORT_SUMMARY = 40
_ARITIES = {"one": "", "optional": " (optional)", "variadic": " (any number)", "variadic_of_variadic": " (in groups)"}


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(document: Document, offset: int) -> Hover | None:
    if mention := mention_at(document, offset):
        return Hover(mention.token.span, "\n\n".join(filter(None, _about_name(mention, document))))
    if named := literal_at(document, offset):
        return Hover(named.span, "\n\n".join(filter(None, about_literal(named))))
    part = document.part_at(offset)
    if part is None:
        return None
    places = Places(part)
    if (op := op_named_at(document, offset)) and op.source.status is not Status.DIRECTIVE:
        return Hover(places.name(op), "\n\n".join(filter(None, _about_op(op, places))))
    found = about_word(places, offset)
    return Hover(*found) if found else None


def _head(node: Operation | Block, places: Places) -> str:
    """Its text up to its first region."""
    start, end = next(own_spans(node, places))
    return places.text(Span(start, min(end, start + _MOST_QUOTED))).rstrip()


def _comment_above(op: Operation, places: Places) -> str:
    """The lines just above it, without those that are for a test's tools."""
    start = places.start(op)
    *lines, indent = places.text(Span(max(places.part.start, start - _MOST_QUOTED), start)).split("\n")
    comments = [*takewhile(lambda line: line.lstrip().startswith("//"), reversed(lines))] if not indent.strip() else []
    prose = [line.strip().lstrip("/").strip() for line in reversed(comments) if not _is_for_tools(line)]
    return escaped("\n".join(prose).strip())


def _predecessors(block: Block) -> str:
    blocks = block.parent.blocks if block.parent else []
    sources = [other for other in blocks if other.ops and block.label in other.ops[-1].source.labels]
    names = [code(other.label) if other.label else "the entry block" for other in sources[:_MOST_LISTED]]
    return f"Reached from {', '.join(names)}{', …' * (len(sources) > _MOST_LISTED)}." if names else ""


def _about_name(mention: Mention, document: Document) -> Iterator[str]:
    referent, places = mention.referent, mention.referent.places
    match referent:
        case ValueReferent(value=value):
            yield code_block(f"{value.name}" if value.type is UNKNOWN else f"{value.name} : {value.type}")
            place = referent.definition()
            line = f", on line {document.buffer.position(place.start)[0] + 1}" if place else ""
            yield f"{_role(value)}{line}." + " Its type is not known." * (value.type is UNKNOWN)
            if holder := named_by(value):
                yield code_block(_head(holder, places))
            yield from _about_value(value, places.node_at(mention.token.span.start + 1), places)
        case BlockReferent(block=block):
            yield code_block(_head(block, places))
            yield _predecessors(block)
        case SymbolReferent(op=op):
            yield code_block(_head(op, places))
            yield _comment_above(op, places)
        case AliasReferent(op=op):
            written = _head(op, places)
            yield code_block(written)
            yield _comment_above(op, places)
            uses_aliases = any(t.name in places.part.aliases.definitions for t in list(tokens_in(written, 0))[1:])
            if uses_aliases and op.source.status is Status.DIRECTIVE:
                yield "It stands for:"
                yield code_block(str(alias_value(op)))
            yield shape_facts(alias_value(op))


def _about_value(value: Value, node: Operation | Block, places: Places) -> Iterator[str]:
    """`node` mentions it."""
    yield shape_facts(value.type)
    block = value.owner if isinstance(value.owner, Block) else None
    # Where an argument is named, it is judged as the first op of its block would judge it.
    user = next(iter(block.ops), None) if block and node in (block, block.parent_op) else node
    if isinstance(user, Operation):
        yield affine_role(value, user, places.part)
    if block and block.parent_op:
        yield from loop_facts(block.parent_op, places.part, value)


def _role(value: Value) -> str:
    owner = value.owner
    if isinstance(owner, Block):
        holder = owner.label or (owner.parent_op.name if owner.parent_op else "")
        return f"Argument {value.index} of {code(holder)}"
    if owner is None or not owner.name:
        return "Defined by a broken statement"
    if value not in owner.results:
        return f"Named by {code(owner.name)}"
    return f"Result {value.index} of {code(owner.name)}" if len(owner.results) > 1 else f"Result of {code(owner.name)}"


def _about_op(op: Operation, places: Places) -> Iterator[str]:
    definition = op.definition
    prose = op_docs.prose(definition) if definition.known else op_docs.Prose(definition.summary)
    yield f"**{code(op.name)}**" + (f": {escaped(prose.summary)}" if prose.summary else "")
    yield _caveat(op)
    yield from loop_facts(op, places.part)
    if definition.known:
        yield "\n".join(_signature(definition))
        if link := op_docs.link(definition):
            yield f"[MLIR's documentation]({link})"
    name_start = places.name(op).start
    if op.is_read and (name_start == places.start(op) or places.text(Span(name_start - 1, name_start)) != '"'):
        yield "In generic form:"
        yield code_block(_generic_form(op, places.part.registry))
    if description := prose.upstream_description or described(definition.description):
        yield f"---\n\n{description}"


def _caveat(op: Operation) -> str:
    if op.source.status is Status.BROKEN:
        return "**Not checked** beyond its first error."
    if not op.definition.known and op.definition.origin:
        return "**Not checked:** its definition uses something that could not be found."
    if op.source.status is Status.OPAQUE:
        cause = "its custom syntax cannot be read" if op.definition.known else "no definition of it is known"
        return f"**Not checked:** {cause}."
    if not op.definition.known:
        return "**Checked only in part:** no definition of it is known, so only its values and their types are."
    if not is_fully_checked(op):
        return "**Checked only in part:** against its definition, but not by the rules that it has in C++."
    return ""


def _signature(definition: OpDef) -> Iterator[str]:
    first_with: dict[str, str] = {}

    def values(kind: str, groups: tuple[ValueDef, ...]) -> Iterator[str]:
        for group in groups:
            name = f" {code(group.name)}" if group.name else ""
            summary = escaped(group.constraint.summary)
            if name and len(summary) > _SHORT_SUMMARY and first_with.setdefault(summary, name) != name:
                summary = f"as{first_with[summary]}"
            yield f"- {kind}{name}{_ARITIES[group.arity]}: {summary}"

    yield from values("operand", definition.operands)
    for field in definition.attributes.values():
        yield f"- attribute {code(field.name)}{presence(field)}: {escaped(field.constraint.summary)}"
    for region in definition.regions:
        yield f"- region {code(region.name)}{_ARITIES['variadic'] * region.variadic}"
    for successor in definition.successors:
        yield f"- successor {code(successor.name)}{_ARITIES['variadic'] * successor.variadic}"
    yield from values("result", definition.results)


class _Glance(Printer):
    """A printer for reading only. It leaves regions out, and cuts huge literals short."""

    def type(self, type_: Type) -> str:
        return str(type_)

    def attribute(self, attribute: Attribute, elide_type: bool = False) -> str:
        return str(attribute)

    def region(
        self, region: Region, entry_arguments: bool = True, terminator: bool = True, label_empty: bool = False
    ) -> None:
        self.write("{…}" if region.blocks else "{}")


def _generic_form(op: Operation, registry: Registry) -> str:
    printer = _Glance(registry, generic=True)
    for value, name in zip(op.operands, op.operand_names, strict=False):
        printer.namer.names[value.target or value] = name
    printer.namer.labels |= {block: block.label or "^" for block in op.successors}
    return printer.text_of(op)
