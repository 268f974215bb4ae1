import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position
from support.lsp_client import URI, between

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.server.positions import Positions

LINES = ["// a form feed \f and \u2028", "func.func @f(%a: i32) -> i32 {", '\treturn {s = "é😀"} %b : i32', "}"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("which", "column"), [("client", 20), ("plain_client", 23)])
def test_edits_and_diagnostics_are_in_the_clients_columns(request, which, column, line_end):
    client = request.getfixturevalue(which)
    [found] = client.open("\ufeff" + line_end.join(LINES)).diagnostics()
    assert (found["code"], found["range"]) == ("undefined-value", between(2, column, column + 2))
    assert client.change(between(2, column + 1, column + 2), "a").diagnostics() == []
    assert client.change(between(2, 0, 0), f"}}{line_end}").diagnostics()
    assert client.change(between(2, 0, 0, end_line=3), "").diagnostics() == []


@given(st.text("aé€😀\f\u2028\n", max_size=12), st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_positions_go_there_and_back(text, encoding):
    positions = Positions(Document(text, bundled_registry()), encoding)
    for offset in range(len(text) + 1):
        assert positions.offset(Position(**positions.position(offset))) == offset


def test_positions_inside_a_character_or_past_the_end():
    positions = Positions(Document("😀\ud800\nb", bundled_registry()), "utf-16")
    assert [positions.offset(Position(*at)) for at in [(0, 1), (0, 2), (0, 99), (99, 0)]] == [0, 1, 2, 4]


def test_whole_text_changes_and_related_information(client):
    uri = "untitled:Untitled-1"
    line = "%a = arith.constant 1 : i32\n"
    assert client.open(line, uri).diagnostics(uri) == []
    [found] = client.change(None, line * 2, uri).diagnostics(uri)
    assert found["relatedInformation"][0]["location"] == {"uri": uri, "range": between(0, 0, 2)}


def test_navigation(client):
    client.open("func.func @f(%a: i32) -> i32 {\n  return %a : i32\n}\n")
    defined, used = between(0, 13, 15), between(1, 9, 11)
    assert client.at("definition", 1, 10) == [{"uri": URI, "range": defined}]
    assert client.at("references", 0, 14, context={"includeDeclaration": False}) == [{"uri": URI, "range": used}]
    assert client.at("documentHighlight", 1, 10) == [{"range": defined, "kind": 3}, {"range": used, "kind": 2}]
    assert "%a : i32" in client.at("hover", 1, 10)["contents"]["value"]
    assert client.at("completion", 1, 10)["items"][0]["textEdit"] == {"newText": "%a", "range": used}
    assert client.about("documentSymbol")["result"][0]["selectionRange"] == between(0, 10, 12)
    assert client.at("prepareRename", 1, 10) == {"range": used, "placeholder": "%a"}
    [change] = client.at("rename", 1, 10, newName="b")["documentChanges"]
    assert change["textDocument"] == {"uri": URI, "version": 1}
    assert change["edits"] == [{"range": defined, "newText": "%b"}, {"range": used, "newText": "%b"}]
    refused = client.about("rename", position=used["start"], newName="a b")["error"]
    assert (refused["code"], "not a valid name" in refused["message"]) == (-32803, True)


def test_a_plain_client_gets_plain_answers(plain_client):
    plain_client.open("module { func.func private @f() }")
    symbols = plain_client.about("documentSymbol")["result"]
    assert [(symbol["name"], symbol["location"]["uri"]) for symbol in symbols] == [("module", URI), ("@f", URI)]
    assert plain_client.at("rename", 0, 28, newName="g")["changes"][URI][0]["newText"] == "@g"


def test_deep_nesting(client):
    text = "module {\n" * 250 + "}\n" * 250
    assert client.open(text).diagnostics() == []
    assert len(client.about("documentSymbol")["result"]) == 1
