"""convert-complex-to-llvm: the part of convert-to-llvm that concerns complex ops."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.passes.registry import Options
from mlir_lsp.passes.rewriter import Rewriter
from mlir_lsp.passes.to_llvm import driver


def run(root: Operation, rewriter: Rewriter, options: Options) -> None:
    driver.run(root, rewriter, options, "complex")
