"""Code actions: quick fixes, and lowerings, whose edits are worked out when one is chosen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.other_files import edit_of
from mlir_lsp.server.protocol import Json, Request, refusal
from mlir_lsp.server.session import FEATURES, Feature, Session, command, document_request
from mlir_lsp.source.diagnostics import TextEdit
from mlir_lsp.source.faults import Checkpoint

if TYPE_CHECKING:
    from mlir_lsp.ide.fixes import Fix

APPLY_ACTION = "mlirLsp.applyAction"
NOT_OFFERED = "this action was not offered by mlir-lsp"
_REWRITE = types.CodeActionKind.RefactorRewrite
_QUICK_FIX = types.CodeActionKind.QuickFix
#: Of the diagnostics in a selection, only this many get their fixes.
_MOST_FIXED = 10
#: For a client that cannot resolve an action later, a file up to this size is fixed throughout in advance.
_FIXED_AT_ONCE = 20_000
_KINDS = [_QUICK_FIX, _REWRITE, types.CodeActionKind.RefactorExtract, types.CodeActionKind.RefactorInline]
_OPTIONS = types.CodeActionOptions(code_action_kinds=_KINDS, resolve_provider=True)
#: Past this many characters, no pass is tried at each cursor move, even for a client that cannot resolve later.
_LARGE = 500_000


@document_request(types.TEXT_DOCUMENT_CODE_ACTION, _OPTIONS)
def _actions(file: OpenDocument, params: types.CodeActionParams, checkpoint: Checkpoint) -> list[Json]:
    if not (file.client.protocol.takes_action_literals or file.client.supports("workspace.apply_edit")):
        # It has no way to get an edit.
        return []
    only = tuple(map(_dotted, params.context.only or ())) or ("",)
    actions = [
        action
        for kind, provide in PROVIDERS
        if _dotted(kind).startswith(only) or any(wanted.startswith(_dotted(kind)) for wanted in only)
        for action in provide(file, params, checkpoint)
        if _dotted(action["kind"]).startswith(only)
    ]
    if not file.client.protocol.takes_action_literals:
        return [_as_command(file, action) for action in actions if "disabled" not in action]
    shows_disabled = file.client.supports("text_document.code_action.disabled_support")
    return [action for action in actions if shows_disabled or "disabled" not in action]


def _as_command(file: OpenDocument, action: Json) -> Json:
    name = APPLY_ACTION + file.client.protocol.command_suffix
    needed = {key: action[key] for key in ("title", "edit", "data") if key in action}
    argument = {"uri": file.uri, "version": file.version, "action": needed}
    return {"title": action["title"], "command": name, "arguments": [argument]}


def _dotted(kind: types.CodeActionKind | str) -> str:
    return f"{getattr(kind, 'value', kind)}."


def _lowerings(file: OpenDocument, params: types.CodeActionParams, checkpoint: Checkpoint) -> list[Json]:
    # The passes are not needed to start up.
    from mlir_lsp.ide.lowering import lowerings_at

    is_automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if is_automatic and len(file.document.buffer) > _LARGE and not can_resolve(file):
        return []
    actions = []
    for lowering in lowerings_at(file.document, file.positions.offset(params.range.start)):
        action: Json = {"title": lowering.title, "kind": _REWRITE}
        if lowering.disabled:
            action["disabled"] = {"reason": lowering.disabled}
            if lowering.missing_package:
                action["data"] = {"missingPackage": lowering.missing_package}
        elif can_resolve(file):
            action["data"] = [file.uri, file.version, lowering.pass_name, lowering.anchor]
        else:
            try:
                # We will not hear whether it is chosen, so its title carries any warning.
                warnings: list[str] = []
                if not (edits := _edits(file, lowering.pass_name, lowering.anchor, checkpoint, warnings.append)):
                    continue
                action["edit"] = file.workspace_edit(edits)
                action["title"] = ": ".join([lowering.title, *warnings])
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
    if not found:
        return []
    from mlir_lsp.ide.expecting import expect
    from mlir_lsp.ide.fixes import fixes_for

    actions, throughout, expecting = list[Json](), dict[str, None](), list[Json]()
    for diagnostic in found[:_MOST_FIXED]:
        checkpoint(0)
        about = {"kind": _QUICK_FIX, "diagnostics": [file.diagnostic(diagnostic)]}
        for index, fix in enumerate(fixes_for(file.document, diagnostic)):
            edit = _edit_of_fix(file, fix)
            actions.append({"title": fix.title, **about, "edit": edit, "isPreferred": fix.is_safe and not index})
            if fix.throughout:
                throughout[fix.throughout] = None
        if comment := expect(file.document, diagnostic):
            expecting.append(
                {"title": "Add an expected-error comment", **about, "edit": file.workspace_edit([comment])}
            )
    for title in throughout:
        if can_resolve(file):
            actions.append({"title": title, "kind": _QUICK_FIX, "data": [file.uri, file.version, title, None]})
        elif len(file.document.buffer) <= _FIXED_AT_ONCE:
            edit = file.workspace_edit(_edits(file, title, None, checkpoint))
            actions.append({"title": title, "kind": _QUICK_FIX, "edit": edit})
    return actions + expecting


def _edit_of_fix(file: OpenDocument, fix: "Fix") -> Json:
    return edit_of(file.client, *fix.other_file, fix.edits) if fix.other_file else file.workspace_edit(fix.edits)


def _loading_fixes(file: OpenDocument, params: types.CodeActionParams, checkpoint: Checkpoint) -> list[Json]:
    """For a declared lowering that is disabled at the cursor because a dialect is not loaded."""
    if not file.document.config.lowerings or len(file.document.buffer) > _LARGE:
        return []
    from mlir_lsp.ide.fixes.configuration import load_dialects
    from mlir_lsp.ide.lowering import unloaded_at

    return [
        {"title": fix.title, "kind": _QUICK_FIX, "edit": _edit_of_fix(file, fix)}
        for name, dialects in unloaded_at(file.document, file.positions.offset(params.range.start)).items()
        for fix in load_dialects(file.document.config, name, dialects)
    ]


def can_resolve(file: OpenDocument) -> bool:
    """Whether an action's edit can wait until the action is chosen. A command's always can."""
    is_command = not file.client.protocol.takes_action_literals
    return is_command or file.client.lists("text_document.code_action.resolve_support.properties", "edit")


def _edits(
    file: OpenDocument, name: str, anchor: int | None, checkpoint: Checkpoint, warn: Callable[[str], None] | None = None
) -> list[TextEdit]:
    """Of the pass of that name or, without an anchor, of the fixes that are made throughout the file."""
    if anchor is None:
        from mlir_lsp.ide.fixes.batch import edits_throughout

        return edits_throughout(file.document, name, checkpoint)
    from mlir_lsp.ide.lowering import resolve_lowering

    return resolve_lowering(file.document, name, anchor, checkpoint, warn)


_Resolver = Callable[[OpenDocument, Request, Json, Checkpoint], None]
_Provider = Callable[[OpenDocument, types.CodeActionParams, Checkpoint], list[Json]]
#: Other features add to these two.
PROVIDERS: list[tuple[types.CodeActionKind, _Provider]] = [
    (_QUICK_FIX, _quick_fixes),
    (_QUICK_FIX, _loading_fixes),
    (_REWRITE, _lowerings),
]
#: By name, for actions whose `data` is [name, uri, version, a list of their own]. Each answers the request itself.
RESOLVERS: dict[str, _Resolver] = {}


def _resolve(session: Session, request: Request, answer: Json) -> None:
    """`answer` is the action, which is sent back with its edit."""
    match answer.get("data"):
        case None:
            request.reply(answer)
            return
        case [str(uri), int(version), str(), int() | None]:
            resolver: _Resolver = _resolve_edits
        case [str(name), str(uri), int(version), list()] if name in RESOLVERS:
            resolver = RESOLVERS[name]
        case _:
            raise JsonRpcInvalidParams(NOT_OFFERED)
    file = session.file(uri)

    def work(checkpoint: Checkpoint) -> None:
        file.require_version(version)
        resolver(file, request, answer, file.until_edited(request, checkpoint))

    file.ask(request, work)


def _resolve_edits(file: OpenDocument, request: Request, action: Json, checkpoint: Checkpoint) -> None:
    _, version, name, anchor = action["data"]
    try:
        edits = _edits(file, name, anchor, checkpoint, partial(file.client.show, types.MessageType.Warning))
    except PassError as error:
        raise refusal(error.message) from None
    file.require_version(version)
    if not edits and anchor is not None:
        file.client.show(types.MessageType.Info, f"--{name} changes nothing here.")
    request.reply(action | {"edit": file.workspace_edit(edits)})


FEATURES[types.CODE_ACTION_RESOLVE] = Feature(
    lambda session, request, action: _resolve(session, request, session.protocol.plain(action))
)


class _Applying(Request):
    """Takes the place of a command's request while its action is resolved, and has the editor apply the edit."""

    def __init__(self, original: Request, file: OpenDocument, version: int) -> None:
        super().__init__(file.client.protocol, original.id, original.method)
        self._file = file
        self._version = version
        original.on_cancel = self.cancel

    def reply(self, result: Any) -> None:
        self._file.require_version(self._version)
        if not self.is_cancelled:
            edit = self._protocol.typed(result["edit"], types.WorkspaceEdit)
            params = types.ApplyWorkspaceEditParams(edit, result["title"])
            self._protocol.send_request(types.WORKSPACE_APPLY_EDIT, params)
            super().reply(None)


@command(APPLY_ACTION)
def _apply_action(session: Session, request: Request, arguments: Sequence[Any]) -> None:
    match arguments:
        case [{"uri": str(uri), "version": int(version), "action": {"title": str()} as action}]:
            file = session.file(uri)
        case _:
            raise JsonRpcInvalidParams(NOT_OFFERED)
    applying = _Applying(request, file, version)
    if "edit" in action:
        file.ask(applying, lambda _: applying.reply(action))
    elif action.get("data"):
        _resolve(session, applying, dict(action))
    else:
        raise JsonRpcInvalidParams(NOT_OFFERED)
