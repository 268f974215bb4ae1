import pytest
from support import module_of, rewriter_for

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.ir.types import I64, INDEX
from mlir_lsp.rewrite.conversion import ConversionRewriter, apply_conversion
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.greedy import apply_greedily
from mlir_lsp.rewrite.patterns import NoMatch, Patterns
from mlir_lsp.syntax.printer import print_module

TEXT = """func.func @f(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %two = arith.addi %c1, %c1 : index
  %a = arith.muli %n, %two : index
  %b = arith.muli %a, %n : index
  return %b : index
}
"""


def text_of(module):
    return print_module(module, bundled_registry())


def doubling(rewriter, op):
    if constant_integer(op.operands[1]) != 2:
        raise NoMatch("its right operand is not 2")
    return rewriter.binary("arith.addi", op.operands[0], op.operands[0])


def test_patterns_are_tried_by_benefit_and_say_why_not():
    module = module_of(TEXT)
    patterns = Patterns({"arith.muli": doubling})

    @patterns.on("IsCommutative", benefit=2)
    def builds_and_declines(rewriter, op):
        rewriter.binary("arith.subi", op.operands[0], rewriter.index(7))
        raise NoMatch("it is not wanted")

    product = next(op for op in module.op.walk() if op.name == "arith.muli")
    with pytest.raises(NoMatch, match=r"^it is not wanted; its right operand is not 2$"):
        patterns.rewrite(rewriter_for("arith"), product)
    assert text_of(module) == text_of(module_of(TEXT))


def test_a_fold_lets_a_pattern_match():
    module = module_of(TEXT)
    patterns = Patterns({"arith.muli": doubling})
    assert apply_greedily(rewriter_for("arith"), module.op, patterns)
    assert "%a = arith.addi %n, %n" in text_of(module)
    assert not apply_greedily(rewriter_for("arith"), module.op, patterns)


def test_patterns_that_undo_one_another_are_stopped():
    patterns = Patterns({"arith.muli": lambda rewriter, op: rewriter.binary("arith.muli", *op.operands[::-1])})
    with pytest.raises(PassError, match="go round in a circle"):
        apply_greedily(rewriter_for("arith"), module_of(TEXT).op, patterns)


def convert(module, pattern, is_full):
    rewriter = ConversionRewriter(rewriter_for("llvm").context, lambda type_: I64 if type_ is INDEX else type_)
    return apply_conversion(rewriter, Patterns({"arith.muli": pattern}), module.op.walk(), is_full)


def test_a_conversion_leaves_casts_only_at_its_edges():
    module = module_of(TEXT)
    made = convert(module, lambda rewriter, op: rewriter.value("llvm.mul", rewriter.operands(op)), is_full=True)
    assert [op.name for op in made].count("llvm.mul") == 2
    assert "%b = llvm.mul %a, " in text_of(module)
    assert text_of(module).count("i64 to index") == 1


def test_only_a_full_conversion_fails_at_an_op_that_does_not_match():
    assert convert(module_of(TEXT), doubling, is_full=False) == []
    with pytest.raises(PassError, match=r"'arith.muli' cannot be lowered: its right operand is not 2"):
        convert(module_of(TEXT), doubling, is_full=True)
