"""What hover says of a value or type beyond its name: its affine role, its size, and a memref's strides."""

import math

from mlir_lsp.dialects.affine.reasons import NotAffine
from mlir_lsp.dialects.affine.validity import Validity, is_induction_variable
from mlir_lsp.ide.markdown import clipped, code, escaped
from mlir_lsp.interfaces.constants import is_constant
from mlir_lsp.ir.layouts import contiguous_strides, strides_and_offset
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, ComplexType, MemRefType, TensorType, Type, VectorType, bit_width
from mlir_lsp.verify.checked import CheckedText

_UNITS = ("KiB", "MiB", "GiB", "TiB")


class _Validity(Validity):
    """Trusts the ops that the verifier trusts, and leaves no trace in its records."""

    def __init__(self, part: CheckedText) -> None:
        super().__init__()
        self._part = part

    def is_sound(self, op: Operation) -> bool:
        return self._part.verifier.is_sound(op)


def affine_role(value: Value, user: Operation, part: CheckedText) -> str:
    """In the place of `user`. Empty for anything but an index, or when an op that we cannot read has a say."""
    if value.type is not INDEX:
        return ""
    validity = _Validity(part)
    symbol = validity.symbol(value, user)
    if symbol is True:
        return f"**An affine symbol**, and so a dimension too: {_why_symbol(value, user, validity)}."
    dimension = validity.dimension(value, user)
    if isinstance(dimension, NotAffine):
        return f"**Neither an affine dimension nor a symbol:** {escaped(clipped(dimension.story))}."
    if dimension is None or symbol is None:
        return ""
    maker = code(symbol.op.name if symbol.op else "")
    if is_induction_variable(value):
        return f"**An affine dimension**, but not a symbol: it is an induction variable of {maker}."
    source = code(symbol.root.value.name or "")
    return f"**An affine dimension**, but not a symbol: {maker} computes it from dimensions, and {source} is no symbol."


def _why_symbol(value: Value, user: Operation, validity: Validity) -> str:
    op, scope = value.defining_op, validity.scope(user)
    region = value.block.parent if value.block else None
    if op and is_constant(op):
        return "it is a constant"
    if op is None or (scope and region and scope.is_within(region)):
        holder = code(scope.parent.name) if scope and scope.parent else "op"
        return f"it is defined {'at the top level of' if scope is region else 'outside'} the enclosing {holder}"
    if op.has_trait("ShapedDimOpInterface"):
        return "it is a size that does not change within the affine scope"
    return f"{code(op.name)} is pure, and its operands are symbols"


def shape_facts(type_: object) -> str:
    """Only a memref has a layout, so only its size is given in bytes."""
    if isinstance(type_, TensorType | VectorType) and type_.count is not None and type_.count.bit_length() <= 64:
        is_scalable = isinstance(type_, VectorType) and type_.scalable
        return "" if is_scalable else f"Size: {type_.count:,} element{'s' * (type_.count != 1)}."
    if not isinstance(type_, MemRefType):
        return ""
    count, each = type_.count, _bytes(type_.element)
    if count is None:
        size = f"{_listed(type_.shape, ' x ')} elements" + (f" of {_amount(each)}" if each else "")
    elif count.bit_length() > 64:
        size = "more elements than can be addressed"
    else:
        size = f"{count:,} element{'s' * (count != 1)}" + (f", {_amount(count * each)}" if each else "")
    found = strides_and_offset(type_)
    if found is None:
        return f"Size: {size}. Its layout is not known to be strided."
    if max(map(abs, filter(None, found[0])), default=0).bit_length() > 64:
        return f"Size: {size}."
    is_dense = type_.layout is None or (None not in found[0] and found[0] == contiguous_strides(type_.shape))
    layout = f"Strides {code(f'[{_listed(found[0])}]')}, offset {_listed(found[1:])}{', contiguous' * is_dense}"
    return f"Size: {size}. {layout}."


def _listed(numbers: tuple[int | None, ...], separator: str = ", ") -> str:
    return clipped(separator.join("?" if number is None else str(number) for number in numbers))


def _bytes(type_: Type) -> int | None:
    """None where padding, and so the target, decides. An index counts as 64 bits."""
    if isinstance(type_, ComplexType):
        return (part := _bytes(type_.element)) and 2 * part
    is_vector = isinstance(type_, VectorType) and type_.rank == 1 and not type_.scalable
    if is_vector and isinstance(type_, VectorType):
        bits = (bit_width(type_.element) or 0) * math.prod(type_.shape)
    else:
        bits = 8 if bit_width(type_) == 1 else bit_width(type_) or 0
    return bits // 8 if bits >= 8 and bits.bit_count() == 1 else None


def _amount(size: int) -> str:
    power = min(len(_UNITS), (size.bit_length() - 1) // 10)
    exact = f"{size:,} byte{'s' * (size != 1)}"
    return f"{exact} ({size / 1024**power:.4g} {_UNITS[power - 1]})" if power > 0 else exact
