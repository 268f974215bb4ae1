"""The types of views of a memref. Each is None when the source's layout does not allow the view."""

from collections import Counter

from mlir_lsp.dialects.shared.reshapes import Groups, collapsed_shape
from mlir_lsp.dialects.shared.sizes import Size, agree, times, total
from mlir_lsp.dialects.shared.slices import Slice, without
from mlir_lsp.ir.affine import AffineMap, Dim
from mlir_lsp.ir.attributes import Attribute, StridedLayoutAttr
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.types import MemRefType, RankedType, Shape, ShapedType, Type, UnrankedMemRefType, may_be_equal

AnyMemRef = MemRefType | UnrankedMemRefType


def memref(type_: Type) -> MemRefType:
    """A type that the op's definition requires to be a ranked memref."""
    assert isinstance(type_, MemRefType)
    return type_


def any_memref(type_: Type) -> AnyMemRef:
    assert isinstance(type_, AnyMemRef)
    return type_


def has_builtin_layout(type_: MemRefType) -> bool:
    """Only C++ knows what a dialect's layout stands for."""
    return type_.layout is None or isinstance(type_.layout, StridedLayoutAttr | AffineMap)


def has_identity_layout(type_: MemRefType) -> bool:
    """As in MLIR, this asks about the affine map: `strided<[1]>` is the identity, and `strided<[4, 1]>` is not."""
    layout = type_.layout
    if isinstance(layout, StridedLayoutAttr):
        return layout.strides == (1,) and layout.offset == 0
    return layout is None or (isinstance(layout, AffineMap) and layout.is_identity)


def same_space(a: AnyMemRef, b: AnyMemRef) -> bool:
    return a.space is b.space or (a.space is not None and b.space is not None and may_be_equal(a.space, b.space))


def _strided(source: AnyMemRef, shape: Shape, strides: Shape, offset: Size) -> MemRefType:
    return MemRefType(source.element, shape, StridedLayoutAttr(strides, offset), source.space)


def subview_type(source: MemRefType, part: Slice) -> MemRefType | None:
    """At the source's rank."""
    layout = strides_and_offset(source)
    if layout is None:
        return None
    strides, offset = layout
    start = total([offset, *map(times, part.offsets, strides)])
    return _strided(source, part.sizes, tuple(map(times, part.strides, strides)), start)


def rank_reduced(view: MemRefType, dropped: tuple[bool, ...]) -> MemRefType:
    """A strided view without some of its dimensions."""
    layout = strides_and_offset(view)
    assert layout is not None
    return _strided(view, without(view.shape, dropped), without(layout[0], dropped), layout[1])


def subview_dropped_dimensions(view: MemRefType, result: MemRefType) -> tuple[bool, ...] | None:
    """Which dimensions of the `subview_type` the result leaves out. Where sizes of 1 leave a choice, strides decide."""
    surplus = view.rank - result.rank
    dropped = [surplus > 0 and size == 1 for size in view.shape]
    if sum(dropped) == surplus:
        return tuple(dropped)
    full, reduced = strides_and_offset(view), strides_and_offset(result)
    if full is None or reduced is None:
        return None
    spare = Counter(full[0]) - Counter(reduced[0])
    for dimension, stride in enumerate(full[0]):
        dropped[dimension] &= spare[stride] > 0
        spare[stride] -= dropped[dimension]
    return tuple(dropped) if sum(dropped) == surplus else None


def reinterpreted_type(source: AnyMemRef, part: Slice) -> MemRefType:
    return _strided(source, part.sizes, part.strides, part.offsets[0])


def transposed_type(source: MemRefType, permutation: AffineMap) -> MemRefType | None:
    layout = strides_and_offset(source)
    if layout is None:
        return None
    order = [result.position for result in permutation.results if isinstance(result, Dim)]
    return _strided(source, tuple([source.shape[i] for i in order]), tuple([layout[0][i] for i in order]), layout[1])


def expanded_type(source: MemRefType, shape: Shape, groups: Groups) -> MemRefType | None:
    if has_identity_layout(source):
        return MemRefType(source.element, shape, None, source.space)
    layout = strides_and_offset(source)
    if layout is None:
        return None
    strides: list[Size] = [1] * len(shape)
    for group, stride in zip(groups, layout[0], strict=True):
        for dimension in reversed(group):
            strides[dimension], stride = stride, times(stride, shape[dimension])
    return _strided(source, shape, tuple(strides), layout[1])


def collapsed_type(source: MemRefType, groups: Groups) -> MemRefType | None:
    """Dynamic strides are trusted to be contiguous."""
    sizes, shape = source.shape, collapsed_shape(source.shape, groups)
    if has_identity_layout(source):
        return MemRefType(source.element, shape, None, source.space)
    layout = strides_and_offset(source)
    if layout is None or not all(groups):
        return None
    strides: list[Size] = []
    for group in groups:
        # The stride of a dimension of size 1 means nothing, and a dynamic size may turn out to be 1.
        innermost = next((dimension for dimension in reversed(group) if sizes[dimension] != 1), group[0])
        stride = None if sizes[innermost] is None and innermost != group[0] else layout[0][innermost]
        strides.append(stride)
        for dimension in reversed(group[1:]):
            stride = times(stride, sizes[dimension])
            if sizes[dimension - 1] != 1 and not agree(stride, layout[0][dimension - 1]):
                return None
    return _strided(source, shape, tuple(strides), layout[1])


def dense_type(shaped: Type, space: Attribute | None = None) -> AnyMemRef:
    """The memref of this shape with the identity layout."""
    assert isinstance(shaped, ShapedType)
    if isinstance(shaped, RankedType):
        return MemRefType(shaped.element, shaped.shape, None, space)
    return UnrankedMemRefType(shaped.element, space)


def any_layout_type(shaped: Type, space: Attribute | None = None) -> AnyMemRef:
    """The memref of this shape whose strides and offset are all dynamic."""
    if not isinstance(shaped, RankedType):
        return dense_type(shaped, space)
    return MemRefType(shaped.element, shaped.shape, StridedLayoutAttr((None,) * shaped.rank, None), space)
