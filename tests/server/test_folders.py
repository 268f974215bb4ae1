"""The editor's folders come and go, and their dialects with them."""

from support.lsp_client import MODERN, Client
from support.own_dialects import FARM, in_function, write

REFRESHED = ("semanticTokens", "inlayHint", "codeLens")


def wait_for_codes(client, uri, codes):
    def has_them(message):
        params = message.get("params") or {}
        found = params.get("diagnostics") if params.get("uri") == uri else None
        return found is not None and {each["code"] for each in found if each["severity"] <= 2} == codes

    client.take(has_them)


def test_a_folder_is_added_and_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("MLIR_LSP_CACHE_DIR", str(tmp_path / "cache"))
    farm = tmp_path / "farm"
    broken = 'include "farm/Base.td"\ndef Oops : ;'
    write(farm, FARM | {"include/farm/Broken.td": broken, "lib/b.ttir": "func.func private @harvest()", "test/x": ""})
    uri, folder = (farm / "test/a.mlir").as_uri(), {"uri": farm.as_uri(), "name": "farm"}
    broken_uri = (farm / "include/farm/Broken.td").as_uri()

    def change(added, removed):
        client.unread.clear()
        client.tell("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": removed}})
        return [symbol["name"] for symbol in client.ask("workspace/symbol", {"query": "harvest"})["result"]]

    with Client() as client:
        client.initialize(MODERN | {"workspace": {name: {"refreshSupport": True} for name in REFRESHED}})
        assert client.capabilities["workspace"]["workspaceFolders"]["changeNotifications"]
        client.open(in_function("%0 = farm.grow %i for 3 : f32"), uri)
        wait_for_codes(client, uri, {"unknown-dialect"})

        assert change([folder], []) == ["@harvest"]
        wait_for_codes(client, uri, {"type-mismatch"})
        wait_for_codes(client, broken_uri, {"invalid-definition"})
        for name in REFRESHED:
            asked = client.take(lambda message, name=name: message.get("method") == f"workspace/{name}/refresh")
            assert "params" not in asked
        assert "foldingRange/refresh" not in str(client.unread)

        assert change([], [folder | {"uri": f"{farm.as_uri()}/"}]) == []
        wait_for_codes(client, uri, {"unknown-dialect"})
        wait_for_codes(client, broken_uri, set())
