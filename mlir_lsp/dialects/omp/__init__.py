"""The omp dialect."""

from mlir_lsp.dialects.omp import allocation, clauses, declarations, nesting, regions, rules  # noqa: F401
