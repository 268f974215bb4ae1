import pytest
from support import module_of, rewriter_for, steps_named
from support.samples import AFFINE_LOOP, find

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline.base import Option, Outcome, Pass
from mlir_lsp.pipeline.manager import PassManager, Step
from mlir_lsp.pipeline.parsing import parse_pipeline, parse_step
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.rewrite.errors import PassError, PipelineError


def custom_pass(action):
    class Custom(Pass):
        name = "my-pass"

        def run(self, rewriter, root):
            action(root, rewriter)

    return Step(Custom())


def test_invalid_ir_is_blamed_on_the_pass_at_the_source():
    module = module_of(AFFINE_LOOP)
    load = find(module, "affine.load")
    step = custom_pass(lambda root, b: b.after(find(module, "affine.for")).move(load))
    with pytest.raises(PassError, match="'my-pass' left invalid IR") as caught:
        PassManager(module, bundled_registry()).run([step])
    assert AFFINE_LOOP[slice(*caught.value.origin)].startswith(("%x = affine.load", "affine.yield"))


def test_function_passes_are_nested():
    module, seen = module_of(AFFINE_LOOP + f"module @inner {{ {AFFINE_LOOP.replace('@f', '@g')} }}"), []
    step = custom_pass(lambda root, b: seen.append(root.symbol_name))
    PassManager(module, bundled_registry()).run(
        step._replace(nesting=(*outer, "func.func")) for outer in ((), ("builtin.module",))
    )
    assert seen == ["f", "g"]


def test_a_pass_answers_changed_unchanged_or_refused():
    roots = [module_of(AFFINE_LOOP).op]
    rewriter = rewriter_for("arith", "memref", "scf")
    outcome, reason = PASSES["affine-parallelize"].apply(rewriter, roots)
    assert outcome is Outcome.REFUSED and "it carries %acc" in reason.message
    assert PASSES["lower-affine"].apply(rewriter, roots) == (Outcome.CHANGED, None)
    assert PASSES["lower-affine"].apply(rewriter, roots) == (Outcome.UNCHANGED, None)


def test_an_opaque_op_is_named():
    module = module_of(AFFINE_LOOP.replace("  return", "  mine.op %n\n  return"))
    with pytest.raises(PassError, match=r"'lower-affine' cannot run: 'mine.op' is in a custom syntax"):
        PassManager(module, bundled_registry()).run(steps_named("lower-affine"))


@pytest.fixture
def tile(monkeypatch):
    class Tile(Pass):
        name = "tile"
        size = Option(1, "")
        sizes = Option((), "")
        full = Option(False, "")
        tag = Option("", "")

    monkeypatch.setitem(PASSES, "tile", Tile())


def test_pipelines_and_options(tile):
    steps = parse_pipeline("builtin.module( func.func(lower-affine, tile{size=4 full}), tile{ tag='a b' sizes=2,3 })")
    assert [(step.pass_.name, step.nesting, dict(step.pass_.given)) for step in steps] == [
        ("lower-affine", ("func.func",), {}),
        ("tile", ("func.func",), {"size": 4, "full": True}),
        ("tile", (), {"tag": "a b", "sizes": (2, 3)}),
    ]
    assert parse_step("tile", "tag= full=false sizes={8}").pass_.given == {"tag": "", "full": False, "sizes": (8,)}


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


@pytest.mark.parametrize("name", [name for name, pass_ in PASSES.items() if hasattr(pass_, "implementation")])
def test_each_named_implementation_runs(name):
    module = module_of("func.func private @f()\n")
    assert PASSES[name].apply(rewriter_for(), [module.op]) == (Outcome.UNCHANGED, None)
