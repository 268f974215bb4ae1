from collections import Counter

import pytest
from support import module_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.pipeline.manager import PassManager, Step, steps_named
from mlir_lsp.pipeline.parsing import parse_pipeline, parse_step
from mlir_lsp.pipeline.registry import PASSES, Option, Pass
from mlir_lsp.rewrite.errors import PassError, PipelineError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.syntax.printer import print_module

TEXT = """func.func @f(%a: memref<8xindex>, %n: index) -> index {
  %sum = arith.addi %n, %n : index
  %r = affine.for %i = 0 to %n iter_args(%acc = %sum) -> index {
    %x = affine.load %a[%i floordiv 2] : memref<8xindex>
    affine.yield %x : index
  }
  return %r : index
}
"""


def find(module, name):
    return next(op for op in module.op.walk() if op.name == name)


def rewriter(*loaded):
    return Rewriter(bundled_registry(), loaded, "my-pass")


def assert_consistent(module):
    ops = list(module.op.walk())
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    values = [value for op in ops for value in op.results] + [value for block in blocks for value in block.arguments]
    uses = Counter((value, op) for op in ops for value in op.operands)
    assert uses == Counter((value, user) for value in values for user in value.users)
    assert all(op.parent is block for block in blocks for op in block.ops)
    assert all(op.origin for op in ops)


def test_a_replacement_takes_the_name_and_the_origin():
    module = module_of(TEXT)
    old, b = find(module, "arith.addi"), rewriter("arith")
    b.replace(old, [b.at(old).binary("arith.muli", old.operands[0], b.index(2))])
    assert "%sum = arith.muli %n, %c2" in print_module(module, bundled_registry())
    assert TEXT[slice(*find(module, "arith.muli").origin)] == "%sum = arith.addi %n, %n : index"
    assert_consistent(module)


def test_a_clone_uses_its_own_values():
    module = module_of(TEXT)
    loop, n = find(module, "affine.for"), find(module, "func.func").body.arguments[1]
    copy = rewriter().after(loop).clone(loop, {loop.operands[1]: n})
    assert copy.operands == [n, n]
    assert copy.body.ops[0].operands[1] is copy.body.arguments[0] is not loop.body.arguments[0]
    assert_consistent(module)


def test_operands_by_group_set_segment_sizes():
    n = find(module_of(TEXT), "func.func").body.arguments[1]
    op = rewriter("cf").create("cf.cond_br", {"falseDestOperands": [n, n], "condition": n})
    assert op.attributes[OPERAND_SEGMENTS].values == (1, 0, 2)


def test_a_dialect_that_is_not_loaded_is_explained():
    with pytest.raises(PassError, match=r"'my-pass' builds 'cf.br'.*not loaded.*registered.*dependent dialects"):
        rewriter("arith").create("cf.br")
    with pytest.raises(PassError, match="'mine' is not known"):
        rewriter("mine").create("mine.op")


def test_passes_keep_users_right_in_long_blocks():
    loops = "".join(
        f"affine.for %i = 0 to %n {{\n affine.store %i, %a[%i + {k}] : memref<8xindex>\n}}\n" for k in range(99)
    )
    module = module_of(TEXT.replace("  return", f"{loops}return"))
    seen = []

    def after_each(step, module):
        seen.append(step.pass_.name)
        assert_consistent(module)

    PassManager(module, bundled_registry(), after_each).run(steps_named("lower-affine", "convert-scf-to-cf"))
    assert seen == ["lower-affine", "convert-scf-to-cf"]


def custom_pass(action, **fields):
    class Custom(Pass):
        def run(self, root, rewriter, options):
            action(root, rewriter)

    return Step(Custom("my-pass", "", "", (), **fields))


def test_invalid_ir_is_blamed_on_the_pass_at_the_source():
    module = module_of(TEXT)
    load = find(module, "affine.load")
    step = custom_pass(lambda root, b: b.after(find(module, "affine.for")).move(load))
    with pytest.raises(PassError, match="'my-pass' left invalid IR") as caught:
        PassManager(module, bundled_registry()).run([step])
    assert TEXT[slice(*caught.value.origin)].startswith(("%x = affine.load", "affine.yield"))


def test_function_passes_are_nested():
    module, seen = module_of(TEXT + f"module @inner {{ {TEXT.replace('@f', '@g')} }}"), []
    step = custom_pass(lambda root, b: seen.append(root.symbol_name), scope="function")
    PassManager(module, bundled_registry()).run([step, step._replace(nesting=("builtin.module", "func.func"))])
    assert seen == ["f", "g", "g"]


def test_an_opaque_op_is_named():
    module = module_of(TEXT.replace("  return", "  mine.op %n\n  return"))
    with pytest.raises(PassError, match=r"'lower-affine' cannot run: 'mine.op' is in a custom syntax"):
        PassManager(module, bundled_registry()).run(steps_named("lower-affine"))


@pytest.fixture
def tile(monkeypatch):
    options = (Option("size", 1, ""), Option("sizes", (), ""), Option("full", False, ""), Option("tag", "", ""))
    monkeypatch.setitem(PASSES, "tile", Pass("tile", "", "", (), options=options))


def test_pipelines_and_options(tile):
    steps = parse_pipeline("builtin.module( func.func(lower-affine, tile{size=4 full}), tile{ tag='a b' sizes=2,3 })")
    assert [(step.pass_.name, step.nesting, dict(step.options)) for step in steps] == [
        ("lower-affine", ("func.func",), {}),
        ("tile", ("func.func",), {"size": 4, "full": True}),
        ("tile", (), {"tag": "a b", "sizes": (2, 3)}),
    ]
    assert parse_step("tile", "tag= full=false sizes={8}").options == {"tag": "", "full": False, "sizes": (8,)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lower-affine", r"must be wrapped.*builtin.module\(lower-affine\)"),
        ("", "must be wrapped"),
        ("builtin.module(lower-afine)", "did you mean 'lower-affine'"),
        ("builtin.module(tile", "ends too soon"),
        ("builtin.module(tile;)", "unexpected ';"),
        ("builtin.module(tile(size))", "options in braces"),
        ("builtin.module(tile{width=1})", "no such option 'width' of 'tile': it has size, sizes"),
        ("builtin.module(tile{size=big})", "takes an integer, not 'big'"),
    ],
)
def test_a_wrong_pipeline_says_why(tile, text, message):
    with pytest.raises(PipelineError, match=message):
        parse_pipeline(text)
