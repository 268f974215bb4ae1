"""Times the server, over the protocol, on generated files. docs/performance.md has the figures.

python benchmarks/editing.py [--lines 1000 100000] [--server mlir-lsp-server-22]
"""

import argparse
import json
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from shapes import SHAPES

URI = Path(tempfile.gettempdir(), "benchmark.mlir").as_uri()
FIGURES = ("open", "keystroke", "new line", "stray brace", "completion")


class Session:
    """A server with one document."""

    def __init__(self, command):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.version, self.lines = 0, []
        _, answer = self.exchange("initialize", {"processId": None, "rootUri": None, "capabilities": {}}, request=True)
        sync = answer["capabilities"]["textDocumentSync"]
        self.incremental = (sync["change"] if isinstance(sync, dict) else sync) == 2

    def exchange(self, method, params, request=False):
        """The milliseconds until the answer, or until the diagnostics that a notification brings, and that."""
        body = json.dumps(
            {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": 1} if request else {})
        ).encode()
        message = b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        start = time.perf_counter()
        self.process.stdin.write(message)
        self.process.stdin.flush()
        while True:
            reply = self.receive()
            if "result" in reply if request else reply.get("method") == "textDocument/publishDiagnostics":
                return (time.perf_counter() - start) * 1000, reply["result"] if request else reply["params"][
                    "diagnostics"
                ]

    def receive(self):
        length = 0
        while line := self.process.stdout.readline().strip():
            if line.lower().startswith(b"content-length"):
                length = int(line.partition(b":")[2])
        return json.loads(self.process.stdout.read(length))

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

    def complete(self, line, column):
        params = {"textDocument": {"uri": URI}, "position": {"line": line, "character": column}}
        return self.exchange("textDocument/completion", params, request=True)[0]

    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) // 1024


def measure(command, text, edits):
    session, times = Session(command), {figure: [] for figure in FIGURES}
    try:
        times["open"].append(session.open(text))
        places = [n for n, line in enumerate(session.lines) if "arith.mulf %" in line]
        for line in random.Random(0).choices(places, k=edits):
            column = session.lines[line].index("mulf %") + len("mulf %")
            times["keystroke"] += session.insert_and_remove(line, column, "Z", is_error=True)
            times["new line"] += session.insert_and_remove(line, 0, "%new = arith.constant 1 : i8\n", is_error=False)
            times["stray brace"] += session.insert_and_remove(line, 0, "}", is_error=True)
            times["completion"].append(session.complete(line, column))
        return [*(f"{statistics.median(times[figure]):,.1f}" for figure in FIGURES), str(session.peak_megabytes())]
    finally:
        session.process.kill()
        session.process.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lines", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--edits", type=int, default=10, help="places to edit at")
    parser.add_argument("--server", type=shlex.split, default=[sys.executable, "-m", "mlir_lsp"])
    arguments = parser.parse_args()
    print(f"| Shape | Lines | {' | '.join(figure.capitalize() for figure in FIGURES)} | Peak MB |\n|---|{'---:|' * 7}")
    for name, shape in SHAPES.items():
        for lines in arguments.lines:
            row = measure(arguments.server, shape(lines, random.Random(0)), arguments.edits)
            print(f"| {name} | {lines:,} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
