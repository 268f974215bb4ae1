"""Turns the text of arguments into the scalars that the compiled function takes."""

import ctypes
import json
import math
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

from mlir_lsp.execution.memory import Number, View, allocate_zeros, bits_of, encode, size_of
from mlir_lsp.execution.protocol import RunError
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.types import (
    I64,
    ComplexType,
    FloatType,
    IntegerType,
    MemRefType,
    RankedType,
    ShapedType,
    Type,
    VectorType,
    bit_width,
    element_or_self,
)
from mlir_lsp.source.reading import require_regular

_ALIGNMENT = 64


class Array(NamedTuple):
    """The numbers of one argument, as they were read."""

    shape: tuple[int, ...]
    #: In row-major order. Bytes are laid out as the element type is.
    items: list[Any] | bytes


class Argument(NamedTuple):
    """One argument as it is passed, with the descriptor of its buffer if it has one."""

    #: The bits of each scalar.
    slots: list[int]
    view: View | None = None


def read_arguments(entry: str, texts: Sequence[str], types: Sequence[Type]) -> list[Argument]:
    if len(texts) != len(types):
        wanted = f"{len(types)} argument{'s' * (len(types) != 1)}"
        listed = f" ({', '.join(map(str, types))})" if types else ""
        raise RunError(f"@{entry} takes {wanted}{listed}, but was given {len(texts)}")
    arguments = []
    for number, (text, type_) in enumerate(zip(texts, types, strict=True), 1):
        try:
            arguments.append(_argument(_load(text, type_) if text.endswith(".npy") else _parse(text, type_), type_))
        except (ValueError, OverflowError) as error:
            raise RunError(f"argument {number} of @{entry} must be '{type_}', but {error}") from None
    return arguments


def _parse(text: str, type_: Type) -> Array:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = _parse_number(text)
    shape: list[int] = []
    items = [value]
    while any(isinstance(item, list) for item in items):
        if not all(isinstance(item, list) and len(item) == len(items[0]) for item in items):
            raise ValueError("its rows differ in length")
        shape.append(len(items[0]))
        items = [inner for item in items for inner in item]
    if isinstance(type_, RankedType) and not shape and type_.count is not None:
        return Array(tuple(size or 0 for size in type_.shape), items * type_.count)
    if isinstance(type_, RankedType) and not items:
        shape += [size or 0 for size in type_.shape[len(shape) :]]
    return Array(tuple(shape), items)


def _parse_number(text: str) -> Number:
    """Parses the numbers that JSON lacks, such as 0x10, .5, inf and 1+2j."""
    for parse in (lambda digits: int(digits, 0), float, complex):
        try:
            number: Number = parse(text)
        except ValueError:
            continue
        return number
    raise ValueError(f"{text[:60]!r} is not a number, a JSON list or a .npy file")


def _load(path: str, type_: Type) -> Array:
    import numpy

    try:
        require_regular(path)
        array = numpy.load(path, allow_pickle=False)
    except (OSError, ValueError, EOFError) as error:
        raise ValueError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if not isinstance(array, numpy.ndarray):
        raise ValueError(f"{path} is an archive, not one array")
    element = element_or_self(type_)
    is_exact = array.dtype.isnative and _NUMPY_TYPES.get(array.dtype.name) == str(element)
    return Array(array.shape, array.tobytes() if is_exact and _is_buffer(type_) else array.ravel().tolist())


_NUMPY_TYPES = {
    **{f"int{width}": f"i{width}" for width in (8, 16, 32, 64)},
    **{f"float{width}": f"f{width}" for width in (16, 32, 64)},
}


def _is_buffer(type_: Type) -> bool:
    return isinstance(type_, ShapedType) and not isinstance(type_, VectorType)


def _argument(array: Array, type_: Type) -> Argument:
    element = element_or_self(type_)
    _check_shape(array.shape, type_)
    if isinstance(array.items, bytes):
        return _buffer(array.items, array.shape, type_)
    numbers = [_number(item, element) for item in array.items]
    if _is_buffer(type_):
        return _buffer(b"".join(encode(number, element) for number in numbers), array.shape, type_)
    if isinstance(element, ComplexType):
        return Argument([bits_of(part, element.element) for n in numbers for part in (n.real, n.imag)])
    return Argument([bits_of(number, element) for number in numbers])


def _check_shape(shape: tuple[int, ...], type_: Type) -> None:
    wanted = type_.shape if isinstance(type_, RankedType) else shape if isinstance(type_, ShapedType) else ()
    if len(wanted) != len(shape) or any(size not in (None, found) for size, found in zip(wanted, shape, strict=True)):
        raise ValueError(f"it has shape {'x'.join(map(str, shape))}" if shape else "it is a single number")


def _number(item: Any, element: Type) -> Number:
    scalar = element.element if isinstance(element, ComplexType) else element
    if not isinstance(item, int | float | complex) or (isinstance(item, complex) and scalar is element):
        raise ValueError(f"{str(item)[:60]!r} is not a real number")
    if isinstance(scalar, FloatType):
        return item
    width = bit_width(scalar) or 0
    signedness = scalar.signedness if isinstance(scalar, IntegerType) else ""
    lowest = 0 if signedness == "u" else -(1 << width - 1)
    limit = 1 << width - (signedness == "s")
    for part in (item.real, item.imag):
        if isinstance(part, float) and not part.is_integer():
            raise ValueError(f"{item} is not an integer")
        if not lowest <= part < limit:
            raise ValueError(f"{item} does not fit in {scalar}")
    return item


def _buffer(data: bytes, shape: tuple[int, ...], type_: Type) -> Argument:
    size = size_of(element_or_self(type_))
    dense = tuple(math.prod(shape[dimension + 1 :]) for dimension in range(len(shape)))
    offset, strides = _layout(shape, type_)
    reaches = [(count - 1) * stride for count, stride in zip(shape, strides, strict=True) if data]
    lowest = min(0, offset + sum(reach for reach in reaches if reach < 0))
    highest = max(0, offset + sum(reach for reach in reaches if reach > 0))
    view = View(_allocate((highest - lowest + 1) * size, _ALIGNMENT) - lowest * size, offset, shape, strides)
    if strides == dense:
        ctypes.memmove(view.data + offset * size, data, len(data))
    else:
        _scatter(data, view, size)
    # The function may free its argument. The pointer that it would free is a block of its own, so the elements survive.
    words = [_allocate(1), view.data, offset, *shape, *strides]
    if isinstance(type_, RankedType):
        return Argument([bits_of(word, I64) for word in words], view)
    descriptor = struct.pack(f"{len(words)}q", *words)
    return Argument([len(shape), ctypes.memmove(_allocate(len(descriptor)), descriptor, len(descriptor))], view)


def _scatter(data: bytes, view: View, size: int) -> None:
    """Copies the elements to their places. Elements that share a place, as in a broadcast, must be equal."""
    stored: dict[int, bytes] = {}
    for index, place in enumerate(view.offsets()):
        element = data[index * size : (index + 1) * size]
        if stored.setdefault(place, element) != element:
            shape = "x".join(map(str, view.sizes))
            raise ValueError(f"with shape {shape}, that layout puts elements that differ in the same place")
        ctypes.memmove(view.data + place * size, element, size)


def _layout(shape: tuple[int, ...], type_: Type) -> tuple[int, tuple[int, ...]]:
    """Returns the offset and strides. Dynamic ones are chosen so that no two elements overlap."""
    stated = strides_and_offset(type_) if isinstance(type_, MemRefType) else None
    strides, offset = stated or ((None,) * len(shape), 0)
    is_plain = not isinstance(type_, MemRefType) or type_.layout is None
    fixed = [(count, abs(stride)) for count, stride in zip(shape, strides, strict=True) if stride is not None]
    chosen: list[int] = []
    reach = max(
        [*(count * stride for count, stride in fixed), 1 + sum((count - 1) * stride for count, stride in fixed)]
    )
    for dimension in reversed(range(len(shape))):
        stride = math.prod(shape[dimension + 1 :]) if is_plain else strides[dimension]
        if stride is None:
            stride = reach
            reach = reach * shape[dimension]
        chosen.append(stride)
    return offset or 0, tuple(reversed(chosen))


def _allocate(size: int, alignment: int = 1) -> int:
    if not (address := allocate_zeros(size, alignment)):
        raise ValueError(f"there is no room for its {size} bytes")
    return address
