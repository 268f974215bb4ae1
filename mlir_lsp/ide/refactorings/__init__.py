"""Actions that change how the IR is written, and never the IR."""

from mlir_lsp.document.document import Document
from mlir_lsp.ide.refactorings import aliases, forms, numbering
from mlir_lsp.ide.refactorings.base import Refactoring
from mlir_lsp.ir.operation import Block
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.source.faults import Checkpoint, Refused
from mlir_lsp.verify.places import Places

_PROVIDERS = (aliases.extractions, aliases.inlinings, forms.conversions, numbering.renumberings)


def refactorings_at(document: Document, selection: Span) -> list[Refactoring]:
    """Looks only at the op there. A cursor in a line's indentation means the op on that line."""
    if (part := document.analyse().part_at(selection.start)) is None:
        return []
    places = Places(part)
    node = places.node_at(document.buffer.past_indent(selection.start))
    if isinstance(node, Block) and selection.start > places.start(node) + node.label_length:
        return []
    return [found for provide in _PROVIDERS for found in provide(places, node, selection)]


def resolve_refactoring(document: Document, selection: Span, title: str, checkpoint: Checkpoint) -> list[TextEdit]:
    """Raises Refused."""
    found = next((found for found in refactorings_at(document, selection) if found.title == title), None)
    if found is None:
        raise Refused("this action no longer applies here")
    return sorted(found.make(checkpoint))
