"""Validates and routes the client's messages. pygls keeps the life cycle, capabilities and our requests to the client.

Handlers get lsprotocol's types. They answer in plain JSON, which is several times quicker to send.
"""

import json
import logging
import os
from collections.abc import Callable, Container
from enum import Enum, EnumType
from typing import Any, TypeVar

from cattrs import transform_error
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcParseError,
    JsonRpcRequestCancelled,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import LanguageServerProtocol
from pygls.uris import from_fs_path

from mlir_lsp.source.faults import Cancelled, Refused

Json = dict[str, Any]
Typed = TypeVar("Typed")
log = logging.getLogger("mlir_lsp")
_ENUMS = [each for each in vars(types).values() if isinstance(each, EnumType)]


def _member_or_value(value: Any, enum: type[Enum]) -> Any:
    """The protocol says to ignore a value from a later version of it. It is kept as it came, and equals no member."""
    try:
        return enum(value)
    except ValueError:
        if type(value) not in (int, str):
            raise
        return value


def refusal(reason: str, **data: object) -> JsonRpcException:
    """For a well-formed request that cannot be met. Editors show the reason, and may act on the data."""
    return JsonRpcException(reason, types.LSPErrorCodes.RequestFailed.value, data or None)


class Request:
    """Answered once, from any thread. Later answers are dropped."""

    def __init__(self, protocol: "Protocol", id_: int | str, method: str) -> None:
        self._protocol, self.id, self.method = protocol, id_, method
        self.is_cancelled = False
        self.on_cancel: Callable[[], None] | None = None

    def reply(self, result: Any) -> None:
        if self._protocol.unanswered.pop(self.id, None):
            self._protocol.send({"id": self.id, "result": result})

    def fail(self, error: BaseException) -> None:
        if isinstance(error, Cancelled):
            error = JsonRpcRequestCancelled()
        elif isinstance(error, Refused):
            error = refusal(str(error))
        if not isinstance(error, JsonRpcException):
            log.error("internal error in %s", self.method, exc_info=error)
            error = JsonRpcInternalError(f"internal error in {self.method}: {error!r}")
        if self._protocol.unanswered.pop(self.id, None):
            self._protocol.send_error(self.id, error)

    def cancel(self) -> None:
        self.is_cancelled = True
        if self.on_cancel:
            self.on_cancel()
        self.fail(Cancelled())


class Protocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        #: Called on the reading thread, so they only hand work on. These take the place of pygls's own.
        self.requests: dict[str, Callable[[Request, Any], None]] = {}
        self.notifications: dict[str, Callable[[Any], None]] = {types.CANCEL_REQUEST: self._cancel}
        #: The client's `initializationOptions`.
        self.options: Json = {}
        self.client_name = ""
        #: If not, its code actions can only be commands.
        self.takes_action_literals = False
        #: The editor's folders. The list is replaced, never changed, as other threads read it.
        self.folder_uris: list[str] = []
        #: For one of several servers in a window: what ends its commands' names, and the documents that it has.
        self.command_suffix = ""
        self.open_uris: Container[str] = ()
        self.unanswered: dict[int | str, Request] = {}
        for enum in _ENUMS:
            self._converter.register_structure_hook(enum, _member_or_value)
            self._converter.register_unstructure_hook(enum, lambda member: getattr(member, "value", member))

    def send(self, message: Json) -> None:
        assert self.writer
        self.writer.write(json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode())

    def tell(self, method: str, params: Json) -> None:
        self.send({"method": method, "params": params})

    def send_error(self, id_: int | str | None, error: JsonRpcException) -> None:
        data = {"data": error.data} if error.data else {}
        self.send({"id": id_, "error": {"code": error.code, "message": error.message, **data}})

    def receive(self, body: bytes | None) -> None:
        try:
            if body is None:
                raise ValueError("it has no valid Content-Length header")
            data = json.loads(body.decode(errors="replace"))
        except (ValueError, RecursionError) as error:
            self.send_error(None, JsonRpcParseError(f"cannot read the message: {error}"))
            return
        id_ = data.get("id") if isinstance(data, dict) and type(data.get("id")) in (int, str) else None
        if not isinstance(data, dict) or not _is_well_formed(data, id_):
            self.send_error(id_, JsonRpcInvalidRequest("not a JSON-RPC 2.0 request, response or notification"))
        elif "method" in data and id_ is not None:
            request = self.unanswered[id_] = Request(self, id_, data["method"])
            try:
                self._route_request(request, data)
            except Exception as error:
                request.fail(error)
        else:
            try:
                self._route_other(data)
            except JsonRpcException as error:
                log.warning("ignored a message: %s", error.message)
            except Exception:
                log.exception("internal error in %s", data.get("method"))

    def _route_request(self, request: Request, data: Json) -> None:
        method = request.method
        if self._shutdown:
            raise JsonRpcInvalidRequest("the server has been shut down")
        if method == types.INITIALIZE and self._workspace:
            raise JsonRpcInvalidRequest("the server is already initialized")
        if method != types.INITIALIZE and not self._workspace:
            raise JsonRpcServerNotInitialized("send 'initialize' first")
        if handler := self.requests.get(method):
            # Where the protocol has no types for a method, its handler checks the JSON.
            params = self._structured(data).params if method in types.METHOD_TO_TYPES else data.get("params")
            if isinstance(params, types.ExecuteCommandParams):
                params.command = params.command.removesuffix(self.command_suffix)
            document = getattr(params, "text_document", None)
            if self.command_suffix and document and document.uri not in self.open_uris:
                # It is another server's, and an error from this one could hide that one's answer.
                request.reply(None)
            else:
                handler(request, params)
        elif method in (types.INITIALIZE, types.SHUTDOWN):
            if method == types.INITIALIZE:
                self._drop_unreadable_capabilities(data)
            message = self._structured(data)
            if method == types.INITIALIZE:
                self._meet(message.params)
            self.handle_message(message)
            del self.unanswered[request.id]
        else:
            raise JsonRpcMethodNotFound.of(method)

    def _drop_unreadable_capabilities(self, data: Json) -> None:
        """One that has another shape in the client's version of the protocol counts as not stated."""
        match data:
            case {"params": {"capabilities": dict(sections)}}:
                for section, stated in sections.items():
                    for name in [*stated] if isinstance(stated, dict) else ():
                        try:
                            self.typed({section: {name: stated[name]}}, types.ClientCapabilities)
                        except Exception:
                            log.warning("ignored the capability %s.%s, which cannot be read", section, name)
                            del stated[name]

    def _meet(self, params: types.InitializeParams) -> None:
        self.client_name = params.client_info.name if params.client_info else ""
        root = params.root_uri or (params.root_path and from_fs_path(params.root_path))
        self.folder_uris = [folder.uri for folder in params.workspace_folders or ()] or ([root] if root else [])
        actions = params.capabilities.text_document and params.capabilities.text_document.code_action
        self.takes_action_literals = bool(actions and actions.code_action_literal_support)
        if not self.takes_action_literals:
            # Such a client expects `true` here, and no options.
            self.fm.feature_options.pop(types.TEXT_DOCUMENT_CODE_ACTION, None)
        if isinstance(params.initialization_options, dict):
            self.options = params.initialization_options
        # VS Code's client library, known by its Markdown parser, fails to start a server whose commands are taken.
        # The official extension starts one for each folder, and one more for bytecode. Ours registers them itself.
        general = params.capabilities.general
        if general and general.markdown and general.markdown.parser == "marked" and "runOutput" not in self.options:
            self.command_suffix = f".{os.getpid()}"
            for name in list(self.fm.commands):
                self.fm.commands[name + self.command_suffix] = self.fm.commands.pop(name)

    def _route_other(self, data: Json) -> None:
        method = data.get("method")
        if method in (None, types.EXIT):
            self.handle_message(self.structure_message(data))
        elif self._workspace and not self._shutdown and (handler := self.notifications.get(data["method"])):
            handler(self._structured(data).params)

    def _structured(self, data: Json) -> Any:
        if data["method"] == types.SHUTDOWN:
            data.pop("params", None)
        try:
            return self._converter.structure(data, types.METHOD_TO_TYPES[data["method"]][0])
        except Exception as error:
            causes = "; ".join(transform_error(error))
            raise JsonRpcInvalidParams(f"invalid parameters for {data['method']}: {causes}") from error

    def plain(self, value: Any) -> Json:
        return dict(self._converter.unstructure(value))

    def typed(self, data: Json, type_: type[Typed]) -> Typed:
        return self._converter.structure(data, type_)

    def prepare(self, method: str) -> None:
        """cattrs compiles a message's reader when it first meets one, which takes milliseconds."""
        self._converter.get_structure_hook(types.METHOD_TO_TYPES[method][0])

    def _cancel(self, params: types.CancelParams) -> None:
        if request := self.unanswered.get(params.id):
            request.cancel()


def _is_well_formed(data: Json, id_: int | str | None) -> bool:
    if data.get("jsonrpc") != "2.0":
        return False
    if "method" in data:
        return isinstance(data["method"], str) and ("id" not in data or id_ is not None)
    return "result" in data or "error" in data
