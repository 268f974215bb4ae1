"""Declared lowerings, through `opt` and as code actions."""

import json

import pytest
from support import analysed, errors

from mlir_lsp.cli.main import main
from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.ide.lowering import lowerings_at, resolve_lowering
from mlir_lsp.project.config import FILE_NAME, read_config
from mlir_lsp.source.diagnostics import apply_edits

LIBRARY = """
func.func @same(%t: tensor<?xf32>) -> tensor<?xf32> {
  %sum = arith.addf %t, %t : tensor<?xf32>
  return %sum : tensor<?xf32>
}
func.func @scale(%x: f32, %factor: f32 {lowering.attribute = "factor"}) -> f32 {
  %product = arith.mulf %x, %factor : f32
  return %product : f32
}
func.func @make() -> memref<2xf32> {
  %m = memref.alloc() : memref<2xf32>
  return %m : memref<2xf32>
}
func.func @drop(%m: memref<?xf32>) {
  memref.dealloc %m : memref<?xf32>
  return
}
func.func private @sqrtf(f32) -> f32
func.func private @helper(%x: f32) -> f32 {
  %root = call @sqrtf(%x) : (f32) -> f32
  return %root : f32
}
func.func @root(%x: f32) -> f32 {
  %root = call @helper(%x) : (f32) -> f32
  return %root : f32
}
func.func @show_root(%x: f32) {
  %root = "my.root"(%x) : (f32) -> f32
  vector.print %root : f32
  return
}
"""
ALL = ("arith", "cf", "memref", "scf", "tensor", "vector")
LOOP = '"my.for"(%i, %i, %i) ({\n^bb0(%j: index):\n  vector.print %j : index\n  "my.yield"() : () -> ()\n}) '
LOOP_TYPE = ": (index, index, index) -> ()"
LOOP_RULES = {"my.for": "scf.for", "my.yield": "scf.yield"}
ROOT = '%r = "my.root"(%x) : (f32) -> f32'


def function(body):
    indented = "".join(f"  {line}\n" for line in body.splitlines())
    return f"func.func @f(%i: index, %x: f32, %c: i1, %t: tensor<4xf32>) {{\n{indented}  return\n}}\n"


@pytest.fixture
def declare(tmp_path):
    def write(rules, dependent=ALL):
        lines = ["[lowerings.mine]", 'library = "library.mlir"', f"dependent_dialects = {json.dumps(dependent)}"]
        for op, to in rules.items():
            lines.append(f'{"expand" if "@" in str(to) else "rename"}."{op}" = {json.dumps(to)}')
        (tmp_path / "library.mlir").write_text(LIBRARY)
        (tmp_path / FILE_NAME).write_text("\n".join(lines))
        return read_config(tmp_path / FILE_NAME)

    return write


@pytest.fixture
def opt(tmp_path, capsys, declare):
    def call(text, rules, dependent=ALL, flag="--mine"):
        declare(rules, dependent)
        (tmp_path / "in.mlir").write_text(text)
        return main(["opt", "--allow-unregistered-dialect", flag, str(tmp_path / "in.mlir")]), *capsys.readouterr()

    return call


@pytest.mark.parametrize(
    ("body", "rules", "gives"),
    [
        (f"{LOOP}{{my.tag}} {LOOP_TYPE}", LOOP_RULES, ["scf.for %j = %i to %i step %i", "print %j", "{my.tag}"]),
        ('%k = "my.k"() <{value = 3 : i8}> : () -> i8', {"my.k": "arith.constant"}, ["%k = arith.constant 3 : i8"]),
        ('"my.if"(%c) ({\n  vector.print %x : f32\n}) : (i1) -> ()', {"my.if": "scf.if"}, ["scf.if %c {", "print %x"]),
        ('"my.show"(%x) ({}) : (f32) -> ()', {"my.show": "vector.print"}, ["vector.print %x"]),
        ('%m = "my.new"() : () -> memref<2xi8>', {"my.new": "memref.alloc"}, ["%m = memref.alloc()"]),
        ('"my.go"()[^next] : () -> ()\n^next:', {"my.go": "cf.br"}, ["cf.br ^next"]),
        (
            '%u = "my.twice"(%t) : (tensor<4xf32>) -> tensor<4xf32>',
            {"my.twice": ["@root", "@same"]},
            ["tensor<4xf32> to tensor<?xf32>", "arith.addf", "tensor<?xf32> to tensor<4xf32>"],
        ),
        (
            '%y = "my.scale"(%x) {factor = 2.0 : f32} : (f32) -> f32',
            {"my.scale": "@scale"},
            ["%factor = arith.constant 2.0", "%y = arith.mulf %x, %factor"],
        ),
        (
            '%b = "my.make"() : () -> !my.box\n"my.drop"(%b) : (!my.box) -> ()',
            {"my.make": "@make", "my.drop": "@drop"},
            ["%b = memref.alloc", "memref.cast %b", "memref.dealloc"],
        ),
        ('"my.show"(%x) : (f32) -> ()', {"my.show": "@show_root", "my.root": "@root"}, ["call @helper", "@sqrtf(f32)"]),
    ],
)
def test_ops_are_lowered(opt, declare, body, rules, gives):
    status, out, err = opt(function(body), rules)
    assert (status, err) == (0, "")
    text = function(body)
    document = Document(text, bundled_registry(), config=declare(rules))
    action = [each for each in lowerings_at(document, text.index('"my.')) if each.pass_name == "mine"][-1]
    assert action.disabled is None
    for lowered in (out, apply_edits(text, resolve_lowering(document, "mine", action.anchor))):
        assert [words for words in gives if words not in lowered] == []
        assert '"my.' not in lowered and not errors(analysed(lowered))


@pytest.mark.parametrize(
    ("body", "rules", "says"),
    [
        (LOOP + LOOP_TYPE, {"my.for": "vector.print"}, "[pass-refused]: renaming 'my.for' to 'vector.print', which"),
        (LOOP + LOOP_TYPE, {"my.for": "@make"}, "would lose the body of its region, from 'vector.print' on"),
        ('%r = "my.root"(%x) {fast} : (f32) -> f32', {"my.root": "@root"}, "would lose its attribute 'fast'"),
        (ROOT, {"my.root": "@scale"}, "no attribute 'factor' of type 'f32'"),
        (ROOT, {"my.root": "@make"}, "number 1 and 1, but @make has 0 and 1"),
        (ROOT, {"my.root": "@same"}, "%x from 'f32' to 'tensor<?xf32>': 'my.root' still uses it"),
        (ROOT, {"my.root": ["@same", "@make"]}, "no function fits 'my.root'. @same: "),
        (ROOT, {"my.root": "@absent"}, "library.mlir has no func.func @absent"),
        (ROOT, {"my.root": "other.root"}, "the dialect 'other' is not known"),
        ('%m = "my.new"(%i) : (index) -> memref<?xi8>', {"my.new": "memref.alloc"}, "needs 'operandSegmentSizes'"),
        (
            '%b = "my.make"() : () -> !my.box\n"my.keep"(%b) : (!my.box) -> ()',
            {"my.make": "@make"},
            "%b from 'memref<2xf32>' to '!my.box': 'my.keep' still uses it",
        ),
    ],
)
def test_opt_and_the_editor_refuse_alike(opt, declare, body, rules, says):
    status, out, err = opt(text := function(body), rules)
    assert (status, out) == (1, "") and says in err
    document = Document(text, bundled_registry(), config=declare(rules))
    action = next(each for each in lowerings_at(document, text.index('"my.')) if each.pass_name == "mine")
    assert action.disabled and action.disabled in err


def test_a_dialect_is_loaded_by_the_input_or_by_the_list(opt):
    body = '%u = "my.twice"(%t) : (tensor<4xf32>) -> tensor<4xf32>'
    status, _, err = opt(function(body), {"my.twice": "@same"}, ())
    assert status == 1
    assert "[dialect-not-loaded]: 'mine' builds 'tensor.cast'" in err
    assert "add 'tensor', 'arith' to 'dependent_dialects' of [lowerings.mine]" in err
    assert opt(function(f"{body}\n%k = arith.constant 1 : i8"), {"my.twice": "@same"}, ["tensor"])[0] == 0


def test_symbols_are_brought_in_once_and_take_no_name_of_the_program(opt):
    own = "func.func @helper() { return }\nfunc.func private @sqrtf(f32) -> f32\n"
    body = f"{ROOT}\n{ROOT.replace('%r', '%s')}\ncall @helper() : () -> ()"
    _, out, _ = opt(own + function(body), {"my.root": "@root"})
    assert [out.count(words) for words in ("private @helper_1", "call @helper_1", "call @helper()")] == [1, 2, 1]
    status, _, err = opt("func.func private @sqrtf(i8)\n" + function(ROOT), {"my.root": "@root"})
    assert status == 1 and "has something else of that name" in err
    nested = "--pass-pipeline=builtin.module(func.func(mine))"
    assert "cannot be nested" in opt(function(ROOT), {"my.root": "@root"}, flag=nested)[2]


def test_rules_that_go_round_are_stopped(opt):
    rules = {"arith.addf": "arith.mulf", "arith.mulf": "arith.addf"}
    assert "go round in a circle" in opt(function("%y = arith.addf %x, %x : f32"), rules)[2]


def test_a_wrong_rule_is_blamed_for_what_it_leaves(opt):
    assert "'mine' left invalid IR" in opt(function(ROOT), {"my.root": "arith.addi"})[2]


def test_a_lowering_can_stand_in_a_pipeline_and_be_misspelt(opt):
    text, flag = function(LOOP + LOOP_TYPE), "--pass-pipeline=builtin.module(func.func(mine),convert-scf-to-cf)"
    assert "cf.cond_br" in opt(text, LOOP_RULES, flag=flag)[1]
    status, _, err = opt(text, LOOP_RULES, flag="--mines")
    assert status == 2 and "did you mean 'mine'?" in err


def test_an_action_on_one_op_keeps_the_rest_of_the_text(declare):
    text = function(f'// First.\n"my.keep"(%x) : (f32) -> ()  // Stays.\n{LOOP}{LOOP_TYPE}')
    document = Document(text, bundled_registry(), config=declare(LOOP_RULES))
    on_yield, on_loop, _ = (a for a in lowerings_at(document, text.index('"my.yield')) if a.pass_name == "mine")
    assert "only be lowered with the 'my.for' around it" in on_yield.disabled
    after = apply_edits(text, resolve_lowering(document, "mine", on_loop.anchor))
    assert after.startswith(text[: text.index('"my.for')] + "scf.for")


def test_running_names_a_value_that_cannot_be_converted(tmp_path, capsys):
    body = "%y = builtin.unrealized_conversion_cast %i : index to f32\n%z = arith.addf %y, %y : f32"
    (tmp_path / "in.mlir").write_text(f"func.func @main(%i: index) -> f32 {{\n{body}\nreturn %z : f32\n}}")
    assert main(["run", "--arg=1", str(tmp_path / "in.mlir")]) == 1
    assert "conversion of %y from 'index' to 'f32': 'llvm.fadd' still uses it" in capsys.readouterr().err
