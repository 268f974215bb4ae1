from support.lsp_client import MODERN, URI, Client, between

from mlir_lsp.source.codes import page_path

OLD = "%a = constant 1 : i32\n%b = addi %a, %a : i32\n"
THROUGHOUT = "Update every old spelling in this file"


def quick_fixes(client, where, diagnostics=()):
    context = {"diagnostics": list(diagnostics), "only": ["quickfix"]}
    return {action["title"]: action for action in client.about("codeAction", range=where, context=context)["result"]}


def test_one_fix_and_the_whole_file(client):
    actions = quick_fixes(client.open(OLD), between(0, 6, 6))
    assert list(actions) == ["Change to 'arith.constant'", THROUGHOUT, "Add an expected-error comment"]
    resolved = client.ask("codeAction/resolve", actions[THROUGHOUT])["result"]
    texts = [edit["newText"] for edit in resolved["edit"]["documentChanges"][0]["edits"]]
    assert texts == ["%a = arith.constant 1 : i32", "%b = arith.addi %a, %a : i32"]


def test_a_client_that_cannot_resolve_and_names_its_lines_diagnostics(plain_client):
    first = plain_client.open(OLD).diagnostics()[0]
    assert len(quick_fixes(plain_client, between(0, 0, 0), [first])[THROUGHOUT]["edit"]["changes"][URI]) == 2


def test_an_expected_error_is_a_hint(client):
    (found,) = client.open("%a = constant 1 : i32 // expected-error {{unknown}}").diagnostics()
    assert found["severity"] == 4


def test_pages_are_linked_and_the_projects_settings_are_followed(tmp_path):
    settings, uri = tmp_path / "mlir-lsp.toml", (tmp_path / "in ner" / "a.mlir").as_uri()
    settings.write_text('[diagnostics]\nold-spelling = "warning"\n')
    capabilities = {
        "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
        "textDocument": MODERN["textDocument"] | {"publishDiagnostics": {"codeDescriptionSupport": True}},
    }
    with Client() as client:
        assert "mlir-lsp.toml" in str(client.initialize(capabilities).notified("client/registerCapability"))
        found = client.open(OLD, uri).diagnostics(uri)[0]
        assert (found["severity"], found["codeDescription"]["href"]) == (2, page_path("old-spelling").as_uri())
        settings.write_text('[diagnostics]\nold-spelling = "off"\n')
        client.tell("workspace/didChangeWatchedFiles", {"changes": [{"uri": settings.as_uri(), "type": 2}]})
        assert client.diagnostics(uri) == []
        settings.unlink()
        assert [d["severity"] for d in client.change(between(0, 0, 0), " ", uri).diagnostics(uri)] == [1, 1]
