"""Generalization: a named op becomes a linalg.generic with the same loops and body."""

from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.ir.operation import Operation
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.linalg.building import nest_attributes


def generalize(rewriter: Rewriter, op: Operation) -> Operation:
    """Replaces a named structured op, and returns the linalg.generic."""
    operands = {"inputs": indexing.inputs(op), "outputs": indexing.inits(op)}
    attributes = nest_attributes(indexing.nest_of(op))
    body = rewriter.take_region(op)
    made = rewriter.at(op).create_in_place_of(op, "linalg.generic", operands, op.result_types, attributes, [body])
    rewriter.set_attributes(made, {indexing.MEMOIZED_MAPS: None})
    rewriter.replace(op, made.results)
    return made
