"""Arithmetic written as in other languages, bare misspelt ops, old declarations and old TOSA."""

import pytest
from support import analysed, errors
from support.fixing import assert_valid, offered

from mlir_lsp.ide.fixes import fixes_for

FUNCTION = """func.func @f(%m: memref<8xf32>, %w: memref<8x8xf32>, %t: tensor<8xf32>, %n: index, %x: f32) {{
affine.for %i = 1 to 8 {{
{}
}}
return
}}
"""
ONE = "%c1 = arith.constant 1 : index\n"
TWO = "%c2 = arith.constant 2 : index\n"
T = "tensor<8xf32>"


def load(subscript, dialect="affine"):
    return f"%r = {dialect}.load %m[{subscript}] : memref<8xf32>"


def computed(constants, op):
    return f"{constants}%index = arith.{op} : index\n{load('%index', 'memref')}"


def applied(expression):
    return f"%r = affine.apply affine_map<(d0)[s0] -> ({expression})>(%i)[%n]"


def constant(name, number, type_):
    return f'{name} = "tosa.const"() <{{values = dense<{number}> : {type_}}}> : () -> {type_}\n'


def shape(name, size):
    return f"{name} = tosa.const_shape {{values = dense<[{size}]> : tensor<1xindex>}} : () -> !tosa.shape<1>\n"


#: The statement, words of its message, the statement once fixed, and whether that fix is safe.
FIXED = [
    (load("%i-1"), "write '%i - 1'", load("%i - 1"), True),
    (load("%i-%n"), "'%i-' is read as one name", load("%i - %n"), True),
    (load("%i-n"), "write '%i - %n'", load("%i - %n"), False),
    (load("%i %2"), "'%2' is read as a value's name", load("%i mod 2"), False),
    (load("%i-n", "memref"), "'arith.subi'", computed("", "subi %i, %n"), False),
    (load("%i- 1"), "'%i-' is read as one name", load("%i - 1"), True),
    (
        "affine.store %x, %w[%i-1, %i-1] : memref<8x8xf32>",
        "%i - 1",
        "affine.store %x, %w[%i - 1, %i - 1] : memref<8x8xf32>",
        True,
    ),
    (load("%i / 2"), "'floordiv', or 'ceildiv'", load("%i floordiv 2"), False),
    (load("(%i/2) % 2"), "floordiv", load("(%i floordiv 2) mod 2"), False),
    (load("(%i-1) / %n"), "floordiv", load("(%i - 1) floordiv symbol(%n)"), False),
    (load("%i div 2"), "floordiv", load("%i floordiv 2"), False),
    (load("%i%2"), "'mod'", load("%i mod 2"), False),
    (applied("d0 / s0"), "floordiv", applied("d0 floordiv s0"), False),
    (applied("d0%s0"), "'mod'", applied("d0 mod s0"), False),
    (
        "affine.if affine_set<(d0) : (d0 % 2 == 0)>(%i) {\n}",
        "'mod'",
        "affine.if affine_set<(d0) : (d0 mod 2 == 0)>(%i) {\n}",
        False,
    ),
    (load("%i + 1", "memref"), "'affine.load' takes", computed(ONE, "addi %i, %c1"), True),
    (load("%i-1", "memref"), "'arith.subi'", computed(ONE, "subi %i, %c1"), True),
    (load("(%i + %n)", "memref"), "'arith.addi'", computed("", "addi %i, %n"), True),
    (load("2 * %i", "memref"), "'arith.muli'", computed(TWO, "muli %c2, %i"), True),
    (load("%i / 2", "memref"), "'arith.divsi'", computed(TWO, "divsi %i, %c2"), False),
    (load("%i % 2", "memref"), "'arith.remsi'", computed(TWO, "remsi %i, %c2"), False),
    (
        "memref.store %x, %w[%n - %i * 2, 2] : memref<8x8xf32>",
        "'affine.store' takes",
        f"{TWO}%index = arith.muli %i, %c2 : index\n%index_1 = arith.subi %n, %index : index\n"
        "memref.store %x, %w[%index_1, %c2] : memref<8x8xf32>",
        True,
    ),
    (
        f"%r = tensor.extract %t[%i + 1] : {T}",
        "each subscript of 'tensor.extract' is one value",
        f"{ONE}%index = arith.addi %i, %c1 : index\n%r = tensor.extract %t[%index] : {T}",
        True,
    ),
    (
        f"%r = tensor.extract_slice %t[%i * %n] [2] [1] : {T} to tensor<2xf32>",
        "'arith.muli'",
        f"%index = arith.muli %i, %n : index\n%r = tensor.extract_slice %t[%index] [2] [1] : {T} to tensor<2xf32>",
        True,
    ),
    ("yeild", "did you mean 'affine.yield'", "affine.yield", False),
    ("%r = mluf %x, %x : f32", "did you mean 'arith.mulf'?", "%r = arith.mulf %x, %x : f32", False),
    (
        f"%r = tosa.mul %t, %t {{shift = 0 : i8}} : ({T}, {T}) -> {T}",
        "'shift' is now the third operand",
        constant("%shift", 0, "tensor<1xi8>") + f"%r = tosa.mul %t, %t, %shift : ({T}, {T}, tensor<1xi8>) -> {T}",
        True,
    ),
    (
        f'%r = "tosa.reshape"(%t) <{{new_shape = array<i64: 8>}}> {{kept}} : ({T}) -> {T}',
        "'new_shape' is now the second operand",
        shape("%new_shape", 8) + f'%r = "tosa.reshape"(%t, %new_shape) {{kept}} : ({T}, !tosa.shape<1>) -> {T}',
        True,
    ),
    (
        f"%r = tosa.slice %t {{size = array<i64: 8>, kept, start = array<i64: 0>}} : ({T}) -> {T}",
        "'start' and 'size'",
        shape("%start", 0)
        + shape("%size", 8)
        + f"%r = tosa.slice %t, %start, %size {{kept}} : ({T}, !tosa.shape<1>, !tosa.shape<1>) -> {T}",
        True,
    ),
    (
        f"%r = tosa.negate %t : ({T}) -> {T}",
        "zero points",
        constant("%zero_point", "0.0", "tensor<1xf32>")
        + f"%r = tosa.negate %t, %zero_point, %zero_point : ({T}, tensor<1xf32>, tensor<1xf32>) -> {T}",
        True,
    ),
    (constant("%r", "1.0", T).replace("values", "value"), "now called 'values'", constant("%r", "1.0", T), True),
]


@pytest.mark.parametrize(("wrong", "words", "right", "is_safe"), FIXED, ids=[row[0] for row in FIXED])
def test_the_advice_and_the_fix(wrong, words, right, is_safe):
    document = analysed(FUNCTION.format(wrong))
    first = document.diagnostics()[0]
    assert words in first.message
    assert list(offered(FUNCTION.format(wrong)).values())[:1] == [FUNCTION.format(right)]
    assert fixes_for(document, first)[0].is_safe == is_safe


def test_mlir_accepts_every_fix():
    assert_valid(*(text for row in FIXED for text in offered(FUNCTION.format(row[0])).values()))


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (load("%i // 2"), "'//' starts a comment"),
        (f"%i_1 = arith.addi %i, %i : index\n{load('%i-1', 'memref')}", "one name"),
        (load("%i %2", "memref"), "'arith.remsi'"),
        (load("%i << 1"), "it has only +, -, *"),
        (load("%i ** 2"), "it has only +, -, *"),
        (load("%i mod 2", "memref"), "is one value"),
        ("%r = arith.addi %i-1, %i : index", "'%i-1' is read as one name; and MLIR has no '-' between values"),
        ("%r = %x * %x", "'arith.mulf' for floats"),
        ("scf.for %k = %i to %n + 1 step %n {\n}", "'arith.addi'"),
        ("affine.for %k = 0 to %n-1 {\n}", "do the arithmetic in its map"),
        ("%r = affine.apply affine_map<(d0) -> (d0)>(%i + 1)", "do the arithmetic in its map"),
        (f"%r = tosa.transpose %t, %t : ({T}, {T}) -> {T}", "'perms' is now an attribute"),
        (f"%r = tosa.clamp %t {{min_fp = 0.0 : f32, max_fp = 1.0 : f32}} : ({T}) -> {T}", "replace 'min_fp'"),
        (
            "%v = memref.subview %w[0, 0] [2, 4] [1, 1] : memref<8x8xf32> to memref<2x4xf32, strided<[8, 1]>>\n"
            "%r = memref.collapse_shape %v [[0, 1]] : memref<2x4xf32, strided<[8, 1]>> into memref<8xf32>",
            "a view cannot skip them: first copy it",
        ),
    ],
)
def test_advice_with_no_safe_fix(wrong, words):
    document = analysed(FUNCTION.format(wrong))
    first = errors(document)[0]
    assert words in first.message
    assert not any(fix.is_safe for fix in fixes_for(document, first))


@pytest.mark.parametrize("wrong", [load("%j-1"), load("%i-k"), load("%i %n"), load("%i, -1", "memref")])
def test_other_mistakes_are_not_taken_for_arithmetic(wrong):
    message = errors(analysed(FUNCTION.format(wrong)))[0].message
    assert not any(words in message for words in ("one name", "'mod'", "one value"))


def test_a_name_with_a_minus_that_is_defined_stays():
    defined = "%i-1 = affine.apply affine_map<(d0) -> (d0)>(%i)\naffine.store %x, %w[%i-1, {}] : memref<8x8xf32>"
    assert list(offered(FUNCTION.format(defined.format("%n-1"))).values()) == [
        FUNCTION.format(defined.format("%n - 1"))
    ]


@pytest.mark.parametrize(
    ("wrong", "words", "right"),
    [
        ("func.func @f() {\n  retrun\n}", "did you mean 'return'?", "func.func @f() {\n  return\n}"),
        ("fucn private @f()", "did you mean 'func.func'?", "func.func private @f()"),
        ("modul {\n}", "did you mean 'module'?", "module {\n}"),
        ("func private @f(i32) -> i32", "'func.func private'", "func.func private @f(i32) -> i32"),
        (
            "func @f(i32) -> i32 attributes {a}",
            "must also be private",
            "func.func private @f(i32) -> i32 attributes {a}",
        ),
        ("func @f() {\n  return\n}", "calls it 'func.func'", "func.func @f() {\n  return\n}"),
        ("#m = affine_map<(d0) -> (d0 / 2)>", "floordiv", "#m = affine_map<(d0) -> (d0 floordiv 2)>"),
    ],
)
def test_slips_outside_a_body(wrong, words, right):
    assert words in errors(analysed(wrong))[0].message
    assert list(offered(wrong).values()) == [right]
    assert_valid(right)
