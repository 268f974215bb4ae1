"""Without llvmlite, NumPy or islpy, what needs one says so, and the rest works."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.lsp_client import URI, Client, between

from mlir_lsp.source.packages import NATIVE

STENCIL = Path(__file__).parents[2] / "examples/stencil.mlir"


@pytest.fixture(autouse=True)
def hidden(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({list(NATIVE)}))\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)


@pytest.mark.parametrize(
    ("words", "package"),
    [(["run"], "llvmlite"), (["run", "--save", "out"], "numpy"), (["opt", "--affine-loop-tile"], "islpy")],
)
def test_a_command_names_the_package(words, package, tmp_path):
    command = [sys.executable, "-m", "mlir_lsp", words[0], STENCIL, *words[1:]]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1
    assert f"needs the Python package {package}" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_server_lowers_and_names_what_it_lacks():
    with Client() as client:
        client.initialize(initializationOptions={"status": True}).open(STENCIL.read_text())
        assert client.notified("mlirLsp/status")["missingPackages"] == list(NATIVE)
        actions = client.about("codeAction", range=between(5, 4, 4), context={"diagnostics": []})["result"]
        assert "disabled" not in next(action for action in actions if "lower-affine" in action["title"])
        tiling = next(action for action in actions if "tile" in action["title"])
        assert "islpy" in tiling["disabled"]["reason"]
        assert tiling["data"] == {"missingPackage": "islpy"}

        def lower_to(level, **fields):
            arguments = [{"uri": URI, **({"level": level} if level else fields)}]
            return client.ask("workspace/executeCommand", {"command": "mlirLsp.lowerTo", "arguments": arguments})

        assert lower_to("llvm")["result"]["ok"]
        error = lower_to("asm")["error"]
        assert "needs the Python package llvmlite" in error["message"]
        assert error["data"] == {"status": "error", "missingPackage": "llvmlite"}
        assert lower_to(None, passes=["affine-loop-tile"])["result"]["missingPackage"] == "islpy"
        run = {"command": "mlirLsp.run", "arguments": [{"uri": URI, "function": "main"}]}
        assert client.ask("workspace/executeCommand", run)["result"]["missingPackage"] == "llvmlite"
