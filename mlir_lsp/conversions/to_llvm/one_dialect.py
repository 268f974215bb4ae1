"""convert-arith-to-llvm and its like: each is the part of convert-to-llvm that concerns one dialect."""

from mlir_lsp.conversions.to_llvm import driver
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.registry import DIALECT_CONVERSIONS, Options
from mlir_lsp.rewrite.rewriter import Rewriter


def run(root: Operation, rewriter: Rewriter, options: Options) -> None:
    driver.run(root, rewriter, options, DIALECT_CONVERSIONS[rewriter.pass_name])
