"""Reads an IRDL file. Only its text is kept: `irdl_definitions` builds a dialect from it on first use."""

import re
from collections.abc import Iterator
from itertools import accumulate

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.operation import Operation
from mlir_lsp.project.listing import read_text
from mlir_lsp.project.snapshot import Finding, Piece, Unit
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.verify.checked import CheckedText, checked
from mlir_lsp.verify.places import Places

_split_at_markers = re.compile(r"^(?=[ \t]*// -----)", re.MULTILINE).split


def checked_parts(text: str) -> list[CheckedText]:
    """Returns the text split at each `// -----`, unless it has fewer errors as one module."""
    pieces = _split_at_markers(text)
    readings = [[checked(piece, bundled_registry()) for piece in pieces]]
    for part, start in zip(readings[0], accumulate(map(len, pieces), initial=0), strict=False):
        part.start = start
    if len(pieces) > 1:
        readings.append([checked(text, bundled_registry())])
    return min(readings, key=lambda parts: sum(1 for part in parts for _ in part.errors()))


def dialect_ops(part: CheckedText) -> Iterator[Operation]:
    return (op for op in part.root.walk() if op.name == "irdl.dialect" and op.is_read and op.symbol_name)


def read_irdl(path: str) -> Unit:
    text = read_text(path)
    if "expected-error" in text:
        return Unit()
    parts = checked_parts(text)
    buffer = TextBuffer(text)
    findings = []
    for span, problem in (error for part in parts for error in Places(part).errors()):
        line, column = buffer.position(span.start)
        findings.append(Finding(path, line + 1, column + 1, problem.code, problem.message))
    if findings:
        return Unit(findings=findings, is_broken=True, last_good=[])
    names = dict.fromkeys(op.symbol_name or "" for part in parts for op in dialect_ops(part))
    # Other tests may use the name of a test's dialect for unregistered ops of their own.
    is_open = "RUN:" in text
    return Unit(pieces=[Piece(name=name, home=path, irdl=text, is_open=is_open) for name in names if name != "builtin"])
