"""Reads and builds `dense<...>`. An element is *stored* as an int, a float's bits, a pair of those, or a string."""

import struct
from collections.abc import Iterable, Sequence
from typing import Any

from mlir_lsp.ir.attributes import DenseElementsAttr, SparseElementsAttr, wrap_integer
from mlir_lsp.ir.floats import from_bits, to_bits
from mlir_lsp.ir.types import ComplexType, FloatType, IndexType, IntegerType, RankedType, Type, bit_width

_UNSIGNED_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}
#: Shorter hex is decoded at once, so that it is the same attribute as the list of its values.
_LONG_HEX = 4096


def from_stored(type_: RankedType, stored: Sequence[Any]) -> DenseElementsAttr:
    """Builds the attribute from one stored element, or from all of them in row-major order."""
    is_uniform = len(stored) > 1 and stored[0] == stored[-1] and stored.count(stored[0]) == len(stored)
    return DenseElementsAttr(type_, tuple(stored[:1] if is_uniform else stored))


def from_values(type_: RankedType, values: Iterable[Any]) -> DenseElementsAttr:
    """Builds the attribute from one Python number or string, or from all of them in row-major order."""
    stored = [_stored(value, type_.element) for value in values]
    if len(stored) not in (1, type_.count):
        raise ValueError(f"{type_} cannot hold {len(stored)} elements")
    return from_stored(type_, stored)


def splat(type_: RankedType, value: Any) -> DenseElementsAttr:
    return from_values(type_, [value])


def from_hex(type_: RankedType, text: str) -> DenseElementsAttr:
    """Builds the attribute from "0x...", which must pass `fits_hex`."""
    attribute = DenseElementsAttr(type_, text)
    return attribute if len(text) > _LONG_HEX else from_stored(type_, stored_elements(attribute))


def from_memory(type_: RankedType, data: bytes) -> DenseElementsAttr:
    """Builds the attribute from a resource's bytes. Unlike in the hex form, an i1 takes a whole byte."""
    if _is_packed(type_.element):
        return from_stored(type_, [wrap_integer(byte & 1, type_.element) for byte in data])
    return from_hex(type_, f"0x{data.hex()}")


def fits_hex(type_: RankedType, text: str) -> bool:
    size = len(text) // 2 - 1
    count = type_.count or 0
    if _is_packed(type_.element):
        return size == (count + 7) // 8 or (size == 1 and text[2:].upper() in ("00", "FF"))
    return size in (byte_size(type_.element), byte_size(type_.element) * count)


def is_splat(attribute: DenseElementsAttr) -> bool:
    data = attribute.data
    element = attribute.type.element
    if not isinstance(data, str):
        return len(data) == 1
    if _is_packed(element):
        return len(set(stored_elements(attribute))) == 1
    raw = to_bytes(attribute)
    size = byte_size(element)
    return raw[size:] == raw[:-size]


def stored_elements(attribute: DenseElementsAttr) -> tuple[Any, ...]:
    """Returns all the stored elements. A splat may have just one."""
    if not isinstance(attribute.data, str):
        return attribute.data
    raw = to_bytes(attribute)
    element = attribute.type.element
    count = attribute.type.count or 0
    if _is_packed(element):
        count = count if count <= 8 * len(raw) else 1
        return tuple(wrap_integer(raw[i >> 3] >> (i & 7) & 1, element) for i in range(count))
    if isinstance(element, ComplexType):
        parts = _unpack(raw, element.element) if raw or not count else (0, 0)
        return tuple(zip(parts[::2], parts[1::2], strict=False))
    return _unpack(raw, element)


def first_stored(attribute: DenseElementsAttr) -> Any:
    """Returns the first stored element, without decoding the others."""
    if isinstance(attribute.data, str):
        attribute = DenseElementsAttr(attribute.type, attribute.data[: 2 + 2 * byte_size(attribute.type.element)])
    return stored_elements(attribute)[0]


def sparse_entries(attribute: SparseElementsAttr) -> dict[int, Any]:
    """Returns the written elements by row-major index. As in MLIR, the first of two for one index counts."""
    shape = attribute.type.shape
    given = stored_elements(attribute.values)
    indices = iter(elements(attribute.indices))
    entries: dict[int, Any] = {}
    for number in range(attribute.values.type.count or 0):
        place = 0
        for size in shape:
            place = place * (size or 0) + next(indices)
        entries.setdefault(place, given[number % len(given)])
    return entries


def elements(attribute: DenseElementsAttr) -> list[Any]:
    """Returns every element as a Python value, in row-major order. It expands a splat, so ask `is_splat` first."""
    values = [_value(stored, attribute.type.element) for stored in stored_elements(attribute)]
    return values * (attribute.type.count or 0) if len(values) == 1 else values


def splat_value(attribute: DenseElementsAttr) -> Any:
    """Returns the Python value that every element has, or None if they differ."""
    return _value(first_stored(attribute), attribute.type.element) if is_splat(attribute) else None


def byte_size(element: Type) -> int:
    return 2 * byte_size(element.element) if isinstance(element, ComplexType) else ((bit_width(element) or 0) + 7) // 8


def to_bytes(attribute: DenseElementsAttr) -> bytes:
    """Returns the hex form's bytes: little-endian, with one-bit elements packed. A splat may have one element."""
    data = attribute.data
    element = attribute.type.element
    if isinstance(data, str):
        return bytes.fromhex(data[2:])
    if _is_packed(element):
        if len(data) == 1:
            return b"\xff" if data[0] else b"\0"
        digits = "".join("1" if bit else "0" for bit in reversed(data))
        return int(digits or "0", 2).to_bytes((len(data) + 7) // 8, "little")
    if isinstance(element, ComplexType):
        data = tuple(part for pair in data for part in pair)
        element = element.element
    size = byte_size(element)
    mask = (1 << (bit_width(element) or 0)) - 1
    return b"".join([(value & mask).to_bytes(size, "little") for value in data])


def _is_packed(element: Type) -> bool:
    return isinstance(element, IntegerType) and element.width == 1


def _unpack(raw: bytes, element: Type) -> tuple[int, ...]:
    size = byte_size(element)
    width = bit_width(element) or 0
    if not size:
        return (0,)
    is_unsigned = isinstance(element, FloatType) or (isinstance(element, IntegerType) and element.signedness == "u")
    if width == 8 * size and (code := _UNSIGNED_CODES.get(size)):
        return struct.unpack(f"<{len(raw) // size}{code if is_unsigned else code.lower()}", raw)
    values = (int.from_bytes(raw[at : at + size], "little") for at in range(0, len(raw), size))
    return tuple(value % (1 << width) if is_unsigned else wrap_integer(value, element) for value in values)


def _stored(value: Any, element: Type) -> Any:
    if isinstance(element, ComplexType):
        parts = value if isinstance(value, tuple) else (value.real, value.imag)
        return tuple(_stored(part, element.element) for part in parts)
    if isinstance(element, FloatType):
        return to_bits(float(value), element)
    return wrap_integer(int(value), element) if isinstance(element, IntegerType | IndexType) else value


def _value(stored: Any, element: Type) -> Any:
    """Converts a stored element to a Python value. Complex integers stay pairs, as a Python complex would round."""
    if isinstance(element, ComplexType) and isinstance(element.element, FloatType):
        return complex(*(from_bits(part, element.element) for part in stored))
    return from_bits(stored, element) if isinstance(element, FloatType) else stored
