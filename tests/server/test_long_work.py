"""The server here is slowed: analysing a text goes on, at checkpoints, for as long as a file that it names exists."""

import os
import sys

import pytest
from support.lsp_client import URI, Client, between, position

SLOWED = """
import contextlib, os, time
from mlir_lsp.document.document import Document
analyse = Document.analyse
def slowly(document, checkpoint=None):
    while os.path.exists(document.buffer.line_text(0)[3:]):
        # As the guards around hooks do.
        with contextlib.suppress(Exception):
            checkpoint(0.5)
        time.sleep(0.002)
    return analyse(document, checkpoint)
Document.analyse = slowly
"""
OTHER = "untitled:other"
CONSTANT = "%a = arith.constant 1 : i32\n"


@pytest.fixture(scope="module")
def server():
    with Client(SLOWED) as client:
        yield client.initialize()


@pytest.fixture
def hold(client, tmp_path):
    """Opens a document whose analysis is under way, and shows progress, until the returned file is removed."""
    path = tmp_path / "hold"
    path.touch()
    client.open(f"// {path}\n{CONSTANT}")
    begun = client.notified("$/progress")
    assert begun["value"] == {"kind": "begin", "title": "Checking café.mlir", "cancellable": True, "percentage": 0}
    client.token = begun["token"]
    yield path
    path.unlink(missing_ok=True)


def progress_ends(client):
    return client.notified("$/progress", token=client.token, value={"kind": "end"})


def start_hover(client):
    return client.start("textDocument/hover", {"textDocument": {"uri": URI}, "position": position(1, 1)})


def test_other_documents_are_served_meanwhile(client, hold):
    waiting = start_hover(client)
    assert client.open(CONSTANT, OTHER).diagnostics(OTHER) == []
    assert client.at("hover", 0, 1, OTHER)
    assert client.notified("$/progress")["value"] == {"kind": "report", "percentage": 50}
    hold.unlink()
    assert client.answer(waiting)["result"]
    assert progress_ends(client)


def test_a_waiting_request_is_cancelled_at_once(client, hold):
    waiting = start_hover(client)
    client.tell("$/cancelRequest", {"id": waiting})
    assert client.answer(waiting)["error"]["code"] == -32800
    hold.unlink()
    assert client.at("hover", 1, 1)
    assert not [message for message in client.unread if message.get("id") == waiting]


def test_a_burst_of_edits_is_published_once(client, hold):
    for _ in range(20):
        client.change(between(1, 1, 1), "x")
    client.open("", OTHER).diagnostics(OTHER)
    hold.unlink()
    assert client.diagnostics() == []
    assert not [message for message in client.unread if message.get("params", {}).get("uri") == URI]
    assert f"%{'x' * 20}a : i32" in client.at("hover", 1, 1)["contents"]["value"]


def test_the_user_can_stop_it_until_the_next_edit(client, hold):
    client.tell("window/workDoneProgress/cancel", {"token": client.token})
    progress_ends(client)
    assert client.answer(start_hover(client))["error"]["code"] == -32800
    assert client.change(between(0, 0, 0), "// mended\n").diagnostics() == []


def test_closing_stops_it(client, hold):
    waiting = start_hover(client)
    client.close()
    client.versions.clear()
    assert progress_ends(client)
    assert client.answer(waiting)["error"]["code"] == -32800


def test_an_edit_ends_a_lowering_that_is_being_worked_out(client, tmp_path):
    path = tmp_path / "hold"
    client.open(f"// {path}\nfunc.func @f() {{\n  affine.for %i = 0 to 4 {{\n  }}\n  return\n}}\n")
    actions = client.about("codeAction", range=between(2, 2, 2), context={"diagnostics": []})["result"]
    path.touch()
    waiting = client.start("codeAction/resolve", next(a for a in actions if "lower-affine" in a["title"]))
    client.take(lambda message: "Working on" in str(message.get("params")))
    client.change(between(0, 0, 0), "\n")
    assert client.answer(waiting)["error"]["code"] == -32801


def test_many_long_jobs_starve_no_document(client, tmp_path):
    path = tmp_path / "hold"
    path.touch()
    held = [f"untitled:held{number}" for number in range(10)]
    for uri in held:
        client.open(f"// {path}\n{CONSTANT}", uri)
    assert client.open(CONSTANT, OTHER).diagnostics(OTHER) == []
    assert client.at("hover", 0, 1, OTHER)
    path.unlink()
    assert [client.diagnostics(uri) for uri in held] == [[]] * 10


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_documents_share_a_few_threads_and_keep_their_order(client):
    uris = [f"untitled:{number}" for number in range(500)]
    asked = []
    for uri in uris:
        client.open(CONSTANT, uri).change(between(0, 1, 2), "b", uri)
        asked.append(client.start("textDocument/hover", {"textDocument": {"uri": uri}, "position": position(0, 1)}))
        client.change(between(0, 1, 2), "c", uri)
    for id_ in asked:
        assert "%b : i32" in client.answer(id_)["result"]["contents"]["value"]
        assert len(os.listdir(f"/proc/{client.process.pid}/task")) < 20
        client.unread = [message for message in client.unread if "id" in message]
