"""The set-ups of docs/other-editors.md, taken from that page."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest
from support import require
from support.lsp_client import URI, Client

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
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


def snippet(section):
    return re.search(rf"(?s)\n## {section}\n.*?```\w+\n(.*?)```", PAGE)[1]


def quoted(start):
    """A piece of code in the page's prose."""
    return re.search(rf"`({re.escape(start)}[^`]*)`", PAGE)[1]


def program(name):
    return require(shutil.which(name), name)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tool := tmp_path / "bin/my-opt").write_text("#!/bin/sh\necho '<stdin>:1:1: warning: from my-opt' >&2\n")
    tool.chmod(0o755)
    for folder in (sysconfig.get_path("scripts"), tool.parent):
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    Path("sum.mlir").write_text(SOURCE, encoding="utf-8")


@pytest.fixture
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "home").mkdir()
    for name in ("HOME", *(f"XDG_{kind}_HOME" for kind in ("CONFIG", "DATA", "STATE", "CACHE"))):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    return folder


def played(*command):
    """What an editor's script met."""
    met = json.loads(subprocess.check_output(command, stdin=subprocess.DEVNULL, timeout=600))
    assert met["underlined"] == "%scael"
    assert "f32" in met["hover"]
    return met


def assert_fixed_renamed_and_lowered():
    saved = Path("sum.mlir").read_text(encoding="utf-8")
    assert "%total = scf.for" in saved
    assert saved.count("%factor") == 3


def test_neovim(home):
    Path("init.lua").write_text(snippet("Neovim").replace('cmd = { "mlir-lsp" }', quoted("cmd = ")))
    played(program("nvim"), "--headless", "-u", "init.lua", "-l", HERE / "neovim.lua", "sum.mlir")
    assert_fixed_renamed_and_lowered()


def test_emacs(home):
    emacs = program("emacs")
    require(subprocess.run([emacs, "-Q", "--batch", "-l", "eglot"]).returncode == 0, "Emacs with Eglot")
    Path("init.el").write_text(snippet("Emacs").replace('(mlir-mode "mlir-lsp")', quoted("(mlir-mode ")))
    met = played(emacs, "-Q", "--batch", "-l", "init.el", "-l", HERE / "emacs.el")
    assert "arith.addf %lhs, %rhs" in met["signature"]
    assert_fixed_renamed_and_lowered()


def test_helix(home):
    (home / "helix").mkdir()
    (home / "helix/languages.toml").write_text(snippet("Helix").replace("\n\n", f"\n{quoted('args = ')}\n\n", 1))
    tmux, helix = [program("tmux"), "-f", os.devnull, "-S", "tmux.socket"], program("hx")

    def press(*keys, until):
        subprocess.run([*tmux, "send-keys", *keys], check=True)
        for _ in range(1200):
            if re.search(until, screen := subprocess.check_output([*tmux, "capture-pane", "-p"], encoding="utf-8")):
                return
            time.sleep(0.1)
        pytest.fail(f"waited in vain for {until}:\n{screen}")

    subprocess.run([*tmux, "new-session", "-d", "-x", "160", "-y", "30", helix, "sum.mlir"], check=True)
    try:
        press(until="● +3 ")
        press("]d", until="did you mean")
        press("Space", "a", until="Change to '%scale'")
        press("Enter", until="%one, %scale")
        press("Space", "k", until="%scale : f32\\s[^$]*Argument 0")
        press("Space", "r", until="rename-to:%scale")
        press("C-u", "%factor", "Enter", until="%one, %factor")
        press("/affine.for", "Enter", "Space", "a", until="lower-affine")
        press("Enter", until="scf.for")
        press(":w", "Enter", until="● +1 ")
        press("]D", "[D", until="from my-opt")
    finally:
        subprocess.run([*tmux, "kill-server"])
    assert_fixed_renamed_and_lowered()


def commit(folder):
    git = [program("git"), "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Add all"]):
        subprocess.run([*git, *words], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def test_pre_commit(tmp_path_factory, monkeypatch):
    """It installs the hooks, so it needs pip's index."""
    run = [program("pre-commit"), "run", "--all-files"]
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    clone = tmp_path_factory.mktemp("clone")
    for name in ("mlir_lsp", "grammars"):
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, clone)
    config = snippet("pre-commit").replace("CLONE_URL", str(clone)).replace("REVISION", f"'{commit(clone)}'")
    Path(".pre-commit-config.yaml").write_text(config)
    Path("loose.ttir").write_text("module   {\n}\n")
    commit(".")

    done = subprocess.run(run, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and "sum.mlir:3:" in done.stdout, done.stdout
    assert Path("loose.ttir").read_text() == "module {\n}\n"
    Path("sum.mlir").write_text(SOURCE.replace("%scael", "%acc"), encoding="utf-8")
    assert subprocess.run(run).returncode == 0


def test_the_workflow_is_valid():
    Path("mlir.yml").write_text(snippet("GitHub Actions"))
    assert subprocess.run([program("actionlint"), "mlir.yml"]).returncode == 0


def test_the_workflow_annotates_the_line():
    done = subprocess.run(shlex.split(re.search(r"run: (mlir-lsp .*)", PAGE)[1]), capture_output=True, text=True)
    assert done.returncode == 1
    assert re.search(r"^::error file=(\./)?sum.mlir,line=3\b", done.stdout, re.MULTILINE)


def test_servers_started_as_the_official_extension_starts_them():
    """It starts several in one window, where a command's name can be taken once, and asks each about every file."""
    flags = json.loads(snippet("The official MLIR extension for VS Code"))["mlir.mlir_additional_server_args"]
    start = f"import sys; from mlir_lsp.cli.main import main; sys.exit(main({flags}))"
    capabilities = {"general": {"markdown": {"parser": "marked"}}}
    with Client(start) as first, Client(start) as second:
        ours, others = (
            server.initialize(capabilities).capabilities["executeCommandProvider"]["commands"]
            for server in (first, second)
        )
        assert not set(ours) & set(others)
        [lens] = first.open("func.func @main() { return }").about("codeLens")["result"]
        assert lens["command"]["command"] in ours
        assert first.ask("workspace/executeCommand", lens["command"])["result"]["status"] == "ok"
        assert second.about("codeLens")["result"] is None
        assert "what my-opt wrote" in first.ask("mlir/convertToBytecode", {"uri": URI})["error"]["message"]
