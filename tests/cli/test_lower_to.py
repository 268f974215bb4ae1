import re
import runpy
from pathlib import Path

import numpy
import pytest
from support.running import output_of
from support.samples import MATMUL

from mlir_lsp.cli.main import main
from mlir_lsp.transforms import cse

ROOT = Path(__file__).parents[2]


@pytest.fixture
def command(tmp_path, capsys):
    def run(name, text, *flags):
        (path := tmp_path / "it's here.mlir").write_text(text)
        return main([name, str(path), *flags]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(("level", "product"), [("affine", "arith.mulf"), ("llvm", "llvm.fmul"), ("llvm-ir", "fmul")])
def test_lines_name_their_source(command, level, product):
    _, out, _ = command("opt", MATMUL, f"--lower-to={level}", "--print-source-lines")
    assert {line[-6:] for line in out.splitlines() if product in line} == {"line 4"}


def test_a_pass_that_leaves_invalid_ir_is_named_at_the_source(command, monkeypatch):
    def spoil(rewriter, root):
        product = next(op for op in root.walk() if op.name == "arith.mulf")
        rewriter.set_operands(product, product.operands[:1])

    monkeypatch.setattr(cse, "eliminate_common_subexpressions", spoil)
    flags = "--convert-elementwise-to-linalg --one-shot-bufferize --convert-linalg-to-loops --cse --lower-to=llvm"
    status, _, err = command("opt", MATMUL, *flags.split())
    assert status == 1 and ".mlir:4:3:" in err and "'cse' left invalid IR" in err


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--convert-scf-to-cf --convert-to-llvm", "add 'lower-affine' before 'convert-scf-to-cf'"),
        ("--convert-scf-to-cf --lower-affine --convert-to-llvm", "'convert-scf-to-cf' ran too early"),
        ("--convert-to-llvm --lower-affine --convert-scf-to-cf --convert-to-llvm", None),
        ("--lower-affine", None),
    ],
)
def test_missing_passes(command, flags, advice):
    text = "func.func @f(%n: index) { affine.for %i = 0 to 4 { vector.print %i : index }  return }"
    status, _, err = command("opt", text, *flags.split(), *["--reconcile-unrealized-casts"] * (" " in flags))
    assert status == 0 and (advice in err if advice else not err)


def test_casts_that_are_left(command):
    text = """llvm.func @f(%x: i64) -> i64 {
      %i = builtin.unrealized_conversion_cast %x : i64 to index
      %y = builtin.unrealized_conversion_cast %i : index to f64
      %z = llvm.fptosi %y : f64 to i64
      llvm.return %z : i64
    }"""
    assert "add 'reconcile-unrealized-casts' at the end" in command("opt", text, "--convert-to-llvm")[2]
    assert "cannot lower as it stands" in command("opt", text, "--reconcile-unrealized-casts")[2]


def test_results_are_saved(command, tmp_path):
    text = """func.func @main(%m: memref<2xi8>, %kept: memref<2xi8>, %x: i8) -> i8 {
      affine.store %x, %m[1] : memref<2xi8>
      return %x : i8
    }"""
    flags = "--arg", "1", "--arg", "1", "--arg", "7", "--save"
    assert command("run", text, *flags, str(tmp_path / "out")) == (0, "", "")
    saved = {path.stem: numpy.load(path).tolist() for path in (tmp_path / "out").iterdir()}
    assert saved == {"result1": 7, "argument1": [1, 7]}
    assert "cannot save to" in command("run", text, *flags, str(tmp_path / "out" / "result1.npy"))[2]


def test_large_buffers_start_on_a_cache_line():
    text = """func.func @main(%size: index) -> index {
      %m = memref.alloc(%size) : memref<?xi8>
      %address = memref.extract_aligned_pointer_as_index %m : memref<?xi8> -> index
      memref.dealloc %m : memref<?xi8>
      return %address : index
    }"""
    assert int(output_of(text, str(50_000_001))) % 64 == 0


def test_the_documented_passes_are_the_registered_ones():
    page = (ROOT / "docs" / "lowering.md").read_text(encoding="utf-8")
    with_table = runpy.run_path(str(ROOT / "tools" / "generate_passes.py"))["with_table"]
    assert with_table(page) == page, "run tools/generate_passes.py"


def test_the_documented_python_example():
    page, names = (ROOT / "docs" / "running.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], names)
    assert names["values"].sum() == 6
