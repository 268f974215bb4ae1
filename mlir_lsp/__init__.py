"""A language server and command line for MLIR. Every submodule is internal, and may change in any release."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mlir_lsp.api import Diagnostic, Error, Fault, call, check, lower

__version__ = "0.1.0"
__all__ = ["Diagnostic", "Error", "Fault", "__version__", "call", "check", "lower"]


def __getattr__(name: str) -> object:
    """Every command imports this package, so the API is loaded only when it is used."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from mlir_lsp import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
