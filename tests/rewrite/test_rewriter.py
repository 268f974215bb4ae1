from collections import Counter

import pytest
from support import module_of, rewriter_for, steps_named
from support.samples import AFFINE_LOOP, find

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.rewrite.cloning import clone_module
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import StillInUse
from mlir_lsp.syntax.printer import print_module


def assert_consistent(module):
    ops = list(module.op.walk())
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    values = [value for op in ops for value in op.results] + [value for block in blocks for value in block.arguments]
    uses = Counter((value, op) for op in ops for value in op.operands)
    assert uses == Counter((value, user) for value in values for user in value.users)
    assert all(op.parent is block for block in blocks for op in block.ops)
    assert all(op.origin for op in ops)


def test_a_replacement_takes_the_name_and_the_origin():
    module = module_of(AFFINE_LOOP)
    old, b = find(module, "arith.addi"), rewriter_for("arith")
    b.replace(old, [b.at(old).binary("arith.muli", old.operands[0], b.index(2))])
    assert "%sum = arith.muli %n, %c2" in print_module(module, bundled_registry())
    assert AFFINE_LOOP[slice(*find(module, "arith.muli").origin)] == "%sum = arith.addi %n, %n : index"
    assert_consistent(module)


def test_a_clone_uses_its_own_values():
    module = module_of(AFFINE_LOOP)
    loop, n = find(module, "affine.for"), find(module, "func.func").body.arguments[1]
    copy = rewriter_for().after(loop).clone(loop, {loop.operands[1]: n})
    assert copy.operands == [n, n]
    assert copy.body.ops[0].operands[1] is copy.body.arguments[0] is not loop.body.arguments[0]
    assert_consistent(module)


def test_operands_by_group_set_segment_sizes():
    n = find(module_of(AFFINE_LOOP), "func.func").body.arguments[1]
    op = rewriter_for("cf").create("cf.cond_br", {"falseDestOperands": [n, n], "condition": n})
    assert op.attributes[OPERAND_SEGMENTS].values == (1, 0, 2)


def test_a_dialect_that_is_not_loaded_is_explained():
    with pytest.raises(PassError, match=r"'my-pass' builds 'cf.br'.*not loaded.*registered.*dependent dialects"):
        rewriter_for("arith").create("cf.br")
    with pytest.raises(PassError, match="'mine' is not known"):
        rewriter_for("mine").create("mine.op")


def test_passes_keep_users_right_in_long_blocks():
    loops = "".join(
        f"affine.for %i = 0 to %n {{\n affine.store %i, %a[%i + {k}] : memref<8xindex>\n}}\n" for k in range(99)
    )
    module = module_of(AFFINE_LOOP.replace("  return", f"{loops}return"))
    seen = []

    def after_each(step, module):
        seen.append(step.pass_.name)
        assert_consistent(module)

    PassManager(module, bundled_registry(), after_each).run(steps_named("lower-affine", "convert-scf-to-cf"))
    assert seen == ["lower-affine", "convert-scf-to-cf"]


def test_an_op_with_uses_is_not_erased():
    module = module_of(AFFINE_LOOP)
    before = print_module(module, bundled_registry())
    with pytest.raises(StillInUse, match=r"'affine.for' still uses %sum"):
        rewriter_for().erase(find(module, "arith.addi"))
    assert print_module(module, bundled_registry()) == before
    rewriter_for().erase(*find(module, "func.func").body.ops)
    assert_consistent(module)


def test_result_types_are_inferred():
    module = module_of(AFFINE_LOOP)
    memref, n = find(module, "func.func").body.arguments
    b = rewriter_for("arith", "memref").at(find(module, "arith.addi"))
    made = [b.compare("eq", n, n), b.value("memref.load", [memref, n]), b.value("memref.rank", [memref])]
    assert [str(value.type) for value in made] == ["i1", "index", "index"]
    with pytest.raises(KeyError, match="out"):
        b.value("arith.index_cast", [n])


def test_a_cloned_module_is_independent():
    module = module_of(AFFINE_LOOP + "mine.opaque <what ever>\n")
    before = print_module(module, bundled_registry())
    copy = clone_module(module)
    assert print_module(copy, bundled_registry()) == before
    PassManager(copy, bundled_registry()).run(steps_named("lower-affine"), find(copy, "func.func"))
    assert "scf.for" in print_module(copy, bundled_registry())
    assert print_module(module, bundled_registry()) == before
    assert_consistent(module)


def test_a_value_that_is_defined_as_itself_is_refused():
    module = module_of("func.func @f() { return\n^dead: %a = affine.apply affine_map<(d) -> (d)>(%a)\nreturn }")
    with pytest.raises(PassError, match="defined as itself"):
        PassManager(module, bundled_registry()).run(steps_named("lower-affine"))
