"""A server with one document, and a stopwatch."""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

URI = Path(tempfile.gettempdir(), "benchmark.mlir").as_uri()


class Refused(Exception):
    """The server answered with an error."""


class Session:
    def __init__(self, command, capabilities=None):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.version, self.lines = 0, []
        params = {"processId": None, "rootUri": None, "capabilities": capabilities or {}}
        sync = self.exchange("initialize", params, request=True)[1]["capabilities"]["textDocumentSync"]
        self.incremental = (sync["change"] if isinstance(sync, dict) else sync) == 2

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def exchange(self, method, params, request=False):
        """The milliseconds until the answer, or until the diagnostics that a notification brings, and that."""
        message = {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": 1} if request else {})
        body = json.dumps(message).encode()
        start = time.perf_counter()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
        while True:
            body = self.receive()
            elapsed, reply = (time.perf_counter() - start) * 1000, json.loads(body)
            if "error" in reply:
                raise Refused(reply["error"]["message"])
            if request and "result" in reply:
                return elapsed, reply["result"]
            is_awaited = not request and reply.get("method") == "textDocument/publishDiagnostics"
            if is_awaited and reply["params"].get("version", self.version) == self.version:
                return elapsed, reply["params"]["diagnostics"]

    def receive(self):
        length = 0
        while line := self.process.stdout.readline().strip():
            if line.lower().startswith(b"content-length"):
                length = int(line.partition(b":")[2])
        return self.process.stdout.read(length)

    def ask(self, method, **params):
        return self.exchange(f"textDocument/{method}", {"textDocument": {"uri": URI}, **params}, request=True)

    def open(self, text):
        self.lines = text.split("\n")
        item = {"uri": URI, "languageId": "mlir", "version": 0, "text": text}
        elapsed, diagnostics = self.exchange("textDocument/didOpen", {"textDocument": item})
        assert not diagnostics, diagnostics[0]
        return elapsed

    def insert_and_remove(self, line, column, text, is_error):
        """The milliseconds for each."""
        old, start = self.lines[line], {"line": line, "character": column}
        end = (
            {"line": line + 1, "character": 0}
            if text.endswith("\n")
            else {"line": line, "character": column + len(text)}
        )
        times = []
        for last, new, wrong in ((start, text, is_error), (end, "", False)):
            self.version += 1
            self.lines[line] = old[:column] + new + old[column:]
            change = (
                {"range": {"start": start, "end": last}, "text": new}
                if self.incremental
                else {"text": "\n".join(self.lines)}
            )
            params = {"textDocument": {"uri": URI, "version": self.version}, "contentChanges": [change]}
            elapsed, diagnostics = self.exchange("textDocument/didChange", params)
            assert any(diagnostic.get("severity", 1) == 1 for diagnostic in diagnostics) == wrong
            times.append(elapsed)
        return times

    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) // 1024
