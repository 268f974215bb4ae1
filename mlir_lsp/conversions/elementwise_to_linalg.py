"""An op that maps over tensors becomes a linalg.generic around its scalar form."""

from collections.abc import Sequence
from functools import partial

from mlir_lsp.dialects.linalg.indexing import scalar_of
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import TensorType
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.linalg.building import generic, nest, payload, uninitialised
from mlir_lsp.transforms.tensor_ops import maps_over_tensors


def convert_elementwise_to_linalg(b: Rewriter, root: Operation) -> list[Operation]:
    return Patterns({"Elementwise": _as_generic}).apply_once(b, filter(maps_over_tensors, payload(root)))


def _as_generic(b: Rewriter, op: Operation) -> Sequence[Value]:
    model = next(value for value in op.operands if isinstance(value.type, TensorType))
    rank = ranked(model.type).rank

    def output(result: Value) -> Value:
        """Returns the output for a result. An operand of its type is preferred, so bufferization can work in place."""
        alike = next((value for value in op.operands if value.type is result.type), None)
        return alike or uninitialised(b, ranked(result.type), partial(IndexMath(b).size, model))

    def body(elements: Sequence[Value]) -> Sequence[Value]:
        return b.create(op.name, elements[: len(op.operands)], map(scalar_of, op.result_types), op.attributes).results

    outputs = list(map(output, op.results))
    subscripts = [range(rank) if isinstance(value.type, TensorType) else () for value in (*op.operands, *outputs)]
    return generic(b, op.operands, outputs, nest(rank, *subscripts), body)
