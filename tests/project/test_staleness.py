"""With a cache or without, the command line and the API see the files as they are."""

import os

import pytest
from support.own_dialects import codes, findings, registry_of, rescan_as_the_server, write

import mlir_lsp
from mlir_lsp.cli.main import main
from mlir_lsp.project import cache, from_ods, lookup

MAIN = 'include "mlir/IR/OpBase.td"\ndef D : Dialect { let name = "my"; }\ninclude "gen/Ops.td"\n'
IRDL = "irdl.dialect @my { irdl.operation @add }"


def op(name):
    return f'def A : Op<D, "{name}">;\n'


def ops_of(folder):
    dialect = registry_of(folder).dialect("my")
    return sorted(dialect.ops) if dialect else []


@pytest.fixture(params=["settled", "coarse clock"])
def clock(request, monkeypatch):
    """Either the time of change must show a write, or only the checksum can."""
    if request.param == "settled":
        monkeypatch.setattr(cache, "UNSETTLED_NS", 0)
    else:
        monkeypatch.setattr(cache, "UNSETTLED_NS", 1 << 70)
        monkeypatch.setattr(cache, "_status", lambda path: [1, 1, 1, 1] if os.path.exists(path) else None)


@pytest.mark.parametrize(
    ("files", "name"), [({"D.td": MAIN, "gen/Ops.td": op("add")}, "gen/Ops.td"), ({"my.irdl": IRDL}, "my.irdl")]
)
def test_a_change_that_keeps_the_size_and_the_time(folder, clock, files, name):
    write(folder, files)
    os.utime(folder / name, (1, 1))
    assert ops_of(folder) == ["my.add"]
    write(folder, {name: files[name].replace("add", "sub")})
    os.utime(folder / name, (1, 1))
    assert ops_of(folder) == ["my.sub"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("include/gen/Ops.td", "lib/gen/Ops.td"),
        ("include/gen/Ops.td", "build/gen/Ops.td"),
        ("far/gen/Ops.td", "lib/near/gen/Ops.td"),
        ("unrelated.txt", "build/gen/Ops.td"),
    ],
)
def test_an_include_that_appears_and_goes(folder, old, new):
    settings = {".gitignore": "build/\n", "mlir-lsp.toml": 'include_dirs = ["build"]\n'}
    write(folder, {"lib/D.td": MAIN, old: op("add"), **settings})
    before = ["my.add"] if old.endswith(".td") else []
    assert ops_of(folder) == before
    write(folder, {new: op("sub")})
    assert ops_of(folder) == ["my.sub"]
    (folder / new).unlink()
    assert ops_of(folder) == before


def test_an_unchanged_project_is_not_read_again(folder, monkeypatch):
    write(folder, {"D.td": MAIN, "gen/Ops.td": op("add")})
    assert ops_of(folder) == ["my.add"]
    monkeypatch.delattr(from_ods.OdsReader, "read")
    write(folder, {"a.mlir": ""})
    assert ops_of(folder) == ["my.add"]


@pytest.mark.parametrize("change", [{"gen/Ops.td": "def A : Op<;"}, {"D.td": "// Nothing is left.\n"}])
def test_what_the_editor_keeps_does_not_reach_the_command_line(folder, change):
    write(folder, {"D.td": MAIN, "gen/Ops.td": op("add")})
    rescan_as_the_server(folder)
    write(folder, change)
    rescan_as_the_server(folder)
    assert ops_of(folder) == []
    assert codes(folder, '"my.add"() : () -> ()') != []


@pytest.mark.parametrize("command", ["opt", "run"])
def test_broken_definitions_stop_only_what_may_rest_on_them(folder, command, capsys):
    program = "func.func @main() {\n  return\n}\n"
    write(folder, {"D.td": MAIN, "gen/Ops.td": op("add") + "def B : Op<;", "plain.mlir": program})
    write(folder, {"own.mlir": program + '"my.add"() : () -> ()'})
    assert findings(folder)
    assert main([command, str(folder / "plain.mlir")]) == 0
    assert main([command, str(folder / "own.mlir")]) == 1
    assert "error[invalid-definition]" in capsys.readouterr().err
    lookup.forget_projects()


def test_the_api_sees_a_change_between_calls(folder):
    write(folder, {"D.td": MAIN, "gen/Ops.td": op("add"), "a.mlir": '"my.add"() : () -> ()'})
    assert mlir_lsp.check(folder / "a.mlir") == []
    write(folder, {"gen/Ops.td": op("sub")})
    assert [found.code for found in mlir_lsp.check(folder / "a.mlir")] == ["unknown-op"]
