"""Definition, references and highlights."""

from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.ide.referents import Referent, mention_at, resolve
from mlir_lsp.ide.tokens import Token
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Checkpoint


class Reference(NamedTuple):
    token: Token
    is_definition: bool


def definition(document: Document, offset: int) -> Span | None:
    mention = mention_at(document, offset)
    return mention.referent.definition() if mention else None


def references(document: Document, offset: int, checkpoint: Checkpoint | None = None) -> list[Reference]:
    mention = mention_at(document, offset)
    return references_to(mention.referent, checkpoint) if mention else []


def highlights(document: Document, offset: int, checkpoint: Checkpoint | None = None) -> list[Reference]:
    """Editors ask at each move of the cursor, so of very many, only those around it."""
    mention = mention_at(document, offset)
    return references_to(mention.referent, checkpoint, near=offset) if mention else []


def references_to(referent: Referent, checkpoint: Checkpoint | None = None, near: int | None = None) -> list[Reference]:
    """In the order of the text, with the definition."""
    found: dict[Span, Token] = {}
    part, defined = referent.places.part, referent.definition()
    for token in referent.candidates(near):
        if checkpoint:
            checkpoint((token.span.start - part.start) / len(part.buffer))
        if resolve(token, referent.places) == referent:
            found[token.span] = token
    return [Reference(found[span], defined is not None and span.start == defined.start) for span in sorted(found)]
