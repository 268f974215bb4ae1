"""The passes that take loops and conditions from affine to scf, and on to branches."""

from mlir_lsp.conversions import lower_affine, scf_to_cf
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Stage
from mlir_lsp.pipeline.loop_passes import LoopChoosingPass
from mlir_lsp.rewrite.rewriter import Rewriter


class LowerAffine(LoopChoosingPass):
    name = "lower-affine"
    summary = "Lower affine ops to scf, memref and arith"
    applies_to = ("affine",)
    dependent_dialects = ("arith", "memref", "scf", "vector")
    stages = (Stage(100, "scf"),)

    def check(self, root: Operation) -> None:
        lower_affine.check_lowering(root)

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        return lower_affine.lower_affine(rewriter, root)


class ConvertScfToCf(LoopChoosingPass):
    name = "convert-scf-to-cf"
    summary = "Lower structured control flow to blocks and branches"
    applies_to = ("scf",)
    dependent_dialects = ("arith", "cf")
    stages = (Stage(160, "cf"),)

    def check(self, root: Operation) -> None:
        scf_to_cf.check_lowering(root)

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        self.check(root)
        return scf_to_cf.convert_scf_to_cf(rewriter, root)


PASSES = (LowerAffine(), ConvertScfToCf())
