import pytest

from mlir_lsp.cli.main import main

SIMPLE = "// é\nfunc @f(%a: i32) {\n  %b = addi %a, %a : i32\n}\n"
FIXED = "// é\nfunc.func @f(%a: i32) {\n  %b = arith.addi %a, %a : i32\n  return\n}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_encoding_line_ends_permissions_and_links_stay(tmp_path, capsys, encoding, line_end):
    def saved(text):
        return ("\ufeff" * ("16" in encoding) + text.replace("\n", line_end)).encode(encoding)

    path, link = tmp_path / "old.mlir", tmp_path / "link.mlir"
    path.write_bytes(saved(SIMPLE))
    path.chmod(0o640)
    link.symlink_to(path)
    assert main(["check", "--fix", str(link)]) == 0
    assert (path.read_bytes(), path.stat().st_mode & 0o777, link.is_symlink()) == (saved(FIXED), 0o640, True)
    assert "Fixed 3 problems" in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 2


def test_mixed_line_ends_and_stray_bytes_stay(tmp_path):
    path = tmp_path / "mixed.mlir"
    path.write_bytes(b"// \xff\r\n// \r%a = arith.constant 1 : f32\n")
    assert main(["check", "--fix", str(path)]) == 0
    assert path.read_bytes() == b"// \xff\r\n// \r%a = arith.constant 1.0 : f32\n"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("%limit = arith.constant 1 : i32\n%b = arith.addi %lim, %lim : i32\n", 1),
        ("%a = arith.constant 1 : f32 // expected-error {{decimal}}\n", 0),
    ],
)
def test_guesses_and_expected_errors_are_left(tmp_path, text, status):
    path = tmp_path / "left.mlir"
    path.write_text(text)
    assert (main(["check", "--fix", str(path)]), path.read_text()) == (status, text)


def test_stdin_cannot_be_fixed(capsys):
    assert main(["check", "--fix", "-"]) == 2
    assert "stdin" in capsys.readouterr().err
