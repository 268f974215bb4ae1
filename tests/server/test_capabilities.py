"""What a client gets when it states nothing, and when it states things that we have never heard of."""

import pytest
from support.lsp_client import MODERN, URI, Client, between, position

from mlir_lsp.ide.markdown import code, code_block, escaped, plain_text

LOOP = "func.func @f() {\n  affine.for %i = 0 to 4 {\n  }\n  return\n}\n"
OLD = "%a = constant 1 : i32\n"
ALIASES = "!t = i32\n!u = !\n"


@pytest.fixture(scope="module")
def bare():
    with Client() as client:
        yield client.initialize({"workspace": {"applyEdit": True}})


@pytest.fixture(scope="module")
def futuristic():
    capabilities = {
        "general": {"positionEncodings": ["utf-64"]},
        # An empty table, as Lua writes it.
        "window": [],
        "workspace": {"workspaceEdit": {"resourceOperations": ["link"], "failureHandling": "pray"}},
        "textDocument": {
            "hover": {"contentFormat": ["html", "markdown"]},
            "documentSymbol": {"symbolKind": {"valueSet": [26, 99]}, "tagSupport": {"valueSet": [7]}},
            "completion": {"completionItemKind": {"valueSet": [21, 99]}, "insertTextMode": 9},
            "publishDiagnostics": {"tagSupport": {"valueSet": [1, 9]}},
            "foldingRange": {"rangeLimit": "none"},
            "callHierarchy": True,
            "inlayHint": {"resolveSupport": {}},
            "rename": {"prepareSupportDefaultBehavior": 5},
            "semanticTokens": {"requests": {}, "tokenTypes": [], "tokenModifiers": [], "formats": ["absolute"]},
            "codeAction": MODERN["textDocument"]["codeAction"],
        },
    }
    with Client() as client:
        yield client.initialize(capabilities, trace="compact")


def actions(client, line, column):
    return client.about("codeAction", range=between(line, column, column), context={"diagnostics": []})["result"]


def test_unknown_enum_values_are_ignored_in_every_message(futuristic):
    client = futuristic.open(LOOP)
    assert client.at("hover", 1, 4)["contents"]["kind"] == "markdown"
    assert client.at("completion", 1, 6, context={"triggerKind": 9})["items"]
    odd = {"range": between(0, 0, 0), "message": "", "severity": 9, "tags": [9]}
    context = {"diagnostics": [odd], "triggerKind": 9}
    found = client.about("codeAction", range=between(1, 4, 4), context=context)["result"]
    action = next(each for each in found if "lower-affine" in each["title"]) | {"diagnostics": [odd], "tags": [9]}
    resolved = client.ask("codeAction/resolve", action)["result"]
    assert "scf.for" in str(resolved["edit"]) and resolved["diagnostics"] == [odd]
    wrong = {"textDocument": {"uri": URI}, "position": position(0, 0), "context": {"triggerKind": {}}}
    assert client.ask("textDocument/completion", wrong)["error"]["code"] == -32602


def test_newer_kinds_go_only_to_a_client_that_lists_them(bare, futuristic):
    def kinds(client):
        symbol = client.open(ALIASES).about("documentSymbol")["result"][0]
        [item] = [item for item in client.at("completion", 1, 6)["items"] if item["label"] == "!t"]
        return symbol["kind"], item["kind"], client.ask("workspace/symbol", {"query": "!t"})["result"][0]["kind"]

    assert kinds(bare) == (5, 12, 5)
    assert kinds(futuristic) == (26, 21, 5)


def test_hover_in_plain_text(bare):
    shown = bare.open("// Takes a_b * [c](d).\nfunc.func private @f(i32)\n").at("hover", 1, 19)["contents"]
    assert shown == {"kind": "plaintext", "value": "func.func private @f(i32)\n\nTakes a_b * [c](d)."}
    about_op = bare.open(LOOP).at("hover", 1, 4)["contents"]["value"]
    assert about_op.startswith("affine.for: ") and "MLIR's documentation: https://" in about_op


@pytest.mark.parametrize("text", ["a ** b", "`x`", "``` \\* [a](https://b)", "a\\", "<b>&amp;"])
@pytest.mark.parametrize("marked", [escaped, code, code_block])
def test_plain_text_gives_back_what_was_marked_up(marked, text):
    assert plain_text(f"**Bold**\n\n{marked(text)}\n\n{marked(text)}") == f"Bold\n\n{text}\n\n{text}"


def test_notes_join_the_message_and_tags_are_left_out(bare):
    [found] = bare.open("%a = arith.constant 1 : i32\n" * 2).diagnostics()
    assert "relatedInformation" not in found
    assert found["message"].splitlines()[1:] == ["note, line 1: previously defined here"]
    assert bare.open("func.func @f() {\n  %c = arith.constant 1 : i8\n  return\n}").diagnostics() == []
    assert [(each["code"], "tags" in each) for each in bare.diagnostics()] == [("unused-result", False)]


@pytest.mark.parametrize(
    ("text", "line", "title", "new"), [(LOOP, 1, "lower-affine", "scf.for"), (OLD, 0, "arith.constant", "arith.")]
)
def test_without_action_literals_an_action_is_a_command_that_applies_its_edit(bare, text, line, title, new):
    assert bare.capabilities["codeActionProvider"] is True
    found = actions(bare.open(text), line, 6)
    assert all(each.keys() == {"title", "command", "arguments"} for each in found)
    chosen = next(each for each in found if title in each["title"])
    assert chosen["command"] in bare.capabilities["executeCommandProvider"]["commands"]
    assert bare.ask("workspace/executeCommand", chosen)["result"] is None
    assert new in str(bare.notified("workspace/applyEdit")["edit"]["changes"][URI])
    bare.change(between(0, 0, 0), "\n")
    assert bare.ask("workspace/executeCommand", chosen)["error"]["code"] == -32801


def test_a_client_that_can_take_no_edit_gets_no_action(plain_client):
    assert actions(plain_client.open(OLD), 0, 6)
    with Client() as client:
        assert actions(client.initialize({}).open(OLD), 0, 6) == []
