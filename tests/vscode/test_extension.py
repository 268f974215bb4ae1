"""The packaged extension in real VS Code. Screenshots are left in the test's temporary folder."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from lsp_client import SERVE
from support import require

EXTENSION = Path(__file__).parents[2] / "vscode-extension"
SOURCE = """\
// The sum of 0 to 99, each scaled.
func.func @sum(%scale: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %total = affine.for %i = 0 to 100 iter_args(%acc = %zero) -> f32 {
    %n = arith.index_cast %i : index to i32
    %x = arith.sitofp %n : i32 to f32
    %step = arith.mulf %scael, %x : f32
    %next = arith.addf %acc, %step : f32
    affine.yield %next : f32
  }
  return %total : f32
}
"""
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
}


@contextmanager
def code_server(prefix, home, vsix):
    """Gives its address."""
    (home / "User").mkdir(parents=True)
    (home / "User" / "settings.json").write_text(json.dumps(SETTINGS))
    command = [prefix / "bin/node", prefix / "share/code-server/out/node/entry.js", "--config", home / "config.yaml"]
    command += ["--user-data-dir", home, "--extensions-dir", home / "extensions"]
    command += ["--disable-telemetry", "--disable-update-check"]
    environment = {**os.environ, "EXTENSIONS_GALLERY": "{}", "XDG_DATA_HOME": str(home)}
    subprocess.run([*command, "--install-extension", vsix], env=environment, check=True, timeout=300)
    command += ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy", "--disable-workspace-trust"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def test_squiggle_completion_run_lowering_and_hover(tmp_path):
    prefix = Path(require(os.environ.get("MLIR_LSP_CODE_SERVER"), "code-server (set MLIR_LSP_CODE_SERVER)"))
    browser = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    require(shutil.which("npm") and (EXTENSION / "node_modules").is_dir(), "the extension's npm packages (npm ci)")
    vsix, workspace = tmp_path / "extension.vsix", tmp_path / "my project"
    subprocess.run(["npm", "run", "package", "--", "--out", vsix], cwd=EXTENSION, check=True, timeout=300)
    program = workspace / ".venv" / "bin" / "mlir-lsp"
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, '-c', SERVE])}\n")
    program.chmod(0o755)
    (workspace / "sum.mlir").write_text(SOURCE)

    with code_server(prefix, tmp_path / "home", vsix) as address:
        drive = ["node", EXTENSION / "test/drive.mjs", browser, f"{address}/?folder={quote(str(workspace))}", tmp_path]
        output = subprocess.run(drive, stdout=subprocess.PIPE, text=True, check=True, timeout=600).stdout

    saved = (workspace / "sum.mlir").read_text()
    assert "arith.mulf %scale, %x" in saved
    assert "%total = scf.for %i" in saved
    assert "7.425000e+03" in output
