"""What reshapes, casts and the like claim about sizes, beyond what MLIR's verifier checks.

A false claim gives a type that lies, which misleads every bounds check after it. Each claim is written once, here: a
lint reports those that the text disproves, and the run-time checks test the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from mlir_lsp.dialects.shared.accessors import integers
from mlir_lsp.dialects.shared.index_lists import mixed_list
from mlir_lsp.dialects.shared.reshapes import reassociation
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.dialects.shared.slices import mixed_slice
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import ComplexType, MemRefType, RankedType, Shape, Type, VectorType, bit_width


class SizeOf(NamedTuple):
    shaped: Value
    dimension: int


class CountOf(NamedTuple):
    """The number of elements of a tensor or memref, ranked or not."""

    shaped: Value


class Entry(NamedTuple):
    """An element of a 1-D tensor or memref of sizes."""

    sizes: Value
    position: int


class ProductOfEntries(NamedTuple):
    sizes: Value


class Sum(NamedTuple):
    terms: tuple["Term", ...]


class Product(NamedTuple):
    factors: tuple["Term", ...]


Term: TypeAlias = int | Value | SizeOf | CountOf | Entry | ProductOfEntries | Sum | Product


class Claim(NamedTuple):
    left: Term
    relation: Literal["==", ">="]
    right: Term
    #: What to say if it is false: these parts joined, with each term's value.
    message: Sequence[str | Term]


def claims_of(op: Operation) -> Iterator[Claim]:
    return CLAIMS[op.name](op)


def claims_tensor_sizes(op: Operation) -> bool:
    return op.name in CLAIMS and op.definition.dialect != "memref"


def _sizes(shaped: Value) -> list[Term]:
    shape = ranked(shaped.type).shape
    return [SizeOf(shaped, dimension) if size is None else size for dimension, size in enumerate(shape)]


def _shape(sizes: Sequence[Term]) -> list[str | Term]:
    return [part for size in sizes for part in ("x", size)][1:]


def _stated_by_type(op: Operation, sizes: Sequence[Term], cause: str) -> Iterator[Claim]:
    """Claims that the sizes are not negative, and that the result's type states no others."""
    message = (f"{cause} shape ", *_shape(sizes), f", but the result's type is '{op.result.type}'")
    for size, stated in zip(sizes, ranked(op.result.type).shape, strict=True):
        yield Claim(size, ">=", 0, ("the size ", size, " is negative"))
        if stated is not None:
            yield Claim(size, "==", stated, message)


def _expand_shape(op: Operation) -> Iterator[Claim]:
    sizes = mixed_list(op, "output_shape")
    yield from _stated_by_type(op, sizes, "output_shape gives")
    for dimension, (size, group) in enumerate(zip(_sizes(op.operands[0]), reassociation(op), strict=True)):
        parts = [sizes[axis] for axis in group]
        message = (f"dimension #{dimension} has size ", size, ", which cannot be expanded to ", *_shape(parts))
        yield Claim(size, "==", Product(tuple(parts)), message)


def _reshape(op: Operation) -> Iterator[Claim]:
    source, shape = op.operands
    count = CountOf(source)
    if isinstance(op.result.type, RankedType):
        sizes = [Entry(shape, position) for position in range(op.result.type.rank)]
        yield from _stated_by_type(op, sizes, "the second operand gives")
        message = (count, " elements cannot be reshaped to ", *(_shape(sizes) or ["a single one"]))
        yield Claim(count, "==", Product(tuple(sizes)), message)
    else:
        wanted = ProductOfEntries(shape)
        yield Claim(count, "==", wanted, (count, " elements cannot be reshaped to ", wanted, " elements"))


def _cast(op: Operation) -> Iterator[Claim]:
    source = op.operands[0]
    type_ = op.result.type
    if isinstance(source.type, RankedType) and isinstance(type_, RankedType):
        sizes = _sizes(source)
        message = (f"a {op.definition.dialect} of shape ", *_shape(sizes), f" is not a '{type_}'")
        for size, stated in zip(sizes, type_.shape, strict=False):
            if stated is not None:
                yield Claim(size, "==", stated, message)


def _concat(op: Operation) -> Iterator[Claim]:
    axis = op.attribute("dim", IntegerAttr).value
    shapes = [_sizes(part) for part in op.operands]
    first = shapes[0]
    if not 0 <= axis < len(first):
        return
    for other in shapes[1:]:
        message = ("shapes ", *_shape(first), " and ", *_shape(other), f" cannot be joined along dimension #{axis}")
        yield from (Claim(size, "==", other[dim], message) for dim, size in enumerate(first) if dim != axis)
    total = Sum(tuple(shape[axis] for shape in shapes))
    yield from _stated_by_type(op, [*first[:axis], total, *first[axis + 1 :]], "the operands together have")


def _pad(op: Operation) -> Iterator[Claim]:
    sides = [mixed_list(op, side) for side in ("low", "high")]
    sizes = [Sum(terms) for terms in zip(_sizes(op.operands[0]), *sides, strict=True)]
    return _stated_by_type(op, sizes, "padding gives")


def _inner_tiles(op: Operation) -> Iterator[Claim]:
    packed = _sizes(op.operands[op.name == "linalg.pack"])
    tiles = mixed_list(op, "inner_tiles")
    for tile, inner in zip(tiles, packed[len(packed) - len(tiles) :], strict=True):
        yield Claim(tile, "==", inner, ("shape ", *_shape(packed), " is not made of tiles of size ", tile))


def _pack(op: Operation) -> Iterator[Claim]:
    """Claims that the tiles cover the source. Other elements would be dropped silently."""
    yield from _inner_tiles(op)
    source, packed = map(_sizes, op.operands[:2])
    order = integers(op, "outer_dims_perm") or range(len(source))
    tile_of = dict(zip(integers(op, "inner_dims_pos"), mixed_list(op, "inner_tiles"), strict=True))
    message = ("shape ", *_shape(source), " cannot be packed into shape ", *_shape(packed))
    for dimension, outer in zip(order, packed, strict=False):
        yield Claim(Product((outer, tile_of.get(dimension, 1))), ">=", source[dimension], message)


def _scatter(op: Operation) -> Iterator[Claim]:
    """Claims that the source has a slice of the destination for each row of the indices."""
    source, dest, indices = map(_sizes, op.operands)
    scattered = integers(op, "scatter_dims")
    is_reduced = len(source) < len(indices) - 1 + len(dest)
    slice_ = [1 if dim in scattered else size for dim, size in enumerate(dest) if not (is_reduced and dim in scattered)]
    wanted = [*indices[:-1], *slice_]
    message = ("the source must have shape ", *_shape(wanted), ", but has ", *_shape(source))
    return (Claim(size, "==", other, message) for size, other in zip(source, wanted, strict=False))


def _reinterpret_cast(op: Operation) -> Iterator[Claim]:
    (offset,), sizes, strides = mixed_slice(op)
    type_ = op.result.type
    if not isinstance(type_, MemRefType) or (layout := strides_and_offset(type_)) is None:
        return
    yield from _stated_by_type(op, sizes, "'sizes' gives")
    nouns = ("the offset", *(f"stride #{dimension}" for dimension in range(type_.rank)))
    stated: Shape = (layout[1], *layout[0])
    for noun, given, in_type in zip(nouns, (offset, *strides), stated, strict=True):
        if in_type is not None:
            yield Claim(given, "==", in_type, (f"{noun} is ", given, f", but the result's type is '{type_}'"))


def _view(op: Operation) -> Iterator[Claim]:
    source, shift, *dynamic = op.operands
    type_ = ranked(op.result.type)
    remaining = iter(dynamic)
    sizes = [next(remaining) if size is None else size for size in type_.shape]
    yield from _stated_by_type(op, sizes, "the operands give")
    length = Product((*sizes, _least_bytes(type_.element)))
    available = CountOf(source)
    message = ("a view of ", length, " bytes at byte ", shift, " does not fit in ", available, " bytes")
    yield Claim(shift, ">=", 0, message)
    yield Claim(available, ">=", shift, message)
    yield Claim(available, ">=", length, message)
    yield Claim(available, ">=", Sum((shift, length)), message)


def _least_bytes(element: Type) -> int:
    """Returns the least size of an element. A target may pad it further."""
    if isinstance(element, VectorType):
        return (element.count or 0) * (bit_width(element.element) or 0) // 8
    return 2 * _least_bytes(element.element) if isinstance(element, ComplexType) else (bit_width(element) or 0) // 8


CLAIMS: dict[str, Callable[[Operation], Iterator[Claim]]] = {
    **dict.fromkeys(("tensor.expand_shape", "memref.expand_shape"), _expand_shape),
    **dict.fromkeys(("tensor.reshape", "memref.reshape"), _reshape),
    **dict.fromkeys(("tensor.cast", "tensor.bitcast", "memref.cast"), _cast),
    "linalg.pack": _pack,
    "linalg.unpack": _inner_tiles,
    "memref.reinterpret_cast": _reinterpret_cast,
    "memref.view": _view,
    "tensor.concat": _concat,
    "tensor.pad": _pad,
    "tensor.scatter": _scatter,
}
