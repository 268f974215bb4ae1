"""Fixes that edit `mlir-lsp.toml`: register a dialect, or add it to a declared lowering's dependent dialects."""

from collections.abc import Iterator, Sequence

from mlir_lsp.ide.fixes.base import Fix, OtherFile, Site, fixes
from mlir_lsp.ir.problems import Undefined
from mlir_lsp.project.config import FILE_NAME, Config, read_config
from mlir_lsp.project.configuration.edits import add_to_list
from mlir_lsp.project.configuration.reading import DEPENDENT, LOWERINGS, REGISTERED
from mlir_lsp.source.buffer import normalise_line_ends
from mlir_lsp.source.similarity import closest


@fixes("unregistered-dialect", "unknown-dialect")
def register_dialect(site: Site) -> Iterator[Fix]:
    config = site.document.config
    registry = site.part.registry
    dialect = site.problem.reason_as(Undefined).name
    if config.registered is not None:
        may_be_misspelt = not registry.knows(dialect) and bool(closest(dialect, registry.dialect_names()))
        for fix in _adding(config, (REGISTERED,), [dialect], f"Register the dialect '{dialect}' in {FILE_NAME}"):
            yield fix._replace(is_last_resort=may_be_misspelt)


def load_dialects(config: Config, pass_name: str, dialects: Sequence[str]) -> Iterator[Fix]:
    names = ", ".join(f"'{dialect}'" for dialect in dialects)
    title = f"Add {names} to the dependent dialects of {pass_name} in {FILE_NAME}"
    return _adding(config, (LOWERINGS, pass_name, DEPENDENT), dialects, title)


def _adding(config: Config, keys: Sequence[str], names: Sequence[str], title: str) -> Iterator[Fix]:
    """The file is read again, since it may have changed after the diagnostic was made."""
    if config.path:
        text = read_config(config.path).text
        if edits := add_to_list(normalise_line_ends(text), keys, names):
            yield Fix(title, edits, needs_trial=False, other_file=OtherFile(config.path, text))
