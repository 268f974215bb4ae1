"""Runs the `.mlir` files beside this one. Each `// -----` part is a case.

A line that ends in `// error[code]: words` must get that error, with those words in its message, and no other
line may get one. A part with no such line must be read in full, and print as IR that means the same.
MLIR, where it is installed, must give each part the same verdict.
"""

import re
from pathlib import Path

import pytest
from support import analysed, errors, mlir_reads, module_of, reprinted

from mlir_lsp.document.splitting import split_parts

FOLDER = Path(__file__).parent
FILES = sorted(FOLDER.rglob("*.mlir"))
EXPECTED = re.compile(r"// error\[([\w-]+)\]:? ?(.*)")
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(FOLDER)))


def valid_parts(path):
    return [part for part in split_parts(path.read_text()) if not EXPECTED.search(part)]


@each_file
def test_errors_are_those_marked(path):
    text = path.read_text()
    document = analysed(text)
    wanted = {n: found for n, line in enumerate(text.split("\n"), 1) if (found := EXPECTED.search(line))}
    got = [(document.buffer.position(d.span.start)[0] + 1, d) for d in errors(document)]
    unexpected = [f"{n}: [{d.code}] {d.message}" for n, d in got if n not in wanted]
    unmet = [
        f"{n}: wanted {mark[0]}, got {[(d.code, d.message) for line, d in got if line == n]}"
        for n, mark in wanted.items()
        if not any(line == n and d.code == mark[1] and mark[2] in d.message for line, d in got)
    ]
    assert unexpected + unmet == []


@each_file
def test_valid_parts_print_and_read_back(path):
    for part in valid_parts(path):
        assert not module_of(part).unread
        custom = reprinted(part)
        assert reprinted(custom) == custom
        assert not module_of(reprinted(part, generic=True)).unread


@each_file
def test_mlir_agrees(path):
    parts, valid = split_parts(path.read_text()), valid_parts(path)
    read = mlir_reads([*parts, *map(reprinted, valid), *(reprinted(part, generic=True) for part in valid)])
    assert [part for part, result in zip(parts, read, strict=False) if (result is not None) != (part in valid)] == []
    assert read[len(parts) :] == [result for result in read[: len(parts)] if result is not None] * 2
