"""convert-arith-to-llvm and its like: each is the part of convert-to-llvm that concerns one dialect."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.passes.registry import DIALECT_CONVERSIONS, Options
from mlir_lsp.passes.rewriter import Rewriter
from mlir_lsp.passes.to_llvm import driver


def run(root: Operation, rewriter: Rewriter, options: Options) -> None:
    driver.run(root, rewriter, options, DIALECT_CONVERSIONS[rewriter.pass_name])
