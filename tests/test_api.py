import subprocess
import sys

import numpy
import pytest

import mlir_lsp

SCALE = """func.func @scale(%in: memref<?xf32>, %out: memref<?xf32>, %by: f32, %n: index) -> (f32, i1) {
  affine.for %i = 0 to %n {
    %x = affine.load %in[%i] : memref<?xf32>
    %y = arith.mulf %x, %by : f32
    affine.store %y, %out[%i] : memref<?xf32>
  }
  %done = arith.constant true
  return %by, %done : f32, i1
}"""


def test_importing_loads_nothing_else():
    code = "import sys, mlir_lsp; print([name for name in sys.modules if name.startswith(('mlir_lsp.', 'numpy'))])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
    assert not hasattr(mlir_lsp, "nothing")


def test_check_takes_text_or_a_path(tmp_path):
    assert mlir_lsp.check(SCALE) == []
    (path := tmp_path / "a.mlir").write_text("func.func @f() -> i32 {\n  return %x : i32\n}")
    [found] = mlir_lsp.check(path)
    assert (found.line, found.column, found.severity) == (2, 10, "error") and "%x" in str(found)


def test_lower():
    assert "scf.for" in mlir_lsp.lower(SCALE, "scf")
    assert "fmul float" in mlir_lsp.lower(SCALE, "llvm-ir")
    with pytest.raises(mlir_lsp.Error, match=r"nothing lowers 'my\.op'") as raised:
        mlir_lsp.lower('func.func @f() {\n  "my.op"() : () -> ()\n  return\n}')
    assert raised.value.line == 2
    with pytest.raises(ValueError, match="the levels are"):
        mlir_lsp.lower(SCALE, "low")


def test_results_come_back_and_only_written_arrays_change():
    given, whole = numpy.array([0.1, 0.5]), numpy.zeros(4, numpy.float32)
    assert mlir_lsp.call(SCALE, "scale", given, whole[::2], 2.0, 2) == (2.0, True)
    assert whole.tolist() == [numpy.float32(0.2), 0, 1, 0] and given[0] == 0.1


def test_a_tensor_argument_is_never_written(capsys):
    text = """func.func @twice(%t: tensor<2x3xi32>) -> tensor<3x2xi32> {
      vector.print str "hello"
      %sum = linalg.add ins(%t, %t : tensor<2x3xi32>, tensor<2x3xi32>) outs(%t : tensor<2x3xi32>) -> tensor<2x3xi32>
      %e = tensor.empty() : tensor<3x2xi32>
      %r = linalg.transpose ins(%sum : tensor<2x3xi32>) outs(%e : tensor<3x2xi32>) permutation = [1, 0]
      return %r : tensor<3x2xi32>
    }"""
    given = numpy.arange(6, dtype=numpy.int32).reshape(2, 3)
    result = mlir_lsp.call(text, "twice", given)
    assert result.dtype == numpy.int32 and (result == 2 * given.T).all() and given[1, 2] == 5
    assert "hello" in capsys.readouterr().out


def test_views_vectors_and_types_that_numpy_lacks():
    text = """func.func @f(%m: memref<3x3xi64>, %b: bf16, %v: vector<2x2xf16>, %z: complex<f32>)
        -> (memref<2xi64, strided<[3], offset: 4>>, bf16, vector<2x2xf16>, complex<f32>) {
      %s = memref.subview %m[1, 1] [2, 1] [1, 1] : memref<3x3xi64> to memref<2xi64, strided<[3], offset: 4>>
      return %s, %b, %v, %z : memref<2xi64, strided<[3], offset: 4>>, bf16, vector<2x2xf16>, complex<f32>
    }"""
    column, b, v, z = mlir_lsp.call(text, "f", numpy.arange(9).reshape(3, 3), 1.5, [[1, 2], [3, 4]], 1 + 2j)
    assert (column.tolist(), b, v.tolist(), z) == ([4, 7], 1.5, [[1, 2], [3, 4]], 1 + 2j)


def test_a_fault_names_its_line_and_changes_nothing():
    out = numpy.zeros(4, numpy.float32)
    with pytest.raises(mlir_lsp.Fault, match="out of bounds") as raised:
        mlir_lsp.call(SCALE, "scale", [1, 2], out, 1, 3)
    assert raised.value.line == 3 and not out.any()


def test_arrays_that_cannot_be_updated():
    same = numpy.ones(2, numpy.float32)
    with pytest.raises(ValueError, match="shares memory with argument 1"):
        mlir_lsp.call(SCALE, "scale", same, same, 2, 2)
    with pytest.raises(TypeError, match="float32, not of int64"):
        mlir_lsp.call(SCALE, "scale", same, numpy.zeros(2, numpy.int64), 2, 2)
    with pytest.raises(TypeError, match="not str"):
        mlir_lsp.call(SCALE, "scale", "a.npy")


def test_a_split_file_is_read_as_its_run_line_reads_it():
    function = "func.func @{}() -> i32 {{\n  %c = arith.constant {} : i32\n  return %c : i32\n}}\n"
    parts = [function.format("f", 1), function.format("f", 2) + function.format("g", 3)]
    source = "// RUN: mlir-opt %s -split-input-file\n" + "// ----- // next\n".join(parts)
    assert mlir_lsp.check(source) == []
    assert (mlir_lsp.call(source, "f"), mlir_lsp.call(source, "g")) == (1, 3)
    assert [part.count("llvm.func") for part in mlir_lsp.lower(source).split("// -----\n")] == [1, 2]
    with pytest.raises(mlir_lsp.Error) as caught:
        mlir_lsp.call(source.replace("3 : i32", "3 : f32"), "g")
    assert caught.value.line == 12


def test_an_expected_error_is_not_reported():
    assert mlir_lsp.check("%b = arith.addi %a, %a : i32 // expected-error {{undeclared}}") == []
