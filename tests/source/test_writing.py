"""The one writer: what stays, and what a failure leaves."""

import errno
import os
import subprocess
import sys

import pytest

from mlir_lsp.cli.main import main
from mlir_lsp.source import writing
from mlir_lsp.source.reading import decode, read_mlir
from mlir_lsp.source.writing import encode_like, rewrite, write_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="links, owners and limits as Linux has them")
OLD, NEW = "module  {\n}\n", "module {\n}\n"


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "a.mlir").write_text(OLD)
    return path


@pytest.fixture(params=[False, True], ids=["alone", "hard-linked"])
def names(request, path):
    if request.param:
        os.link(path, path.with_name("b.mlir"))
    return sorted(path.parent.iterdir())


def command(*words, **options):
    return subprocess.run([sys.executable, "-m", "mlir_lsp", *map(str, words)], timeout=120, **options)


def test_only_the_contents_change(path, names):
    if os.getuid() == 0:
        os.chown(path, 1234, 5678)
    path.chmod(0o2750)
    os.utime(path, (0, 0))
    old = path.stat()
    assert main(["fmt", str(path)]) == 0
    new = path.stat()
    assert (new.st_uid, new.st_gid, new.st_mode) == (old.st_uid, old.st_gid, old.st_mode) and new.st_mtime > 0
    assert {name: name.read_text() for name in path.parent.iterdir()} == dict.fromkeys(names, NEW)


def test_extended_attributes_stay(path, names):
    try:
        os.setxattr(path, "user.origin", b"model")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    write_file(path, b"new")
    assert os.getxattr(path, "user.origin") == b"model"


def test_a_file_that_cannot_be_given_away_is_written_in_place(path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    inode = path.stat().st_ino
    write_file(path, b"new")
    assert (path.stat().st_ino, path.read_bytes()) == (inode, b"new")


def test_a_file_that_changed_meanwhile_is_not_overwritten(path, names):
    file = read_mlir(path)
    path.write_text(OLD.upper())
    with pytest.raises(OSError, match="changed since it was read"):
        rewrite(path, file, NEW)
    assert path.read_text() == OLD.upper()


def test_output_that_does_not_fit_leaves_the_original(path, names):
    import resource

    path.write_text(old := "".join(f"func.func @f{n}() {{ affine.for %i = 0 to 4 {{}} return }}\n" for n in range(30)))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(old) + 100,) * 2)

    done = command("opt", path, "--lower-to", "cf", "-o", path, preexec_fn=limit, capture_output=True)
    assert done.returncode == 1 and b"cannot write the file: File too large" in done.stderr
    assert {name: name.read_text() for name in path.parent.iterdir()} == dict.fromkeys(names, old)


@pytest.mark.parametrize("failures", [1, 2])
def test_a_write_in_place_that_fails_is_undone_or_leaves_a_copy(path, monkeypatch, failures):
    os.link(path, path.with_name("b.mlir"))
    fill, left = writing._fill, [None] * failures

    def fail_halfway(target, data):
        if target == path and left:
            left.pop()
            fill(target, b"half")
            raise OSError(errno.EIO, "broken disk")
        fill(target, data)

    monkeypatch.setattr(writing, "_fill", fail_halfway)
    with pytest.raises(OSError, match="broken disk") as failure:
        write_file(path, NEW.encode())
    (kept,) = list(path.parent.glob(".*")) or [path]
    assert kept.read_text() == OLD
    assert (str(kept) in failure.value.strerror) == (kept != path) == (failures == 2)


def test_output_goes_to_descriptors_pipes_and_through_links(path, tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as stream:
        command("opt", path, "-o", "/dev/stdout", stdout=stream)
    assert log.read_text() == f"earlier\n{NEW}"
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as stream:
        assert main(["opt", str(path), "-o", str(pipe)]) == 0 and stream.read() == NEW
    (link := tmp_path / "link").symlink_to("made")
    assert main(["opt", str(path), "-o", str(link)]) == 0
    assert link.is_symlink() and (tmp_path / "made").read_text() == NEW


def test_output_over_its_own_input_keeps_the_encoding_and_line_ends(path):
    path.write_bytes(OLD.replace("\n", "\r\n").encode("utf-16"))
    assert main(["opt", str(path), "-o", str(path)]) == 0
    assert path.read_bytes() == NEW.replace("\n", "\r\n").encode("utf-16")


@pytest.mark.parametrize("words", [["fmt"], ["check", "--fix"]])
def test_links_are_not_followed_out_of_a_folder(tmp_path, capsys, words):
    (outside := tmp_path / "outside.mlir").write_text(old := "func  @f() {\n  return\n}\nmodule  {}\n")
    (folder := tmp_path / "folder").mkdir()
    (folder / "file.mlir").symlink_to(outside)
    (folder / "up").symlink_to(tmp_path)
    (folder / "inside.mlir").write_text(old)
    main([*words, str(folder)])
    assert outside.read_text() == old != (folder / "inside.mlir").read_text()
    assert "file.mlir: note: left out" in capsys.readouterr().err


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_the_encoding_and_its_mark_stay(mark, encoding):
    file = decode(f"{mark}// é😀\r\n".encode(encoding))
    assert file.text == "// é😀\r\n"
    assert encode_like(file, "// ü") == f"{mark}// ü".encode(encoding)


def test_text_that_would_not_give_its_bytes_back_is_not_written():
    with pytest.raises(OSError, match="not valid UTF-16"):
        encode_like(decode("// a".encode("utf-16") + b"\xe9"), "// b")
