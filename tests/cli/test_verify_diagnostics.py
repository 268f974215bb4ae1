"""Each case has wording that we share with MLIR, so mlir-opt must give the same verdict."""

import pytest
from support import run_tool

from mlir_lsp.cli.main import main

WRONG = "%b = arith.addi %a, %a : i32"
RIGHT = "%c = arith.constant 1 : i32"
EXPECT = "// expected-error @below {{undeclared SSA value}}"
TWICE = "func.func private @f() {}\nfunc.func private @f() // expected-error {{{{redefinition of symbol}}}}"
NOTE = "// expected-note {{see existing symbol definition here}}"
CAST = "%c = arith.constant 1 : i32\n{}\n%d = arith.extsi %c\n  : i32 to i8 {}"
UNPARSED = "%p = arith.constant 1 : i32x"
ANY = "// expected-error {{}}"
CASES = [
    (f"{EXPECT}\n{WRONG}", 0),
    (f"{WRONG} // expected-error{{{{undeclared}}}}", 0),
    (f"{WRONG}\n// expected-error @above {{{{}}}}", 0),
    (f"{WRONG}\n\n// expected-error@-2 {{{{SSA}}}}  ", 0),
    (f"// expected-error @+2 {{{{SSA}}}}\n{WRONG}\n", 1),
    (f"{WRONG} // expected-error {{{{requires the same type}}}}", 1),
    (f"{WRONG} // expected-error {{{{SSA}}}} and more", 1),
    (f"{WRONG} // expected-warning {{{{SSA}}}}", 1),
    (f"{WRONG} // expected-error @unknown {{{{SSA}}}}", 1),
    (f"{EXPECT}\n{EXPECT}\n{WRONG}", 1),
    (WRONG, 1),
    *((f"{RIGHT} // expected-{kind} {{{{never}}}}", 1) for kind in ("error", "warning", "remark", "note")),
    (WRONG + " // expected-error-re {{use of {{[[:alpha:]]+ (SSA|x)}} value}}", 0),
    (WRONG + " // expected-error-re {{use of {{[0-9]+}} SSA}}", 1),
    (WRONG + " // expected-error-re {{use.of}}", 1),
    (WRONG + r" // expected-error-re {{use of {{\w}}}}", 1),
    (WRONG + " // expected-error {{use of {{.*}}}}", 1),
    (RIGHT + " // expected-error-re {{a {{(}} b}}", 1),
    (RIGHT + " // expected-error-re {{a {{b}}", 1),
    (TWICE.format(NOTE), 0),
    (TWICE.format(""), 1),
    (CAST.format("// expected-error @+1 {{}}", ""), 0),
    (CAST.format("", "// expected-error {{}}"), 1),
    (CAST.format("// expected-error @unknown {{}}", "loc(unknown)"), 0),
    (CAST.format("// expected-error @+1 {{}}", "loc(unknown)"), 1),
    (f"// expected-error @+2 {{{{SSA}}}}\n// -----\n{WRONG}", 0),
    (f"{EXPECT}\n{WRONG}\n// -----\n{EXPECT}\n{WRONG}", 0),
    # The parser stops at its first error, and the verifier at a function's first.
    (f"{UNPARSED} {ANY}\n{UNPARSED.replace('%p', '%q')}\n{WRONG}", 0),
    (f"{UNPARSED} {ANY}\n{UNPARSED.replace('%p', '%q')} {ANY}", 1),
    (f"{WRONG}\n{UNPARSED} {ANY}", 0),
    (f"{WRONG} {ANY}\n{UNPARSED} {ANY}", 1),
    (f"func.func @f() {{\n{UNPARSED} {ANY}", 0),
    (f"func.func @f(%a: i32) {{\n%b = arith.extsi %a : i32 to i8 {ANY}\n}}", 0),
    # MLIR has no note of where the function is declared.
    (f"func.func @f() -> i32 {{\nreturn {ANY}\n}}", 0),
]


@pytest.fixture
def verify(tmp_path, capsys):
    def run(command, text, flag="--verify-diagnostics", *others):
        (path := tmp_path / "in.mlir").write_text(f"// RUN: mlir-opt %s -split-input-file\n{text}\n")
        flags = [flag, *others, *(["--split-input-file"] if command != "check" else [])]
        if command == "mlir-opt":
            return run_tool(command, [*flags, path]).returncode, ""
        return main([command, *flags, str(path)]), "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(("text", "status"), CASES)
def test_the_verdict_is_mlirs(verify, text, status):
    assert [verify(command, text)[0] for command in ("check", "opt", "mlir-opt")] == [status] * 3


@pytest.mark.parametrize(("text", "status"), [(WRONG, 0), (TWICE.format(""), 0), (f"{EXPECT}\n{RIGHT}", 1)])
def test_only_expected(verify, text, status):
    flag = "--verify-diagnostics=only-expected"
    assert [verify(command, text, flag)[0] for command in ("check", "opt", "mlir-opt")] == [status] * 3


def test_other_wording_is_quoted_beside_ours(verify):
    said = verify("check", WRONG + " // expected-error {{no such value}}")[1]
    assert 'expected error "no such value" was not produced: the error there has other words' in said
    assert "this error says: use of undeclared SSA value" in said


def test_check_says_that_it_runs_no_passes(verify):
    text = f"// RUN: mlir-opt %s -cse\n{RIGHT} // expected-remark {{{{seen}}}}"
    assert "does not run the passes" in verify("check", text)[1]


def test_what_we_cannot_check_is_no_unexpected_warning(verify):
    assert verify("check", '"acme.op"() : () -> ()')[0] == 0


def test_a_warning_must_be_expected(verify, tmp_path):
    (tmp_path / "mlir-lsp.toml").write_text('[diagnostics]\nundefined-value = "warning"\n')
    status, said = verify("check", WRONG)
    assert status == 1 and "unexpected warning: use of undeclared" in said
    assert verify("check", WRONG + " // expected-warning {{SSA}}")[0] == 0


def test_a_warning_of_our_own_need_not_be_expected(verify):
    text = "func.func @f() {\naffine.for %i = 0 to 4 {\n%j = arith.addi %i, %i : index\n} {mine}\nreturn\n}"
    flags = "--verify-diagnostics", "--pass-pipeline=builtin.module(func.func(affine-loop-unroll{unroll-factor=-1}))"
    assert "warning[lost-attribute]" in verify("opt", text, flags[1])[1]
    assert [verify(command, text, *flags)[0] for command in ("opt", "mlir-opt")] == [0, 0]
