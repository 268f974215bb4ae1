from support.lsp_client import MODERN, URI, Client, between, position

TEXT = """func.func private @"é😀"(i32, i32)
func.func @main(%a: i32) {
  %c = arith.cmpi eq, %a, %a : i32
  call @"é😀"(%a, %a) : (i32, i32) -> ()
  return
}
"""


def absolute(data):
    line = column = 0
    for at in range(0, len(data), 5):
        down, across, *rest = data[at : at + 5]
        line, column = line + down, across if down else column + across
        yield line, column, *rest


def test_structure(client):
    client.open(TEXT)
    assert client.about("foldingRange")["result"] == [{"startLine": 1, "endLine": 4}]
    hints = client.about("inlayHint", range=between(0, 0, 0, 6))["result"]
    assert hints == [{"position": position(2, 4), "label": ": i1", "kind": 1}]
    [chain] = client.about("selectionRange", positions=[position(2, 23)])["result"]
    assert (chain["range"], chain["parent"]["range"]) == (between(2, 22, 24), between(2, 2, 34))
    help_ = client.at("signatureHelp", 3, 19)
    assert (help_["signatures"][0]["label"], help_["activeParameter"]) == ("@é😀(i32, i32)", 1)


def test_call_hierarchy_outlives_an_edit(client):
    [item] = client.open(TEXT).at("prepareCallHierarchy", 3, 9)
    client.change(between(0, 0, 0), "\n")
    [call] = client.ask("callHierarchy/incomingCalls", {"item": item})["result"]
    assert (call["from"]["name"], call["fromRanges"]) == ("@main", [between(4, 7, 13)])
    [call] = client.ask("callHierarchy/outgoingCalls", {"item": call["from"]})["result"]
    assert call["to"]["name"] == item["name"]


def test_semantic_deltas_and_ranges_agree_with_the_whole(client):
    client.open(TEXT + "// nothing\n" * 2000 + "".join(f"#a{n} = {n} : i32\n" for n in range(2000)))
    held = client.about("semanticTokens/full")["result"]
    data = held["data"]
    assert (3, 14, 2, 0, 0) in absolute(data)
    for where, text in [
        (between(2, 0, 0), "x.op\n\n"),
        (between(900, 0, 0, 905), ""),
        (between(3000, 0, 0), "#b = 1\n"),
    ]:
        held = client.change(where, text).about("semanticTokens/full/delta", previousResultId=held["resultId"])[
            "result"
        ]
        [edit] = held["edits"]
        assert len(edit["data"]) < len(data) / 2
        data[edit["start"] : edit["start"] + edit["deleteCount"]] = edit["data"]
    assert client.about("semanticTokens/full/delta", previousResultId="stale")["result"]["data"] == data
    part = client.about("semanticTokens/range", range=between(5, 3, 0, 3100))["result"]["data"]
    assert list(absolute(part)) == [token for token in absolute(data) if 5 <= token[0] < 3100]


def test_a_hover_does_not_wait_for_the_colours_of_a_large_file(client):
    client.open(TEXT + "".join(f"#a{n} = {n} : i32\n" for n in range(20_000)))
    colouring = client.start("textDocument/semanticTokens/full", {"textDocument": {"uri": URI}})
    assert client.at("hover", 2, 3)
    assert not any(message.get("id") == colouring and "result" in message for message in client.unread)
    assert len(client.answer(colouring)["result"]["data"]) > 200_000


def test_snippets_go_only_to_a_client_that_takes_them(client):
    assert client.open("%a = arith.addi").at("completion", 0, 15)["items"][0]["textEdit"]["newText"] == "arith.addi"
    with Client() as other:
        other.initialize({"textDocument": {"completion": {"completionItem": {"snippetSupport": True}}}})
        item = other.open("%a = arith.addi").at("completion", 0, 15)["items"][0]
    assert (item["insertTextFormat"], item["textEdit"]["newText"][:17]) == (2, "arith.addi ${1:%l")


def test_locations_lead_to_their_file(client, tmp_path):
    model, uri = tmp_path / "model.py", (tmp_path / "a.mlir").as_uri()
    model.touch()
    client.open('%x = arith.addi %x, %x : f32 loc("model.py":3:4)', uri)
    there = {"uri": model.as_uri(), "range": between(2, 3, 3)}
    assert client.diagnostics(uri)[0]["relatedInformation"][-1]["location"] == there
    assert client.about("documentLink", uri)["result"] == [
        {"range": between(0, 33, 47), "target": f"{model.as_uri()}#L3,4"}
    ]
    assert client.at("definition", 0, 36, uri) == [there]


def test_workspace_symbols_prefer_the_editors_text_and_follow_the_disk(tmp_path):
    (tmp_path / "open.mlir").write_text("func.func private @saved_fn()")
    (tmp_path / "closed.mlir").write_text("\nfunc.func private @fn()")
    with Client() as client:
        client.initialize(MODERN, rootUri=tmp_path.as_uri())
        client.open("func.func @typed_fn( {", (tmp_path / "open.mlir").as_uri())
        found = client.ask("workspace/symbol", {"query": "fn"})["result"]
        assert [symbol["name"] for symbol in found] == ["@fn", "@typed_fn"]
        assert found[0]["location"] == {"uri": (tmp_path / "closed.mlir").as_uri(), "range": between(1, 18, 21)}
        (tmp_path / "closed.mlir").write_text("func.func private @renamed()")
        assert [symbol["name"] for symbol in client.ask("workspace/symbol", {"query": "rnm"})["result"]] == ["@renamed"]
