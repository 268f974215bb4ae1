"""`linalg.softmax`."""

from mlir_lsp.dialects.linalg.reporting import blame, spelt
from mlir_lsp.dialects.shared.sizes import shapes_agree
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import RankedType, ShapedType
from mlir_lsp.verify.rules import Findings, rule


@rule("linalg.softmax")
def _softmax(op: Operation) -> Findings:
    for index, type_ in enumerate(op.operand_types):
        if isinstance(type_, ShapedType) and not isinstance(type_, RankedType):
            yield blame(op, f"operand #{index} must be ranked, but got '{type_}'", index, "operand-type")
    source, output = op.operand_types
    if not isinstance(source, RankedType) or not isinstance(output, RankedType):
        return
    if not shapes_agree(source.shape, output.shape):
        message = f"incompatible output shape {spelt(output.shape)}: the input's is {spelt(source.shape)}"
        yield blame(op, message, 1, "type-relation")
    dimension = op.attribute("dimension", IntegerAttr).value
    if not 0 <= dimension < source.rank:
        yield blame(op, f"incorrect dimension specified: {dimension} is not below {source.rank}", "dimension")
