"""Each command in the guides of examples/custom-loop and examples/toy gives what the guide shows."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import mlir_reads

from mlir_lsp.cli.main import main

EXAMPLES = Path(__file__).parents[3] / "examples"
SESSIONS = [
    pytest.param(name, command, output, id=f"{name}: {command}")
    for name in ("custom-loop", "toy")
    for command, output in re.findall(r"(?m)^\$ mlir-lsp (.*)\n([^$`]*)", (EXAMPLES / name / "README.md").read_text())
]


@pytest.mark.parametrize(("name", "command", "output"), SESSIONS)
def test_the_guides_are_true(name, command, output, monkeypatch, capsys):
    monkeypatch.chdir(EXAMPLES / name)
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out == output


@pytest.mark.parametrize(("shift", "sums"), [("0", "20, 40, 60"), ("-2", "20, 40, 60"), ("1e30", "10, 20, 30")])
def test_a_shift_is_kept_within_the_signal(shift, sums, capsys):
    assert main(["run", str(EXAMPLES / "toy" / "delay.mlir"), "-e", "echo", f"--arg={shift}"]) == 0
    assert capsys.readouterr().out == f"[{sums}]\n"


def test_toy_is_checked_in_full(capsys):
    assert main(["check", str(EXAMPLES / "toy")]) == 0
    out, err = capsys.readouterr()
    assert out == "" and "Could not check" not in err


@pytest.mark.parametrize("file", ["delay.mlir", "matrices.mlir"])
def test_toy_lowers_to_affine_loops_that_mlir_accepts(file, capsys):
    guide = (EXAMPLES / "toy" / "README.md").read_text().replace("\\\n", "")
    flags = shlex.split(re.search(r"(?m)^mlir-lsp opt \S+ (.*)", guide)[1])
    assert main(["opt", str(EXAMPLES / "toy" / file), *flags]) == 0
    lowered = capsys.readouterr().out
    assert "affine.for" in lowered and not re.search(r"toy\.|tensor|linalg", lowered)
    assert mlir_reads([lowered]) != [None]


def test_an_op_without_a_rule_names_the_lowering_that_needs_one(tmp_path, capsys):
    toy = shutil.copytree(EXAMPLES / "toy", tmp_path / "toy")
    settings = toy / "mlir-lsp.toml"
    settings.write_text(settings.read_text().replace('"toy.mul" = "arith.mulf"\n', ""))
    assert main(["run", str(toy / "matrices.mlir")]) == 1
    assert "give 'lower-toy' a rule for it" in capsys.readouterr().err
