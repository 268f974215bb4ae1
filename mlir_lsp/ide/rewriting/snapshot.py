"""What a copy of the IR was like before a pass, and where each piece of it is written. Offsets are the document's."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import IMPLICIT, Block, Operation, Region, Value
from mlir_lsp.rewrite.context import Listener
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.diagnostics import Span

#: What a region's text is made of: ops, labels, and the region's own braces.
Item = Operation | Block | Region

_is_plain_comment = re.compile(r"[ \t]*//(?! -----)").match


class OldOp(NamedTuple):
    #: None for one that is not written.
    span: Span | None
    region: Region | None
    form: tuple[object, ...]
    #: Of `mentions(op)`.
    names: Sequence[str | None]


class OldBlock(NamedTuple):
    label: Span | None
    ops: Sequence[Operation]
    form: tuple[object, ...]
    names: Sequence[str | None]


class OldRegion(NamedTuple):
    #: What is between the braces. None for one that is not written.
    inside: Span | None
    blocks: Sequence[Block]
    #: That of the line where its op starts.
    outer_indent: str


def form_of(node: Operation | Block) -> tuple[object, ...]:
    """All that its own text says, but for names."""
    if isinstance(node, Block):
        return node.argument_types
    regions = [(region, region.blocks[0].argument_types if region.blocks else None) for region in node.regions]
    return node.definition, dict(node.attributes), node.operand_types, node.result_types, len(node.successors), regions


def mentions(node: Operation | Block) -> list[Value | Block]:
    """All that its own text may name."""
    if isinstance(node, Block):
        return [node, *node.arguments]
    arguments = [value for region in node.regions if region.blocks for value in region.blocks[0].arguments]
    return [*node.results, *node.operands, *node.successors, *arguments]


def _names(node: Operation | Block) -> list[str | None]:
    return [item.label if isinstance(item, Block) else item.name for item in mentions(node)]


class Snapshot(Listener):
    """A module as it was written. As the listener of a pass, it also learns which ops the pass has touched."""

    def __init__(self, module: Module, text: str) -> None:
        self.text = text
        self.buffer = TextBuffer(text)
        self.root = module.op
        self.touched: set[Operation] = set()
        self.ops: dict[Operation, OldOp] = {}
        self.blocks: dict[Block, OldBlock] = {}
        self.regions: dict[Region, OldRegion] = {}
        #: The region that each value was defined in.
        self.homes: dict[Value, Region] = {}
        assert self.root.origin is not None
        #: The file has no `module` of its own around its ops.
        self.is_bare = self.root.regions[0].length == self.root.length
        #: The text that stands for the module.
        self.span = self._bare_span(self.root.origin) if self.is_bare else self.root.origin
        for op in self.root.walk():
            self._record(op)

    def changed(self, op: Operation) -> None:
        self.touched.add(op)

    def _bare_span(self, part: Span) -> Span:
        """Its ops, with the comments that are about the first and the last."""
        spans = [op.origin for op in self.root.body.ops if op.origin] or [Span(part.start, part.start)]
        start = spans[0].start
        if self.starts_line(start):
            start = self.buffer.start_of_run(start, _is_plain_comment, part.start)
        return Span(start, self.buffer.line_end(spans[-1].end))

    def _record(self, op: Operation) -> None:
        span = self.span if op is self.root else op.origin if op.length and op.source is not IMPLICIT else None
        self.ops[op] = OldOp(span, op.parent.parent if op.parent else None, form_of(op), _names(op))
        for region in op.regions:
            start = span.start + region.local_start if span else 0
            inside = Span(start + 1, start + region.length - 1) if span and region.length else None
            if op is self.root and self.is_bare:
                inside = span
            indent = self.buffer.indent_at(span.start) if span else ""
            self.regions[region] = OldRegion(inside, list(region.blocks), indent)
            for block in region.blocks:
                label = Span(0, block.label_length).shifted(start + block.local_start) if block.label_length else None
                self.blocks[block] = OldBlock(label, list(block.ops), form_of(block), _names(block))
                self.homes.update(dict.fromkeys(block.arguments, region))
                self.homes.update((value, region) for inner in block.ops for value in inner.results)
                if inside and block.ops and block.ops[-1].source is IMPLICIT:
                    # What is made from it then belongs at the closing brace, not at the start of the op.
                    block.ops[-1].origin = Span(inside.end, inside.end + 1)

    def starts_line(self, offset: int) -> bool:
        return self.buffer.past_indent(self.buffer.line_start(offset)) >= offset

    def own_indent(self, offset: int, default: str) -> str:
        """Returns the indentation of what starts at the offset, or `default` if that does not start its line."""
        return self.buffer.indent_at(offset) if self.starts_line(offset) else default

    def items(self, region: Region) -> Iterator[tuple[Operation | Block, Span]]:
        """The labels and ops that were written in it."""
        for block in self.regions[region].blocks:
            old = self.blocks[block]
            if old.label:
                yield block, old.label
            yield from ((op, span) for op in old.ops if (span := self.ops[op].span))

    def indent_step(self, region: Region) -> str | None:
        """How much further its ops were indented than its own op."""
        if region not in self.regions:
            return None
        starts = (span.start for item, span in self.items(region) if isinstance(item, Operation))
        first = next(filter(self.starts_line, starts), None)
        return None if first is None else self.buffer.indent_at(first).removeprefix(self.regions[region].outer_indent)

    def written_regions(self, op: Operation) -> list[tuple[Span, Region]]:
        """Those that the op had, in the order of the text."""
        had: list[tuple[Region, object]] = self.ops[op].form[-1]  # type: ignore[assignment]
        found = [(inside, region) for region, _ in had if (inside := self.regions[region].inside)]
        return sorted(found, key=lambda entry: entry[0])

    def own_spans(self, op: Operation) -> list[Span]:
        """What is before, between and after its regions' insides."""
        span = self.ops[op].span
        assert span is not None
        cuts = [span.start, *(cut for inside, _ in self.written_regions(op) for cut in inside), span.end]
        return list(map(Span, cuts[::2], cuts[1::2]))

    def own_text(self, op: Operation) -> list[str]:
        return [self.text[start:end] for start, end in self.own_spans(op)]
