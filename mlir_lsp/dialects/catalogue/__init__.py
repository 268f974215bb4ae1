"""The definitions of MLIR's own dialects: one JSON file each, written by `tools/generate_catalogue.py`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mlir_lsp.ir.definitions import DialectDef
from mlir_lsp.schema.loading import load_dialect

FOLDER = Path(__file__).parent


def loaders() -> dict[str, Callable[[], DialectDef]]:
    return {path.stem: partial(_load, path) for path in sorted(FOLDER.glob("*.json"))}


def _load(path: Path) -> DialectDef:
    return load_dialect(json.loads(path.read_bytes()))
