"""Reports what is wrong in the files that define a project's dialects."""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from mlir_lsp.cli.reports import Report
from mlir_lsp.dialects import bundled_registry
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Span
from mlir_lsp.workspace.config import find_config
from mlir_lsp.workspace.document import Document
from mlir_lsp.workspace.project.listing import read_text
from mlir_lsp.workspace.project.lookup import findings_for, registry_for


def definition_reports(paths: Iterable[str]) -> Iterator[Report]:
    """One for each faulty file in the projects of these paths, unless it is among them and so is checked anyway."""
    given = set(map(os.path.abspath, paths))
    findings = sorted({finding for path in given for finding in findings_for(path) if finding.path not in given})
    for path, in_file in groupby(findings, key=lambda finding: finding.path):
        document = Document(read_text(path), bundled_registry())
        report = Report(os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else path)
        for finding in in_file:
            start = document.buffer.offset(finding.line - 1, finding.column - 1)
            span = Span(start, min(start + finding.length, len(document.buffer)))
            found = Diagnostic(finding.code, CODES[finding.code].severity, finding.message, span)
            for diagnostic in find_config(Path(path).parent).apply([found]):
                report.add(document, diagnostic)
        yield report


def announced_registry(path: str) -> Registry:
    """For commands that carry on with the last good definitions. Says why they must."""
    for report in definition_reports([path]):
        for diagnostic, rendered in zip(report.diagnostics, report.rendered, strict=True):
            if diagnostic["severity"] == "error":
                print(rendered, file=sys.stderr)
    return registry_for(path)
