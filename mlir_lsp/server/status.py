"""What an editor's status item says of a document. It is counted in slices after the lints, never at a keystroke."""

from collections.abc import Iterator

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.census import Census
from mlir_lsp.document.document import Document
from mlir_lsp.server.client import Client
from mlir_lsp.source.packages import missing_packages

STATUS = "mlirLsp/status"


def report_status(client: Client, uri: str, version: int, document: Document) -> Iterator[None]:
    """Sends it at the last step, to a client that has asked for it."""
    if client.protocol.options.get("status") is not True:
        return
    census = Census()
    yield from census.count_in_steps(document)

    def origin(name: str) -> str:
        return (
            "bundled" if bundled_registry().knows(name) else "project" if document.registry.knows(name) else "unknown"
        )

    dialects = [
        {"name": name, "origin": origin(name), "ops": ops, "unchecked": census.unchecked[name]}
        for name, ops in sorted(census.ops.items())
    ]
    status = {"dialects": dialects, "partlyChecked": census.partly_checked, "missingPackages": missing_packages()}
    client.protocol.tell(STATUS, {"uri": uri, "version": version, **status})
