"""The passes that rewrite vector ops as simpler ones."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Option, Pass, Stage, Upstream, on_first_call
from mlir_lsp.rewrite.rewriter import Rewriter


class FixVscale(Pass):
    name = "fix-vscale"
    summary = "Give scalable vectors their least size, as on a machine whose vscale is 1"
    dependent_dialects = ("arith",)
    scope = "module"
    stages = (Stage(80, "llvm", on_first_call("mlir_lsp.transforms.vector.vscale.depends_on_vscale")),)
    upstream = None
    implementation = "mlir_lsp.transforms.vector.vscale.fix_vscale"


class LowerVectorMask(Pass):
    name = "lower-vector-mask"
    summary = "Replace vector.mask with mask operands and selections"
    applies_to = ("vector.mask",)
    dependent_dialects = ("arith",)
    stages = (Stage(90, "scf", on_first_call("mlir_lsp.transforms.vector.masks.can_unmask")),)
    upstream = Upstream("function", after=("lower-vector-multi-reduction",))
    implementation = "mlir_lsp.transforms.vector.masks.lower_vector_masks"


class LowerVectorMultiReduction(Pass):
    name = "lower-vector-multi-reduction"
    summary = "Lower vector.multi_reduction to 1-D reductions or elementwise ops"
    applies_to = ("vector.multi_reduction",)
    dependent_dialects = ("arith",)
    upstream = Upstream("function")
    implementation = "mlir_lsp.transforms.vector.multi_reduction.lower_multi_reductions"


class ConvertVectorToScf(Pass):
    name = "convert-vector-to-scf"
    summary = "Lower n-D and strided vector transfers, and the printing of vectors, to loops"
    applies_to = ("vector.transfer_read", "vector.transfer_write", "vector.print")
    dependent_dialects = ("arith", "memref", "scf", "tensor", "ub")
    stages = (Stage(120, "scf", on_first_call("mlir_lsp.conversions.vector_to_scf.to_scf.is_ready_for_loops")),)
    upstream = Upstream(after=("lower-affine",))

    full_unroll = Option(False, "Write out each row, in place of a loop over a buffer")
    lower_tensors = Option(True, "Lower transfers on tensors too", upstream="always")

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        from mlir_lsp.conversions.vector_to_scf.to_scf import convert_vector_to_scf

        return convert_vector_to_scf(rewriter, root, self.full_unroll, self.lower_tensors)


PASSES = (FixVscale(), LowerVectorMask(), LowerVectorMultiReduction(), ConvertVectorToScf())
