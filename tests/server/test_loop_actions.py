"""What a pass loses is told to the user."""

from support.lsp_client import between

LOOP = "func.func @f() {\n  affine.for %i = 0 to 2 {\n    vector.print %i : index\n  } {mine}\n  return\n}\n"
LOSS = "its attribute 'mine' is dropped"


def unrolling(client):
    actions = client.open(LOOP).about("codeAction", range=between(1, 4, 4), context={"diagnostics": []})["result"]
    return next(action for action in actions if "affine-loop-unroll" in action["title"])


def test_in_a_message_when_the_action_is_chosen(client):
    assert "edit" in client.ask("codeAction/resolve", unrolling(client))["result"]
    assert LOSS in str(client.notified("window/showMessage"))


def test_in_the_title_if_the_client_cannot_resolve(plain_client):
    assert LOSS in unrolling(plain_client)["title"]
