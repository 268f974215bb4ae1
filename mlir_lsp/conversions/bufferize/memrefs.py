"""The memref types of tensors, and casts and copies from one memref type to another."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from mlir_lsp.dialects.memref import view_types
from mlir_lsp.dialects.memref.casts import cast_obstacle
from mlir_lsp.dialects.memref.view_types import AnyMemRef, any_layout_type, any_memref, collapsed_type, dense_type
from mlir_lsp.dialects.shared.reshapes import Groups, reassociation_attribute
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import (
    INDEX,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    UnrankedMemRefType,
    VectorType,
    dialect_name,
)
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.linalg.building import uninitialised
from mlir_lsp.transforms.scf_building import for_loop

_ELEMENTS = (IntegerType, IndexType, FloatType, ComplexType, VectorType)


def why_no_memref(tensor: Type) -> str | None:
    if isinstance(tensor, TensorType) and dialect_name(tensor.encoding) == "sparse_tensor.encoding":
        return "it is sparse"
    is_storable = isinstance(tensor, ShapedType) and isinstance(tensor.element, _ELEMENTS)
    return None if is_storable else "a memref cannot hold its elements"


def common_type(tensor: Type, memrefs: Sequence[Value]) -> Type:
    types = {any_memref(value.type) for value in memrefs} or {dense_type(tensor)}
    return types.pop() if len(types) == 1 else any_layout_type(tensor, any_memref(memrefs[0].type).space)


def cast(b: Rewriter, memref: Value, type_: Type) -> Value:
    """Casts the memref to a type that the caller knows to be true of it."""
    if memref.type is type_:
        return memref
    source = any_memref(memref.type)
    space = any_memref(type_).space
    if source.space is not space:
        moved: Type = UnrankedMemRefType(source.element, space)
        if isinstance(source, MemRefType):
            moved = MemRefType(source.element, source.shape, source.layout, space)
        return cast(b, b.value("memref.memory_space_cast", [memref], moved), type_)
    if obstacle := cast_obstacle(any_memref(memref.type), any_memref(type_)):
        raise PassError(f"a buffer of type '{memref.type}' cannot stand for '{type_}': {obstacle}", b.origin)
    return b.value("memref.cast", [memref], type_)


def surely_fits(source: Type, target: Type) -> bool:
    """Whether a cast from `source` to `target` claims only strides and offsets that are known."""
    if cast_obstacle(any_memref(source), any_memref(target)):
        return False
    if not isinstance(target, MemRefType) or source is target:
        return True
    if not isinstance(source, MemRefType):
        return target is any_layout_type(target, target.space)
    known = strides_and_offset(source)
    claimed = strides_and_offset(target)
    if target.layout is None and source.layout is None:
        return True
    if not known or not claimed or (target.layout is None and None in claimed[0]):
        return False
    pairs = zip((*known[0], known[1]), (*claimed[0], claimed[1]), strict=True)
    return all(claim is None or claim == fact for fact, claim in pairs)


def surely_collapses(source: MemRefType, groups: Groups) -> bool:
    if source.layout is None:
        return True
    layout = strides_and_offset(source)
    if layout is None or collapsed_type(source, groups) is None:
        return False
    merged = [group for group in groups if len(group) > 1]
    is_static = all(source.shape[dim] is not None for group in merged for dim in group[1:])
    return is_static and all(layout[0][dim] is not None for group in merged for dim in group)


def without_dimensions(b: Rewriter, view: Value, dropped: Sequence[bool]) -> Value:
    """Collapses away the dropped dimensions. They must have size 1, and at least one other must stay."""
    starts = [0, *[dim for dim, goes in enumerate(dropped) if not goes][1:], len(dropped)]
    groups = [list(range(start, end)) for start, end in pairwise(starts)]
    type_ = collapsed_type(view_types.memref(view.type), groups)
    assert type_ is not None
    return b.value("memref.collapse_shape", [view], type_, {"reassociation": reassociation_attribute(groups)})


def duplicate(b: Rewriter, memref: Value, space: Attribute | None, with_elements: bool = True) -> Value:
    """Copies the memref to a new, dense buffer."""
    source = memref
    while isinstance(source.type, UnrankedMemRefType) and (op := source.defining_op) and op.name == "memref.cast":
        source = op.operands[0]
    type_ = dense_type(source.type, space)
    if isinstance(type_, MemRefType):
        made = uninitialised(b, type_, partial(IndexMath(b).size, source))
    else:
        made = _allocate_unranked(b, source, type_)
    if with_elements:
        b.create("memref.copy", [source, made])
    return cast(b, made, dense_type(memref.type, space))


def duplicate_as(b: Rewriter, memref: Value, type_: AnyMemRef) -> Value:
    made = duplicate(b, memref, type_.space)
    if not surely_fits(made.type, type_):
        raise PassError(f"this needs a copy, and a new buffer cannot have the layout of '{type_}'", b.origin)
    return cast(b, made, type_)


def _allocate_unranked(b: Rewriter, model: Value, type_: UnrankedMemRefType) -> Value:
    """Allocates a flat buffer, and reshapes it to the sizes of `model`."""
    rank = b.value("memref.rank", [model], INDEX)
    sizes = b.value("memref.alloca", {"dynamicSizes": [rank]}, MemRefType(INDEX, (None,)))

    def store_size(dimension: Index, product: Sequence[Value]) -> list[Value]:
        size = b.value("memref.dim", [model, b.index(dimension)], INDEX)
        b.create("memref.store", [size, sizes, b.index(dimension)])
        return [b.binary("arith.muli", product[0], size)]

    (count,) = for_loop(b, [0, rank, 1], [b.index(1)], store_size)
    flat = uninitialised(b, MemRefType(type_.element, (None,), None, type_.space), lambda _: count)
    return b.value("memref.reshape", [flat, sizes], type_)
