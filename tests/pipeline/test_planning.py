import pytest
from support import module_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline import planning
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.rewrite.errors import PassError

LOOP = """func.func @f(%m: memref<4xf32>, %x: f32) {
  affine.for %i = 0 to 4 { affine.store %x, %m[%i] : memref<4xf32> }
  return
}"""


def plan(text, level, checks=False):
    return [step.pass_.name for step in planning.lower(PassManager(module_of(text), bundled_registry()), level, checks)]


def test_each_level_adds_the_passes_that_its_ops_call_for():
    assert plan(LOOP, "affine") == []
    assert plan(LOOP, "scf") == ["lower-affine"]
    assert plan(LOOP, "cf") == ["lower-affine", "convert-scf-to-cf"]
    assert plan(LOOP, "llvm", True) == ["lower-affine", "insert-runtime-checks", "convert-scf-to-cf", "convert-to-llvm"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"unknown.op"(%i) : (index) -> ()', "nothing lowers 'unknown.op' to the llvm level"),
        ("%y = builtin.unrealized_conversion_cast %i : index to f32", "%y from 'index' to 'f32': .* still uses it"),
        ("%z = arith.addf %s, %s : f8E5M2", "'arith.addf' cannot be lowered: LLVM cannot compute with 'f8E5M2'"),
    ],
)
def test_what_cannot_be_lowered_is_named_at_its_source(line, message):
    use = "vector.print %y : f32" if "%y" in line else ""
    text = f"func.func @f(%i: index, %s: f8E5M2) {{\n{line}\n{use}\nreturn\n}}"
    with pytest.raises(PassError, match=message) as raised:
        plan(text, "llvm")
    assert text[slice(*raised.value.origin)] == line


MATMUL = """!m = memref<8x16xf32>
func.func {visibility} @mm(%a: memref<8x4xf32>, %b: memref<4x16xf32>, %c: !m {promise}) {{
  linalg.matmul ins(%a, %b : memref<8x4xf32>, memref<4x16xf32>) outs(%c : !m)
  return
}}
func.func @main() {{
  %a = memref.alloc() : memref<8x4xf32>
  %b = memref.alloc() : memref<4x16xf32>
  %c = memref.alloc() : !m
  {use}
  return
}}"""
SIGNATURE = "(memref<8x4xf32>, memref<4x16xf32>, !m) -> ()"
CALL = f"call @mm(%a, %b, %c) : {SIGNATURE}"


@pytest.mark.parametrize(
    ("visibility", "promise", "use", "is_whole_program", "is_reordered"),
    [
        ("", "", CALL, False, False),
        ("", "", CALL, True, True),
        ("", "{llvm.noalias}", "", False, True),
        ("private", "", CALL, False, True),
        ("private", "", "", False, False),
        ("private", "", f"{CALL}\n%f = func.constant @mm : {SIGNATURE}", False, False),
    ],
)
def test_loops_are_reordered_only_if_no_caller_can_tell(visibility, promise, use, is_whole_program, is_reordered):
    module = module_of(MATMUL.format(visibility=visibility, promise=promise, use=use))
    list(planning.lower(PassManager(module, bundled_registry()), "scf", is_whole_program=is_whole_program))
    trips = [op.operands[1].defining_op.attributes["value"].value for op in module.op.walk() if op.name == "scf.for"]
    assert trips == ([8, 4, 16] if is_reordered else [8, 16, 4])
