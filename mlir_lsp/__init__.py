"""A language server and command line for MLIR. Every submodule is internal, and may change in any release."""

__version__ = "0.1.0"
__all__ = ["__version__"]
