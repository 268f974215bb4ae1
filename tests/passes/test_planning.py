import pytest
from support import module_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.passes import planning
from mlir_lsp.passes.errors import PassError
from mlir_lsp.passes.manager import PassManager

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
