"""Which `opt` tool the user has named. Only the editor can name one, never a file of the project."""

import os
import shutil
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from lsprotocol import types

from mlir_lsp.server.client import Client
from mlir_lsp.server.own_dialects import path_of, workspace_folders
from mlir_lsp.server.protocol import refusal

if TYPE_CHECKING:
    from mlir_lsp.external.opt_tool.passes import ToolPass
    from mlir_lsp.external.opt_tool.process import Tool

SETTING = "mlirLsp.optTool"
_FOLDER = "${workspaceFolder}"
_USUAL_SECONDS = 30


class OptTools:
    def __init__(self, client: Client) -> None:
        self._client, self._lock = client, Lock()
        self.name, self._seconds = "", float(_USUAL_SECONDS)
        #: From the command line, for an editor that sends no settings. A setting comes first.
        self._flagged = self.name, self._seconds
        #: By the tool's path, with its time when it was asked: it is rebuilt often.
        self._passes: dict[str, tuple[float, Future[dict[str, ToolPass]]]] = {}
        self._at_work: WeakSet[Tool] = WeakSet()

    def start_with(self, name: str, seconds: float | None) -> None:
        self.name, self._seconds = self._flagged = name.strip(), seconds or _USUAL_SECONDS

    def configure(self, settings: Any) -> None:
        """Settings that are not about us change nothing."""
        ours = settings.get("mlirLsp", settings if "optTool" in settings else None) if type(settings) is dict else None
        if not isinstance(ours, dict):
            return
        name, seconds = ours.get("optTool") or self._flagged[0], ours.get("optToolTimeout") or self._flagged[1]
        if not isinstance(name, str) or type(seconds) not in (int, float) or not 0 < seconds < 1e9:
            self._client.show(types.MessageType.Warning, f"{SETTING} takes a string, and {SETTING}Timeout some seconds")
            name, seconds = "", _USUAL_SECONDS
        if (name.strip(), seconds) != (self.name, self._seconds):
            self.name, self._seconds, self._passes = name.strip(), seconds, {}

    def tool(self, uri: str) -> "Tool":
        """For one job on that document. Refuses, with the cure, if there is none."""
        from mlir_lsp.external.opt_tool.process import Tool

        if not (name := self.name):
            cure = f"set {SETTING} to its path or to a name on PATH, or start mlir-lsp with --opt-tool=PATH"
            raise refusal(f"this needs your project's opt tool: {cure}", setting=SETTING)
        folder, origin = self._folder(uri), "--opt-tool" if name == self._flagged[0] else SETTING
        if folder is None and _FOLDER in name:
            raise refusal(f"{origin} uses {_FOLDER}, but no folder is open", setting=SETTING)
        wanted = name.replace(_FOLDER, folder or "")
        if os.path.dirname(wanted):
            wanted = os.path.join(folder or "", os.path.expanduser(wanted))
        # A relative entry of PATH would find a program in the project.
        search = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
        path = shutil.which(wanted, path=search) if "\0" not in wanted else None
        if path is None or not os.path.isabs(path):
            where = "is not a program" if os.path.dirname(wanted) else "is not on PATH"
            raise refusal(f"'{wanted}' {where}: build it, or correct {origin}", setting=SETTING)
        return self._tracked(Tool(path, self._seconds))

    def _tracked(self, tool: "Tool") -> "Tool":
        with self._lock:
            self._at_work.add(tool)
        return tool

    def _folder(self, uri: str) -> str | None:
        """The innermost that holds the document, or else the first."""
        folders = workspace_folders(self._client)
        holding = [folder for folder in folders if Path(path_of(uri) or "").is_relative_to(folder)]
        return max(holding, key=len, default=folders[0] if folders else None)

    def passes(self, tool: "Tool", retry: bool = True) -> "Future[dict[str, ToolPass]]":
        """Asked for on a thread of its own, once for each build of the tool."""
        from mlir_lsp.external.opt_tool.passes import read_passes
        from mlir_lsp.external.opt_tool.process import Tool

        # Its own, as cancelling one job must not fail the others that wait for this.
        asked, stamp = self._tracked(Tool(tool.path, tool.seconds)), os.path.getmtime(tool.path)
        with self._lock:
            old_stamp, found = self._passes.get(tool.path, (None, None))
            if found is None or old_stamp != stamp or (retry and found.done() and found.exception()):
                found = Future()
                self._passes[tool.path] = stamp, found
                Thread(target=_fulfil, args=(found, lambda: read_passes(asked)), daemon=True).start()
        return found

    def end(self) -> None:
        with self._lock:
            for tool in self._at_work:
                tool.cancel()


def _fulfil(future: Future[Any], work: Callable[[], Any]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)
