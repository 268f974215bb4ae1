"""A project's `mlir-lsp.toml`. It is data only: it never names a program to run."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlir_lsp.project.configuration.reading import (
    LOWERINGS,
    REGISTERED,
    Mistake,
    dialect_list,
    table_at,
    unknown_keys,
)
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Severity
from mlir_lsp.source.reading import decode, read_bytes
from mlir_lsp.source.similarity import spelling_hint

if TYPE_CHECKING:
    from mlir_lsp.pipeline.declared.rules import Declaration

FILE_NAME = "mlir-lsp.toml"
FORMAT = 1
KEYS = ("format", "include_dirs", REGISTERED, "diagnostics", LOWERINGS)
LEVELS: dict[str, Severity | None] = {
    "error": Severity.ERROR,
    "warning": Severity.WARNING,
    "info": Severity.INFORMATION,
    "hint": Severity.HINT,
    "off": None,
}
_LARGEST = 1 << 20


@dataclass
class Config:
    path: Path | None = None
    severities: Mapping[str, Severity | None] = field(default_factory=dict)
    #: Where the includes of `.td` files are sought first.
    include_dirs: tuple[Path, ...] = ()
    #: The dialects that the project's own tool registers. None stands for all that are known.
    registered: tuple[str, ...] | None = None
    lowerings: tuple["Declaration", ...] = ()
    #: The file's text, with its own line ends.
    text: str = ""
    #: What is wrong with the file. The rest of it still applies.
    mistakes: list[Mistake] = field(default_factory=list)

    def apply(self, diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
        for diagnostic in diagnostics:
            if diagnostic.code not in self.severities:
                yield diagnostic
            elif severity := self.severities[diagnostic.code]:
                yield replace(diagnostic, severity=severity)


def config_path(folder: Path) -> Path | None:
    """Returns the nearest `mlir-lsp.toml` in or above the folder."""
    folder = folder.absolute()
    return next(filter(os.path.isfile, (parent / FILE_NAME for parent in (folder, *folder.parents))), None)


def find_config(folder: Path) -> Config:
    path = config_path(folder)
    return read_config(path) if path else Config()


def read_config(path: Path) -> Config:
    config = Config(path)
    table = _load(config, path)
    mistakes = config.mistakes
    mistakes += unknown_keys(table, (), KEYS)
    if (stated := table.get("format", FORMAT)) != FORMAT or isinstance(stated, bool):
        mistakes.append(Mistake(f"the file has format {stated!r}, but this release knows format {FORMAT}", ("format",)))
    config.severities = dict(_severities(table.get("diagnostics", {}), mistakes))
    folders = table.get("include_dirs", [])
    if isinstance(folders, list) and all(isinstance(folder, str) for folder in folders):
        config.include_dirs = tuple(path.parent / folder for folder in folders)
    else:
        mistakes.append(Mistake("'include_dirs' must be a list of folders", ("include_dirs",)))
    if REGISTERED in table:
        config.registered = dialect_list(table[REGISTERED], (REGISTERED,), mistakes)
    if LOWERINGS in table:
        from mlir_lsp.project.configuration.lowerings import read_lowerings

        config.lowerings = tuple(read_lowerings(table[LOWERINGS], path.parent, mistakes))
    return config


def _load(config: Config, path: Path) -> dict[str, Any]:
    import tomllib

    try:
        config.text = decode(read_bytes(path, _LARGEST), "replace").text
        return tomllib.loads(config.text)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        numbers = [int(number) - 1 for number in re.findall(r"\d+", place)] or [config.text.rstrip().count("\n"), 0]
        message = f"this is not TOML, so the whole file is ignored: {reason}"
        config.mistakes.append(Mistake(message, position=(numbers[0], numbers[1])))
    except (OSError, ValueError, RecursionError) as error:
        config.mistakes.append(Mistake(f"the file cannot be read: {getattr(error, 'strerror', error)}"))
    return {}


def _severities(table: Any, mistakes: list[Mistake]) -> Iterator[tuple[str, Severity | None]]:
    for code, level in table_at(table, ("diagnostics",), "codes and levels", mistakes).items():
        path = ("diagnostics", code)
        if code not in CODES:
            mistakes.append(Mistake(f"'{code}' is not a diagnostic's code{spelling_hint(code, CODES)}", path, True))
        elif not isinstance(level, str) or level not in LEVELS:
            mistakes.append(Mistake(f"cannot set '{code}' to {level!r}; use one of {', '.join(LEVELS)}", path))
        else:
            yield code, LEVELS[level]
