"""Saves results and buffers as .npy files. Only a child process that is asked to save imports this."""

import ctypes
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy

from mlir_lsp.execution.arguments import Argument
from mlir_lsp.execution.memory import View, number_of, size_of
from mlir_lsp.execution.protocol import RunError
from mlir_lsp.ir.types import (
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    ShapedType,
    Type,
    UnrankedMemRefType,
    VectorType,
    bit_width,
    element_or_self,
)
from mlir_lsp.source.writing import write_file

#: The element types that have the same memory layout as a NumPy dtype.
_SAME = {
    **{f"{ours}i{n}": f"{theirs}int{n}" for n in (8, 16, 32, 64) for ours, theirs in (("", ""), ("s", ""), ("u", "u"))},
    **{f"f{width}": f"float{width}" for width in (16, 32, 64)},
    "index": "int64",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
}


class Saver:
    """Saves the results of one call. It is made before the call, to fail early and to see which buffers change."""

    def __init__(
        self, folder: str, signature: FunctionType, arguments: Sequence[Argument], unchanged_too: bool
    ) -> None:
        self._unchanged_too = unchanged_too
        self._folder = Path(folder)
        self._signature = signature
        for type_ in signature.results:
            _dtype(element_or_self(type_))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise RunError(f"cannot save to {folder}: {error.strerror}") from None
        self._buffers = [
            (number, argument.view, type_.element, _array(argument.view, type_.element).tobytes())
            for number, (argument, type_) in enumerate(zip(arguments, signature.inputs, strict=True), 1)
            if argument.view and isinstance(type_, MemRefType | UnrankedMemRefType)
        ]

    def save(self, slots: Iterator[int]) -> None:
        for number, type_ in enumerate(self._signature.results, 1):
            self._write(f"result{number}", _result(slots, type_))
        for number, view, element, before in self._buffers:
            if (after := _array(view, element)).tobytes() != before or self._unchanged_too:
                self._write(f"argument{number}", after)

    def _write(self, name: str, array: Any) -> None:
        path = self._folder / f"{name}.npy"
        data = io.BytesIO()
        numpy.save(data, array)
        try:
            write_file(path, data.getvalue())
        except OSError as error:
            raise RunError(f"cannot write {path}: {error.strerror or error}") from None


def _dtype(element: Type) -> str:
    """Returns the NumPy dtype for an element type or, if NumPy lacks that type, one that holds all its values."""
    scalar = element.element if isinstance(element, ComplexType) else element
    width = bit_width(scalar) or 0
    if str(element) in _SAME:
        return _SAME[str(element)]
    if width > 64 or (scalar is not element and not isinstance(scalar, FloatType)):
        raise RunError(f"NumPy has no type that can hold '{element}'")
    if isinstance(scalar, IntegerType):
        return "bool" if str(scalar) == "i1" else "int64"
    return "float32" if scalar is element else "complex64"


def _array(view: View, element: Type) -> Any:
    dtype = _dtype(element)
    size = size_of(element)
    if str(element) not in _SAME or 0 in view.sizes:
        return numpy.array(view.numbers(element), dtype).reshape(view.sizes)
    reaches = [(count - 1) * stride for count, stride in zip(view.sizes, view.strides, strict=True)]
    below = -sum(reach for reach in reaches if reach < 0)
    extent = sum(map(abs, reaches)) + 1
    memory = (ctypes.c_char * (extent * size)).from_address(view.data + (view.offset - below) * size)
    return numpy.ndarray(
        view.sizes, dtype, memoryview(memory), below * size, [stride * size for stride in view.strides]
    )


def _result(slots: Iterator[int], type_: Type) -> Any:
    dtype = _dtype(element_or_self(type_))
    if isinstance(type_, VectorType):
        lanes = [number_of(bits, type_.element) for bits in islice(slots, type_.count)]
        return numpy.array(lanes, dtype).reshape([size or 0 for size in type_.shape])
    if isinstance(type_, ShapedType):
        return _array(View.returned(slots, type_), type_.element)
    if isinstance(type_, ComplexType):
        return numpy.array(complex(*(number_of(bits, type_.element) for bits in islice(slots, 2))), dtype)
    return numpy.array(number_of(next(slots), type_), dtype)
