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


def _from_bytecode(session: Session, request: Request, params: Any) -> None:
    from mlir_lsp.ide.opt_tool.jobs import from_bytecode

    # An editor shows the text under a scheme of its own, with the file's path.
    uri = f"file:{_uri_in(params).partition(':')[2]}"
    tool, path = session.opt_tools.tool(uri), path_of(uri)
    if path is None:
        raise JsonRpcInvalidParams(f"{params['uri']} is not a file")
    request.on_cancel = tool.cancel
    in_background(tool, lambda: request.reply({"output": from_bytecode(tool, Path(path))}), request.fail, None)


def _to_bytecode(session: Session, request: Request, params: Any) -> None:
    from mlir_lsp.ide.opt_tool.jobs import to_bytecode

    file = session.file(_uri_in(params))

    def start(_: Checkpoint) -> None:
        if len(file.document.parts) > 1 and file.opt_tools.name:
            raise refusal("bytecode holds one module: remove the `// -----` lines")
        work = partial(to_bytecode, text=file.document.buffer.text)
        serve(request, file, work, lambda data: request.reply({"output": b64encode(data).decode()}))

    file.ask(request, start)


FEATURES["mlir/convertFromBytecode"] = Feature(_from_bytecode)
FEATURES["mlir/convertToBytecode"] = Feature(_to_bytecode)
