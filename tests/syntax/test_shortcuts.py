"""Templates and shortcuts must give what parsing each line in full gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import analysed

from mlir_lsp.syntax.parser import Parser

OPS = [
    *(
        f"%v{{n}} = arith.constant {number} : {type_}"
        for number in ("100", "300", "-129", "1.5", "0x7FC00000", "dense<255>", "dense<1.0>")
        for type_ in ("i8", "ui16", "f32", "index", "tensor<4xi8>", "tensor<9xi8>", "vector<2xf32>", "vector<0xf32>")
    ),
    *["%v{n} = arith.addi %a, %a : i32", "%v{n} = arith.addf %a, %a : i32", "%v{n} = my.op %a : i32"] * 15,
    *['"my.op"(%a) : (i32) -> ()', "my.op // why", "%v{n} = arith.addi %a : i32"] * 5,
]
ENDS = ["", " loc(#early)", " loc(#late)", " loc(#other)", " loc(#never)", " loc(#number)", ' loc("a.py":3:4)']
ALIASES = ['#late = loc("b.py":1:2)', '#other = loc("c.py":5:6)', "#other = 1", '#early = loc("d":0:0)', "#late = loc("]


def reading(text):
    document = analysed(text)
    ops = [
        (
            op.name,
            op.span,
            op.source.status,
            op.location,
            [argument.location for argument in op.block_arguments()],
            op.attributes,
            op.result_types,
            op.operand_types,
        )
        for op in document.parts[0].root.walk()
    ]
    return ops, [(found.span, found.code, found.message, found.notes) for found in document.diagnostics()]


@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_the_same_ir_and_diagnostics(rng):
    ops = rng.sample(OPS, 4)
    body = "".join(f"  {rng.choice(ops).format(n=n)}{rng.choice(ENDS) * rng.randint(0, 1)}\n" for n in range(95, 125))
    aliases = "".join(f"{alias}\n" for alias in rng.sample(ALIASES, 3))
    text = f'#early = loc("e.py":7:8)\n#number = 1\nfunc.func @f(%a: i32) {{\n{body}  return\n}}\n{aliases}#end = 1\n'
    found = reading(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Parser, "memoise", False)
        assert found == reading(text)


def test_ops_that_differ_only_in_a_number_or_a_location_are_verified_once():
    constants = "".join(f"%c{n} = arith.constant {n}.5 : f32\n" for n in range(9))
    sums = "".join(f"%s{n} = arith.addf %c0, %c{n} : f32 loc(#loc{n})\n" for n in range(9))
    ops = analysed(constants + sums + "my.end\n").parts[0].root.body.ops
    assert len({op.source for op in ops[:9]}) == 1
    assert len({id(op.attributes) for op in ops[11:17]}) == 1


def test_a_value_does_not_pass_for_a_functions_name():
    text = "".join(f"func.func {name}(%a: i1) {{\n  return\n}}\n" for name in ("@f", "@g", "@h", "%i", "@j"))
    assert [found.code for found in analysed(text).diagnostics()] == ["syntax"]


SIZED = [
    "%v = linalg.matmul ins(%a, %b : A, B) outs(%c : C) -> C",
    "%v = linalg.add ins(%a, %b : !four, A) outs(%c :B) -> tensor< 4xf32>",
    '%v = linalg.generic {indexing_maps = [], iterator_types = ["parallel"]} outs(%c : A) {\n  my.end\n} -> B',
    '%v = "my.op"(%a) {type = A, name = "a B"} : (C) -> tuple< A>',
    '%v = "my.op"(%a, %b) : (A, tensor<?xf32>) -> B // C',
    "%v = arith.cmpf olt, %a, %b : A",
    "%v = arith.addf %a, %b : A",
    "%v = arith.constant dense<[1.0, 2.0]> : A",
    "%v = my.op %a : A -> B",
    "func.func @g(%p: A, %q: B {my.like = C}) -> A {\n  return %p : A\n}",
    "func.func @g(%p: A, %q: B) -> C {\n  return %p : A\n}",
]


@settings(max_examples=100)
@given(st.sampled_from(SIZED), st.randoms(use_true_random=True))
def test_lines_that_differ_in_sizes_alone(statement, rng):
    def resized(number):
        sizes = {name: f"tensor<{rng.choice([2, 4, 4, 5, 16])}xf32>" for name in "ABC"}
        return statement.translate(str.maketrans(sizes)).replace("%v", f"%v{number}").replace("@g", f"@g{number}")

    text = "!four = tensor<4xf32>\n" + "\n".join(map(resized, range(15))) + "\nmy.end\n"
    found = reading(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Parser, "memoise", False)
        assert found == reading(text)
