"""Everyday slips: what is said, and what the best fix writes. mlir-opt must accept every fix."""

import re

import pytest
from support import analysed, errors
from support.fixing import assert_valid, offered

from mlir_lsp.document.advice import advice_for
from mlir_lsp.ide.fixes import fixes_for
from mlir_lsp.ir.problems import Problem

FUNCTION = """#same = affine_map<(d0) -> (d0)>
func.func private @twice(i32) -> i32
func.func @f(%a: i32, %long: i64, %x: f32, %i: index, %c: i1, %m: memref<4x4xf32>, %t: tensor<4x4xf32>) {{
  {}
  return
}}
"""
RECURSIVE = "func.func @f() {{\n  call @f{}\n  return\n}}"
LOOP = "%r = scf.for %k = %i to %i step %i iter_args(%s = %a) -> i32 {\n    %n = arith.addi %s, %s : i32"
VIEW = "%w = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to T\n  %r = memref.load %w[%i, %i] : T"
ADD = "%r = arith.addi %a, %a : i32"
PAIR = "%p:2 = arith.mului_extended %a, %a : i32"
TENSOR = "tensor<4x4xf32>"
OUTS = f"outs(%t : {TENSOR})"
COPY = f"linalg.copy ins(%t : {TENSOR}) {OUTS}"
TRANSPOSE = f"%r = linalg.transpose ins(%t : {TENSOR}) {OUTS} permutation = [1, 0]"
MAP = f"%r = linalg.map {{ OP }} ins(%t, %t : {TENSOR}, {TENSOR}) {OUTS}"
GENERIC = (
    '%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} '
    f"{OUTS} {{\n  ^bb0(%o: f32):\n    linalg.yield %x : f32\n  }} -> {TENSOR}"
)
POOL = (
    "%e = memref.alloc() : memref<1x1x1xf32>\n  %w = memref.alloc() : memref<1xf32>\n  linalg.pooling_nwc_sum "
    "{strides = STEPS} ins(%e, %w : memref<1x1x1xf32>, memref<1xf32>) outs(%e : memref<1x1x1xf32>)"
)

#: The statement, words of its message, and the statement once fixed.
SLIPS = [
    ("%r = arith.addi %lng, %lng : i64", "did you mean '%long'?", "%r = arith.addi %long, %long : i64"),
    ("cf.br ^exti\n^exit:", "'^exit'", "cf.br ^exit\n^exit:"),
    ("%r = call @twic(%a) : (i32) -> i32", "'@twice'", "%r = call @twice(%a) : (i32) -> i32"),
    ("%r = affine.apply #sme(%i)", "'#same'", "%r = affine.apply #same(%i)"),
    ("%r = arith.add %a, %a : i32", "'arith.addf' or 'arith.addi'", ADD),
    ("%r = arith.sqrt %x : f32", "did you mean 'math.sqrt'?", "%r = math.sqrt %x : f32"),
    ("%r = arth.addi %a, %a : i32", "'arith.addi'", ADD),
    ("%r = ub.poison : !async.tokn", "'!async.token'", "%r = ub.poison : !async.token"),
    ('%r = "math.sqr"(%x) : (f32) -> f32', "'math.sqrt'", '%r = "math.sqrt"(%x) : (f32) -> f32'),
    ("%r = ub.poison : !lvm.ptr", "'!llvm.ptr'", "%r = ub.poison : !llvm.ptr"),
    ("%r = ub.poison : tensr<4xf32>", "'tensor'", "%r = ub.poison : tensor<4xf32>"),
    ("%r = ub.poison : float", "'f32'", "%r = ub.poison : f32"),
    ("%r = ub.poison : tensor<4,4,f32>", "<4x4xf32>", "%r = ub.poison : tensor<4x4xf32>"),
    ("%r = arith.constant 1 : f32", "1.0", "%r = arith.constant 1.0 : f32"),
    ("%r = arith.constant 2.0 : i32", "write 2", "%r = arith.constant 2 : i32"),
    ("%r = arith.constant 1e-3 : f32", "point", "%r = arith.constant 1.0e-3 : f32"),
    ("%r = arith.constant .5 : f32", "starts with a digit", "%r = arith.constant 0.5 : f32"),
    ("%r = arith.constant 0.5f : f32", "no suffix", "%r = arith.constant 0.5 : f32"),
    ("%r = arith.constant 1.5 : vector<2xf32>", "fill", "%r = arith.constant dense<1.5> : vector<2xf32>"),
    (
        "scf.for %k = %i to %i {\n  }",
        "needs its step",
        "%c1 = arith.constant 1 : index\n  scf.for %k = %i to %i step %c1 {\n  }",
    ),
    ("# a comment", "starts with //", "// a comment"),
    (ADD[1:], "result's name", ADD),
    ("%r = arith.addi a, %a : i32", "value's name", ADD),
    ("%r = vector.print %a : i32", "leave out the name", "vector.print %a : i32"),
    ("%r = call twice(%a) : (i32) -> i32", "'@'", "%r = call @twice(%a) : (i32) -> i32"),
    ("%r = memref.load %m[%i][%i] : memref<4x4xf32>", "one pair", "%r = memref.load %m[%i, %i] : memref<4x4xf32>"),
    ("%r = arith.constant true : i1", "takes no type", "%r = arith.constant true"),
    ("%r = arith.constant 0 : vector<2xf32>", "dense", "%r = arith.constant dense<0.0> : vector<2xf32>"),
    ("%r = arith.constant [1, 2] : vector<2xi8>", "dense", "%r = arith.constant dense<[1, 2]> : vector<2xi8>"),
    (f"{ADD};", "semicolons", ADD),
    (f"{ADD}, i32", "just once", ADD),
    ("%r = arith.addi %a, %a", "after a colon", ADD),
    ("%r = arith.addi %a %a : i32", "expected ','", ADD),
    ("%r = arith.addi(%a, %a) : i32", "parentheses", ADD),
    ("%r = arith.addf %a, %a : i32", "'arith.addi'", ADD),
    ("%r = arith.cmpi lt, %a, %a : i32", "'slt' or 'ult'", "%r = arith.cmpi slt, %a, %a : i32"),
    ("%r = memref.dim %t, %i : tensor<4x4xf32>", "'tensor.dim'", "%r = tensor.dim %t, %i : tensor<4x4xf32>"),
    (
        "memref.store 2, %m[0, 0] : memref<4x4xf32>",
        "arith.constant",
        "%cst = arith.constant 2.0 : f32\n  %c0 = arith.constant 0 : index\n"
        "  memref.store %cst, %m[%c0, %c0] : memref<4x4xf32>",
    ),
    ("%r = arith.extsi %long : i64 to i32", "'arith.trunci'", "%r = arith.trunci %long : i64 to i32"),
    ("%r = arith.fptoui %x : f32 to ui8", "the op, not the type", "%r = arith.fptoui %x : f32 to i8"),
    (
        "%r = arith.uitofp %i : index to f32",
        "'arith.index_castui'",
        "%i_i64 = arith.index_castui %i : index to i64\n  %r = arith.uitofp %i_i64 : i64 to f32",
    ),
    (
        "%r = arith.addi %c, %c : i32",
        "%c has the second",
        "%c_i32 = arith.extui %c : i1 to i32\n  %r = arith.addi %c_i32, %c_i32 : i32",
    ),
    (
        "%r = call @twice(%x) : (f32) -> i32",
        "@twice takes 'i32'",
        "%x_i32 = arith.fptosi %x : f32 to i32\n  %r = call @twice(%x_i32) : (i32) -> i32",
    ),
    ("%r = call @twice(%a) : (i32) -> i64", "returns 'i32'", "%r = call @twice(%a) : (i32) -> i32"),
    ("%r = call @twice(%a) : (i32, i32) -> i32", "one type", "%r = call @twice(%a) : (i32) -> i32"),
    (
        "cf.br ^b(%a, %x : i32)\n^b(%p: i32, %q: f32):",
        "one type",
        "cf.br ^b(%a, %x : i32, f32)\n^b(%p: i32, %q: f32):",
    ),
    (
        VIEW.replace("T", "memref<2x2xf32>"),
        "offset: 5",
        VIEW.replace("T", "memref<2x2xf32, strided<[4, 1], offset: 5>>"),
    ),
    (f"%r = {COPY}", "states its result's type", f"%r = {COPY} -> {TENSOR}"),
    (
        f"%r = linalg.add ins(%t : {TENSOR}, %t : {TENSOR}) {OUTS} -> {TENSOR}",
        "values come first",
        f"%r = linalg.add ins(%t, %t : {TENSOR}, {TENSOR}) {OUTS} -> {TENSOR}",
    ),
    (f"{TRANSPOSE} -> {TENSOR}", "that of its 'outs'", TRANSPOSE),
    (GENERIC.replace('"', ""), "are strings", GENERIC),
    (POOL.replace("STEPS", "[1]"), "write dense<[1]>", POOL.replace("STEPS", "dense<[1]> : tensor<1xi64>")),
    (MAP.replace("OP", "arith.maxf"), "old spelling", MAP.replace("OP", "arith.maximumf")),
    ("%r = arith.constant -inf : f32", "its bits", "%r = arith.constant 0xFF800000 : f32"),
    ("%r = arith.constant dense<inf> : vector<2xf16>", "bits", "%r = arith.constant dense<0x7C00> : vector<2xf16>"),
    ("%r = ub.poison : tensor<4f32>", "an 'x'", "%r = ub.poison : tensor<4xf32>"),
    ("%r = ub.poison : tensor<Nx2xf32>", "dynamic", "%r = ub.poison : tensor<?x2xf32>"),
    ("%r = affine.apply affine_map<(d) -> d>(%i)", "parentheses", "%r = affine.apply affine_map<(d) -> (d)>(%i)"),
    ("memref.store %m[%i, %i], %x : memref<4x4xf32>", "comes first", "memref.store %x, %m[%i, %i] : memref<4x4xf32>"),
    ('vector.print "done"', "'str'", 'vector.print str "done"'),
    ('gpu.printf "%d" %a, %i : i32, index', "a comma", 'gpu.printf "%d", %a, %i : i32, index'),
    (f"{PAIR}\n  vector.print %p[1] : i32", "%p#1", f"{PAIR}\n  vector.print %p#1 : i32"),
    (
        f"%r = tensor.dim %t, 0 : {TENSOR}",
        "arith.constant",
        f"%c0 = arith.constant 0 : index\n  %r = tensor.dim %t, %c0 : {TENSOR}",
    ),
    (f"{LOOP}\n  }}", "scf.yield", f"{LOOP}\n    scf.yield %n : i32\n  }}"),
    (f"{LOOP}\n    return %n : i32\n  }}", "inside 'scf.for'", f"{LOOP}\n    scf.yield %n : i32\n  }}"),
]
#: The statement and words of its message.
ONLY_ADVICE = [
    ("scf.if %c {\n    %z = arith.addi %a, %a : i32\n  }\n  %r = arith.addi %z, %z : i32", "yield it"),
    ("scf.if %c {\n    func.return\n  }", "cannot return from inside 'scf.if'"),
    ("scf.if %c {\n    return\n  }", "cannot return from inside 'scf.if'"),
    ("%r = arith.addi %q, %q : i32\n  %q = arith.addi %a, %a : i32", "move its definition above"),
    ("call @missing(%a) : (i32) -> ()", "func.func private @missing(i32) -> ()"),
    ("%r = memref.load %m[%i, %i] : f32", "the memref's, not its element's"),
    ("%r = %a", "no assignment"),
    (f"%r = linalg.matmul %t, %t : {TENSOR}", "outs(%c : type)"),
    (f"linalg.exp %t : {TENSOR}", "outs(%c : type)"),
    ("%r = scf.if %c {\n  }", "yield them in both branches"),
    ("%r = scf.for %k = %i to %i step %i {\n  }", "iter_args"),
    (f"vector.print %t : {TENSOR}", "@printMemrefF32"),
    ("%r = scf.while : () -> i32 {\n scf.condition(%c) %a : i32\n } do {\n scf.yield\n }", "'^bb0(%arg0: i32):'"),
    ("%r = arith.constant 1.5 : i32", "a whole number"),
    ("/* a comment */", "ends with its line"),
    ("%r = 1", "through 'arith.constant'"),
    ("%r = ub.poison : tensor<4x4>", "element type comes last"),
]
#: The same as SLIPS, for whole files.
IN_FILES = [
    ("func.func @f()", "private", "func.func private @f()"),
    ("func.func private @f() -> void", "leave out the arrow", "func.func private @f()"),
    (RECURSIVE.format(" : () -> ()"), "even when empty", RECURSIVE.format("() : () -> ()")),
    (RECURSIVE.format("() : ()"), "-> ()", RECURSIVE.format("() : () -> ()")),
]
EXAMPLES = [FUNCTION.format(row[0]) for row in SLIPS + ONLY_ADVICE] + [row[0] for row in IN_FILES]


@pytest.mark.parametrize(("wrong", "words", "right"), SLIPS, ids=[slip[0][:50] for slip in SLIPS])
def test_the_message_and_the_best_fix(wrong, words, right):
    assert words in analysed(FUNCTION.format(wrong)).diagnostics()[0].message
    assert list(offered(FUNCTION.format(wrong)).values())[:1] == [FUNCTION.format(right)]


def test_mlir_accepts_every_fix():
    assert_valid(*(text for wrong, _, _ in SLIPS for text in offered(FUNCTION.format(wrong)).values()))


def test_a_large_function_gets_the_same_fixes():
    filler = "".join(f"  %filler{n} = arith.addi %a, %a : i32\n" for n in range(150))
    large = FUNCTION.replace("  {}\n", filler + "  {}\n")
    for wrong, _, _ in SLIPS:
        fixed = [text.replace(filler, "") for text in offered(large.format(wrong)).values()]
        assert fixed == list(offered(FUNCTION.format(wrong)).values())


@pytest.mark.parametrize(("wrong", "words"), ONLY_ADVICE)
def test_one_error_with_advice_and_no_fix(wrong, words):
    (found,) = errors(analysed(FUNCTION.format(wrong)))
    assert words in found.message
    assert offered(FUNCTION.format(wrong)) == {}


def test_a_missing_return_passes_the_latest_value():
    text = "func.func @f(%a: i32) -> i32 {\n  %b = arith.addi %a, %a : i32 // doubled\n}"
    assert list(offered(text).values()) == [text.replace("\n}", "\n  return %b : i32\n}")]


def test_a_fix_that_would_break_a_user_is_not_offered():
    text = "func.func @f(%t: tensor<2x2xf32>) -> tensor<3xf32> {\n"
    text += "  %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<3xf32>\n"
    assert offered(text + "  return %r : tensor<3xf32>\n}") == {}


def test_advice_follows_an_edit_elsewhere():
    text = "func.func @f(%limit: i32) {\n  %r = arith.addi %lim, %lim : i32\n  return\n}"
    document = analysed(text)
    assert "'%limit'" in document.diagnostics()[0].message
    document.edit(text.index("limit"), text.index(":"), "other")
    assert "did you mean" not in document.analyse().diagnostics()[0].message


def test_an_unknown_dialect_is_told_by_its_project():
    (found,) = analysed('"stablehlo.add"() : () -> ()').diagnostics()
    assert all(words in found.message for words in ("StableHLO", ".td", "--allow-unregistered-dialect"))


@pytest.mark.parametrize(("wrong", "words", "right"), IN_FILES)
def test_slips_in_whole_files(wrong, words, right):
    assert words in analysed(wrong).diagnostics()[0].message
    assert next(iter(offered(wrong).values())) == right


def advice_and_fixes(text):
    document = analysed(text)
    found = []
    for diagnostic in document.diagnostics():
        advice = advice_for(*diagnostic.cause, document.parts[0])
        fixes = [(fix.title, fix.edits, fix.is_safe) for fix in fixes_for(document, diagnostic)]
        found.append((diagnostic.code, diagnostic.span, advice and advice.text, fixes))
    return sorted(found, key=lambda each: each[:2])


def test_rewording_every_message_changes_no_advice_and_no_fix(monkeypatch):
    expected = [advice_and_fixes(text) for text in EXAMPLES]
    make = Problem.__new__

    def reworded(cls, code, message, *rest, **named):
        return make(cls, code, message.encode().hex(), *rest, **named)

    monkeypatch.setattr(Problem, "__new__", reworded)
    assert all(re.match("[0-9a-f]+(;|$)", errors(analysed(text))[0].message) for text in EXAMPLES[:3])
    assert [advice_and_fixes(text) for text in EXAMPLES] == expected


def test_a_long_fix_is_titled_by_what_it_adds():
    assert next(iter(offered(FUNCTION.format(f"%r = {COPY}")))) == f"Add '-> {TENSOR}'"
