from support.lsp_client import URI, between

LOOP = """func.func @f(%m: memref<4xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i] : memref<4xf32>
  }
  return
}
"""


def lowerings(client, **context):
    actions = client.about("codeAction", range=between(1, 4, 4), context={"diagnostics": [], **context})["result"]
    return [action for action in actions if "lower-affine" in action["title"]]


def test_a_lowering_gets_its_edit_when_resolved_and_keeps_line_ends(client):
    action = lowerings(client.open(LOOP.replace("\n", "\r\n")))[0]
    assert (action["kind"], "edit" in action) == ("refactor.rewrite", False)
    resolved = client.ask("codeAction/resolve", action)["result"]
    assert resolved["title"] == action["title"]
    text = "".join(edit["newText"] for edit in resolved["edit"]["documentChanges"][0]["edits"])
    assert "scf.for" in text
    assert text.count("\n") == text.count("\r\n") > 0


def test_a_stale_or_foreign_action_is_refused(client):
    action = lowerings(client.open(LOOP))[0]
    client.change(between(0, 0, 0), "\n")
    assert client.ask("codeAction/resolve", action)["error"]["code"] == -32801
    assert client.ask("codeAction/resolve", action | {"data": 5})["error"]["code"] == -32602


def test_a_client_that_cannot_resolve_gets_the_edit_at_once(plain_client):
    assert "scf.for" in str(lowerings(plain_client.open(LOOP))[0]["edit"]["changes"][URI])


def test_one_that_cannot_apply_is_disabled_or_left_out(client, plain_client):
    broken = LOOP.replace("store %x", "store %y")
    assert "line 3" in lowerings(client.open(broken))[0]["disabled"]["reason"]
    assert lowerings(plain_client.open(broken)) == []


def test_only_the_kinds_asked_for(client):
    assert lowerings(client.open(LOOP), only=["refactor"])
    assert not lowerings(client, only=["quickfix"])


def test_a_large_file_has_lowerings_unasked_only_if_they_can_be_resolved_later(client, plain_client):
    for each in (client, plain_client):
        assert lowerings(each.open(LOOP + "// padding\n" * 50_000), triggerKind=1)
    assert lowerings(client, triggerKind=2)
    assert not lowerings(plain_client, triggerKind=2)


def test_a_pass_that_changes_nothing_says_so(client):
    actions = client.open(LOOP).about("codeAction", range=between(1, 4, 4), context={"diagnostics": []})["result"]
    [action] = [action for action in actions if "Apply cse" in action["title"]]
    assert client.ask("codeAction/resolve", action)["result"]["edit"]["documentChanges"][0]["edits"] == []
    assert client.notified("window/showMessage")["message"] == "--cse changes nothing here."
