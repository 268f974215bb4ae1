"""The built-in passes. Each is a thin wrapper around a function of `transforms` or `conversions`.

A pass imports that function when it runs, so that listing the passes stays quick.
"""

from mlir_lsp.pipeline.base import Pass
from mlir_lsp.pipeline.passes import checks, cleanup, control_flow, gpu, linalg, llvm, loops, memref, tensors, vector

#: The passes by name, with default options. The editor offers them in this order.
PASSES: dict[str, Pass] = {
    pass_.name: pass_
    for group in (tensors, linalg, control_flow, loops, gpu, memref, vector, checks, llvm, cleanup)
    for pass_ in group.PASSES
}
