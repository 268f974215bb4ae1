"""Fixes keep the meaning and the user's text, and a guess is not safe."""

import pytest
from support import analysed
from support.fixing import assert_valid, fixed_safely, offered
from support.running import output_of

from mlir_lsp.ide.fixes import fixes_for
from mlir_lsp.ide.fixes.base import PROVIDERS, Fix
from mlir_lsp.source.diagnostics import TextEdit

FUNCTION = """func.func @f(%a: i32, %byte: i8, %x: f32, %n: index, %v: vector<4xi32>, %m: memref<64xf32>) {{
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  {}
  return
}}
"""
STORE = "affine.store %x, %m[%j] : memref<64xf32>"
VIEW = "%s = memref.subview %m[%n][8][1] : memref<64xf32> to memref<8xf32>"
UNRANKED = "%u = memref.cast %s : memref<8xf32> to memref<*xf32>"
RANKED = "%r = memref.cast %u : memref<*xf32> to memref<8xf32>"
HUGE = f"%huge = arith.constant {2**62} : index"


def function(*lines):
    return FUNCTION.format("\n  ".join(lines))


def in_loop(*lines, upper=8):
    return function(f"affine.for %i = 0 to {upper} {{", *lines, "}")


def test_a_batch_gives_each_constant_its_own_name():
    lines = ["%a = arith.addf %x, 0.5 : f32", "%b = arith.mulf %a, 2.5 : f32", "vector.print %b : f32", "return"]
    text = "\n".join(["func.func @main() {", "%x = arith.constant 1.0 : f32", *lines, "}"])
    assert output_of(fixed_safely(text)) == "3.75\n"


def test_a_new_name_does_not_capture_a_use_of_an_undefined_value():
    fixed = fixed_safely(function("%r = arith.addf %x, 0.5 : f32", "vector.print %cst : f32"))
    assert "%cst_1 = arith.constant 0.5" in fixed
    assert "%cst =" not in fixed


def test_fixes_that_pass_alone_but_not_together_are_not_both_made(monkeypatch):
    def define_same(site):
        edits = [site.insert_before(site.op, "%same = ub.poison : f32"), TextEdit(site.span, "%x")]
        yield Fix("Use %x", edits, is_safe=True)

    fixes_for(document := analysed("%r = arith.negf %p : f32"), document.diagnostics()[0])
    monkeypatch.setitem(PROVIDERS, "undefined-value", [define_same])
    fixed = fixed_safely(function("vector.print %p : f32", "vector.print %q : f32"))
    assert fixed == function("%same = ub.poison : f32", "vector.print %x : f32", "vector.print %q : f32")


def test_a_cast_of_a_view_keeps_the_offset():
    text = """func.func @main() {
      %t = arith.constant dense<[10, 11, 12, 13, 14, 15]> : tensor<6xi32>
      %m = bufferization.to_buffer %t read_only : tensor<6xi32> to memref<6xi32>
      %c0 = arith.constant 0 : index
      %c2 = arith.constant 2 : index
      %s = memref.subview %m[%c2] [4] [1] : memref<6xi32> to memref<4xi32>
      %d = memref.cast %s : memref<4xi32> to memref<?xi32>
      %x = memref.load %d[%c0] : memref<?xi32>
      vector.print %x : i32
      return
    }"""
    assert output_of(fixed_safely(text)) == "12\n"


def test_the_offset_survives_a_detour_through_an_unranked_memref():
    (fixed,) = offered(function(VIEW, UNRANKED, RANKED)).values()
    assert "memref<*xf32> to memref<8xf32, strided<[1], offset: ?>>" in fixed


def test_a_view_that_is_printed_is_fixed():
    text = function(VIEW, UNRANKED, "call @print(%u) : (memref<*xf32>) -> ()")
    assert_valid(fixed_safely(f"{text}func.func private @print(memref<*xf32>)"))


def test_a_loop_that_counts_down_does_not_become_an_scf_loop():
    assert offered(function("%down = arith.constant -1 : index", "affine.for %i = 8 to 0 step %down {", "}")) == {}


GUESSES = {
    "memory space": function("%s = memref.subview %m[0][8][1] : memref<64xf32> to memref<8xf32, strided<[1]>, 3>"),
    "two offsets": function(
        "%s = memref.subview %m[1][8][1] : memref<64xf32> to memref<8xf32, strided<[1], offset: 2>>"
    ),
    "a cast that hides the layout": function(
        VIEW,
        "%p = builtin.unrealized_conversion_cast %s : memref<8xf32> to !llvm.ptr",
    ),
    "a cast that starts from the buffer": function(
        VIEW,
        "%r = memref.reinterpret_cast %s to offset: [0], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32>",
    ),
    "an unranked memref that gets its rank back": function(VIEW, UNRANKED, RANKED),
    "a bound or a step": function("affine.for %i = 0 to %n - 1, 2 {", "}"),
    "a quotient of what may wrap": in_loop(
        "%k = arith.muli %i, %c4 : index", "%j = arith.floordivsi %k, %c2 : index", STORE, upper="%n"
    ),
    "the subscript divides what may wrap": in_loop(
        "%j = arith.muli %i, %c4 : index", STORE.replace("%j", "%j floordiv 2"), upper="%n"
    ),
}


@pytest.mark.parametrize("text", GUESSES.values(), ids=GUESSES)
def test_a_guess_is_offered_but_not_applied(text):
    assert offered(text)
    assert fixed_safely(text) == text


@pytest.mark.parametrize(
    "lines",
    [
        ("%k = arith.muli %i, %huge : index", "%j = arith.floordivsi %k, %huge : index"),
        ("%k = arith.muli %i, %huge : index", "%j = arith.remsi %k, %c4 : index"),
        ("%k = index.mul %i, %huge", "%j = index.divu %k, %huge"),
        ("%k = arith.muli %i, %c4 : index", "%l = arith.muli %k, %huge : index", "%j = arith.divui %l, %c4 : index"),
    ],
)
def test_arithmetic_that_overflows_is_not_folded(lines):
    assert [title for title in offered(in_loop(HUGE, *lines, STORE)) if not title.startswith("Use memref")] == []


def test_a_remainder_that_cannot_overflow_is_folded():
    lines = "%c1 = arith.constant 1 : index", "%k = arith.addi %i, %c1 : index", "%j = arith.remsi %k, %c4 : index"
    assert "%m[(%i + 1) mod 4]" in fixed_safely(in_loop(*lines, STORE, upper="%n"))


@pytest.mark.parametrize(
    "statement",
    [
        "%j = arith.muli %i, %c2 {my.tag = 1} : index",
        '%j = arith.muli %i, %c2 : index loc("k.py":3:4)',
        "%j = arith.muli %i, %c2 : index // why",
        "// why\n  %j = arith.muli %i, %c2 : index",
    ],
)
def test_a_folded_op_stays_if_the_user_wrote_on_it(statement):
    assert fixed_safely(in_loop(statement, STORE)) == in_loop(statement, STORE.replace("%j", "%i * 2"))


def test_a_hoisted_op_takes_its_comments_along():
    cast = ["// %j is fixed", '%j = arith.index_cast %a {note = "%j"} : i32 to index // here']
    assert fixed_safely(in_loop(*cast, STORE)) == function(*cast, "affine.for %i = 0 to 8 {", STORE, "}")


def test_an_op_that_may_trap_is_not_hoisted_out_of_its_guard():
    cast = "%k = arith.index_cast %a : i32 to index"
    divide = "%j = affine.apply affine_map<()[s, t] -> (s floordiv t)>()[%k, %n]"
    guard = "affine.if affine_set<()[s] : (s - 1 >= 0)>()[%n] {"
    fixed = fixed_safely(in_loop(guard, cast, divide, STORE, "}"))
    assert fixed.index(cast) < fixed.index(guard) < fixed.index(divide)


def test_a_comment_inside_what_is_rewritten_moves_above_it():
    fixed = fixed_safely(in_loop("affine.store %x, %m[%i * // row", "%n] : memref<64xf32>"))
    assert fixed == in_loop("// row", "affine.store %x, %m[%i * symbol(%n)] : memref<64xf32>")


BEST = {
    "scf.if %a {\n  }": "arith.cmpi ne, %a, %zero : i32",
    "scf.if %x {\n  }": "arith.cmpf une, %x, %zero : f32",
    "%r = arith.select %n, %a, %a : i32": "arith.cmpi ne, %n, %zero : index",
    "%r = arith.select %v, %v, %v : vector<4xi1>, vector<4xi32>": "%zero = arith.constant dense<0> : vector<4xi32>",
    "%r = arith.extsi %a {tag} : i32 to i1 loc(unknown)": "%r = arith.cmpi ne, %a, %zero {tag} : i32 loc(unknown)",
    "%r = arith.divui %a, %byte : i32": "arith.extui %byte",
    "%r = arith.divsi %a, %byte : i32": "arith.extsi %byte",
    "%r = arith.cmpi ult, %a, %byte : i32": "arith.extui %byte",
    "%r = arith.cmpi slt, %a, %byte : i32": "arith.extsi %byte",
    "%r = arith.remui %n, %byte : index": "arith.index_castui %byte",
    "%r = index.cmp uge(%n, %byte)": "arith.index_castui %byte",
    "%r = arith.maxui %a, %x : i32": "arith.fptoui %x",
    "%u = arith.shrui %byte, %byte : i8\n  %r = memref.load %m[%u] : memref<64xf32>": "arith.index_castui %u",
    "%r = arith.extsi %a {tag = 1} : i32 to i8": "%r = arith.trunci %a {tag = 1} : i32 to i8",
    "%r = arith.sitofp %n {tag} : index to f32": "%r = arith.sitofp %n_i64 {tag} : i64 to f32",
    "scf.for %i = %c2 to %n {\n    %r = arith.addi %i, %i : index\n  }": "to %n step %c1 {\n",
    "scf.for %i = %a to %a : i32 {\n  }": "to %a step %c1_i32 : i32 {",
    "scf.parallel (%i, %j) = (%c2, %c2) to (%n, %n) {\n  }": "step (%c1, %c1) {",
    "%r = arith.addi %a, 1 {tag = 2} : i32": "%r = arith.addi %a, %c1_i32 {tag = 2} : i32",
    "%r = vector.extractelement %v[%byte : i8] : vector<4xi32>": "arith.index_castui %byte : i8 to index",
    "%r = vector.insertelement %a, %v[%a : i32] : vector<4xi32>": "%v[%a_index] : i32 into vector<4xi32>",
    "affine.for %i = 0 to 2 {\n  %j = affine.apply affine_map<(d) -> (d * d)>(%i) {tag}\n  }": "%i, %i {tag} : index",
}


@pytest.mark.parametrize(("wrong", "right"), BEST.items())
def test_the_best_fix(wrong, right):
    assert right in next(iter(offered(function(wrong)).values()))


def test_a_needless_result_type_goes_but_the_location_stays():
    tensor = "tensor<2xf32>"
    lines = f"%t = tensor.empty() : {tensor}", f"%r = linalg.transpose ins(%t : {tensor}) outs(%t : {tensor})"
    text = function(*lines, f"permutation = [0] -> {tensor} loc(unknown)")
    assert fixed_safely(text) == function(*lines, "permutation = [0] loc(unknown)")


def test_no_arith_op_is_put_in_a_spirv_module():
    body = "%r = spirv.IAdd %a, %x : i32\nspirv.Return"
    text = f'spirv.module Logical GLSL450 {{\nspirv.func @f(%a: i32, %x: f32) "None" {{\n{body}\n}}\n}}'
    assert offered(text) == {}


def test_a_misspelt_type_is_not_spread():
    text = function("%h = ub.poison : !transform.an_op", "transform.print %h : !transform.any_op")
    assert offered(text, "type-mismatch") == {}


def test_mlir_accepts_every_fix():
    texts = [*map(function, BEST), *GUESSES.values()]
    assert_valid(*(fixed for text in texts for fixed in offered(text).values()))


def test_no_layout_is_computed_from_an_operand_type_that_is_wrong():
    text = function(VIEW.replace("memref<64xf32>", "memref<64xf32, strided<[?]>>"))
    assert fixed_safely(text) == text
    assert "offset: ?" in fixed_safely(function(VIEW))
