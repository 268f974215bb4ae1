"""The reader gives the values that llvm-tblgen gives. Set TABLEGEN_COMPARE_ALL=1 to compare every installed file."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import require

from mlir_lsp.tablegen.reader import Reader
from mlir_lsp.tablegen.records import Dag, Record

TBLGEN = shutil.which("llvm-tblgen-22")
INCLUDE = Path(TBLGEN or ".").resolve().parent.parent / "include"
SELF_CONTAINED = ["Dialect/Arith/IR/ArithOps.td", "Dialect/SCF/IR/SCFOps.td", "Dialect/GPU/IR/GPUOps.td"]
DIALECTS = SELF_CONTAINED
if TBLGEN and os.environ.get("TABLEGEN_COMPARE_ALL"):
    DIALECTS = sorted(str(path.relative_to(INCLUDE / "mlir")) for path in (INCLUDE / "mlir").rglob("*.td"))

pytestmark = pytest.mark.skipif(TBLGEN is None, reason="llvm-tblgen-22 is not installed")


def unnumbered(name):
    return re.sub(r"anonymous_\d+", "anonymous", name) if "anonymous_" in name else name


class Comparison:
    """Walks our records beside tblgen's JSON, matching anonymous records by where they are used."""

    def __init__(self, dump):
        self.dump = dump
        self.seen = set()

    def record(self, ours, name):
        if (ours, name) in self.seen:
            return
        self.seen.add((ours, name))
        theirs = self.dump[name]
        assert (unnumbered(ours.name), ours.anonymous) == (unnumbered(name), theirs["!anonymous"])
        assert ours.classes == tuple(dict.fromkeys(theirs["!superclasses"])), name
        assert set(ours.field_names()) == {key for key in theirs if not key.startswith("!")}, name
        for field in ours.field_names():
            self.value(ours[field], theirs[field], f"{name}.{field}")

    def value(self, ours, theirs, where):
        if isinstance(ours, Record):
            assert theirs["kind"] == "def", where
            self.record(ours, theirs["def"])
        elif isinstance(ours, Dag):
            self.value(ours.operator, theirs["operator"], where)
            assert ours.operator_name == theirs.get("name"), where
            self.value([list(argument) for argument in ours.arguments], theirs["args"], where)
        elif isinstance(ours, list):
            assert len(ours) == len(theirs), where
            for mine, other in zip(ours, theirs, strict=True):
                self.value(mine, other, where)
        elif isinstance(ours, str):
            assert unnumbered(ours) == unnumbered(theirs), where
        else:
            assert ours == theirs, where


def run_tblgen(path):
    return subprocess.run([TBLGEN, "--dump-json", "-I", INCLUDE, "-I", path.parent, path], capture_output=True)


def assert_same(records, output):
    dump = json.loads(output)
    named = {name for name, record in dump.items() if not name.startswith("!") and not record["!anonymous"]}
    assert {name for name, record in records.defs.items() if not record.anonymous} == named
    comparison = Comparison(dump)
    for name in named:
        comparison.record(records.defs[name], name)


@pytest.fixture(scope="module")
def reader():
    return Reader([INCLUDE])


@pytest.mark.parametrize("name", DIALECTS)
def test_installed_dialect(name, reader):
    path = INCLUDE / "mlir" / name
    require(path.exists(), "MLIR's .td files (libmlir-22-dev)")
    result = run_tblgen(path)
    if result.returncode == 1 and name not in SELF_CONTAINED:
        pytest.skip("llvm-tblgen cannot read this file by itself")
    assert result.returncode == 0, result.stderr.decode()
    assert_same(reader.read(path), result.stdout)


@pytest.mark.parametrize("name", ["operators", "statements"])
def test_language_sample(name, reader):
    path = Path(__file__).parent / "reader_samples" / f"{name}.td"
    result = run_tblgen(path)
    assert result.returncode == 0, result.stderr.decode()
    assert_same(reader.read(path), result.stdout)
