"""One client's open documents, and the table of requests that are served."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from mlir_lsp.server.client import REFRESHABLE, Client
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.opt_tools import OptTools
from mlir_lsp.server.own_dialects import OwnDialects, path_of
from mlir_lsp.server.projects import Configs
from mlir_lsp.server.protocol import Protocol, Request
from mlir_lsp.server.scheduler import Scheduler
from mlir_lsp.source.faults import Checkpoint

Handler = Callable[["Session", Request, Any], None]
Answer = TypeVar("Answer", bound=Callable[[OpenDocument, Any, Checkpoint], Any])


class Feature(NamedTuple):
    handler: Handler
    #: What pygls puts in the server's capabilities.
    options: Any = None


#: By method. Their handlers run on the reading thread.
FEATURES: dict[str, Feature] = {}
#: By name, for `workspace/executeCommand`. Their handlers get the list of arguments.
COMMANDS: dict[str, Handler] = {}
#: Called on the reading thread when an open document is saved.
ON_SAVE: list[Callable[[OpenDocument], None]] = []


def document_request(method: str, options: Any = None, yields_to_edits: bool = False) -> Callable[[Answer], Answer]:
    """Serves a request about one document. The function runs as a job of that document, and returns the result.

    What editors ask for by themselves after each edit should yield to the next one, which makes the answer useless.
    """

    def register(answer: Answer) -> Answer:
        def handler(session: Session, request: Request, params: Any) -> None:
            file = session.file(params.text_document.uri)
            file.ask(request, lambda checkpoint: request.reply(answer(file, params, checkpoint)), yields_to_edits)

        FEATURES[method] = Feature(handler, options)
        return answer

    return register


def command(name: str) -> Callable[[Handler], Handler]:
    return lambda handler: COMMANDS.setdefault(name, handler)


class Session:
    def __init__(self, version: str) -> None:
        server = LanguageServer("mlir-lsp", version, protocol_cls=Protocol)
        assert isinstance(server.protocol, Protocol)
        self.server, self.protocol = server, server.protocol
        self.client = Client(self.protocol)
        self.scheduler = Scheduler()
        self.configs, self.opt_tools = Configs(self.client), OptTools(self.client)
        self.files: dict[str, OpenDocument] = {}
        self.dialects = OwnDialects(self.client, self._dialects_changed, self.files.copy)
        self.protocol.notifications |= {
            types.TEXT_DOCUMENT_DID_OPEN: self._open,
            types.TEXT_DOCUMENT_DID_CHANGE: lambda params: self.file(params.text_document.uri).change(params),
            types.TEXT_DOCUMENT_DID_CLOSE: self._close,
            types.TEXT_DOCUMENT_DID_SAVE: self._saved,
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: self._configured,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._folders_changed,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: self._files_changed,
            types.WINDOW_WORK_DONE_PROGRESS_CANCEL: self.client.cancel_progress,
        }
        self.protocol.requests[types.WORKSPACE_EXECUTE_COMMAND] = self._execute
        # pygls works the capabilities out from what is registered with it.
        for method, feature in FEATURES.items():
            self.protocol.requests[method] = partial(feature.handler, self)
            server.feature(method, feature.options)(lambda _: None)
        server.feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda _: None)
        for name in COMMANDS:
            server.command(name)(lambda: None)

    def file(self, uri: Any) -> OpenDocument:
        if not isinstance(uri, str) or uri not in self.files:
            raise JsonRpcInvalidParams(f"{uri} is not open")
        return self.files[uri]

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if item.uri.endswith(".td"):
            # An editor may send these so that we hear when they are saved.
            return
        if item.uri in self.files:
            self.files[item.uri].close()
        source = self.dialects.source_for(item.uri)
        self.files[item.uri] = OpenDocument(item, source, self.client, self.scheduler, self.configs, self.opt_tools)

    def _close(self, params: types.DidCloseTextDocumentParams) -> None:
        file = self.file(params.text_document.uri)
        del self.files[file.uri]
        file.close()

    def _saved(self, params: types.DidSaveTextDocumentParams) -> None:
        self.dialects.refresh()
        for react in ON_SAVE if params.text_document.uri in self.files else ():
            react(self.files[params.text_document.uri])

    def _files_changed(self, params: types.DidChangeWatchedFilesParams) -> None:
        for file in self.files.values():
            file.later(file.follow_config)
        self.dialects.refresh()

    def _dialects_changed(self) -> None:
        for file in self.files.copy().values():
            file.later(file.follow_dialects, is_heavy=file.is_large)
        if self.files:
            # What the editor then asks for is queued behind those jobs.
            self.client.refresh(*REFRESHABLE)

    def _folders_changed(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        def place(uri: str) -> Path | str:
            return Path(path) if (path := path_of(uri)) else uri

        removed = {place(folder.uri) for folder in params.event.removed}
        kept = [uri for uri in self.protocol.folder_uris if place(uri) not in removed]
        self.protocol.folder_uris = [*kept, *(folder.uri for folder in params.event.added)]
        for file in self.files.values():
            file.later(partial(file.follow_source, self.dialects.source_for(file.uri)), is_heavy=file.is_large)
        self.dialects.follow_folders()

    def _configured(self, params: types.DidChangeConfigurationParams) -> None:
        before = self.opt_tools.name
        self.opt_tools.configure(params.settings)
        if self.opt_tools.name != before:
            # Which RUN lines have a lens depends on the tool's name.
            self.client.refresh("code_lens")

    def _execute(self, request: Request, params: types.ExecuteCommandParams) -> None:
        if params.command not in COMMANDS:
            raise JsonRpcInvalidParams(f"there is no command '{params.command}'")
        COMMANDS[params.command](self, request, params.arguments or [])

    def end(self) -> None:
        """Stops whatever is still going on, such as a program that is being run."""
        self.dialects.end()
        self.opt_tools.end()
        for request in list(self.protocol.unanswered.values()):
            request.cancel()
