"""Builds vector ops, leaving out those that would change nothing."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.index_lists import split
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import I64, FloatType, IntegerType, Type, VectorType
from mlir_lsp.rewrite.builder import Builder

_SIGNED_KINDS = ("minsi", "maxsi", "minui", "maxui")


def arith_kind(kind: str, element: Type) -> str:
    """Converts a vector op's combining kind to the name of its reduction in arith."""
    if kind in _SIGNED_KINDS:
        return kind.removesuffix("i")
    return kind if kind.endswith("f") else kind + ("f" if isinstance(element, FloatType) else "i")


def signless(element: Type) -> Type:
    """Drops an integer type's signedness, because arith takes only signless types."""
    return IntegerType(element.width) if isinstance(element, IntegerType) else element


def padded_width(width: int) -> int:
    """Rounds a number of bits up to the power of two, of at least a byte, that memory holds it in."""
    return max(8, 1 << (width - 1).bit_length())


def broadcast(b: Builder, value: Value, type_: VectorType) -> Value:
    return b.cast_to("vector.broadcast", value, type_)


def bitcast(b: Builder, vector: Value, element: Type) -> Value:
    """Builds a vector.bitcast to elements of the same width."""
    return b.cast_to("vector.bitcast", vector, vector_type(vector).with_element(element))


def reshape(b: Builder, vector: Value, shape: Sequence[int]) -> Value:
    return b.cast_to("vector.shape_cast", vector, VectorType(vector_type(vector).element, tuple(shape)))


def transpose(b: Builder, vector: Value, order: Sequence[int]) -> Value:
    """Builds a vector.transpose. Dimension n of the result is dimension `order[n]` of the vector."""
    if list(order) == sorted(order):
        return vector
    source = vector_type(vector)
    type_ = VectorType(source.element, tuple(source.shape[axis] for axis in order))
    return b.value("vector.transpose", [vector], type_, {"permutation": DenseArrayAttr(I64, tuple(order))})


def inverse(order: Sequence[int]) -> list[int]:
    return sorted(range(len(order)), key=order.__getitem__)


def extract(b: Builder, vector: Value, position: Sequence[Index]) -> Value:
    whole = vector_type(vector)
    type_ = VectorType(whole.element, whole.shape[len(position) :]) if len(position) < whole.rank else whole.element
    dynamic, static = split(position)
    return b.value("vector.extract", [vector, *dynamic], type_, {"static_position": static})


def insert(b: Builder, part: Value, vector: Value, position: Sequence[Index]) -> Value:
    dynamic, static = split(position)
    return b.value("vector.insert", [part, vector, *dynamic], vector.type, {"static_position": static})


def is_scalable(type_: Type) -> bool:
    return isinstance(type_, VectorType) and bool(type_.scalable)
