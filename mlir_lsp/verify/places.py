"""The map between IR and text: the spans of a part's ops, values and problems, and the node at an offset."""

import re
from bisect import bisect_right

from mlir_lsp.ir.operation import IMPLICIT, Block, Node, Operation, Value
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.layout import Layout, layout_of
from mlir_lsp.verify.checked import CheckedText


class Places:
    """The spans of one part's IR, as offsets in the document. They are valid until the next edit."""

    def __init__(self, part: CheckedText) -> None:
        self.part = part
        self._layouts: dict[Operation | Block, Layout] = {}
        self._definitions: dict[Operation | Block, dict[Value, Span]] = {}

    def start(self, node: Node) -> int:
        return self.part.start + node.start

    def span(self, node: Node) -> Span:
        return node.span.shifted(self.part.start)

    def text(self, span: Span) -> str:
        return self.part.buffer.slice(span.start - self.part.start, span.end - self.part.start)

    def lines_between(self, start: int, end: int) -> int:
        buffer = self.part.buffer
        base = self.part.start
        if buffer.line_end(start - base) >= end - base:
            return 0
        return buffer.position(end - base)[0] - buffer.position(start - base)[0]

    def layout(self, node: Operation | Block) -> Layout:
        """Returns the spans within a node, which count from `start(node)`."""
        layouts = self.part.layouts if isinstance(node, Operation) and not node.regions else self._layouts
        if node not in layouts:
            part = self.part
            start = node.start
            length = 0 if node is part.root else node.length if isinstance(node, Operation) else node.label_length
            text = part.buffer.slice(start, start + length)
            layouts[node] = layout_of(node, text, part.registry, part.aliases.above(start), part.repair.shifted(-start))
        return layouts[node]

    def name(self, node: Node) -> Span:
        """An op's name or a block's label. What is not written has the place of the op around it."""
        while node.parent is not None and not _is_written(node):
            node = node.parent
        if not isinstance(node, Operation | Block) or node.parent is None:
            return Span(self.part.start, self.part.start)
        return self.layout(node).name.shifted(self.start(node))

    def definition(self, value: Value) -> Span | None:
        """The span of the value's name where it is defined, or None if it has no name in the text."""
        owner = value.owner
        if owner is None or value.name is None:
            return None
        if owner not in self._definitions:
            self._definitions[owner] = self._definitions_in(owner)
        return self._definitions[owner].get(value)

    def _definitions_in(self, owner: Operation | Block) -> dict[Value, Span]:
        """Finds the spans of all the values that `owner` defines, as each of very many may be asked for."""
        if isinstance(owner, Operation):
            layout = self.layout(owner)
            start = self.start(owner)
            found = {value: span.shifted(start) for value, span in zip(owner.results, layout.results, strict=False)}
            loose = owner.source.loose or {}
            for name, span in sorted(layout.uses, key=lambda use: use[1]):
                if name in loose:
                    found.setdefault(loose[name], span.shifted(start))
            return found
        holder = owner if owner.label or owner.parent_op is None else owner.parent_op
        start = self.start(holder)
        spans: dict[str | None, list[Span]] = {}
        for name, span in sorted(self.layout(holder).arguments, key=lambda entry: entry[1], reverse=True):
            spans.setdefault(name, []).append(span.shifted(start))
        found = {}
        # Arguments of one name take its spans in turn, and share the last if there are too few.
        for value in (*_arguments_before(owner, holder), *owner.arguments):
            if left := spans.get(value.name):
                found[value] = left.pop() if len(left) > 1 else left[0]
        return found

    def resolve(self, at: At, found_on: Node) -> Span:
        node = at.node or found_on
        if at.part == "value":
            return self.definition(at.key) or self.name(at.key.owner or node)
        if at.part == "range":
            return Span(*at.key).shifted(self.start(node))
        span = self._within(at, node) if isinstance(node, Operation | Block) and _is_written(node) else None
        return span.shifted(self.start(node)) if span else self.name(node)

    def errors(self) -> list[tuple[Span, Problem]]:
        """Returns the part's errors in the order of the text, without the advice that a document adds."""
        found = [(self.resolve(problem.at, node), problem) for node, problem in self.part.errors()]
        return sorted(found, key=lambda error: (error[0], error[1].code, error[1].message))

    def _within(self, at: At, node: Operation | Block) -> Span | None:
        if at.part == "text":
            start = node.start
            found = self.part.buffer.slice(start, start + node.length).find(at.key)
            return Span(found, found + len(at.key)) if found >= 0 else None
        layout = self.layout(node)
        if spans := {"operand": layout.operands, "result": layout.results, "successor": layout.successors}.get(at.part):
            return spans[at.key] if at.key < len(spans) else None
        if at.part == "subscript":
            return self._subscript(node, layout.operands[at.key[0]], at.key[1])
        if at.part == "type":
            return next((span for type_, span in reversed(layout.types) if type_ is at.key), None)
        if at.part == "attribute" and isinstance(node, Operation):
            return next((span for value, span in layout.attributes if value is node.attributes.get(at.key)), None)
        return None

    def _subscript(self, node: Node, memref: Span, position: int) -> Span:
        """The span of one subscript after `memref`. The generic form has none, so there it is the memref's span."""
        text = self.part.buffer.slice(node.start + memref.end, node.start + node.length)
        found = re.match(rf"\s*\[(?:[^,\]]*,){{{position}}}\s*([^,\]]*[^,\]\s])", text)
        return Span(*found.span(1)).shifted(memref.end) if found else memref

    def node_at(self, offset: int) -> Operation | Block:
        """The innermost op whose own text has the offset, or the block when it is on a label or between ops."""
        local = offset - self.part.start
        block = self.part.root.body
        while True:
            index = bisect_right(block.ops, local, key=lambda op: op.local_start)
            op = next((op for op in reversed(block.ops[max(0, index - 2) : index]) if op.length), None)
            if op is None or local > op.local_start + op.length:
                return block
            local -= op.local_start
            region = next((r for r in op.regions if r.offset < local < r.offset + r.length and r.blocks), None)
            if region is None:
                return op
            local -= region.offset
            block = region.blocks[max(0, bisect_right(region.blocks, local, key=lambda b: b.local_start) - 1)]
            local -= block.local_start


def _is_written(node: Node) -> bool:
    if isinstance(node, Operation):
        return node.source is not IMPLICIT
    return isinstance(node, Block) and node.label is not None


def _arguments_before(block: Block, holder: Operation | Block) -> list[Value]:
    """The entry arguments of the regions before `block`'s, which the same op's syntax may name."""
    regions = holder.regions if isinstance(holder, Operation) else ()
    earlier = [r.blocks[0] for r in regions if r.blocks and block.parent and r.offset < block.parent.offset]
    return [other for entry in earlier if not entry.label for other in entry.arguments]
