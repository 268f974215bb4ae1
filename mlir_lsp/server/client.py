"""The editor at the other end: what it can do, and progress shown in it."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from itertools import count
from typing import Any

from lsprotocol import types

from mlir_lsp.server.protocol import Json, Protocol

#: Work that ends sooner shows no progress.
_QUIET_SECONDS = 0.3
#: What clients state but get wrong. Eglot shifts a label's offsets by one, and fails on a signature's last parameter.
_UNSOUND = {("Eglot", "text_document.signature_help.signature_information.parameter_information.label_offset_support")}
#: What an editor keeps until the next edit: by its name in the client's capabilities, the request to ask for it again.
REFRESHABLE = {
    "semantic_tokens": types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
    "inlay_hint": types.WORKSPACE_INLAY_HINT_REFRESH,
    "code_lens": types.WORKSPACE_CODE_LENS_REFRESH,
    "folding_range": types.WORKSPACE_FOLDING_RANGE_REFRESH,
}


class Client:
    def __init__(self, protocol: Protocol) -> None:
        self.protocol = protocol
        #: What to do when the user cancels each progress bar.
        self.cancellers: dict[int | str, Callable[[], None]] = {}
        self.tokens = map("mlirLsp/{}".format, count())

    def supports(self, capability: str) -> Any:
        """By its dotted path in lsprotocol's ClientCapabilities; None if it was not stated."""
        if (self.protocol.client_name, capability) in _UNSOUND:
            return None
        found: Any = self.protocol.client_capabilities
        for name in capability.split("."):
            found = found and getattr(found, name)
        return found

    def lists(self, capability: str, value: Any) -> bool:
        return value in (self.supports(capability) or ())

    def refresh(self, *features: str) -> None:
        """Tells the editor, if it can be told, that its answers from these `REFRESHABLE` features are out of date."""
        for feature in features:
            if self.supports(f"workspace.{feature}.refresh_support"):
                self.protocol.send_request(REFRESHABLE[feature])

    @property
    def encoding(self) -> str:
        return str(types.PositionEncodingKind(self.protocol.server_capabilities.position_encoding).value)

    def show(self, kind: types.MessageType, message: str) -> None:
        self.protocol.tell(types.WINDOW_SHOW_MESSAGE, {"type": kind.value, "message": message})

    def log(self, message: str) -> None:
        self.protocol.tell(types.WINDOW_LOG_MESSAGE, {"type": types.MessageType.Log.value, "message": message})

    def publish(self, uri: str, diagnostics: list[Json], **version: int) -> None:
        self.protocol.tell(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": uri, **version, "diagnostics": diagnostics})

    def watch_files(self, name: str, patterns: Iterable[str]) -> None:
        """Asks the editor, if it can, to say when one changes."""
        if self.supports("workspace.did_change_watched_files.dynamic_registration"):
            options = {"watchers": [{"globPattern": pattern} for pattern in patterns]}
            watch = types.Registration(name, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.protocol.send_request(types.CLIENT_REGISTER_CAPABILITY, types.RegistrationParams([watch]))

    def cancel_progress(self, params: types.WorkDoneProgressCancelParams) -> None:
        if cancel := self.cancellers.get(params.token):
            cancel()


class Progress:
    """A cancellable progress bar, which appears once the work has gone on for a while."""

    def __init__(self, client: Client, title: str, cancel: Callable[[], None]) -> None:
        self._client, self._title, self._cancel = client, title, cancel
        self._due = time.monotonic() + _QUIET_SECONDS
        self._token = ""
        self._created: Future[Any] | None = None
        self._percentage = 0

    def __enter__(self) -> "Progress":
        return self

    def report(self, done: float) -> None:
        if self._created is None:
            if time.monotonic() >= self._due:
                self.show(percentage=0)
        elif self._created.done() and (percentage := min(100, int(done * 100))) > self._percentage:
            self._percentage = percentage
            self._send({"kind": "report", "percentage": percentage})

    def show(self, **begin: int) -> None:
        if self._client.supports("window.work_done_progress"):
            self._token = next(self._client.tokens)
            self._client.cancellers[self._token] = self._cancel
            params = types.WorkDoneProgressCreateParams(self._token)
            self._created = self._client.protocol.send_request(types.WINDOW_WORK_DONE_PROGRESS_CREATE, params)
            self._send({"kind": "begin", "title": self._title, "cancellable": True, **begin})

    def __exit__(self, *_: object) -> None:
        self._client.cancellers.pop(self._token, None)
        self._send({"kind": "end"})

    def _send(self, value: Json) -> None:
        """Once the client has accepted the token."""

        def send(created: Future[Any]) -> None:
            if not created.cancelled() and not created.exception():
                self._client.protocol.tell(types.PROGRESS, {"token": self._token, "value": value})

        if self._created:
            self._created.add_done_callback(send)
