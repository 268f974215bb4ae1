"""Each `// RUN: mlir-lsp opt ... | filecheck %s` line in the filecheck/ folders is a test. `not` expects failure."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import mlir_reads

from mlir_lsp.cli.main import main

FILES = sorted(Path(__file__).parents[1].glob("*/filecheck/*.mlir"))
RUN = re.compile(r"(?m)^// RUN: (not )?mlir-lsp (.*?)( 2>&1)? \| filecheck (.*)$")
RUNS = [
    pytest.param(path, *found, id=f"{path.stem}-{number}")
    for path in FILES
    for number, found in enumerate(RUN.findall(path.read_text()))
]


def words(line, path):
    return [word.replace("%s", str(path)) for word in shlex.split(line)]


def test_every_file_is_run():
    assert {run.values[0] for run in RUNS} == set(FILES)


@pytest.mark.parametrize(("path", "fails", "command", "with_errors", "checks"), RUNS)
def test_output(path, fails, command, with_errors, checks, capsys):
    status = main(words(command, path))
    out, err = capsys.readouterr()
    assert status == int(bool(fails)), err
    checker = [sys.executable, "-m", "filecheck", *words(checks, path)]
    done = subprocess.run(checker, input=err + out if with_errors else out, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(("path", "fails", "command", "with_errors", "checks"), [r for r in RUNS if not r.values[1]])
def test_mlir_accepts_the_output(path, fails, command, with_errors, checks, capsys):
    assert main(words(command, path)) == 0
    out = capsys.readouterr().out
    assert out and all(mlir_reads(out.split("// -----\n")))
