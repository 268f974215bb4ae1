"""The loop and GPU passes as code actions."""

import pytest
from support import analysed, errors, mlir_reads

from mlir_lsp.ide.lowering import lowerings_at, resolve_lowering
from mlir_lsp.rewrite.errors import Refusal

NEST = """func.func @f(%a: memref<9x20xf32>) {
  affine.for %i = 1 to 4 {
    affine.for %j = 0 to 19 {
      // The row above.
      %x = affine.load %a[%i - 1, %j + 1] : memref<9x20xf32>
      %y = arith.negf %x : f32
      affine.store %y, %a[%i, %j] : memref<9x20xf32>
    } {inner}
  } {outer}
  return
}
"""


def action(document, pass_name, at):
    offered = lowerings_at(document, document.buffer.text.index(at))
    return next(each for each in offered if each.pass_name == pass_name)


def apply(document, pass_name, at):
    """Gives the warnings."""
    found, warnings = action(document, pass_name, at), []
    assert found.disabled is None
    for edit in reversed(resolve_lowering(document, pass_name, found.anchor, warn=warnings.append)):
        document.edit(*edit.span, edit.text)
    assert not errors(document.analyse())
    return warnings


@pytest.mark.parametrize(
    ("pass_name", "sign"),
    [
        ("affine-loop-tile", "%tile_j"),
        ("affine-loop-unroll", "step 4"),
        ("affine-parallelize", "affine.parallel (%j)"),
        ("affine-super-vectorize", "arith.negf %x : vector<8xf32>"),
        ("convert-affine-for-to-gpu", "gpu.launch"),
    ],
)
def test_the_loop_at_the_cursor_is_transformed(pass_name, sign):
    document = analysed(NEST)
    apply(document, pass_name, "affine.for %j")
    text = document.buffer.text
    assert all(part in text for part in (sign, "// The row above.", "{inner}", "affine.for %i = 1 to 4 {"))
    assert all(mlir_reads([text]))


@pytest.mark.parametrize(
    "pass_name", ["affine-loop-tile", "affine-parallelize", "affine-super-vectorize", "convert-affine-for-to-gpu"]
)
def test_a_dependence_disables_the_action(pass_name):
    reason = action(analysed(NEST), pass_name, "affine.for %i").disabled
    assert "affine.load of %a[%i - 1, %j + 1]" in reason and "affine.store to %a[%i, %j]" in reason


def test_a_lost_attribute_is_reported():
    (warning,) = apply(analysed(NEST), "affine-loop-unroll", "affine.for %i")
    assert "'outer' is dropped" in warning


def test_a_kernel_is_outlined_from_a_file_without_a_module():
    document = analysed(NEST)
    apply(document, "convert-affine-for-to-gpu", "affine.for %j")
    apply(document, "gpu-kernel-outlining", "gpu.launch")
    assert "gpu.launch_func @f_kernel::@f_kernel" in document.buffer.text
    assert all(mlir_reads([document.buffer.text]))


def test_lowering_can_be_undone():
    document = analysed(NEST)
    apply(document, "lower-affine", "affine.for %i")
    assert "is not an affine index" in action(document, "affine-raise-from-memref", "memref.store").disabled
    apply(document, "raise-scf-to-affine", "scf.for %i")
    assert document.buffer.text == NEST


def test_a_large_body_is_judged_when_its_action_is_chosen():
    stores = "\n".join(f"affine.store %x, %a[%i + {n}] : memref<99xf32>" for n in range(20))
    document = analysed(
        f"func.func @f(%a: memref<99xf32>, %x: f32) {{ affine.for %i = 0 to 9 {{\n{stores} }} return }}"
    )
    found = action(document, "affine-parallelize", "affine.for")
    assert found.disabled is None
    with pytest.raises(Refusal, match="depends on"):
        resolve_lowering(document, found.pass_name, found.anchor)
