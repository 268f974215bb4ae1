"""The `mlir-lsp.toml` of each open document: found by its folder, and read again when it has changed."""

from pathlib import Path

from mlir_lsp.project.config import FILE_NAME, Config, config_path, read_config
from mlir_lsp.server.client import Client
from mlir_lsp.server.other_files import ConfigMistakes
from mlir_lsp.server.own_dialects import folder_of


class Configs:
    def __init__(self, client: Client) -> None:
        self._client = client
        #: With the file's time and size when it was read.
        self._read: dict[Path, tuple[tuple[int, int], Config]] = {}
        self._default = Config()
        self.mistakes = ConfigMistakes(client)

    def of(self, uri: str) -> Config:
        """The same object until the file changes. It looks each time, as not every editor watches files."""
        try:
            folder = folder_of(uri)
            path = config_path(folder) if folder else None
            if path is None:
                return self._default
            status = path.stat()
        except (OSError, ValueError):
            return self._default
        stamp = status.st_mtime_ns, status.st_size
        if path not in self._read or self._read[path][0] != stamp:
            self._read[path] = stamp, read_config(path)
        return self._read[path][1]

    def watch(self) -> None:
        self._client.watch_files(FILE_NAME, [f"**/{FILE_NAME}"])
