"""linalg-generalize-named-ops: a named op becomes a linalg.generic with the same loops and body."""

from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.registry import Options
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.linalg.building import nest_attributes, payload
from mlir_lsp.transforms.tensor_ops import is_named_structured


def run(root: Operation, rewriter: Rewriter, options: Options) -> None:
    for op in filter(is_named_structured, payload(root)):
        operands = {"inputs": indexing.inputs(op), "outputs": indexing.inits(op)}
        attributes, body = nest_attributes(indexing.nest_of(op)), rewriter.take_region(op)
        made = rewriter.at(op).create_in_place_of(op, "linalg.generic", operands, op.result_types, attributes, [body])
        made.attributes.pop(indexing.MEMOIZED_MAPS, None)
        rewriter.replace(op, made.results)
