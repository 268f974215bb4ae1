"""Opening and saving `.mlirbc` files, by the requests of MLIR's own server."""

from base64 import b64encode
from functools import partial
from pathlib import Path
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from mlir_lsp.server.features.opt_tool.background import in_background, serve
from mlir_lsp.server.own_dialects import path_of
from mlir_lsp.server.protocol import Request, refusal
from mlir_lsp.server.session import FEATURES, Feature, Session
from mlir_lsp.source.faults import Checkpoint


def _uri_in(params: Any) -> str:
    if not (isinstance(params, dict) and isinstance(params.get("uri"), str)):
        raise JsonRpcInvalidParams("the parameters must be {uri: string}")
    return str(params["uri"])


def _on_disk(uri: str) -> str:
    """An editor shows the text under a scheme of its own, with the file's path, to which ours adds `.mlir`."""
    path = uri.partition(":")[2]
    return f"file:{path.removesuffix('.mlir') if path.endswith('.mlirbc.mlir') else path}"


def _from_bytecode(session: Session, request: Request, params: Any) -> None:
    from mlir_lsp.ide.opt_tool.bytecode import from_bytecode

    uri = _on_disk(_uri_in(params))
    tool, path = session.opt_tools.tool(uri), path_of(uri)
    if path is None:
        raise JsonRpcInvalidParams(f"{params['uri']} is not a file")
    request.on_cancel = tool.cancel
    in_background(tool, lambda: request.reply({"output": from_bytecode(tool, Path(path))}), request.fail, None)


def _to_bytecode(session: Session, request: Request, params: Any) -> None:
    from mlir_lsp.ide.opt_tool.bytecode import to_bytecode

    uri = _on_disk(_uri_in(params))
    path = path_of(uri)
    original = Path(path) if path else None

    def reply(data: bytes) -> None:
        request.reply({"output": b64encode(data).decode()})

    if isinstance(text := params.get("text"), str):
        tool = session.opt_tools.tool(uri)
        request.on_cancel = tool.cancel
        in_background(tool, lambda: reply(to_bytecode(tool, text, original)), request.fail, None)
        return
    file = session.file(params["uri"])

    def start(_: Checkpoint) -> None:
        if len(file.document.parts) > 1 and file.opt_tools.name:
            raise refusal("bytecode holds one module: remove the `// -----` lines")
        serve(request, file, partial(to_bytecode, text=file.document.buffer.text, original=original), reply)

    file.ask(request, start)


FEATURES["mlir/convertFromBytecode"] = Feature(_from_bytecode)
FEATURES["mlir/convertToBytecode"] = Feature(_to_bytecode)
