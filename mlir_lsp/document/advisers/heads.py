"""The part of a statement that advisers read."""

from mlir_lsp.ir.operation import Block
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.verify.store import Holder

LONGEST_HEAD = 2_000


def head_of(node: Holder) -> Span | None:
    """From the node's start: its text up to its first region. None if that is too long to look into."""
    if isinstance(node, Block):
        length = node.label_length
    else:
        length = next((region.offset for region in node.regions if region.length), node.length)
    return Span(0, length) if length <= LONGEST_HEAD else None
