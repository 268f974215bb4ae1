"""The shard dialect."""

from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parameters import list_of_arrays

_AXES = list_of_arrays(16)
hooks.parameter_parser("shard.axisarray:axes")(_AXES.read)
hooks.parameter_printer("shard.axisarray:axes")(_AXES.write)
