"""Hover, definition, references, highlights, rename and the outline."""

from lsprotocol import types

from mlir_lsp.ide import navigation, rename
from mlir_lsp.ide.dialect_names import origin_at
from mlir_lsp.ide.outline import Entry, outline, walk
from mlir_lsp.server.client import Client
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.positions import location_in, range_on
from mlir_lsp.server.protocol import Json
from mlir_lsp.server.session import document_request
from mlir_lsp.source.faults import Checkpoint

_SYMBOL_KINDS = {
    "module": types.SymbolKind.Module,
    "function": types.SymbolKind.Function,
    "variable": types.SymbolKind.Variable,
    "type alias": types.SymbolKind.TypeParameter,
    "attribute alias": types.SymbolKind.Constant,
}


def symbol_kind(client: Client, kind: str, capability: str = "text_document.document_symbol") -> int:
    """Every client knows the kinds up to Array, which the protocol began with. A later one it must list."""
    wanted = _SYMBOL_KINDS[kind]
    is_known = wanted <= types.SymbolKind.Array or client.lists(f"{capability}.symbol_kind.value_set", wanted)
    return (wanted if is_known else types.SymbolKind.Class).value


@document_request(types.TEXT_DOCUMENT_HOVER)
def _hover(file: OpenDocument, params: types.HoverParams, _: Checkpoint) -> Json | None:
    from mlir_lsp.ide.hover import hover
    from mlir_lsp.ide.markdown import plain_text

    found = hover(file.document, file.positions.offset(params.position))
    if found is None:
        return None
    formats = file.client.supports("text_document.hover.content_format") or ()
    preferred = next((kind for kind in formats if isinstance(kind, types.MarkupKind)), types.MarkupKind.PlainText)
    text = found.markdown if preferred is types.MarkupKind.Markdown else plain_text(found.markdown)
    return {"contents": {"kind": preferred.value, "value": text}, "range": file.positions.range(found.span)}


@document_request(types.TEXT_DOCUMENT_DEFINITION)
def _definition(file: OpenDocument, params: types.DefinitionParams, _: Checkpoint) -> list[Json]:
    from mlir_lsp.ide.links import link_at

    offset = file.positions.offset(params.position)
    if link := link_at(file.document, offset, file.folders):
        return [location_in(link.path, link.place)]
    span = navigation.definition(file.document, offset)
    if span is None and (origin := origin_at(file.document, offset)):
        return [{"uri": origin[0].as_uri(), "range": range_on(origin[1], 0, 0)}]
    return [file.location(span)] if span else []


@document_request(types.TEXT_DOCUMENT_REFERENCES)
def _references(file: OpenDocument, params: types.ReferenceParams, checkpoint: Checkpoint) -> list[Json]:
    found = navigation.references(file.document, file.positions.offset(params.position), checkpoint)
    spans = [use.token.span for use in found if params.context.include_declaration or not use.is_definition]
    return [{"uri": file.uri, "range": range_} for range_ in file.positions.ranges(spans)]


@document_request(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, yields_to_edits=True)
def _highlights(file: OpenDocument, params: types.DocumentHighlightParams, checkpoint: Checkpoint) -> list[Json]:
    kinds = {True: types.DocumentHighlightKind.Write, False: types.DocumentHighlightKind.Read}
    found = navigation.highlights(file.document, file.positions.offset(params.position), checkpoint)
    return [{"range": file.positions.range(use.token.span), "kind": kinds[use.is_definition]} for use in found]


@document_request(types.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(file: OpenDocument, params: types.PrepareRenameParams, _: Checkpoint) -> Json:
    span, name = rename.prepare_rename(file.document, file.positions.offset(params.position))
    return {"range": file.positions.range(span), "placeholder": name}


@document_request(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
def _rename(file: OpenDocument, params: types.RenameParams, checkpoint: Checkpoint) -> Json:
    edits = rename.rename(file.document, file.positions.offset(params.position), params.new_name, checkpoint)
    return file.workspace_edit(edits)


@document_request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, yields_to_edits=True)
def _outline(file: OpenDocument, _: types.DocumentSymbolParams, checkpoint: Checkpoint) -> list[Json]:
    def nested(entry: Entry) -> Json:
        return {
            "name": entry.name,
            "detail": entry.detail,
            "kind": kinds[entry.kind],
            "range": ranges[entry.span],
            "selectionRange": ranges[entry.name_span],
            "children": [*map(nested, entry.children)],
        }

    def flat(entry: Entry) -> Json:
        location = {"uri": file.uri, "range": ranges[entry.span]}
        return {"name": entry.name, "kind": kinds[entry.kind], "location": location}

    kinds = {kind: symbol_kind(file.client, kind) for kind in _SYMBOL_KINDS}
    entries = outline(file.document, checkpoint)
    spans = [span for entry in walk(entries) for span in (entry.span, entry.name_span)]
    ranges = dict(zip(spans, file.positions.ranges(spans), strict=True))
    checkpoint(1)
    if file.client.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [*map(nested, entries)]
    return [*map(flat, walk(entries))]
