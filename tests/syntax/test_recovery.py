from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import analysed, errors

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document import document as documents
from mlir_lsp.source.faults import STRICT
from mlir_lsp.syntax.hooks import infers

SAMPLE = (Path(__file__).parent.parent / "support" / "sample.mlir").read_text()


def error_lines(text):
    document = analysed(text)
    return [document.buffer.position(d.span.start)[0] for d in errors(document)]


def line_of(piece):
    return SAMPLE.count("\n", 0, SAMPLE.index(piece))


def test_the_sample_has_one_warning_for_its_unknown_dialect():
    text = SAMPLE + 'acme.again\n"acme.more"() : () -> !acme.type\n'
    assert [(d.code, text[slice(*d.span)]) for d in analysed(text).diagnostics()] == [("unknown-dialect", "acme.split")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("mulf %a, %z : f32", "mulf %a, %z ; f32"),
        ("mulf %a, %z : f32", "mulf %a,"),
        ("%p = arith.mulf", "%p = arith.mulff"),
        ("%p = arith.mulf", "%p arith.mulf"),
        ("%p = arith.mulf", '%p = "arith.mulf'),
        ("      %p = arith.mulf", "}      %p = arith.mulf"),
        ("%p = arith.mulf", "{ %p = arith.mulf"),
        ("constant 0.5 : f32", "constant 0.5 ; f32"),
        ("%A[%j] : !row", "%A[%j : !row"),
        ("%A[%j] : !row", "%A[%j] : memref<8xf32"),
        ("%A[%j] : !row", "%A[%j] : !acme.type<8"),
        ("!row = memref<8xf32>", "!row = memref<8x>"),
        ("(d0) -> (d0 + 1)>", "(d0) -> (d0 +)>"),
        ("@kernel(%A: !row,", "@kernel(%A !row,"),
        ("func.func @kernel", "func.fnuc @kernel"),
        ("@pick(index) -> index", "@pick(index -> index"),
        ("%i = 0 to %k {", "%i = 0 too %k {"),
        ("%i = 0 to %k {", "%i = 0 to %k"),
        ("iter_args(%acc = %z)", "iter_args(%acc %z)"),
        ("scf.yield %u : f32", "scf.yeld %u : f32"),
        ("^join(%out: i32):", "^join(%out i32):"),
        ("cf.br ^join(%w : i32)", "cf.br ^join(%w : i32"),
    ],
)
def test_one_slip_gives_one_error_and_the_rest_is_checked(old, new):
    text = SAMPLE.replace(old, new, 1).replace("%q = arith.addi", "%q = arith.addf")
    assert error_lines(text) == sorted([line_of(old), line_of("%q = arith.addi")])


@pytest.mark.parametrize(
    ("closer", "opener"),
    [("    }\n    %sum", "affine.for"), ("  }\n  func.func @branches", "func.func @kernel"), ("}\n#where", "module")],
)
def test_a_missing_brace_is_blamed_on_its_opener(closer, opener):
    assert error_lines(SAMPLE.replace(closer, closer.replace("}", "", 1), 1)) == [line_of(opener)]


@pytest.mark.parametrize("indent", ["", " " * 7, "\t"])
def test_valid_text_is_read_however_it_is_indented(indent):
    assert error_lines("\n".join(indent * (n % 2) + line.strip() for n, line in enumerate(SAMPLE.split("\n")))) == []


def test_every_prefix_is_parsed_and_a_cut_function_is_an_error():
    body = range(SAMPLE.index("module {") + len("module {"), SAMPLE.index("}\n#where"))
    for end in range(0, len(SAMPLE), 3):
        assert error_lines(SAMPLE[:end]) or end not in body


@given(
    st.lists(st.sampled_from([*SAMPLE.replace("(", " ( ").split(" "), "\n", "\0", "\ud800", "é", "{-#"]), max_size=40)
)
def test_any_text_gives_diagnostics_within_it(words):
    text = " ".join(words)
    assert all(0 <= d.span.start <= d.span.end <= len(text) for d in analysed(text).diagnostics())


@pytest.mark.parametrize(
    "text",
    [
        "acme.launch wait({%n : i64}) {\n  acme.end\n}\nacme.launch wait({%n : i64}) {\n  acme.end\n}",
        '%0 = "acme.make"() : () -> i32\n%1 = acme.slice %0 : !acme.t{%0, %0}\n%2 = acme.next %1',
        "acme.func @f(%x: i32) {\n  %y = arith.addi %x, %x : i32\n  call @nowhere(%y)\n  return %y\n}",
        "acme.global @g : i32\nfunc.func @f() {\n  call @g() : () -> ()\n  return\n}",
        "%0 = acme.while(%a = %b) : i32\ncond {\n  %c = arith.addi %a, %a : i32\n} do {\n  %c = acme.op %a\n}",
        "transform.sequence failures(propagate) {\n^bb0(%h: !transform.any_op):\n  my_op %h : !transform.any_op\n}",
        '"shape.anything"() : () -> ()',
    ],
)
def test_unknown_syntax_is_no_error(text):
    assert error_lines(text) == []


def nested(depth):
    return '"acme.op"() ({\n' * depth + "}) : () -> ()\n" * depth


def test_nesting_works_to_256_levels_and_then_gives_one_error():
    assert errors(analysed(nested(256))) == []
    assert [d.code for d in errors(analysed(nested(5000)))] == ["too-deep"]


def test_an_error_at_every_level_does_not_multiply_the_work():
    assert len(errors(analysed(nested(100).replace("-> ()", "-> ;")))) == 100


def test_aliases_that_double_are_cheap_to_check_and_to_describe():
    chain = "!t0 = i1\n" + "".join(f"!t{n + 1} = tuple<!t{n}, !t{n}>\n" for n in range(100))
    (error,) = errors(analysed(chain + "func.func @f(%a: !t100) -> !t99 {\n  return %a : !t100\n}"))
    assert len(error.message) < 1000


def test_a_file_that_is_too_large_gets_one_error():
    with patch.object(documents, "MAX_SIZE", 100):
        assert [d.code for d in analysed(SAMPLE).diagnostics()] == ["too-large"]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_move_nothing(line_end):
    text = "// \f \u2028 😀\n" + SAMPLE.replace("mulf %a", "mulf %typo")
    document = analysed("\ufeff" + text.replace("\n", line_end))
    assert [document.buffer.position(d.span.start) for d in errors(document)] == [(line_of("mulf %a") + 1, 22)]
    assert document.line_end == line_end


def test_a_banner_does_not_split_the_file():
    text = "func.func private @f()\n{}\nfunc.func @g() {{\n  call @f() : () -> ()\n  return\n}}"
    assert error_lines(text.format("// ----------")) == []
    assert error_lines("// RUN: mlir-opt %s -split-input-file\n" + text.format("// -----// IR Dump")) == [4]


def test_a_fault_in_a_hook_makes_its_op_opaque(monkeypatch, caplog):
    compiled = bundled_registry().op("arith.mulf").compiled
    monkeypatch.setitem(compiled, "parse", lambda parser, draft: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        analysed(SAMPLE)
    monkeypatch.delenv(STRICT)
    assert error_lines(SAMPLE.replace("%q = arith.addi", "%q = arith.addf")) == [line_of("%q = arith.addi")]
    assert "arith.mulf" in caplog.text


@pytest.mark.parametrize(
    ("operands", "codes"), [("%a, %a", []), ("%a %a", ["syntax"]), ("%a, %typo", ["undefined-value"])]
)
def test_an_op_whose_result_type_only_cpp_knows_is_still_parsed(operands, codes):
    op = f"%both = smt.bv.concat {operands} : !smt.bv<4>, !smt.bv<4>"
    text = f"func.func @f(%a: !smt.bv<4>) -> !smt.bv<8> {{\n  {op}\n  return %both : !smt.bv<8>\n}}"
    with patch.dict(infers), patch.dict(bundled_registry().op("smt.bv.concat").compiled, clear=True):
        infers.pop("smt.bv.concat", None)
        assert [d.code for d in errors(analysed(text))] == codes


def test_a_broken_module_keeps_its_regions_symbols_apart():
    assert error_lines("module attributes {a.b @f} {\n  func.func private @f()\n}") == [0]


def test_a_type_without_brackets_ends_with_its_name():
    (error,) = errors(analysed("%0 = llvm.mlir.zero : !llvm.ptr\n<1>"))
    assert "operation's name" in error.message


def test_a_broken_label_ends_at_a_comment():
    assert error_lines("func.func @f() {\n  return\n^next // }\n  return\n}") == [2]


def test_a_named_location_on_its_own_line_is_no_op():
    assert error_lines('my.op loc(callsite(\n"inner"("a.x":10:8)\nat "b":1:1))\n') == []
