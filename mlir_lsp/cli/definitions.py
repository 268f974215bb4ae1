"""Reports what is wrong in the files that define a project's dialects."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from mlir_lsp.cli.inputs import InputError, display_name
from mlir_lsp.cli.reports import Report
from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.project.config import find_config
from mlir_lsp.project.listing import read_text
from mlir_lsp.project.lookup import findings_for, is_read
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Span


def is_tablegen(path: str) -> bool:
    return path.endswith(".td") and os.path.isfile(path)


def definition_reports(sources: Iterable[str], tablegen: Sequence[str] = ()) -> Iterator[Report]:
    """One for each of the TableGen files, and each faulty file in their projects and those of the sources.

    A faulty file that is among the sources gets none, as it is checked anyway.
    """
    given = set(map(os.path.abspath, sources))
    findings = sorted(
        {found for path in (*given, *tablegen) for found in findings_for(path) if found.path not in given}
    )
    for path in tablegen:
        if not is_read(path):
            yield Report(path, failure=f"{path}: not checked, as no dialect of its project is built from it")
        elif all(finding.path != os.path.abspath(path) for finding in findings):
            yield Report(path)
    for path, in_file in groupby(findings, key=lambda finding: finding.path):
        document, config = Document(read_text(path), bundled_registry()), find_config(Path(path).parent)
        report = Report(os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else path)
        for finding in in_file:
            start = document.buffer.offset(finding.line - 1, finding.column - 1)
            span = Span(start, min(start + finding.length, len(document.buffer)))
            found = Diagnostic(finding.code, CODES[finding.code].severity, finding.message, span)
            for diagnostic in config.apply([found]):
                report.add(document, diagnostic)
        yield report


def require_sound_definitions(path: str, document: Document) -> None:
    """Stops a command if a file that defines dialects has an error, and the document may rest on that file."""
    errors = [
        rendered
        for report in definition_reports([path])
        for diagnostic, rendered in zip(report.diagnostics, report.rendered, strict=True)
        if diagnostic["severity"] == "error"
    ]
    if errors and _may_use_own_dialects(document):
        print("\n".join(errors), file=sys.stderr)
        raise InputError(f"{display_name(path)}: not read, as the definitions of its project's dialects have errors")


def _may_use_own_dialects(document: Document) -> bool:
    """An unknown dialect or op may be one that an error hides."""
    problems = (problem for part in document.analyse().parts for _, problem in part.problems)
    if any(problem.code.startswith("unknown-") for problem in problems):
        return True
    dialects = map(document.registry.dialect, set(re.findall(r"\b(\w+)[.<]", document.buffer.text)))
    return any(dialect and dialect.is_own for dialect in dialects)
