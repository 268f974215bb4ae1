import codecs
import io
import sys

import pytest

from mlir_lsp.cli.main import main

MESSY, TIDY = "module  { // é\r\nmodule{}\n}", "module { // é\r\n  module {}\n}\r\n"


@pytest.mark.parametrize(
    ("mark", "encoding"), [(b"", "utf-8"), (b"", "latin-1"), (codecs.BOM_UTF8, "utf-8"), (b"\xfe\xff", "utf-16-be")]
)
def test_encoding_and_line_ends_are_kept(mark, encoding, tmp_path, monkeypatch, capsysbinary):
    (path := tmp_path / "a.mlir").write_bytes(mark + MESSY.encode(encoding))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert main(["fmt"]) == main(["fmt", str(tmp_path)]) == 0
    assert capsysbinary.readouterr().out == path.read_bytes() == mark + TIDY.encode(encoding)


def test_check_writes_nothing(tmp_path, capsys):
    (messy := tmp_path / "a.mlir").write_bytes(MESSY.encode())
    (tidy := tmp_path / "b.mlir").write_bytes(TIDY.encode())
    assert main(["fmt", "--check", str(tmp_path)]) == 1
    assert capsys.readouterr() == (f"{messy}:1: not formatted\n", "Would format 1 of 2 files.\n")
    assert messy.read_bytes() == MESSY.encode()
    assert main(["fmt", "--check", str(tidy)]) == 0


def test_a_bad_file_does_not_stop_the_others(tmp_path, capsys):
    (tmp_path / "a.mlir").write_bytes(b"ML\xefR")
    (tmp_path / "b.mlir").write_text("\n  func.func  f\n")
    (tmp_path / "c.mlir").write_text("module{}")
    assert main(["fmt", str(tmp_path), str(tmp_path / "gone.mlir")]) == 1
    said = capsys.readouterr().err
    assert "bytecode" in said and "b.mlir:2: note: left as it is" in said and "gone.mlir: No such file" in said
    assert (tmp_path / "c.mlir").read_text() == "module {}\n"
