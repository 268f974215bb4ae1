"""The passes that take loops and conditions from affine to scf, and on to branches."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Stage, on_first_call
from mlir_lsp.pipeline.loop_passes import LoopChoosingPass
from mlir_lsp.rewrite.rewriter import Rewriter


class LowerAffine(LoopChoosingPass):
    name = "lower-affine"
    summary = "Lower affine ops to scf, memref and arith"
    applies_to = ("affine",)
    dependent_dialects = ("arith", "memref", "scf", "vector")
    stages = (Stage(100, "scf"),)
    check = staticmethod(on_first_call("mlir_lsp.conversions.lower_affine.check_lowering"))
    implementation = "mlir_lsp.conversions.lower_affine.lower_affine"


class ConvertScfToCf(LoopChoosingPass):
    name = "convert-scf-to-cf"
    summary = "Lower structured control flow to blocks and branches"
    applies_to = ("scf",)
    dependent_dialects = ("arith", "cf")
    stages = (Stage(160, "cf"),)
    check = staticmethod(on_first_call("mlir_lsp.conversions.scf_to_cf.check_lowering"))
    implementation = "mlir_lsp.conversions.scf_to_cf.convert_scf_to_cf"

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        self.check(root)
        return super().run(rewriter, root)


PASSES = (LowerAffine(), ConvertScfToCf())
