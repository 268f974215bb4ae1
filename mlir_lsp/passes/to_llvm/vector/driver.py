"""convert-vector-to-llvm: the part of convert-to-llvm that concerns vector ops."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.passes.registry import Options
from mlir_lsp.passes.rewriter import Rewriter
from mlir_lsp.passes.to_llvm import driver
from mlir_lsp.passes.to_llvm.enums import enum_attribute, flags_of


def run(root: Operation, rewriter: Rewriter, options: Options) -> None:
    for op in root.walk() if options["reassociate-fp-reductions"] else ():
        if op.name == "vector.reduction":
            op.attributes["fastmath"] = enum_attribute(
                op.definition, "fastmath", [*flags_of(op, "fastmath"), "reassoc"]
            )
    driver.run(root, rewriter, options, "vector")
