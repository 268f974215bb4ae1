"""The guards that keep a check from passing without having run: on skips, on MLIR's tools and on the floors."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import support

TESTS = Path(__file__).parent
SKIPPING = """
import pytest

@pytest.mark.skipif(True, reason="marked")
def test_marked(): ...
def test_called(): pytest.skip("called")
def test_imported(): pytest.importorskip("no_such_module")
@pytest.mark.xfail
def test_expected_to_fail(): assert False
def test_passes(): ...
"""


@pytest.mark.parametrize(
    ("setting", "status", "summary"),
    [("", 0, "1 passed, 4 skipped, 1 xfailed"), ("1", 1, "3 failed, 1 passed, 2 errors")],
)
def test_a_skip_fails_when_nothing_may_be_skipped(tmp_path, setting, status, summary):
    shutil.copy(TESTS / "conftest.py", tmp_path)
    (tmp_path / "test_functions.py").write_text(SKIPPING)
    (tmp_path / "test_module.py").write_text("import pytest\npytest.importorskip('no_such_module')")
    command = [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors"]
    env = os.environ | {"MLIR_LSP_SKIP_NOTHING": setting}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == status and summary in done.stdout, done.stdout


@pytest.fixture
def fake_tool(tmp_path, monkeypatch):
    def install(script):
        (tool := tmp_path / "tool").write_text(f"#!/bin/sh\n{script}\n")
        tool.chmod(0o755)
        monkeypatch.setattr(support, "mlir_tool", lambda _: tool)

    return install


@pytest.mark.parametrize("script", ["echo 'error: x' >&2; kill -KILL $$", "echo 'error: x' >&2; exit 127", "exit 1"])
def test_a_broken_tool_gives_no_verdict(fake_tool, script):
    fake_tool(script)
    with pytest.raises(AssertionError, match="exited with"):
        support.mlir_rejects("")


def test_a_silent_tool_gives_no_output(fake_tool):
    fake_tool("exit 0")
    with pytest.raises(AssertionError, match="printed nothing"):
        support.tool_output("mlir-opt", [])
    with pytest.raises(AssertionError, match="neither a part nor its error"):
        support.mlir_reads([""])


@pytest.mark.parametrize(("ci", "status"), [("", 0), ("true", 1)])
def test_a_missing_scoreboard_fails_only_in_ci(tmp_path, ci, status):
    env = os.environ | {"CI": ci, "SCOREBOARD": str(tmp_path)}
    done = subprocess.run(["bash", TESTS.parent / ".ci/floors"], env=env, capture_output=True, text=True)
    assert done.returncode == status and f"The scoreboard is not at {tmp_path}" in done.stderr
