"""What `check` found in a file, and the formats that it is written in."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Any

from mlir_lsp.cli.render import SEVERITY_NAMES, printable, render
from mlir_lsp.document.document import Document
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span

Json = dict[str, Any]


@dataclass
class Report:
    """Plain data, as it crosses from a worker process."""

    name: str
    #: As `--format json` gives them. Lines and columns count from 1, columns in code points.
    diagnostics: list[Json] = field(default_factory=list)
    rendered: list[str] = field(default_factory=list)
    #: Why the file could not be read.
    failure: str | None = None
    fixed: int = 0
    ops: int = 0
    unchecked: int = 0
    partly_checked: int = 0

    def down_to(self, least: Severity) -> "Report":
        names = {name for severity, name in SEVERITY_NAMES.items() if severity <= least}
        kept = [diagnostic["severity"] in names for diagnostic in self.diagnostics]
        return replace(self, diagnostics=[*compress(self.diagnostics, kept)], rendered=[*compress(self.rendered, kept)])

    def add(self, document: Document, diagnostic: Diagnostic) -> None:
        def place(span: Span) -> Json:
            (line, column), (end_line, end_column) = map(document.buffer.position, span)
            return {"line": line + 1, "column": column + 1, "endLine": end_line + 1, "endColumn": end_column + 1}

        self.rendered.append(render(self.name, document, diagnostic))
        self.diagnostics.append(
            {
                "file": self.name,
                **place(diagnostic.span),
                "severity": SEVERITY_NAMES[diagnostic.severity],
                "code": diagnostic.code,
                "message": diagnostic.message,
                "notes": [{**place(note.span), "message": note.message} for note in diagnostic.notes],
            }
        )


def _all(reports: Sequence[Report]) -> list[Json]:
    return [diagnostic for report in reports for diagnostic in report.diagnostics]


def _text(reports: Sequence[Report]) -> str:
    return "\n".join(text for report in reports for text in report.rendered)


def _json(reports: Sequence[Report]) -> str:
    return json.dumps(_all(reports), indent=2)


def _github(reports: Sequence[Report]) -> str:
    def escaped(text: str, also: str = "") -> str:
        return printable(text.translate({ord(c): f"%{ord(c):02X}" for c in f"%\r\n{also}"}))

    def command(d: Json) -> str:
        level = d["severity"] if d["severity"] in ("error", "warning") else "notice"
        place = f"line={d['line']},endLine={d['endLine']},col={d['column']},endColumn={d['endColumn']}"
        file = escaped(Path(d["file"]).as_posix(), ":,")
        return f"::{level} file={file},{place},title={d['code']}::{escaped(d['message'])}"

    return "\n".join(map(command, _all(reports)))


def _sarif_message(text: str) -> Json:
    """In SARIF, `{0}` is a placeholder and `[text](target)` a link, and IR is full of both kinds of bracket.

    Viewers differ on whether they remove a backslash outside a link, so only a message that has `](` gets any.
    """
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _sarif(reports: Sequence[Report]) -> str:
    from urllib.parse import quote

    def location(name: str, at: Json) -> Json:
        path = Path(name)
        uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
        region = {
            "startLine": at["line"],
            "startColumn": at["column"],
            "endLine": at["endLine"],
            "endColumn": at["endColumn"],
        }
        return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}

    results = [
        {
            "ruleId": d["code"],
            "level": d["severity"] if d["severity"] in ("error", "warning") else "note",
            "message": _sarif_message(d["message"]),
            "locations": [location(d["file"], d)],
            "relatedLocations": [
                {"id": n, **location(d["file"], note), "message": _sarif_message(note["message"])}
                for n, note in enumerate(d["notes"])
            ],
        }
        for d in _all(reports)
    ]
    rules = [
        {"id": code, "shortDescription": _sarif_message(CODES[code].summary)}
        for code in sorted({r["ruleId"] for r in results})
    ]
    run = {
        "tool": {"driver": {"name": "mlir-lsp", "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2)


FORMATS: dict[str, Callable[[Sequence[Report]], str]] = {
    "text": _text,
    "json": _json,
    "sarif": _sarif,
    "github": _github,
}
