import pytest
from support import analysed, errors
from support.fixing import assert_valid, offered

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ide.fixes.batch import edits_throughout
from mlir_lsp.source.diagnostics import apply_edits
from mlir_lsp.syntax import old_names

FUNCTION = """func.func @f(%x: f32, %i: index, %n: i64, %p: !llvm.ptr, %v: vector<4xf32>, %w: vector<2x4xf32>,
             %m: memref<4xf32>, %t: tensor<4xf32>) {{
  {}
  return
}}
"""
CHANGES = {
    "%r = constant 1 : index": "%r = arith.constant 1 : index",
    "%r = mulf %x, %x : f32": "%r = arith.mulf %x, %x : f32",
    "%r = std.dim %t, %i : tensor<4xf32>": "%r = tensor.dim %t, %i : tensor<4xf32>",
    "%r = spv.FAdd %x, %x : f32": "%r = spirv.FAdd %x, %x : f32",
    "loop.for %k = %i to %i step %i {\n  }": "scf.for %k = %i to %i step %i {\n  }",
    "%r = linalg.init_tensor [4, %i] : tensor<4x?xf32>": "%r = tensor.empty(%i) : tensor<4x?xf32>",
    "linalg.fill(%x, %m) : f32, memref<4xf32>": "linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)",
    "linalg.fill(%m, %x) : memref<4xf32>, f32": "linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)",
    "linalg.copy(%m, %m) : memref<4xf32>, memref<4xf32>": (
        "linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)"
    ),
    "%r = vector.splat %x : vector<4xf32>": "%r = vector.broadcast %x : f32 to vector<4xf32>",
    "%r = vector.extract %w[0] : vector<2x4xf32>": "%r = vector.extract %w[0] : vector<4xf32> from vector<2x4xf32>",
    "%r = vector.extractelement %v[%i : index] : vector<4xf32>": "%r = vector.extract %v[%i] : f32 from vector<4xf32>",
    "%r = vector.insertelement %x, %v[%i : index] : vector<4xf32>": (
        "%r = vector.insert %x, %v[%i] : f32 into vector<4xf32>"
    ),
    '%r = vector.reduction "add", %v : vector<4xf32> into f32': (
        "%r = vector.reduction <add>, %v : vector<4xf32> into f32"
    ),
    "%r = bufferization.to_memref %t : memref<4xf32>": (
        "%r = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>"
    ),
    "%r = bufferization.to_tensor %m : memref<4xf32>": (
        "%r = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>"
    ),
    "memref.tensor_store %t, %m : memref<4xf32>": (
        "bufferization.materialize_in_destination %t in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()"
    ),
    "%r = tensor.expand_shape %t [[0, 1]] : tensor<4xf32> into tensor<2x2xf32>": (
        "%r = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>"
    ),
    "%r = llvm.load %p : !llvm.ptr<ptr<i8>>": "%r = llvm.load %p : !llvm.ptr -> !llvm.ptr",
    "llvm.store %x, %p : !llvm.ptr<f32>": "llvm.store %x, %p : f32, !llvm.ptr",
    "%r = llvm.getelementptr %p[%n] : (!llvm.ptr<f32>, i64) -> !llvm.ptr<f32>": (
        "%r = llvm.getelementptr %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32"
    ),
    "%r = llvm.load %p : !llvm.ptr<f32> loc(unknown)": "%r = llvm.load %p : !llvm.ptr -> f32 loc(unknown)",
    "%r = vector.splat %x : vector<4xf32> loc(unknown)": "%r = vector.broadcast %x : f32 to vector<4xf32> loc(unknown)",
    "%r = vector.extract %w[0 : i32, 1 : i32] : vector<2x4xf32>": (
        "%r = vector.extract %w[0, 1] : f32 from vector<2x4xf32>"
    ),
    '%r = llvm.mlir.zero : !llvm<"i8 addrspace(3)*">': "%r = llvm.mlir.zero : !llvm.ptr<3>",
    "%r = llvm.mlir.null : !llvm.ptr<i8, 3>": "%r = llvm.mlir.zero : !llvm.ptr<3>",
    "%r = llvm.fadd %x, %x : !llvm.float": "%r = llvm.fadd %x, %x : f32",
    "%r = ub.poison : memref<4xf32, offset: ?, strides: [2]>": (
        "%r = ub.poison : memref<4xf32, strided<[2], offset: ?>>"
    ),
}


@pytest.mark.parametrize(("old", "new"), CHANGES.items())
def test_one_statement(old, new):
    assert list(offered(FUNCTION.format(old)).values()) == [FUNCTION.format(new)]


def test_mlir_accepts_the_new_spellings():
    assert_valid(*map(FUNCTION.format, CHANGES.values()))


def test_old_names_are_gone_and_new_ones_exist():
    registry = bundled_registry()
    assert [name for name in (*old_names._RENAMED, *old_names._REMOVED) if registry.op(name)] == []
    assert [new for name in old_names._RENAMED for new in old_names.new_names(name) if not registry.op(new)] == []


@pytest.mark.parametrize(("position", "is_quoted"), [("%i : index", True), ("%n : i64", False)])
def test_the_new_spelling_is_quoted_only_if_it_parses(position, is_quoted):
    (found,) = errors(analysed(FUNCTION.format(f"%r = vector.extract %v[{position}] : vector<4xf32>")))
    assert ("is now written" in found.message) == is_quoted


def test_a_removed_op_is_told_what_to_write():
    (found,) = errors(analysed("linalg.indexed_generic"))
    assert (found.code, "'linalg.index'" in found.message) == ("old-spelling", True)


def test_a_generic_op_of_a_removed_dialect_is_no_error():
    (found,) = analysed('%r = "std.constant"() {value = 1} : () -> i64').diagnostics()
    assert (found.code, "'arith.constant'" in found.message) == ("unknown-dialect", True)


def test_a_broken_op_does_not_swallow_the_old_ops_after_it():
    assert [d.code for d in errors(analysed("func @a()\nfunc @b()\nfunc @c()"))] == ["old-spelling"] * 3


def test_the_whole_file():
    text = """#next = (d0) -> (d0 + 1)
func @sum(%m: memref<4xf32>) -> f32 {
  %zero = constant 0.0 : f32 // addf stays here
  %c1 = constant 1 : index
  %sum = loop.for %i = %c1 to %c1 step %c1 iter_args(%s = %zero) -> (f32) {
    %x = load %m[%i] : memref<4xf32>
    %next = addf %s, %x : f32
    loop.yield %next : f32
  }
  return %sum : f32
}
"""
    fixed = apply_edits(text, edits_throughout(analysed(text), "Update every old spelling in this file"))
    assert_valid(fixed)
    assert "arith.constant 0.0 : f32 // addf stays here" in fixed
