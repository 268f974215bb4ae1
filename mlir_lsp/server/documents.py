"""An open document and its jobs. Edits and requests are taken one at a time, in the order they came."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from threading import Lock
from typing import Any
from urllib.parse import unquote

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.collector import BULK, scratch_work
from mlir_lsp.document.document import Document
from mlir_lsp.document.expectations import as_shown
from mlir_lsp.server.client import Client, Progress
from mlir_lsp.server.linting import REST, LintRun
from mlir_lsp.server.memory import give_back
from mlir_lsp.server.opt_tools import OptTools
from mlir_lsp.server.own_dialects import Source
from mlir_lsp.server.positions import Positions, diagnostic_json, location_in
from mlir_lsp.server.projects import Configs
from mlir_lsp.server.protocol import Json, Request, log
from mlir_lsp.server.scheduler import Job, Lane, Scheduler
from mlir_lsp.server.status import report_status
from mlir_lsp.source.codes import CODES, page_uri
from mlir_lsp.source.diagnostics import Diagnostic, Note, Span, TextEdit
from mlir_lsp.source.faults import Cancelled, Checkpoint

_DIAGNOSTICS = "text_document.publish_diagnostics"


class OpenDocument:
    """Only its jobs touch the document. Other code queues them (`change`, `ask`, `later`), stops work, or closes it."""

    def __init__(
        self,
        item: types.TextDocumentItem,
        source: Source,
        client: Client,
        scheduler: Scheduler,
        configs: Configs,
        opt_tools: OptTools,
    ) -> None:
        self._configs, self.opt_tools = configs, opt_tools
        self.uri, self.version, self.client = item.uri, item.version, client
        self.name = unquote(item.uri.rpartition("/")[2])
        self.source, self.document = source, Document(item.text, bundled_registry())
        self.positions = Positions(self.document, client.encoding)
        #: This version's errors and warnings.
        self.diagnostics: list[Diagnostic] = []
        self._findings: dict[str, Sequence[Diagnostic]] = {}
        #: Until this version's lints are done.
        self._linting: LintRun | None = None
        self._changes_received = self._changes_applied = 0
        self._is_analysed = self._is_halted = self.is_closed = False
        self._scheduler = scheduler
        self._lane = Lane()
        self._publishing = Lock()
        #: How to stop each thing that goes on for this document on another thread.
        self.background_work: set[Callable[[], None]] = set()
        self.later(self._check, is_heavy=self.is_large)

    def later(self, job: Callable[[], None], is_urgent: bool = False, is_heavy: bool = False) -> None:
        self._scheduler.submit(self._lane, Job(partial(self._run, job), is_urgent, is_heavy))

    @property
    def is_awaited(self) -> bool:
        return bool(self._lane.waiting)

    @property
    def is_large(self) -> bool:
        return len(self.document.buffer) >= BULK

    def _run(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Cancelled:
            pass
        except Exception as error:
            log.exception("internal error in %s", self.name)
            self.client.show(types.MessageType.Error, f"mlir-lsp could not check {self.name}: {error!r}")
        if self._linting and not self.is_awaited:
            self._scheduler.submit_when_quiet(self._lane, Job(partial(self._run, self._lint)))

    def _lint(self) -> None:
        """Does one slice, and queues the next. A request pauses the lints, and an edit starts them again."""
        if self._linting is None or self.is_awaited:
            return
        # If the slice fails, it is not tried again.
        run, self._linting = self._linting, None
        if run.advance():
            self.add_findings("lints", self.version, run.findings)
            return
        self._linting = run
        time.sleep(REST)
        if not self.is_awaited:
            self.later(self._lint)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        self._changes_received += 1
        self.later(lambda: self._apply(params), is_urgent=True)

    def _apply(self, params: types.DidChangeTextDocumentParams) -> None:
        self._changes_applied += 1
        self.version = params.text_document.version
        self._is_analysed = self._is_halted = False
        self.diagnostics, self._findings = [], {}
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                self.document.edit(*self.positions.span(change.range), change.text)
            else:
                self.document.replace_all(change.text)
        self._check()

    @property
    def _is_outdated(self) -> bool:
        return self.is_closed or self._changes_applied < self._changes_received

    def _check(self) -> None:
        """Of a burst of edits, only the last is checked."""
        self._linting = None
        if not self._is_outdated:
            self._analyse()
            if not self._is_outdated:
                self.document.config = self._configs.of(self.uri)
                self.diagnostics = as_shown(self.document, self.document.diagnostics())
                self._publish()
                self._configs.mistakes.publish(self.document.config, self.document.registry)
                status = report_status(self.client, self.uri, self.version, self.document)
                self._linting = LintRun(self.document, status)

    def follow_config(self) -> None:
        if self._configs.of(self.uri) is not self.document.config:
            self._findings = {}
            self._check()

    def follow_source(self, source: Source) -> None:
        """After a change to the editor's folders, which may have put the document in another project."""
        self.source = source
        self.follow_dialects()

    def follow_dialects(self) -> None:
        if self.source.registry() is not self.document.registry:
            self._is_analysed, self._findings, self._linting = False, {}, None
            self._check()

    def _analyse(self) -> None:
        """A new edit does not stop this: finishing, and then following the edit, is quicker than starting again."""

        def checkpoint(done: float) -> None:
            self._scheduler.give_way()
            if self._is_halted or self.is_closed:
                raise Cancelled
            progress.report(done)

        if self._is_halted or self.is_closed:
            raise Cancelled
        if not self._is_analysed:
            self.document.use(self.source.registry())
            with Progress(self.client, f"Checking {self.name}", self._halt) as progress:
                self.document.analyse(checkpoint)
            self._is_analysed = True

    def _halt(self) -> None:
        """Until the next edit."""
        self._is_halted = True

    def ask(self, request: Request, answer: Callable[[Checkpoint], None], yields_to_edits: bool = False) -> None:
        """`answer` sees the text as it was when the request came, analysed.

        Its checkpoint shows progress, lets other documents have their turn, and stops it if it is cancelled.
        """

        def job() -> None:
            def checkpoint(done: float) -> None:
                self._scheduler.give_way()
                if request.is_cancelled or self.is_closed:
                    raise Cancelled
                if yields_to_edits:
                    self.require_version(self.version)
                else:
                    progress.report(done)

            try:
                if not request.is_cancelled:
                    self._analyse()
                    with Progress(self.client, f"Working on {self.name}", request.cancel) as progress, scratch_work():
                        checkpoint(0)
                        answer(checkpoint)
            except (Exception, Cancelled) as error:
                request.fail(error)

        self.later(job, is_urgent=True)

    def add_findings(self, source: str, version: int, findings: Sequence[Diagnostic]) -> None:
        """Publishes again, with what slower work found. That stands until the next edit, or the source's next word."""
        if version == self.version and not self._is_outdated and (findings or self._findings.get(source)):
            self._findings[source] = findings
            self._publish()

    @property
    def published(self) -> list[Diagnostic]:
        return [*self.diagnostics, *(finding for findings in self._findings.values() for finding in findings)]

    def _publish(self) -> None:
        diagnostics = [*map(self.diagnostic, self.published)]
        with self._publishing:
            if not self.is_closed:
                self.client.publish(self.uri, diagnostics, version=self.version)

    def close(self) -> None:
        with self._publishing:
            self.is_closed = True
            self.client.publish(self.uri, [])
        self.stop_background_work()
        self.later(self._release)

    def stop_background_work(self) -> None:
        for stop in self.background_work.copy():
            stop()

    def _release(self) -> None:
        self._linting = None
        self.diagnostics, self._findings = [], {}
        was_large = self.is_large
        self.document.close()
        if was_large:
            give_back()

    def require_version(self, version: Any) -> None:
        if version != self.version or self._is_outdated:
            raise JsonRpcContentModified(f"{self.name} has changed in the meantime")

    def until_edited(self, request: Request, checkpoint: Checkpoint) -> Checkpoint:
        """For long work whose result an edit makes useless, and which would hold up that edit's diagnostics."""

        def check(done: float) -> None:
            try:
                self.require_version(self.version)
            except JsonRpcContentModified as error:
                request.fail(error)
                # Any other exception would be taken for a fault in a syntax hook, and survived.
                raise Cancelled from None
            checkpoint(done)

        return check

    def location(self, span: Span) -> Json:
        return {"uri": self.uri, "range": self.positions.range(span)}

    @property
    def folders(self) -> list[str]:
        """Where a relative name in a `loc(...)` is sought."""
        return [self.source.folder, self.source.root.folder] if self.source.root else []

    def _location_of(self, note: Note) -> Json:
        if note.elsewhere:
            from mlir_lsp.ide.links import find_file

            if path := find_file(note.elsewhere.name, self.folders):
                return location_in(path, note.elsewhere)
        return self.location(note.span)

    def _note_text(self, note: Note) -> str:
        """For a client that cannot show a note at its own place."""
        if note.elsewhere:
            return f"note, {note.elsewhere.name}:{note.elsewhere.line}: {note.message}"
        return f"note, line {self.positions.position(note.span.start)['line'] + 1}: {note.message}"

    def diagnostic(self, diagnostic: Diagnostic) -> Json:
        range_ = self.positions.range(diagnostic.span)
        found = diagnostic_json(range_, diagnostic.severity, diagnostic.code, diagnostic.message)
        faded = types.DiagnosticTag.Unnecessary
        if CODES[diagnostic.code].is_faded and self.client.lists(f"{_DIAGNOSTICS}.tag_support.value_set", faded):
            found["tags"] = [faded.value]
        if self.client.supports(f"{_DIAGNOSTICS}.code_description_support"):
            found["codeDescription"] = {"href": page_uri(diagnostic.code)}
        if not self.client.supports(f"{_DIAGNOSTICS}.related_information"):
            found["message"] = "\n".join([diagnostic.message, *map(self._note_text, diagnostic.notes)])
        elif diagnostic.notes:
            found["relatedInformation"] = [
                {"location": self._location_of(note), "message": note.message} for note in diagnostic.notes
            ]
        return found

    def workspace_edit(self, edits: Sequence[TextEdit]) -> Json:
        changes = self.positions.text_edits(edits)
        if self.client.supports("workspace.workspace_edit.document_changes"):
            return {"documentChanges": [{"textDocument": {"uri": self.uri, "version": self.version}, "edits": changes}]}
        return {"changes": {self.uri: changes}}
