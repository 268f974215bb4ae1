"""A project's `mlir-lsp.toml`. It is data only: it never names a program to run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Severity

FILE_NAME = "mlir-lsp.toml"
FORMAT = 1
LEVELS: dict[str, Severity | None] = {
    "error": Severity.ERROR,
    "warning": Severity.WARNING,
    "info": Severity.INFORMATION,
    "hint": Severity.HINT,
    "off": None,
}


@dataclass
class Config:
    path: Path | None = None
    severities: Mapping[str, Severity | None] = field(default_factory=dict)
    #: What is wrong with the file. The rest of it still applies.
    mistakes: list[str] = field(default_factory=list)

    def apply(self, diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
        for diagnostic in diagnostics:
            if diagnostic.code not in self.severities:
                yield diagnostic
            elif severity := self.severities[diagnostic.code]:
                yield replace(diagnostic, severity=severity)


def find_config(folder: Path) -> Config:
    """From the nearest `mlir-lsp.toml` in or above the folder."""
    folder = folder.absolute()
    for candidate in (parent / FILE_NAME for parent in (folder, *folder.parents)):
        if candidate.is_file():
            return read_config(candidate)
    return Config()


def read_config(path: Path) -> Config:
    import tomllib

    config = Config(path)
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        config.mistakes.append(f"cannot be read: {error}")
        return config
    if (stated := table.pop("format", FORMAT)) != FORMAT:
        config.mistakes.append(f"has format {stated!r}, but this release knows format {FORMAT}")
    config.severities = dict(_severities(table.pop("diagnostics", {}), config.mistakes))
    config.mistakes += [f"has an unknown key '{key}'" for key in table]
    return config


def _severities(table: Any, mistakes: list[str]) -> Iterator[tuple[str, Severity | None]]:
    if not isinstance(table, dict):
        mistakes.append("'diagnostics' must be a table of codes and levels")
        return
    for code, level in table.items():
        if code not in CODES:
            mistakes.append(f"[diagnostics] names '{code}', which is not a diagnostic's code")
        elif not isinstance(level, str) or level not in LEVELS:
            mistakes.append(f"[diagnostics] sets '{code}' to {level!r}; use one of {', '.join(LEVELS)}")
        else:
            yield code, LEVELS[level]
