"""Reports the mistakes in `mlir-lsp.toml`, at their lines."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlir_lsp.cli.reports import Report
from mlir_lsp.document.document import Document
from mlir_lsp.project.config import FILE_NAME, Config, config_path, find_config, read_config
from mlir_lsp.project.configuration.review import review
from mlir_lsp.project.lookup import registry_for
from mlir_lsp.schema.registry import Registry


def is_config(path: str) -> bool:
    return os.path.basename(path) == FILE_NAME and os.path.isfile(path)


def config_reports(paths: Sequence[str]) -> Iterator[Report]:
    """One for each configuration that has mistakes and applies to one of the files, or that is itself among them."""
    folders = dict.fromkeys(Path(os.path.abspath(path)).parent for path in paths)
    named = {Path(os.path.abspath(path)) for path in paths if is_config(path)}
    for path in filter(None, dict.fromkeys(map(config_path, folders))):
        report = _report(read_config(path), registry_for(str(path)))
        if report.diagnostics or path in named:
            yield report


def project_of(path: str) -> tuple[Config, Registry]:
    """Returns the settings and the dialects that apply to a file, and prints any mistakes in the settings."""
    config = find_config(Path(path).absolute().parent)
    registry = registry_for(path)
    for text in _report(config, registry).rendered if config.path else ():
        print(text, file=sys.stderr)
    return config, registry


def _report(config: Config, registry: Registry) -> Report:
    assert config.path is not None
    here, document = Path.cwd(), Document(config.text, registry)
    report = Report(str(config.path.relative_to(here) if config.path.is_relative_to(here) else config.path))
    for diagnostic in review(config, registry):
        report.add(document, diagnostic)
    return report
