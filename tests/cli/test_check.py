import json
import os
import subprocess
import sys

import pytest

from mlir_lsp.cli.main import main

WRONG = "func.func @f(%a: i32) -> i32 {\n\t%b = arith.addi %a, %c : i32 // 😀\n  return %b : i32\n}"


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(content, *flags, name="a b é.mlir"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return main(["check", name, *flags]), *capsys.readouterr()

    return run


def test_an_error_is_underlined(check):
    assert check(WRONG)[:2] == (
        1,
        "a b é.mlir:2:22: error[undefined-value]: use of undeclared SSA value name '%c'\n"
        " 2 |     %b = arith.addi %a, %c : i32 // 😀\n"
        "   |                         ^^\n",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(check, encoding, line_end):
    (found,) = json.loads(check(WRONG.replace("\n", line_end).encode(encoding), "--format", "json")[1])
    assert (found["line"], found["column"], found["endColumn"], found["code"]) == (2, 22, 24, "undefined-value")


def test_sarif_and_github_formats(check):
    (result,) = json.loads(check(WRONG, "--format", "sarif")[1])["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b%20%C3%A9.mlir"
    assert check(WRONG, "--format", "github", name="a,b.mlir")[1].startswith("::error file=a%2Cb.mlir,line=2,")
    assert "'%25c'" in check(WRONG, "--format", "github")[1]


def test_sarif_messages_have_no_placeholder_or_link(check):
    text = 'func.func private @"{0} [a](b)"()\n' * 2
    (result,) = json.loads(check(text, "--format", "sarif")[1])["runs"][0]["results"]
    assert r"{{0}} \[a\](b)" in result["message"]["text"]


def test_it_says_how_many_ops_it_could_not_check(check):
    status, out, err = check("acme.one\nacme.two\n")
    assert (status, out.count("warning[unknown-dialect]")) == (0, 1)
    assert "Could not check 2 ops" in err


@pytest.mark.parametrize(("content", "cause"), [(b"ML\xefR\x0d", "bytecode"), (b"\x7fELF\0\0", "binary file")])
def test_a_file_that_is_not_text_is_named(check, content, cause):
    status, out, err = check(content)
    assert (status, out) == (1, "")
    assert cause in err


def test_a_missing_file_does_not_stop_the_others(check):
    status, out, err = check(WRONG, "gone.mlir")
    assert status == 1
    assert "undefined-value" in out
    assert "gone.mlir: No such file" in err


def test_control_characters_do_not_reach_the_terminal(check):
    assert "\x1b" not in check(b'"a.b"(%x) {t = "\x1b[2J\xff"} : (i1) -> ()')[1]


def test_verify_diagnostics(check):
    assert (
        check(WRONG.replace("{\n", "{\n// expected-error @below {{undeclared SSA value}}\n"), "--verify-diagnostics")[0]
        == 0
    )
    status, out, _ = check(WRONG + " // expected-error {{nothing}}", "--verify-diagnostics")
    assert status == 1
    assert "undefined-value" in out
    assert 'expected error "nothing" was not produced' in out


def test_the_project_file_sets_severities_and_its_mistakes_are_named(check, tmp_path):
    settings = '[diagnostics]\nundefined-value = "warning"\nunknown-dialect = "off"\nnonesuch = "off"\nsyntax = 3\n'
    (tmp_path / "mlir-lsp.toml").write_text(settings)
    status, out, _ = check(WRONG + "\nacme.op")
    assert status == 0
    assert "warning[undefined-value]" in out
    assert "acme" not in out
    assert "mlir-lsp.toml:4:1: warning[invalid-configuration]: 'nonesuch'" in out
    assert "'syntax' to 3" in out


def python(*words, **options):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, **options)


def test_a_folder_is_checked_in_order(tmp_path):
    for n in range(6):
        (tmp_path / f"{n}.mlir").write_text(WRONG)
    (tmp_path / "notes.txt").write_text("not MLIR")
    found = json.loads(python("-m", "mlir_lsp", "check", str(tmp_path), "--format=json").stdout)
    assert [diagnostic["file"] for diagnostic in found] == [str(tmp_path / f"{n}.mlir") for n in range(6)]


def test_check_reads_stdin_and_imports_nothing_heavy(tmp_path):
    done = python("-X", "importtime", "-m", "mlir_lsp", "check", "-", input=WRONG, cwd=tmp_path)
    assert done.stdout.startswith("<stdin>:2:22")
    assert [
        name for name in ("pygls", "lsprotocol", "llvmlite", "lark", "numpy", "islpy", "tomlkit") if name in done.stderr
    ] == []


def test_wrong_usage_exits_with_2():
    assert python("-m", "mlir_lsp", "chek").returncode == 2
    assert python("-m", "mlir_lsp", "check", "--format=xml", "-").returncode == 2


def test_a_file_that_is_named_twice_is_checked_once(check):
    assert "1 error in 1 file" in check(WRONG, "./a.mlir", ".", name="a.mlir")[2]


def test_a_closed_stdin(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert (main(["check", "-"]), capsys.readouterr().err) == (1, "mlir-lsp: error: <stdin>: it is closed\n")


def test_a_folder_that_cannot_be_listed_is_not_passed_over(check, tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    scandir = os.scandir

    def guarded(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    status, _, err = check("", ".")
    assert status == 1 and "locked: " in err


DIALECT = 'include "mlir/IR/OpBase.td"\ndef Mine : Dialect { let name = "mine"; }\n'


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [(DIALECT, 0, "No errors in 1 file"), (f"{DIALECT}def : ;", 1, "invalid-definition"), ("def X;", 1, "not checked")],
)
def test_a_td_file_is_checked_as_definitions(check, text, status, words):
    found, out, err = check(text, name="Mine.td")
    assert found == status and words in out + err


def test_quiet_lists_only_errors(check):
    status, out, err = check(f"acme.one\n{WRONG}", "--quiet")
    assert (status, out.count("error["), out.count("warning[")) == (1, 1, 0)
    assert "1 error, 1 warning" in err


def test_annotations_leave_out_expected_errors_and_a_leading_dot(check):
    expected = WRONG.replace("😀", "expected-error {{undeclared}}")
    assert check(expected, "--format", "github")[:2] == (0, "")
    assert check(expected, "--format", "github", "--hints", name="./a.mlir")[1].startswith("::notice file=a.mlir,")
