"""The tensor and linalg passes as code actions."""

import pytest
from support import analysed, errors

from mlir_lsp.ide.lowering import lowerings_at, resolve_lowering

TEXT = """func.func @f(%t: tensor<4xf32>, %x: f32, %m: memref<4xf32>) -> tensor<4xf32> {
  // A comment.
  %k = arith.constant dense<1.0> : tensor<4xf32>
  %r = linalg.add ins(%t, %k : tensor<4xf32>, tensor<4xf32>) outs(%k : tensor<4xf32>) -> tensor<4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return %r : tensor<4xf32>
}
func.func @g(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}
"""


def offered(at):
    return lowerings_at(analysed(TEXT), TEXT.index(at))


@pytest.mark.parametrize(
    ("at", "name", "gives"),
    [
        ("linalg.fill", "convert-linalg-to-affine-loops", "affine.store %x, %m"),
        ("linalg.fill", "convert-linalg-to-loops", "memref.store %x, %m"),
        ("linalg.add", "linalg-generalize-named-ops", "%r = linalg.generic"),
        ("linalg.add", "one-shot-bufferize", "memref.get_global @__constant_4xf32"),
    ],
)
def test_an_action_leaves_valid_text(at, name, gives):
    action, text = next(action for action in offered(at) if action.pass_name == name), TEXT
    for edit in reversed(resolve_lowering(analysed(TEXT), name, action.anchor)):
        text = text[: edit.span.start] + edit.text + text[edit.span.end :]
    assert gives in text and "// A comment." in text and not errors(analysed(text))


def test_an_action_is_not_offered_where_the_types_rule_it_out():
    assert not [action for action in offered("arith.addf") if "linalg" in action.title or "bufferize" in action.title]
    assert not [action for action in offered("linalg.add") if "loops to this linalg.add" in action.title]
