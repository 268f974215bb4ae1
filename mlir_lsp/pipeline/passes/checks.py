"""The passes that add the checks that `run` makes."""

from mlir_lsp.pipeline.base import Pass, Stage, on_first_call
from mlir_lsp.transforms import tensor_ops


class InsertSizeChecks(Pass):
    name = "insert-size-checks"
    summary = "Stop at tensor reshapes and linalg ops on memrefs whose sizes disagree, when run by mlir-lsp"
    dependent_dialects = ("arith", "func", "memref", "scf", "tensor")
    scope = "module"
    stages = (
        Stage(20, "llvm", on_first_call("mlir_lsp.analysis.shape_claims.claims_tensor_sizes"), is_check=True),
        Stage(50, "llvm", tensor_ops.has_dynamic_loops, is_check=True),
    )
    upstream = None
    implementation = "mlir_lsp.transforms.instrument.size_checks.insert_size_checks"


class InsertRuntimeChecks(Pass):
    name = "insert-runtime-checks"
    summary = "Stop at out-of-bounds accesses, divisions by zero and failed assertions, when run by mlir-lsp"
    dependent_dialects = ("arith", "func", "llvm", "memref", "scf")
    scope = "module"
    stages = (Stage(130, "llvm", lambda op: True, is_check=True),)
    upstream = None
    implementation = "mlir_lsp.transforms.instrument.runtime_checks.insert_runtime_checks"


PASSES = (InsertSizeChecks(), InsertRuntimeChecks())
