import subprocess
import sys

import pytest
from support.lsp_client import Client
from support.own_dialects import FARM, OPS, in_function, write

TEXT = in_function("%0 = farm.grow %x for 3 : f32\n  farm.sow")
SOW = 'def Farm_SowOp : Farm_Op<"sow"> { let assemblyFormat = "attr-dict"; }\n'


def command(folder, *words):
    return subprocess.run([sys.executable, "-m", "mlir_lsp", *words], cwd=folder, capture_output=True, text=True)


def test_the_command_line(folder):
    main = "func.func @main() -> i32 {\n  %0 = arith.constant 7 : i32\n  return %0 : i32\n}\n"
    write(folder, FARM | {"test/a.mlir": TEXT + main})
    for name in ("check", "opt", "run"):
        done = command(folder, name, "test/a.mlir")
        assert done.returncode == 1
        assert "farm dialect of this project has no such op" in done.stdout + done.stderr
    write(folder, {"include/farm/Ops.td": OPS + SOW})
    assert "farm.grow %x for 3 : f32" in command(folder, "opt", "test/a.mlir").stdout
    write(folder, {"include/farm/Ops.td": "def ;;\n" + OPS})
    done = command(folder, "check", "test/a.mlir")
    assert done.returncode == 1
    assert "include/farm/Ops.td:1:6: error[invalid-definition]" in done.stdout
    done = command(folder, "run", "test/a.mlir")
    assert (done.returncode, done.stdout) == (1, "")
    assert "invalid-definition" in done.stderr


def published(client, uri, codes):
    """Waits for errors and warnings with just these codes."""
    while True:
        params = client.notified("textDocument/publishDiagnostics", uri=uri)
        if [each["code"] for each in params["diagnostics"] if each["severity"] <= 2] == codes:
            return params["diagnostics"]


@pytest.fixture
def client(folder):
    write(folder, FARM)
    with Client() as client:
        client.initialize().open(TEXT, (folder / "a.mlir").as_uri())
        published(client, (folder / "a.mlir").as_uri(), ["unknown-op"])
        yield client


def test_saving_rechecks_open_files(client, folder):
    uri, ops = (folder / "a.mlir").as_uri(), folder / "include/farm/Ops.td"
    ops.write_text(OPS + SOW)
    client.tell("textDocument/didSave", {"textDocument": {"uri": ops.as_uri()}})
    published(client, uri, [])
    ops.write_text(OPS + "def Oops : ;")
    client.tell("workspace/didChangeWatchedFiles", {"changes": [{"uri": ops.as_uri(), "type": 2}]})
    [error] = published(client, ops.as_uri(), ["invalid-definition"])
    assert error["range"]["start"]["line"] == OPS.count("\n")
    assert client.at("definition", 2, 8, uri)
    ops.write_text(OPS)
    published(client, ops.as_uri(), [])


def test_hover_definition_and_completion(client, folder):
    uri, type_column = (folder / "a.mlir").as_uri(), TEXT.index("!farm.f") + 7
    shown = client.at("hover", 1, 12, uri)["contents"]["value"]
    assert "Grows a \\<crop\\>" in shown
    assert "Takes one `season`. \\!\\[x\\](y)" in shown
    assert "A plot of land" in client.at("hover", 0, type_column, uri)["contents"]["value"]
    for place, line in (((1, 12), 1), ((0, type_column), 10)):
        [found] = client.at("definition", *place, uri)
        assert (found["uri"], found["range"]["start"]["line"]) == ((folder / "include/farm/Ops.td").as_uri(), line)
    for place, labels in (((1, 12), ["farm.grow", "farm.plough"]), ((0, type_column), ["!farm.field"])):
        assert [item["label"] for item in client.at("completion", *place, uri)["items"]] == labels


@pytest.mark.parametrize("scheme", ["mlir-lsp-bytecode:", "git://"])
def test_what_is_shown_in_a_files_stead_has_its_project(client, folder, scheme):
    uri = (folder / "b.mlir").as_uri().replace("file://", scheme) + "?ref=HEAD"
    published(client.open(TEXT, uri), uri, ["unknown-op"])
