"""The set-ups of docs/other-editors.md, taken from that page."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tomllib
from pathlib import Path

import pytest
from support import require

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/other-editors.md").read_text(encoding="utf-8")
# The wide characters come before the mistake, so that a wrong position encoding shows.
SOURCE = """\
func.func @sum(%scale: f32) -> f32 {
  %total = affine.for %i = 0 to 100 iter_args(%acc = %scale) -> f32 {
    %one = arith.constant {note = "é😀"} 1.0 : f32 %next = arith.addf %one, %scael : f32
    affine.yield %next : f32
  }
  return %total : f32
}
"""


def snippet(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    Path("sum.mlir").write_text(SOURCE, encoding="utf-8")


def test_neovim_fixes_hovers_renames_and_lowers(tmp_path):
    nvim = require(os.environ.get("MLIR_LSP_NVIM") or shutil.which("nvim"), "Neovim (set MLIR_LSP_NVIM)")
    Path("init.lua").write_text(snippet("lua"))
    homes = {f"XDG_{kind}_HOME": str(tmp_path / "home") for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    command = [nvim, "--headless", "-u", "init.lua", "-l", Path(__file__).with_name("neovim.lua"), "sum.mlir"]
    met = json.loads(subprocess.check_output(command, env=os.environ | homes, stdin=subprocess.DEVNULL, timeout=600))
    assert met["underlined"] == "%scael"
    assert "f32" in met["hover"]
    saved = Path("sum.mlir").read_text(encoding="utf-8")
    assert "%total = scf.for" in saved
    assert saved.count("%factor") == 3


def test_helix_is_given_a_server_that_exists():
    settings = tomllib.loads(snippet("toml"))
    (name,) = settings["language"][0]["language-servers"]
    assert shutil.which(settings["language-server"][name]["command"])


def test_the_hook_fails_on_an_error_and_passes_once_it_is_mended():
    hook = dict(re.findall(r"(?m)^[- ] (\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
    assert f"id: {hook['id']}" in snippet("yaml")
    assert re.search(hook["files"], "sum.mlir")
    command = [*shlex.split(hook["entry"]), "sum.mlir"]
    assert subprocess.run(command).returncode == 1
    Path("sum.mlir").write_text(SOURCE.replace("%scael", "%acc"), encoding="utf-8")
    assert subprocess.run(command).returncode == 0


def test_the_workflow_annotates_the_line():
    done = subprocess.run(shlex.split(re.search(r"run: (mlir-lsp .*)", PAGE)[1]), capture_output=True, text=True)
    assert done.returncode == 1
    assert re.search(r"^::error file=(\./)?sum.mlir,line=3\b", done.stdout, re.MULTILINE)
