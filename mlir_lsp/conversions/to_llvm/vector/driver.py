"""convert-vector-to-llvm: the part of convert-to-llvm that concerns vector ops."""

from mlir_lsp.conversions.to_llvm import driver
from mlir_lsp.dialects.shared.enum_cases import enum_attribute, flags_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.registry import Options
from mlir_lsp.rewrite.rewriter import Rewriter


def run(root: Operation, rewriter: Rewriter, options: Options) -> None:
    for op in root.walk() if options["reassociate-fp-reductions"] else ():
        if op.name == "vector.reduction":
            op.attributes["fastmath"] = enum_attribute(
                op.definition, "fastmath", [*flags_of(op, "fastmath"), "reassoc"]
            )
    driver.run(root, rewriter, options, "vector")
