"""The one reader, through each of its users."""

import io
import json
import os
import sys
import threading
from pathlib import Path

import pytest

import mlir_lsp
from mlir_lsp.cli.inputs import expand
from mlir_lsp.cli.main import main
from mlir_lsp.project.config import FILE_NAME, read_config
from mlir_lsp.source import reading
from mlir_lsp.source.reading import MAX_SIZE, MLIR_SUFFIXES, read_mlir, read_stream, read_text
from mlir_lsp.tablegen.reader import Reader

needs_pipes = pytest.mark.skipif(sys.platform == "win32", reason="named pipes")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "latin-1"])
def test_every_kind_of_file_is_read_alike(tmp_path, encoding):
    def saved(name, text):
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
        return tmp_path / name

    (found,) = mlir_lsp.check(saved("a.mlir", "// é\nfunc.func @f() {\n  return %x : i1\n}\n"))[-1:]
    assert (found.line, found.code) == (3, "undefined-value")
    config = read_config(saved(FILE_NAME, '# é\ninclude_dirs = ["inc"]\n'))
    assert (config.mistakes, config.include_dirs) == ([], (tmp_path / "inc",))
    assert list(Reader().read(saved("a.td", "// é\ndef A;\n")).defs) == ["A"]


@pytest.mark.parametrize(
    ("data", "cause"), [(b"ML\xefR\x0d", "bytecode"), (b"\x7fELF\0\0", "binary"), (b"\xff\xfea\0b", "damaged UTF-16")]
)
def test_what_is_not_text_is_refused_by_name(tmp_path, data, cause):
    (path := tmp_path / "a.mlir").write_bytes(data)
    with pytest.raises(OSError, match=cause):
        mlir_lsp.check(path)


def test_an_endless_stream_is_read_only_to_the_limit():
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += size
            return bytes(size)

    with pytest.raises(OSError, match="over 3 MB"):
        read_stream(stream := Endless(), "endless", 3 << 20)
    assert stream.given == 4 << 20


def test_a_file_over_the_limit(tmp_path, capsys):
    (path := tmp_path / "a.mlir").touch()
    os.truncate(path, MAX_SIZE + 1)
    assert main(["check", str(path)]) == 1 and "over 500 MB" in capsys.readouterr().err
    (path := tmp_path / FILE_NAME).write_text("#" * (2 << 20))
    assert "over 1 MB" in read_config(path).mistakes[0].message


@needs_pipes
def test_a_pipe_is_read_only_if_it_is_named_and_has_a_writer(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(reading, "_SECONDS_FOR_A_WRITER", 0)
    os.mkfifo(pipe := tmp_path / "pipe.mlir")
    (tmp_path / "a.mlir").touch()
    assert expand([str(tmp_path)]) == [str(tmp_path / "a.mlir")]
    assert "not a regular file" in capsys.readouterr().err
    with pytest.raises(OSError, match="not a regular file"):
        read_text(pipe)
    with pytest.raises(OSError, match="nothing writes"):
        read_mlir(pipe)
    writer = os.open(pipe, os.O_RDWR)
    threading.Timer(0.1, lambda: (os.write(writer, b"module {}"), os.close(writer))).start()
    assert read_mlir(pipe).text == "module {}"


@needs_pipes
def test_a_device_is_refused_unless_it_is_empty():
    assert read_mlir(os.devnull).text == ""
    with pytest.raises(OSError, match="a device"):
        read_mlir("/dev/zero")


@needs_pipes
def test_an_array_is_not_awaited_from_a_pipe(tmp_path, capfd):
    (path := tmp_path / "a.mlir").write_text("func.func @main(%a: memref<2xf32>) { return }")
    os.mkfifo(pipe := tmp_path / "a.npy")
    assert main(["run", str(path), "--arg", str(pipe)]) == 1
    assert "not a regular file" in capfd.readouterr().err


def test_a_folder_gives_every_suffix_that_the_extension_serves(tmp_path):
    manifest = json.loads((Path(__file__).parents[2] / "vscode-extension/package.json").read_text())
    (served,) = [each["extensions"] for each in manifest["contributes"]["languages"] if each["id"] == "mlir"]
    assert sorted(served) == sorted(MLIR_SUFFIXES)
    for suffix in [*served, ".txt"]:
        (tmp_path / f"a{suffix}").touch()
    assert [Path(path).suffix for path in expand([str(tmp_path)])] == sorted(served)


def test_a_nul_is_white_space(tmp_path):
    (path := tmp_path / "a.mlir").write_bytes(b"func.func @f() {\n  \0 return %x : i32\n}\n")
    assert "undefined-value" in [found.code for found in mlir_lsp.check(path)]
