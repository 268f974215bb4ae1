"""`opt --mlir-print-debuginfo`"""

import re

import pytest
from support import module_of, tool_output

from mlir_lsp.cli.main import main
from mlir_lsp.rewrite.cloning import clone_op

#: Lines recur, so that later ops are stamped from the templates of earlier ones.
STAMPED = "".join(
    f"  %v{n} = arith.addi %a, %a : i32{end}\n"
    for n, end in enumerate([" loc(#early)", " loc(#late)", ' loc("c.py":5:6)', ' loc("name")', ""] * 4)
)
LOOPS = '  affine.for %i loc("iv") = 0 to 3 {\n    %x = arith.addi %i, %i : index\n  }\n' * 4
PROGRAM = f"""#early = loc("a.py":1:2)
func.func @f(%a: i32 {{my.flag}} loc(#late), %t: tensor<4xf32>, %n: index loc(#early)) {{
{STAMPED}{LOOPS}  "my.op"() {{s = "é"}} : () -> () %p, %q:2 = // a = b
    "my.op"() : () -> (i1, i1, i1)
  scf.for %i = %n to %n step %n {{
  }} loc(callsite("callee"(#early) at "caller"))
  %r = linalg.add ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %s = linalg.map {{arith.negf}} ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) loc("map")
  cf.br ^next(%a, %a : i32, i32)
^next(%b: i32, %c: i32 loc(#late)):
  return
}}
#late = loc("b.py":3:4)
"""


@pytest.fixture
def opt(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(text, *flags):
        (tmp_path / "in.mlir").write_text(text, encoding="utf-8")
        assert main(["opt", "--allow-unregistered-dialect", *flags, "in.mlir"]) == 0
        return capsys.readouterr().out

    return call


def mlir_locations(path, *flags):
    flags += ("--allow-unregistered-dialect", "--mlir-print-debuginfo", "--mlir-print-local-scope")
    return tool_output("mlir-opt", [*flags, "--mlir-print-op-generic", path])


@pytest.mark.parametrize("text", [PROGRAM, f"{PROGRAM}// -----\n{PROGRAM}"])
def test_the_generic_form_has_every_location_that_mlir_gives(opt, tmp_path, text):
    printed = opt(text, "--mlir-print-debuginfo", "--mlir-print-op-generic", "--split-input-file")
    (tmp_path / "out.mlir").write_text(printed)
    assert mlir_locations("out.mlir", "--split-input-file") == mlir_locations("in.mlir", "--split-input-file")


def test_custom_forms(opt):
    printed = opt(PROGRAM, "--mlir-print-debuginfo")
    assert '@f(%a: i32 {my.flag} loc(#late), %t: tensor<4xf32> loc("in.mlir":2:44), %n: index loc(#early))' in printed
    assert re.findall(r"%v1[5-9] = .* loc\((.*)\)", printed) == [
        "#early",
        "#late",
        '"c.py":5:6',
        '"name"',
        '"in.mlir":22:10',
    ]
    assert printed.count('affine.for %i loc("iv") = 0') == 4
    assert '#late = loc("b.py":3:4)' in printed


def test_locations_are_printed_only_when_asked_for(opt):
    assert "loc(" not in opt(PROGRAM)


def test_an_opaque_op_stays_as_written(opt):
    printed = opt('my.op 1 loc(#late)\nmy.op 2\n#late = loc("b.py":3:4)\n', "--mlir-print-debuginfo")
    assert printed == '#late = loc("b.py":3:4)\nmodule {\n  my.op 1 loc(#late)\n  my.op 2\n} loc("in.mlir":0:0)\n'


SUM = """func.func @f(%m: memref<4xf32> loc("m"), %zero: f32) -> f32 {
  %sum = affine.for %i loc("i") = 0 to 4 iter_args(%part loc("part") = %zero) -> f32 {
    %x = affine.load %m[%i] : memref<4xf32> loc(#load)
    %y = arith.addf %part, %x : f32 loc("add")
    affine.yield %y : f32 loc("yield")
  } loc("for")
  return %sum : f32
} loc("f")
#load = loc("k.py":1:2)
"""


def test_locations_survive_lowering_to_llvm(opt):
    printed = opt(SUM, "--mlir-print-debuginfo", "--lower-to=llvm")
    ops = set(re.findall(r"(?m)^ +(?:%\S+ = )?llvm\.(\w+).* loc\((.*)\)$", printed))
    assert {("getelementptr", "#load"), ("load", "#load"), ("fadd", '"add"'), ("icmp", '"for"')} < ops
    assert {("add", '"yield"'), ("return", '"in.mlir":7:3')} < ops
    arguments = dict(re.findall(r"%(\w+): \S+ loc\((.*?)\)", printed))
    assert {arguments.pop(name) for name in list(arguments) if name.startswith("m_")} == {'"m"'}
    assert arguments == {"zero": '"in.mlir":1:42', "i": '"i"', "part": '"part"', "sum": '"for"'}
    assert "unknown" not in printed


def test_a_clone_has_the_locations_of_its_original():
    loop = clone_op(module_of(SUM).op).body.ops[0].body.ops[0]
    found = [str(each.location) for each in (*loop.block_arguments(), *loop.walk())]
    assert found == [f"loc({text})" for text in ('"i"', '"part"', '"for"', '"k.py":1:2', '"add"', '"yield"')]
