"""The passes that simplify IR at any level."""

from mlir_lsp.interfaces.calls import defines_function
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Pass, Stage
from mlir_lsp.rewrite.casts import CAST, reconcile
from mlir_lsp.rewrite.rewriter import Rewriter


class Canonicalize(Pass):
    name = "canonicalize"
    summary = "Fold constants and known branches, and remove dead code"
    dependent_dialects = ("arith",)
    applies = staticmethod(defines_function)
    implementation = "mlir_lsp.transforms.canonicalize.canonicalize"


class Cse(Pass):
    name = "cse"
    summary = "Compute equal expressions once, and remove dead code"
    applies = staticmethod(defines_function)
    implementation = "mlir_lsp.transforms.cse.eliminate_common_subexpressions"


class ReconcileUnrealizedCasts(Pass):
    name = "reconcile-unrealized-casts"
    summary = "Remove the casts that undo one another"
    applies_to = (CAST,)
    scope = "module"
    stages = (Stage(180, "llvm"),)

    def run(self, rewriter: Rewriter, root: Operation) -> None:
        reconcile(rewriter, list(filter(self.applies, root.walk())))


PASSES = (Canonicalize(), Cse(), ReconcileUnrealizedCasts())
