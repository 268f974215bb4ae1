"""The public Python API. Import its names from `mlir_lsp`; docs/running.md describes them."""

import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.document.expectations import as_shown
from mlir_lsp.document.linting import lint
from mlir_lsp.document.splitting import MARKER
from mlir_lsp.execution.api import Run, lowered_by
from mlir_lsp.execution.protocol import LEVELS, Lowering, Outcome
from mlir_lsp.execution.signatures import functions_in
from mlir_lsp.project.config import Config, find_config
from mlir_lsp.project.lookup import forget_projects, registry_for
from mlir_lsp.source import diagnostics as internal
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.reading import read_mlir

#: MLIR text, or the path of a file, whose project then gives its own dialects and lowerings.
Source = str | os.PathLike[str]
_SEVERITIES = {1: "error", 2: "warning", 3: "info", 4: "hint"}


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """Lines and columns count from 1."""

    line: int
    column: int
    severity: str
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: {self.severity}[{self.code}]: {self.message}"


class Error(Exception):
    """The code is invalid, or cannot be lowered or called. `line` counts from 1, and is None if no line is to blame."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Fault(Error):
    """The program was stopped: by a run-time check, a crash or its time limit."""


def check(source: Source) -> list[Diagnostic]:
    """The errors and warnings that `mlir-lsp check` reports, in the order of the text."""
    document, _ = _open(source)
    found = document.analyse().diagnostics() + lint(document, internal.Severity.INFORMATION)
    found = [each for each in as_shown(document, found) if each.severity is not internal.Severity.HINT]
    places = ((document.buffer.position(each.span.start), each) for each in sorted(found, key=lambda each: each.span))
    return [
        Diagnostic(line=line + 1, column=column + 1, severity=_SEVERITIES[d.severity], code=d.code, message=d.message)
        for (line, column), d in places
    ]


def lower(source: Source, to: str = "llvm") -> str:
    """The code at a level: "affine", "scf", "cf", "llvm", "llvm-ir" or "asm"."""
    if to not in LEVELS:
        raise ValueError(f"there is no level {to!r}; the levels are {', '.join(LEVELS)}")
    document, path = _open(source)
    return f"{MARKER}\n".join(_lowered(part, path, to) for part in _parts(document))


def _lowered(document: Document, path: str | None, to: str) -> str:
    outcome, lowered = lowered_by(Run(document.buffer.text, "", checks=False, path=path, lowering=Lowering(to, [])))
    if lowered is None:
        raise _error(outcome, document.buffer, path)
    for found in lowered.diagnostics:
        if found.severity is internal.Severity.ERROR:
            raise _error(Outcome("error", found.message, found.span), document.buffer, path)
    return str(lowered.steps[-1]["text"])


def call(source: Source, function: str, /, *arguments: Any, checks: bool = True, timeout: float | None = None) -> Any:
    """Runs a function in a child process, and gives None, its result, or a tuple of its results.

    The arrays and lists that it is given as memrefs are updated in place, if it returns.
    """
    import numpy

    from mlir_lsp.execution.write_back import has_write_to_argument, write_back

    if timeout is not None and not timeout > 0:
        raise ValueError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    document, path = _open(source)
    document = _part_with(function.removeprefix("@"), document)
    with tempfile.TemporaryDirectory(prefix="mlir-lsp-") as name:
        folder = Path(name)
        words = [_word(argument, number, folder) for number, argument in enumerate(arguments, 1)]
        run = Run(document.buffer.text, function.removeprefix("@"), words, timeout, checks, path=path, save=name)
        outcome = run.wait(lambda text: print(text, end=""), lambda text: print(text, end="", file=sys.stderr))
        if outcome.status != "ok":
            raise _error(outcome, document.buffer, path)
        if outcome.call_seconds is None:
            raise Fault(f"the program exited before @{function.removeprefix('@')} returned")
        saved = {file.stem: numpy.load(file) for file in folder.glob("[ar]*.npy")}
    changed = {number: saved[key] for number in range(1, len(arguments) + 1) if (key := f"argument{number}") in saved}

    def has_write(number: int) -> bool:
        return has_write_to_argument(document.analyse().parts[0].root, function.removeprefix("@"), number - 1)

    write_back(arguments, changed, has_write)
    arrays = [saved[key] for number in range(len(saved)) if (key := f"result{number + 1}") in saved]
    results = tuple(array if array.ndim else array[()] for array in arrays)
    return results if len(results) > 1 else results[0] if results else None


def _open(source: Source) -> tuple[Document, str | None]:
    if isinstance(source, str):
        return Document(source, bundled_registry(), config=Config()), None
    path = Path(source)
    text = read_mlir(path).text
    forget_projects()
    return Document(text, registry_for(str(path)), config=find_config(path.absolute().parent)), str(path)


def _parts(document: Document) -> Iterator[Document]:
    """Each part that has code, as a document whose lines and columns are the file's."""
    texts = [document.buffer.text]
    if len(document.splitting.pieces(texts[0])) > 1:
        parts = [part for part in document.analyse().parts if part.is_mlir and part.root.body.ops]
        starts = (document.buffer.position(part.start) for part in parts)
        padded = [
            "\n" * line + " " * column + part.buffer.text for (line, column), part in zip(starts, parts, strict=True)
        ]
        texts = padded or texts
    return (Document(text, document.registry, False, document.config) for text in texts)


def _part_with(function: str, document: Document) -> Document:
    """The first part that defines the function, or else the first of all."""
    parts = list(_parts(document))
    for part in parts if len(parts) > 1 else ():
        if any(each.symbol_name == function for each in functions_in(part.analyse().parts[0].root)):
            return part
    return parts[0]


def _error(outcome: Outcome, buffer: TextBuffer, path: str | None) -> Error:
    kind = Error if outcome.status == "error" else Fault
    if outcome.span is None:
        return kind(outcome.message)
    line, column = buffer.position(outcome.span.start)
    return kind(f"{path or '<text>'}:{line + 1}:{column + 1}: {outcome.message}", line + 1)


def _word(argument: Any, number: int, folder: Path) -> str:
    """As `run --arg` takes it."""
    import numpy

    if isinstance(argument, int):
        return str(int(argument))
    array, path = numpy.asarray(argument), folder / f"given{number}.npy"
    if array.dtype.kind not in "biufc":
        raise TypeError(f"argument {number} must be a number or an array of numbers, not {type(argument).__name__}")
    numpy.save(path, array)
    return str(path)
