"""The packaged extension in real VS Code, on a Python with none of our packages.

It is one test, so that one session, on one worker, serves every scene of vscode-extension/test/scenes.mjs.
Screenshots are left in its temporary folder.
"""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import warnings
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from support import mlir_tool, require

EXTENSION = Path(__file__).parents[2] / "vscode-extension"
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
    "workbench.reduceMotion": "on",
    "window.commandCenter": False,
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "editor.stickyScroll.enabled": False,
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
}


@contextmanager
def code_server(prefix, home, vsix, settings):
    """Gives its address."""
    (home / "User").mkdir(parents=True)
    (home / "User" / "settings.json").write_text(json.dumps(settings))
    command = [prefix / "bin/node", prefix / "share/code-server/out/node/entry.js", "--config", home / "config.yaml"]
    command += ["--user-data-dir", home, "--extensions-dir", home / "extensions"]
    command += ["--disable-telemetry", "--disable-update-check"]
    path = os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("mlir-lsp", path=folder))
    # VSCODE_CLI keeps a login shell from setting PATH again.
    changes = {"EXTENSIONS_GALLERY": "{}", "XDG_DATA_HOME": str(home), "PATH": path, "VSCODE_CLI": "1"}
    environment = {**os.environ, **changes}
    subprocess.run([*command, "--install-extension", vsix], env=environment, check=True, timeout=300)
    command += ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def write_script(path, line):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)


def play(folder, prefix, browser, vsix):
    """Why each scene failed, or None."""
    opt, workspace, bare = mlir_tool("mlir-opt"), folder / "my project", folder / "bare"
    shutil.copytree(Path(__file__).with_name("workspace"), workspace)
    subprocess.run([opt, "--emit-bytecode", "twice.mlir", "-o", "packed.mlirbc"], cwd=workspace, check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bare], check=True)
    (workspace / "torn.mlirbc").write_bytes((workspace / "packed.mlirbc").read_bytes()[:40])
    own = workspace / ".vscode"
    write_script(own / "old-python", """echo '["python", 3, 9]'""")
    write_script(own / "own-server", f'touch "$0.started"; exec {shlex.quote(sys.executable)} -m mlir_lsp')
    (own / "settings.json").write_text('{"mlirLsp.pythonPath": "${workspaceFolder}/.vscode/old-python"}')
    settings = {**SETTINGS, "mlirLsp.pythonPath": str(bare / "bin/python"), "mlirLsp.optTool": str(opt)}

    with code_server(prefix, folder / "home", vsix, settings) as address:
        page = f"{address}/?folder={quote(str(workspace))}"
        drive = ["node", EXTENSION / "test/drive.mjs", browser, page, workspace, folder]
        done = subprocess.run(drive, stdout=subprocess.PIPE, timeout=1800)
    return {"session": "the driver stopped; see its output"} if done.returncode else json.loads(done.stdout)


def test_a_session(tmp_path, subtests):
    prefix = Path(require(os.environ.get("MLIR_LSP_CODE_SERVER"), "code-server (set MLIR_LSP_CODE_SERVER)"))
    browser = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    require(shutil.which("npm") and (EXTENSION / "node_modules").is_dir(), "the extension's npm packages (npm ci)")
    opt, vsix = mlir_tool("mlir-opt"), tmp_path / "extension.vsix"
    subprocess.run(["npm", "run", "package", "--", "--out", vsix], cwd=EXTENSION, check=True, timeout=600)

    failures = play(folder := tmp_path / "first", prefix, browser, vsix)
    # A busy VS Code now and then drops a key. A fault of ours fails both times.
    if any(failures.values()):
        warnings.warn(f"playing the session again, after: {failures}", stacklevel=1)
        failures = play(folder := tmp_path / "second", prefix, browser, vsix)

    assert failures
    for scene, failure in failures.items():
        with subtests.test(scene):
            assert failure is None, f"{failure}\nSee {folder / scene}-failed.png"
    assert "arith.muli" in subprocess.check_output([opt, folder / "my project" / "packed.mlirbc"], text=True)
