"""The omp dialect."""

from mlir_lsp.dialects.omp import clauses, declarations, regions, rules  # noqa: F401
