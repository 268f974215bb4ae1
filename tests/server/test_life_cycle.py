import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.lsp_client import PATIENCE, URI, Client, frame, position

HOVER = {"textDocument": {"uri": URI}, "position": position(0, 0)}


@pytest.mark.parametrize(
    ("data", "id_", "code"),
    [
        (frame(b"{oops"), None, -32700),
        (frame(b"[" * 100_000), None, -32700),
        (b"Content-Length: many\r\n\r\n{}", None, -32700),
        (frame(b"[]"), None, -32600),
        (frame(b'{"id": "a", "method": "shutdown"}'), "a", -32600),
        (frame({"id": "a", "method": 1}), "a", -32600),
        (frame({"id": [], "method": "shutdown"}), None, -32600),
        (frame({"id": "a", "method": "no/such"}), "a", -32601),
        (frame({"id": "a", "method": "textDocument/hover"}), "a", -32602),
        (
            frame({"id": "a", "method": "textDocument/hover", "params": HOVER | {"position": position(-1, 0)}}),
            "a",
            -32602,
        ),
        (frame({"id": "a", "method": "textDocument/hover", "params": HOVER}), "a", -32602),
        (frame({"id": "a", "method": "workspace/executeCommand", "params": {"command": "none"}}), "a", -32602),
        (frame({"id": "a", "method": "initialize", "params": {"capabilities": {}}}), "a", -32600),
    ],
    ids=lambda value: str(value)[:70],
)
def test_a_malformed_message_gets_an_error_and_does_no_harm(client, data, id_, code):
    client.write(data)
    assert client.answer(id_)["error"]["code"] == code
    assert client.open("").diagnostics() == []


def test_malformed_notifications_and_stray_responses_are_ignored(client):
    client.tell("textDocument/didChange", {"textDocument": {"uri": "file:///none", "version": 1}, "contentChanges": []})
    client.tell("textDocument/didOpen", 7)
    client.tell("no/such", {})
    client.write(frame({"id": "never asked", "result": 1}))
    assert client.open("").diagnostics() == []
    assert not [message for message in client.unread if "error" in message]


def test_from_start_to_exit():
    modules = "import atexit, os, sys; atexit.register(lambda: 'llvmlite' in sys.modules and os._exit(9))"
    with Client(modules) as client:
        assert client.ask("textDocument/hover", HOVER)["error"]["code"] == -32002
        capabilities = client.initialize().capabilities
        assert (capabilities["positionEncoding"], capabilities["textDocumentSync"]["change"]) == ("utf-16", 2)
        assert client.ask("shutdown", None)["result"] is None
        assert client.ask("textDocument/hover", HOVER)["error"]["code"] == -32600
        client.tell("exit", None)
        assert client.process.wait(PATIENCE) == 0


def test_the_end_of_input_ends_it():
    with Client() as client:
        client.initialize().open("module {}\n" * 50_000)
        client.process.stdin.close()
        assert client.process.wait(PATIENCE) == 0


@pytest.mark.skipif(os.name != "posix", reason="processes are watched only on POSIX")
def test_the_end_of_the_clients_process_ends_it():
    editor = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with Client() as client:
        client.initialize(processId=editor.pid).open("").diagnostics()
        editor.communicate(b"\n")
        assert client.process.wait(PATIENCE) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_given_back_on_close():
    def resident():
        client.open("", "untitled:small").diagnostics("untitled:small")
        return int(Path(f"/proc/{client.process.pid}/statm").read_text().split()[1])

    def text(count):
        return "".join(f"%a{n} = arith.constant dense<1> : tensor<{n % 400}x{n // 9000}xi8>\n" for n in range(count))

    with Client() as client:
        client.initialize().open(text(10)).diagnostics()
        before = resident()
        client.open(text(50_000)).diagnostics()
        grown = resident() - before
        client.close()
        # A job of the document does it, some time after the reply.
        assert any(resident() - before < grown * 0.6 for _ in range(3000))
