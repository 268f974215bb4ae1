import os
import subprocess
import sys
from pathlib import Path

import pytest

from mlir_lsp.cli.main import main

STENCIL = str(Path(__file__).parents[2] / "examples/stencil.mlir")


def redirected(command, redirection):
    words = [sys.executable, "-m", "mlir_lsp", command, STENCIL]
    return subprocess.run(["sh", "-c", f'"$@" {redirection}', "sh", *words], capture_output=True, text=True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["opt", "run"])
def test_a_full_disk_is_named(command):
    done = redirected(command, ">/dev/full")
    assert (done.returncode, done.stderr) == (1, "mlir-lsp: error: cannot go on: No space left on device\n")


@pytest.mark.parametrize("command", ["opt", "run", "check"])
def test_output_may_be_closed(command):
    assert redirected(command, ">&-").returncode == 0


def test_flags_may_stand_between_paths(capsys):
    assert main(["check", STENCIL, "--hints", STENCIL.replace("stencil.mlir", "toy")]) == 0
    assert "1 file" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("word", "status", "said"), [("help", 0, "commands:"), (STENCIL, 2, "must come before"), ("chek", 2, "unknown")]
)
def test_a_word_that_is_no_command(word, status, said, capsys):
    with pytest.raises(SystemExit, match=str(status)):
        main([word])
    assert said in "".join(capsys.readouterr())
