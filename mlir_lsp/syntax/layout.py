"""Finds where each part of a statement is written. Ops do not store this, so the statement is parsed again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.operation import Block, Operation, Region
from mlir_lsp.ir.types import Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import Repair
from mlir_lsp.syntax.directives import ALIAS, METADATA, Aliases
from mlir_lsp.syntax.draft import Argument, Use
from mlir_lsp.syntax.parser import Parser

_NOWHERE = Span(0, 0)


@dataclass
class Layout:
    """The spans of the parts of an op or a block's label, counted from its start.

    Types and attributes are listed in the order in which they end, so nested ones come first.
    """

    #: An op's name, without quotes, or a block's label.
    name: Span = _NOWHERE
    #: One span for each result. The results of `%name:2` share one.
    results: list[Span] = field(default_factory=list)
    operands: list[Span] = field(default_factory=list)
    successors: list[Span] = field(default_factory=list)
    #: Every `%name` that is read as a use, in the order of the text. One operand may be written twice.
    uses: list[tuple[str, Span]] = field(default_factory=list)
    #: The block arguments that are named here.
    arguments: list[tuple[str, Span]] = field(default_factory=list)
    types: list[tuple[Type, Span]] = field(default_factory=list)
    attributes: list[tuple[Attribute, Span]] = field(default_factory=list)


def layout_of(node: Operation | Block, text: str, registry: Registry, aliases: Aliases, repair: Repair) -> Layout:
    """Returns a node's layout. `text` is just that of the op or the label, and `repair` counts from its start."""
    parser = _Recorder(text, registry, aliases)
    layout = parser.layout = Layout()
    parser.memoise = False
    parser.repair = repair
    if isinstance(node, Block):
        parser.block_label()
        layout.name = Span(0, len(node.label or ""))
        return layout
    region = node.parent.parent if node.parent else None
    if region is None or not text:
        return layout
    parser.default_dialect = region.default_dialect
    parser.depth = 0 if node.definition in (ALIAS, METADATA) else 1
    parser.reusable = {region.offset: region for region in node.regions if region.length}
    parser.statement()
    draft = parser.draft
    quoted = text.startswith('"', draft.name_start) and draft.name_end - draft.name_start > 2
    layout.name = Span(draft.name_start + quoted, max(draft.name_start + 1, draft.name_end - quoted))
    layout.results = [_span(use) for use, count in draft.result_names for _ in range(count)]
    layout.operands = list(map(_span, draft.uses))
    layout.successors = list(map(_span, draft.successors))
    if not node.is_read:
        layout.uses = [(use.name, _span(use)) for use in draft.uses]
    return layout


def _span(use: Use) -> Span:
    return Span(use.start, use.end)


class _Recorder(Parser):
    """A parser that notes the span of each value, type and attribute that it reads."""

    layout: Layout

    def optional_operand(self) -> Use | None:
        use = super().optional_operand()
        if use:
            self.layout.uses.append((use.name, _span(use)))
        return use

    def typed_argument(self, with_attributes: bool = False) -> Argument:
        argument = super().typed_argument(with_attributes)
        self._note_argument(argument)
        return argument

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        for argument in arguments:
            self._note_argument(argument)
        return super().region(arguments)

    def _note_argument(self, argument: Argument) -> None:
        entry = (argument.use.name, _span(argument.use))
        if entry not in self.layout.arguments:
            self.layout.arguments.append(entry)

    def type(self) -> Type:
        start = self.pos
        found = super().type()
        self.layout.types.append((found, Span(start, self.end)))
        return found

    def attribute(self, type: Type | None = None) -> Attribute:
        start = self.pos
        found = super().attribute(type)
        self.layout.attributes.append((found, Span(start, self.end)))
        return found
