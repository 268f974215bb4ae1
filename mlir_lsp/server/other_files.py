"""Edits to, and diagnostics on, a file that is not an open document, such as `mlir-lsp.toml`."""

import os
from collections.abc import Sequence
from pathlib import Path
from threading import Lock

from mlir_lsp.document.document import Document
from mlir_lsp.project.config import Config
from mlir_lsp.project.configuration.review import review
from mlir_lsp.schema.registry import Registry
from mlir_lsp.server.client import Client
from mlir_lsp.server.positions import Positions, diagnostic_json
from mlir_lsp.server.protocol import Json
from mlir_lsp.source.diagnostics import TextEdit


def _positions(client: Client, text: str) -> Positions:
    return Positions(Document(text, Registry({})), client.encoding)


def edit_of(client: Client, path: Path, text: str, edits: Sequence[TextEdit]) -> Json:
    return {"changes": {path.as_uri(): _positions(client, text).text_edits(edits)}}


class ConfigMistakes:
    """Shared by all documents."""

    def __init__(self, client: Client) -> None:
        self._client, self._lock = client, Lock()
        self._shown: dict[Path, list[Json]] = {}

    def publish(self, config: Config, registry: Registry) -> None:
        """Only what has changed. A file that is gone has no mistakes."""
        found: dict[Path, list[Json]] = {}
        if config.path:
            positions = _positions(self._client, config.text)
            found[config.path] = [
                diagnostic_json(positions.range(mistake.span), mistake.severity, mistake.code, mistake.message)
                for mistake in review(config, registry)
            ]
        with self._lock:
            found |= {path: [] for path, shown in self._shown.items() if shown and not os.path.isfile(path)}
            for path, diagnostics in found.items():
                if diagnostics != self._shown.get(path, []):
                    self._shown[path] = diagnostics
                    self._client.publish(path.as_uri(), diagnostics)
