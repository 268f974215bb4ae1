"""The packaged extension in real VS Code, on a Python with none of our packages.

It is one test, so that one session, on one worker, serves every scene in vscode-extension/test/scenes.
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
    "workbench.quickOpen.closeOnFocusLost": False,
    "workbench.reduceMotion": "on",
    "window.commandCenter": False,
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "editor.stickyScroll.enabled": False,
    "telemetry.telemetryLevel": "off",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
}


@contextmanager
def code_server(prefix, home, vsix, settings, variables):
    """Gives its address."""
    (home / "User").mkdir(parents=True)
    (home / "User" / "settings.json").write_text(json.dumps(settings))
    command = [prefix / "bin/node", prefix / "share/code-server/out/node/entry.js", "--config", home / "config.yaml"]
    command += ["--user-data-dir", home, "--extensions-dir", home / "extensions"]
    command += ["--disable-telemetry", "--disable-update-check"]
    # VSCODE_CLI keeps a login shell from setting PATH again.
    environment = {**os.environ, "EXTENSIONS_GALLERY": "{}", "XDG_DATA_HOME": str(home), "VSCODE_CLI": "1", **variables}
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


def furnish(workspace, opt):
    """Adds what cannot be committed. The scenes move the programs in `.spare` to where they will be found."""
    shutil.copytree(Path(__file__).with_name("workspace"), workspace)
    for source, packed in (("twice.mlir", "packed.mlirbc"), ("pick.mlir", ".rebuilt")):
        subprocess.run([opt, "--emit-bytecode", source, "-o", packed], cwd=workspace, check=True)
    old = [opt, "--emit-bytecode", "--emit-bytecode-version=1", "twice.mlir", "-o", "old.mlirbc"]
    subprocess.run(old, cwd=workspace, check=True)
    (workspace / "torn.mlirbc").write_bytes((workspace / "packed.mlirbc").read_bytes()[:40])
    steps = "".join(f"  %{n + 1} = arith.addi %{n}, %0 : i32\n" for n in range(11_000))
    (workspace / "long.mlir").write_text(f"func.func @long(%0: i32) -> i32 {{\n{steps}  return %11000 : i32\n}}\n")
    bare, spare = workspace.with_name("bare"), workspace / ".spare"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bare], check=True)
    write_script(spare / "python3", """echo '["python", 3, 9]'""")
    write_script(spare / "python3.12", f'exec {shlex.quote(str(bare / "bin/python"))} "$@"')
    write_script(spare / "mlir-lsp", f': > "$0.started"; exec {shlex.quote(sys.executable)} -m mlir_lsp')
    write_script(workspace / ".vscode/old-python", """echo '["python", 3, 8]'""")
    (workspace / ".vscode/settings.json").write_text('{"mlirLsp.pythonPath": "${workspaceFolder}/.vscode/old-python"}')
    (workspace / ".path").mkdir()


def test_a_session(tmp_path, subtests):
    prefix = Path(require(os.environ.get("MLIR_LSP_CODE_SERVER"), "code-server (set MLIR_LSP_CODE_SERVER)"))
    browser = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    require(shutil.which("npm") and (EXTENSION / "node_modules").is_dir(), "the extension's npm packages (npm ci)")
    opt, vsix, workspace = mlir_tool("mlir-opt"), tmp_path / "extension.vsix", tmp_path / "my project"
    subprocess.run(["npm", "run", "package", "--", "--out", vsix], cwd=EXTENSION, check=True, timeout=600)
    furnish(workspace, opt)

    settings = {**SETTINGS, "mlirLsp.optTool": str(opt)}
    # The scenes decide which programs are on PATH, and which packages pip may install.
    variables = {"PATH": str(workspace / ".path"), "PIP_CONSTRAINT": (workspace / ".constraints").as_uri()}
    with code_server(prefix, tmp_path / "home", vsix, settings, variables) as address:
        page = f"{address}/?folder={quote(str(workspace))}"
        drive = ["node", EXTENSION / "test/drive.mjs", browser, page, workspace, tmp_path]
        failures = json.loads(subprocess.check_output(drive, timeout=1800))

    assert failures
    for scene, failure in failures.items():
        with subtests.test(scene):
            assert failure is None, f"{failure}\nSee {tmp_path / scene}-failed.png"
    assert "arith.muli" in subprocess.check_output([opt, workspace / "packed.mlirbc"], text=True)
