"""A small client for a real server process. It sends plain JSON, so it can also send what is malformed."""

import json
import subprocess
import sys
from queue import SimpleQueue
from threading import Thread

from mlir_lsp.server.transport import read_messages

URI = "file:///some%20folder/caf%C3%A9.mlir"
SERVE = "import sys; from mlir_lsp.cli.main import main; sys.exit(main([]))"
PATIENCE = 120
LITERALS = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}}}
MODERN = {
    "window": {"workDoneProgress": True},
    "workspace": {"workspaceEdit": {"documentChanges": True}},
    "textDocument": {
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"resolveSupport": {"properties": ["edit"]}, "disabledSupport": True, **LITERALS},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "publishDiagnostics": {"relatedInformation": True, "tagSupport": {"valueSet": [1, 2]}},
    },
}


def position(line, character):
    return {"line": line, "character": character}


def between(line, start, end, end_line=None):
    return {"start": position(line, start), "end": position(line if end_line is None else end_line, end)}


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Client:
    def __init__(self, prelude=""):
        """`prelude` is Python to run in the server before it starts."""
        command = [sys.executable, "-c", f"{prelude}\n{SERVE}"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.inbox, self.unread, self.serial, self.versions = SimpleQueue(), [], 0, {}
        Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as stream:
            for body in read_messages(stream):
                self.inbox.put(json.loads(body))
        self.inbox.put(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def initialize(self, capabilities=MODERN, **more):
        answer = self.ask("initialize", {"processId": None, "rootUri": None, "capabilities": capabilities, **more})
        self.capabilities = answer["result"]["capabilities"]
        self.tell("initialized", {})
        return self

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def tell(self, method, params):
        self.write(frame({"method": method, "params": params}))

    def start(self, method, params):
        self.serial += 1
        self.write(frame({"id": self.serial, "method": method, "params": params}))
        return self.serial

    def take(self, wanted):
        """The first message, old or new, that `wanted` accepts."""
        found = next(filter(wanted, self.unread), None)
        while not found:
            message = self.inbox.get(timeout=PATIENCE)
            assert message, "the server has exited"
            if "method" in message and "id" in message:
                self.write(frame({"id": message["id"], "result": None}))
            self.unread.append(message)
            found = message if wanted(message) else None
        self.unread.remove(found)
        return found

    def answer(self, id_):
        return self.take(lambda message: "method" not in message and message["id"] == id_)

    def ask(self, method, params):
        return self.answer(self.start(method, params))

    def notified(self, method, **fields):
        return self.take(lambda m: m.get("method") == method and fields.items() <= m["params"].items())["params"]

    def about(self, feature, uri=URI, **params):
        return self.ask(f"textDocument/{feature}", {"textDocument": {"uri": uri}, **params})

    def at(self, feature, line, character, uri=URI, **params):
        return self.about(feature, uri, position=position(line, character), **params)["result"]

    def open(self, text, uri=URI):
        self.versions[uri] = 1
        self.unread = [message for message in self.unread if message.get("params", {}).get("uri") != uri]
        item = {"uri": uri, "languageId": "mlir", "version": 1, "text": text}
        self.tell("textDocument/didOpen", {"textDocument": item})
        return self

    def change(self, where, text, uri=URI):
        self.versions[uri] += 1
        changes = [{"range": where, "text": text} if where else {"text": text}]
        document = {"uri": uri, "version": self.versions[uri]}
        self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
        return self

    def close(self, uri=URI):
        self.tell("textDocument/didClose", {"textDocument": {"uri": uri}})
        return self.take(lambda message: message.get("params") == {"uri": uri, "diagnostics": []})

    def diagnostics(self, uri=URI):
        return self.notified("textDocument/publishDiagnostics", uri=uri, version=self.versions[uri])["diagnostics"]
