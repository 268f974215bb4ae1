"""Reads an IRDL file. Its text is what is kept: `irdl_definitions` builds a dialect from that when it is first met."""

from collections.abc import Iterator

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.ir.operation import Operation
from mlir_lsp.project.listing import read_text
from mlir_lsp.project.snapshot import Finding, Piece, Unit
from mlir_lsp.source.diagnostics import Severity


def dialect_ops(document: Document) -> Iterator[Operation]:
    ops = (op for part in document.parts for op in part.root.walk())
    return (op for op in ops if op.name == "irdl.dialect" and op.is_read and op.symbol_name)


def read_irdl(path: str) -> Unit:
    text = read_text(path)
    if "expected-error" in text:
        return Unit()
    document = Document(text, bundled_registry()).analyse()
    findings = []
    for diagnostic in document.diagnostics():
        if diagnostic.severity is Severity.ERROR:
            line, column = document.buffer.position(diagnostic.span.start)
            findings.append(Finding(path, line + 1, column + 1, diagnostic.code, diagnostic.message))
    if findings:
        return Unit(findings=findings, is_broken=True, last_good=[])
    names = dict.fromkeys(op.symbol_name or "" for op in dialect_ops(document))
    return Unit(pieces=[Piece(name=name, home=path, irdl=text) for name in names if name != "builtin"])
