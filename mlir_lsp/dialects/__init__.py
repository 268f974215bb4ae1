"""The bundled catalogue, and the syntax and rules that MLIR writes in C++.

A dialect's hooks are in the module, or package, that has its name. It is imported when the dialect is first met.
"""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec

from mlir_lsp.dialects import catalogue
from mlir_lsp.ir.definitions import DialectDef
from mlir_lsp.schema.registry import Registry

#: Dialects whose names are Python keywords.
_MODULES = {"async": "async_"}


@cache
def bundled_registry() -> Registry:
    return Registry({name: partial(_load, name, load) for name, load in catalogue.loaders().items()})


def _load(name: str, load: Callable[[], DialectDef]) -> DialectDef:
    dialect = load()
    import_module(f"{__name__}.shared.interfaces")
    module = f"{__name__}.{_MODULES.get(name, name)}"
    # A module may define `amend(dialect)`, for what the `.td` files do not say.
    if find_spec(module) and (amend := getattr(import_module(module), "amend", None)):
        amend(dialect)
    return dialect
