"""How many bits a vector's rows have."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX, ComplexType, Type, VectorType, bit_width
from mlir_lsp.verify.context import Context


def row_bits(type_: Type, context: Context) -> int | None:
    """Of a vector's last dimension, or of a scalar. None where a data layout or a dialect decides."""
    if isinstance(type_, VectorType):
        bits = row_bits(type_.element, context)
        return bits * type_.shape[-1] if bits and type_.rank else bits
    if isinstance(type_, ComplexType):
        part = bit_width(type_.element)
        return 2 * part if part and part in (8, 16, 32, 64) else None
    return None if type_ is INDEX and _may_have_data_layout(context) else bit_width(type_)


def _may_have_data_layout(context: Context) -> bool:
    inner: Operation = context.op
    while inner.parent_op:
        outer = context.parent(inner)
        if outer is None or any(name.startswith("dlti.") for name in outer.attributes):
            return True
        inner = outer
    return False
