"""Vector types, a dimension at a time."""

from collections.abc import Iterable
from typing import NamedTuple

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import I1, Type, VectorType, may_be_equal
from mlir_lsp.verify.rules import wrong_result


class Extent(NamedTuple):
    size: int
    is_scalable: bool = False

    def __str__(self) -> str:
        return f"[{self.size}]" if self.is_scalable else str(self.size)


def extents(vector: VectorType) -> list[Extent]:
    return [Extent(size, index in vector.scalable) for index, size in enumerate(vector.shape)]


def vector_of(element: Type, dimensions: Iterable[Extent]) -> VectorType:
    listed = list(dimensions)
    scalable = tuple(index for index, extent in enumerate(listed) if extent.is_scalable)
    return VectorType(element, tuple(extent.size for extent in listed), scalable)


def vector_or_scalar(element: Type, dimensions: Iterable[Extent]) -> Type:
    vector = vector_of(element, dimensions)
    return vector if vector.rank else element


def mask_like(vector: VectorType) -> VectorType:
    return vector.with_element(I1)


def vector_type(value: Value) -> VectorType:
    """Of a value that its op's definition requires to be a vector."""
    assert isinstance(value.type, VectorType)
    return value.type


def check_result(op: Operation, expected: Type, cause: str = "expected result type to be") -> Problem | None:
    if may_be_equal(op.result.type, expected):
        return None
    return wrong_result(op, f"{cause} '{expected}', but got '{op.result.type}'", expected)


def at_operand(op: Operation, name: str) -> At:
    return At("operand", op.operand_slice(name).start)
