"""Reads and writes numbers and memrefs in the running program's memory."""

import ctypes
import struct
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from mlir_lsp.ir.attributes import wrap_integer
from mlir_lsp.ir.floats import from_bits, to_bits
from mlir_lsp.ir.types import I64, ComplexType, FloatType, RankedType, Type, bit_width

Number = int | float | complex


def size_of(element: Type) -> int:
    """Returns the distance in bytes from one element of an array to the next."""
    if isinstance(element, ComplexType):
        return 2 * size_of(element.element)
    size = ((bit_width(element) or 0) + 7) // 8
    return 1 << (size - 1).bit_length() if size <= 16 else -(-size // 16) * 16


def bits_of(number: Any, scalar: Type) -> int:
    bits = to_bits(float(number), scalar) if isinstance(scalar, FloatType) else int(number)
    return bits % (1 << (bit_width(scalar) or 0))


def number_of(bits: int, scalar: Type) -> int | float:
    bits %= 1 << (bit_width(scalar) or 0)
    return from_bits(bits, scalar) if isinstance(scalar, FloatType) else wrap_integer(bits, scalar)


def encode(number: Number, element: Type) -> bytes:
    if isinstance(element, ComplexType):
        return encode(number.real, element.element) + encode(number.imag, element.element)
    return bits_of(number, element).to_bytes(size_of(element), "little")


def read(address: int, element: Type) -> Number:
    if isinstance(element, ComplexType):
        part = element.element
        return complex(read(address, part), read(address + size_of(part), part))
    return number_of(int.from_bytes(ctypes.string_at(address, size_of(element)), "little"), element)


def read_words(address: int, count: int) -> tuple[int, ...]:
    return struct.unpack(f"{count}q", ctypes.string_at(address, 8 * count))


def allocate_zeros(size: int, alignment: int) -> int | None:
    """Returns the address of zeros on the C heap, if there is room. Only the pages that are written take memory."""
    calloc = ctypes.CDLL(None).calloc
    calloc.restype = ctypes.c_size_t
    start: int = size < 2**62 and calloc(ctypes.c_size_t(size + alignment - 1), ctypes.c_size_t(1))
    return start + -start % alignment if start else None


class View(NamedTuple):
    """A memref's descriptor."""

    data: int
    offset: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]

    @staticmethod
    def of(words: "tuple[int, ...] | list[int]") -> "View":
        _, data, offset, *rest = words
        return View(data, offset, tuple(rest[: len(rest) // 2]), tuple(rest[len(rest) // 2 :]))

    @staticmethod
    def at(rank: int, descriptor: int) -> "View":
        return View.of(read_words(descriptor, 3 + 2 * rank))

    @staticmethod
    def unranked_at(address: int) -> "View":
        return View.at(*read_words(address, 2))

    @staticmethod
    def returned(slots: Iterator[int], type_: Type) -> "View":
        """Takes from `slots` the descriptor of a function's result."""
        count = 3 + 2 * type_.rank if isinstance(type_, RankedType) else 2
        words = [int(number_of(bits, I64)) for bits in islice(slots, count)]
        return View.of(words) if isinstance(type_, RankedType) else View.at(*words)

    def offsets(self) -> list[int]:
        """Returns the offset from `data` of every element, in row-major order."""
        found = [self.offset]
        for size, stride in zip(self.sizes, self.strides, strict=True):
            found = [outer + index * stride for outer in found for index in range(size)]
        return found

    def numbers(self, element: Type) -> list[Number]:
        size = size_of(element)
        return [read(self.data + offset * size, element) for offset in self.offsets()]
