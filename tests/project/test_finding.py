import os
from pathlib import Path

import pytest
from support.own_dialects import BASE, FARM, OPS, registry_of, write

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.project import cache, includes, listing, scan
from mlir_lsp.project.roots import Root, find_root


def test_a_project_without_definitions_has_the_bundled_registry(folder):
    write(folder, {"Target.td": 'include "llvm/Target.td"\ndef X : Register<;'})
    assert registry_of(folder) is bundled_registry()


def test_ignored_and_hidden_files_are_left_out(folder):
    names = ["a.td", "build/b.td", ".cache/c.td", "lib/gen_d.td", "lib/gen_kept.td", "gen_e.td"]
    write(folder, dict.fromkeys(names, "") | {".gitignore": "/build/\n!\n", "lib/.gitignore": "gen_*\n!gen_kept.td"})
    (folder / "loop").symlink_to(folder)
    found = listing.find_sources(find_root(folder)).tablegen
    assert [os.path.relpath(path, folder) for path in found] == ["a.td", "gen_e.td", "lib/gen_kept.td"]


def test_a_cached_listing_notices_a_new_file(folder, monkeypatch):
    monkeypatch.setattr(listing, "_WORTH_CACHING", 0)
    write(folder, {"lib/a.td": ""})
    for each in (folder, folder / "lib"):
        os.utime(each, (1, 1))
    monkeypatch.setattr(cache, "UNSETTLED_NS", 0)
    root = find_root(folder)
    assert len(listing.find_sources(root).tablegen) == 1
    assert cache.load("files", str(root))
    write(folder, {"lib/b.td": ""})
    assert len(listing.find_sources(root).tablegen) == 2


def test_roots(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path, {".git/x": "", "p/.git/x": "", "p/sub/.git": "", "p/own/mlir-lsp.toml": "", "q/CMakeLists.txt": ""})
    roots = {name: find_root(tmp_path / name).folder for name in ("p/a/b", "p/sub/a", "p/own/a", "q/a", "r/a")}
    assert [os.path.relpath(path, tmp_path) for path in roots.values()] == ["p", "p/sub", "p/own", "q", "r/a"]
    assert find_root(tmp_path / "p/sub", [tmp_path / "p"]).folder == str(tmp_path / "p")
    assert find_root(tmp_path, [tmp_path]) == Root(str(tmp_path), 0)


def test_a_home_folder_is_not_walked(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path, FARM)
    assert registry_of(tmp_path) is bundled_registry()


def test_includes_are_sought_in_order(folder, tmp_path_factory, monkeypatch):
    outside = tmp_path_factory.mktemp("outside")
    for name in ("stated", "built", "installed"):
        write(outside / name, {"farm/Base.td": BASE.replace('"farm"', f'"{name}"')})
    write(folder, FARM | {"include/farm/Ops.td": f'include "mlir/IR/OpBase.td"\n{OPS}'})
    assert registry_of(folder).op("farm.grow")
    monkeypatch.setenv(includes.INSTALLED_VARIABLE, str(outside / "installed"))
    assert registry_of(folder).op("installed.grow")
    commands = f'--- !FileInfo:\n  filepath: "x.td"\n  includes: "{outside}/none;{outside}/built"\n'
    write(folder, {f"build/{includes.COMPILE_COMMANDS}": commands, ".gitignore": "build"})
    assert registry_of(folder).op("built.grow")
    write(folder, {"mlir-lsp.toml": f'include_dirs = ["{outside}/stated"]'})
    assert registry_of(folder).op("stated.grow")


def test_the_cache_spares_a_scan_until_a_file_changes(folder, monkeypatch):
    write(folder, FARM)
    registry_of(folder)
    with monkeypatch.context() as patched:
        patched.setattr(scan, "scan", None)
        assert registry_of(folder).op("farm.grow")
    write(folder, {"include/farm/Ops.td": OPS.replace('"grow"', '"sow"')})
    assert registry_of(folder).op("farm.sow")


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b.replace(b"grow", b"glow")])
def test_a_damaged_cache_is_made_again(folder, damage):
    write(folder, FARM)
    registry_of(folder)
    [path] = Path(os.environ[cache.FOLDER_VARIABLE]).iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert registry_of(folder).op("farm.grow")


def test_the_cache_need_not_be_writable(folder, monkeypatch):
    write(folder, FARM | {"file": ""})
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(folder / "file" / "cache"))
    assert registry_of(folder).op("farm.grow")
