from support.lsp_client import between

TEXT = "func.func private @f( tensor<4xf32>)\nfunc.func private @g( )\n"
OPTIONS = {"tabSize": 8, "insertSpaces": False}


def actions(client, *only):
    return client.about("codeAction", range=between(0, 24, 24), context={"diagnostics": [], "only": only})["result"]


def test_formatting(client):
    first, second = client.open(TEXT).about("formatting", options=OPTIONS)["result"]
    assert first == {"range": between(0, 21, 22), "newText": ""}
    assert client.about("rangeFormatting", range=between(1, 0, 3), options=OPTIONS)["result"] == [second]


def test_refactorings_by_kind_and_their_edits(client):
    assert {action["kind"] for action in actions(client.open(TEXT), "refactor")} >= {"refactor.rewrite"}
    action, _ = actions(client, "refactor.extract")
    [change] = client.ask("codeAction/resolve", action)["result"]["edit"]["documentChanges"]
    assert "edit" not in action and [edit["newText"] for edit in change["edits"]][1:] == ["!tensor"]
    assert client.change(between(0, 0, 0), " ").ask("codeAction/resolve", action)["error"]["code"] == -32801


def test_a_client_that_cannot_resolve_gets_edits_at_once(plain_client):
    assert [bool(action["edit"]["changes"]) for action in actions(plain_client.open(TEXT), "refactor.extract")] == [
        1,
        1,
    ]
