"""The types that tensor ops give, from operands and attributes that are otherwise valid."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.reshapes import Groups, collapsed_shape
from mlir_lsp.dialects.shared.sizes import total
from mlir_lsp.ir.types import Shape, TensorType, Type


def tensor(type_: Type) -> TensorType:
    """A type that the op's definition requires to be a ranked tensor."""
    assert isinstance(type_, TensorType)
    return type_


def with_shape(model: TensorType, shape: Shape) -> TensorType:
    """Also the type of a slice with these sizes, at the rank of `model`."""
    return TensorType(model.element, shape, model.encoding)


def collapsed_type(source: TensorType, groups: Groups) -> TensorType:
    return TensorType(source.element, collapsed_shape(source.shape, groups))


def padded_type(source: TensorType, low: Shape, high: Shape) -> TensorType:
    return TensorType(source.element, tuple(map(total, zip(source.shape, low, high, strict=True))))


def concatenated_type(inputs: Sequence[TensorType], dimension: int) -> TensorType:
    shape = [
        total(sizes) if position == dimension else next((size for size in sizes if size is not None), None)
        for position, sizes in enumerate(zip(*[input_.shape for input_ in inputs], strict=True))
    ]
    return TensorType(inputs[0].element, tuple(shape))


def gathered_type(source: TensorType, indices: TensorType, dimensions: Sequence[int], reduced: bool) -> TensorType:
    """The gathered dimensions have size 1, or are left out if `reduced`."""
    sizes = enumerate(source.shape)
    kept = [
        1 if position in dimensions else size for position, size in sizes if not (reduced and position in dimensions)
    ]
    return with_shape(source, (*indices.shape[:-1], *kept))
