"""`check --fix`: applies the safe fixes, and writes the file back as it was in every other way."""

import codecs
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mlir_lsp.cli.inputs import InputError, encoding_of
from mlir_lsp.ide.fixes.batch import fix_in_rounds
from mlir_lsp.source.diagnostics import Span, TextEdit, apply_edits
from mlir_lsp.workspace.document import Document


def fix_text(document: Document, text: str) -> tuple[str, int]:
    """`text` is the document's, with its own line ends. Gives it fixed, and the number of fixes. Edits the document."""
    total = 0
    for edits, count in fix_in_rounds(document):
        text = apply_edits(text, in_file(edits, document, text))
        total += count
    return text, total


def in_file(edits: Sequence[TextEdit], document: Document, text: str) -> list[TextEdit]:
    """The document's line ends are all "\\n". The file's may be of any kind, or mixed."""
    line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]

    def offset(at: int) -> int:
        line, column = document.buffer.position(at)
        return line_starts[line] + column

    return [TextEdit(Span(*map(offset, span)), new.replace("\n", document.line_end)) for span, new in edits]


def encoded_like(old: bytes, text: str) -> bytes:
    encoding = encoding_of(old)
    if encoding == "utf-16":
        text, encoding = f"\ufeff{text}", "utf-16-le" if old.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    return text.encode(encoding, errors="surrogateescape")


def write_back(name: str, text: str) -> None:
    """A reader sees the old file or the new one, never a part. A symbolic link stays one."""
    path = Path(name).resolve()
    try:
        with path.open("r+b") as old:
            mark = old.read(len(codecs.BOM_UTF8))
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".mlir-lsp-") as folder:
            fresh = Path(folder, path.name)
            with fresh.open("wb") as stream:
                stream.write(encoded_like(mark, text))
                stream.flush()
                os.fsync(stream.fileno())
            shutil.copymode(path, fresh)
            fresh.replace(path)
    except OSError as error:
        raise InputError(f"{name}: cannot write the file: {error.strerror}") from None
