import pytest
from support import analysed, mlir_rejects, run_tool

from mlir_lsp.document.expectations import as_shown
from mlir_lsp.ide.expecting import expect
from mlir_lsp.source.diagnostics import apply_edits

RIGHT = "// expected-error @+1 {{anything}}\n%a = arith.constant 1.0 : f32\n"


def shown(document):
    return [(d.code, d.severity.name) for d in as_shown(document, document.analyse().diagnostics())]


def test_only_the_expected_error_is_quiet():
    text = RIGHT.replace("1.0", "1") + "%b = arith.constant 2 : f32\n"
    assert shown(analysed(text)) == [("invalid-attribute", "HINT"), ("invalid-attribute", "ERROR")]


def test_a_comment_that_is_typed_later_counts():
    document = analysed("%a = arith.constant 1 : f32 // expected error {{decimal}}")
    at = document.buffer.text.index(" error")
    document.edit(at, at + 1, "-")
    assert shown(document) == [("invalid-attribute", "HINT")]


@pytest.mark.parametrize(
    ("run", "is_warned"),
    [
        ("", True),
        ("// RUN: mlir-opt %s -split-input-file -verify-diagnostics | FileCheck %s --check-prefix=A\n", True),
        ("// RUN: mlir-opt %s -canonicalize -verify-diagnostics\n", False),
        ("// RUN: mlir-opt %s \\\n// RUN:   --pass-pipeline='builtin.module(cse)'\n", False),
        ("// RUN: not mlir-translate %s\n", False),
    ],
)
def test_an_unmet_expectation_unless_a_pass_may_meet_it(run, is_warned):
    assert shown(analysed(run + RIGHT)) == [("unmet-expectation", "WARNING")] * is_warned


def test_nothing_is_claimed_of_an_op_that_is_not_checked():
    text = '"acme.first"() : () -> ()\n// expected-error @below {{anything}}\n"acme.second"() : () -> ()'
    assert shown(analysed(text)) == [("unknown-dialect", "WARNING")]


@pytest.mark.parametrize("statement", ["%b = arith.addi %a, %typo : i32", "%b = arith.extsi %a\n    : i32 to i8"])
def test_the_inserted_comment_satisfies_us_and_mlir(statement):
    text = f"func.func @f(%a: i32) {{\n  {statement}\n  return\n}}"
    document = analysed(text)
    marked = apply_edits(text, [expect(document, document.diagnostics()[0])])
    assert [severity for _, severity in shown(analysed(marked))] == ["HINT"]
    done = run_tool("mlir-opt", ["--verify-diagnostics"], marked)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("inner", "severity"), [("%b = arith.addi %a, %a : f32", "HINT"), ("%b = arith.addf %a, %z : f32", "ERROR")]
)
def test_mlir_never_verifies_what_is_in_an_op_that_fails(inner, severity):
    text = f'// expected-error @+1 {{{{x}}}}\n"my.op"() ({{\n^bb0(%a: f32):\n  {inner}\n}}) : () -> ()\n'
    assert shown(analysed(text))[-1][1] == severity
    assert shown(analysed(text.partition("\n")[2]))[-1][1] == "ERROR"


PARSER, VERIFIER = "%p = arith.constant 1 : i32x", "%v = arith.extsi %a : i32 to i8"
OTHER_PARSER, OTHER_VERIFIER = PARSER.replace("%p", "%q"), VERIFIER.replace("%v", "%w")
EXPECTED = " // expected-error {{}}\n"
NEXT_FUNCTION = "return }\nfunc.func @g(%a: i32) {\n"


@pytest.mark.parametrize(
    "body",
    [
        f"{PARSER}{EXPECTED}{OTHER_PARSER}\nreturn }}",
        f"{OTHER_PARSER}\n{PARSER}{EXPECTED}return }}",
        f"{VERIFIER}\n{PARSER}{EXPECTED}return }}",
        f"{PARSER}{EXPECTED}",
        f"{VERIFIER}{EXPECTED}{OTHER_VERIFIER}\nreturn }}",
        f"{OTHER_VERIFIER}\n{VERIFIER}{EXPECTED}return }}",
        f"{VERIFIER}{EXPECTED}{PARSER}\nreturn }}",
        f"{VERIFIER}{EXPECTED}}}",
        f"{VERIFIER}{EXPECTED}{NEXT_FUNCTION}{VERIFIER}\nreturn }}",
        f"%b = arith.addi %a, %typo : i32{EXPECTED}{PARSER}\nreturn }}",
        f"%b = arith.addi %a, %a{EXPECTED}// A comment.\ni32\nreturn }}",
        f"%b = arith.addi %a, %typo : i32\n{PARSER}{EXPECTED}return }}",
        f"call @missing() : () -> ()\n{VERIFIER}{EXPECTED}return }}",
        f"omp.sections {{\n{VERIFIER}{EXPECTED}omp.terminator }}\nreturn }}",
        # MLIR puts these errors on another line of the op than we do, or on the token after it.
        f"^bb0(%b: i32):{EXPECTED}return }}",
        f"%b = arith.constant\ndense<{EXPECTED}1> : i32\nreturn }}",
        f"llvm.extractvalue %a[0] : i32\nreturn{EXPECTED}}}",
        f"{VERIFIER}\n%b = arith.addi %a, %a : i32\n%c = arith.addi %a, %a : i32{EXPECTED}return }}",
    ],
)
def test_a_test_has_an_error_only_if_mlir_reaches_it(body):
    text = f"// RUN: mlir-opt %s -verify-diagnostics\nfunc.func @f(%a: i32) {{\n{body}\n"
    is_rejected = mlir_rejects(text, "--verify-diagnostics")
    assert any(severity == "ERROR" for _, severity in shown(analysed(text))) == is_rejected


def test_a_dialect_may_define_a_location():
    assert shown(analysed('%a = arith.constant true loc(#acme.line<"a.py" * 12>)')) == [("unknown-dialect", "WARNING")]


@pytest.mark.parametrize(
    "text",
    [
        "// expected-error @+1 {{x}}\nfunc.func private @f(i8 {acme.flag})",
        "func.func @f() {\nacme.op word\n// expected-error @+1 {{x}}\n}",
    ],
)
def test_nothing_is_claimed_of_what_another_dialect_may_reject(text):
    assert ("unmet-expectation", "WARNING") not in shown(analysed(text))
