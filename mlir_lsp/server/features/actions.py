"""Code actions: quick fixes, and lowerings, whose edits are worked out when one is chosen."""

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mlir_lsp.passes.errors import PassError
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.protocol import Json, Request, refusal
from mlir_lsp.server.session import FEATURES, Feature, Session, document_request
from mlir_lsp.source.faults import Checkpoint

_REWRITE = types.CodeActionKind.RefactorRewrite
_QUICK_FIX = types.CodeActionKind.QuickFix
#: Of the diagnostics in a selection, only this many get their fixes.
_MOST_FIXED = 10
_OPTIONS = types.CodeActionOptions(code_action_kinds=[_QUICK_FIX, _REWRITE], resolve_provider=True)
#: Finding lowerings walks the function. Past this many characters that is done on request, not at each cursor move.
_LARGE = 500_000


@document_request(types.TEXT_DOCUMENT_CODE_ACTION, _OPTIONS)
def _actions(file: OpenDocument, params: types.CodeActionParams, checkpoint: Checkpoint) -> list[Json]:
    only = params.context.only
    actions = [
        action
        for kind, provide in _PROVIDERS.items()
        if not only or any(f"{kind.value}.".startswith(f"{getattr(wanted, 'value', wanted)}.") for wanted in only)
        for action in provide(file, params, checkpoint)
    ]
    shows_disabled = file.client.supports("text_document.code_action.disabled_support")
    return [action for action in actions if shows_disabled or "disabled" not in action]


def _lowerings(file: OpenDocument, params: types.CodeActionParams, checkpoint: Checkpoint) -> list[Json]:
    # The passes are not needed to start up.
    from mlir_lsp.ide.lowering import lowerings_at, resolve_lowering

    is_automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if is_automatic and len(file.document.buffer) > _LARGE:
        return []
    can_resolve = "edit" in (file.client.supports("text_document.code_action.resolve_support.properties") or ())
    actions = []
    for lowering in lowerings_at(file.document, file.positions.offset(params.range.start)):
        action: Json = {"title": lowering.title, "kind": _REWRITE}
        if lowering.disabled:
            action["disabled"] = {"reason": lowering.disabled}
        elif can_resolve:
            action["data"] = [file.uri, file.version, lowering.pass_name, lowering.anchor]
        else:
            try:
                edits = resolve_lowering(file.document, lowering.pass_name, lowering.anchor, checkpoint)
                action["edit"] = file.workspace_edit(edits)
            except PassError as error:
                action["disabled"] = {"reason": error.message}
        actions.append(action)
    return actions


def _quick_fixes(file: OpenDocument, params: types.CodeActionParams, checkpoint: Checkpoint) -> list[Json]:
    start, end = file.positions.span(params.range)
    found = [d for d in file.published if d.span.start <= end and start <= d.span.end]
    if not found:
        # Some editors ask about the cursor alone, and name the diagnostics of its line.
        named = {file.positions.span(d.range) for d in params.context.diagnostics[:_MOST_FIXED]}
        found = [d for d in file.published if d.span in named]
    actions = []
    for diagnostic in found[:_MOST_FIXED]:
        from mlir_lsp.ide.fixes import fixes_for

        checkpoint(0)
        for index, fix in enumerate(fixes_for(file.document, diagnostic)):
            action = {"title": fix.title, "kind": _QUICK_FIX, "diagnostics": [file.diagnostic(diagnostic)]}
            actions.append(action | {"edit": file.workspace_edit(fix.edits), "isPreferred": fix.is_safe and not index})
    return actions


_PROVIDERS = {_QUICK_FIX: _quick_fixes, _REWRITE: _lowerings}


def _resolve(session: Session, request: Request, action: types.CodeAction) -> None:
    answer = session.protocol.plain(action)
    match action.data:
        case None:
            request.reply(answer)
            return
        case [str(uri), int(version), str(pass_name), int(anchor)]:
            file = session.file(uri)
        case _:
            raise JsonRpcInvalidParams("this action was not offered by mlir-lsp")

    def lower(checkpoint: Checkpoint) -> None:
        from mlir_lsp.ide.lowering import resolve_lowering

        file.require_version(version)
        try:
            edits = resolve_lowering(file.document, pass_name, anchor, checkpoint)
        except PassError as error:
            raise refusal(error.message) from None
        file.require_version(version)
        request.reply(answer | {"edit": file.workspace_edit(edits)})

    file.ask(request, lower)


FEATURES[types.CODE_ACTION_RESOLVE] = Feature(_resolve)
