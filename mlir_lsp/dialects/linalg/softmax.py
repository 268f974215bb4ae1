"""`linalg.softmax`."""

from mlir_lsp.dialects.linalg.reporting import blame, compatible, spelt
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import RankedType, ShapedType
from mlir_lsp.verify.rules import Finding, rule


@rule("linalg.softmax")
def _softmax(op: Operation) -> Finding:
    for index, type_ in enumerate(op.operand_types):
        if isinstance(type_, ShapedType) and not isinstance(type_, RankedType):
            return blame(op, f"operand #{index} must be ranked, but got '{type_}'", index, "operand-type")
    source, output = op.operand_types
    if not isinstance(source, RankedType) or not isinstance(output, RankedType):
        return None
    if not compatible(source.shape, output.shape):
        message = f"incompatible output shape {spelt(output.shape)}: the input's is {spelt(source.shape)}"
        return blame(op, message, 1, "type-relation")
    dimension = op.attributes["dimension"]
    if isinstance(dimension, IntegerAttr) and not 0 <= dimension.value < source.rank:
        return blame(op, f"incorrect dimension specified: {dimension.value} is not below {source.rank}", "dimension")
    return None
