"""The sparse_tensor dialect: the ops that compute with regions, and conversions. Encodings are kept as text."""

from mlir_lsp.dialects.shared.demands import Demands, all_equal, argument_types, demands, last_op
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I1, TensorType

#: For each region, the operands whose types its arguments have.
_FORMULAS = {"binary": ((0, 1), (0,), (1,)), "unary": ((0,), ()), "reduce": ((0, 0),), "select": ((0,),)}


@demands("sparse_tensor", " ".join(_FORMULAS))
def _formulas(op: Operation) -> Demands:
    kind = op.name.partition(".")[2]
    for region, field, inputs in zip(op.regions, op.definition.regions, _FORMULAS[kind], strict=True):
        if last := last_op(region):
            wanted = [op.operands[index].type for index in inputs]
            yield all_equal(f"the arguments of '{field.name}'", argument_types(region), wanted)
            yield last.name == "sparse_tensor.yield", f"'{field.name}' must end with sparse_tensor.yield"
            results = [I1] if kind == "select" else op.result_types
            yield all_equal(f"what '{field.name}' yields", last.operand_types, results)


@demands("sparse_tensor", "convert")
def _convert(op: Operation) -> Demands:
    source, result = op.operands[0].type, op.result.type
    if isinstance(source, TensorType) and isinstance(result, TensorType):
        yield source.rank == result.rank, "has a conversion mismatch in rank"
        for index, (before, after) in enumerate(zip(source.shape, result.shape, strict=True)):
            yield after in (None, before), f"has a conversion mismatch in dimension {index}"
