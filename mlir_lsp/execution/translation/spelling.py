"""Types, names and constants as LLVM IR spells them."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import cycle, repeat
from typing import Any

from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    FloatAttr,
    IntegerAttr,
    SparseElementsAttr,
    StringAttr,
)
from mlir_lsp.ir.types import ComplexType, FloatType, IntegerType, Type, VectorType, bit_width, dialect_name

_FLOATS = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double", "f80": "x86_fp80", "f128": "fp128"}
_ESCAPES = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in range(256)]
_FILLERS = {"llvm.zero": "zeroinitializer", "llvm.undef": "undef", "llvm.poison": "poison"}


class Untranslatable(Exception):
    """The reason why an op has no LLVM IR. It completes "it cannot be run: ..."."""


def quoted(data: bytes) -> str:
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"'


def symbol_text(name: str) -> str:
    return "@" + quoted(name.encode(errors="surrogateescape"))


@cache
def type_text(type_: Type) -> str:
    if isinstance(type_, IntegerType) and type_.width:
        return f"i{type_.width}"
    if isinstance(type_, FloatType) and type_.name in _FLOATS:
        return _FLOATS[type_.name]
    if isinstance(type_, VectorType) and type_.scalable:
        raise Untranslatable(f"'{type_}' is scalable, and only vectors of a fixed size are compiled")
    if isinstance(type_, VectorType) and type_.rank == 1:
        return f"<{type_.shape[0]} x {type_text(type_.element)}>"
    if llvm.is_pointer(type_):
        # The CPU has one memory, whichever space a buffer was meant for.
        return "ptr"
    if llvm.is_array(type_):
        return f"[{llvm.count(type_)} x {type_text(llvm.element(type_))}]"
    if llvm.is_struct(type_) and type_.get("body") is not None:
        return _braced(type_, ", ".join(map(type_text, llvm.members(type_))))
    if llvm.is_function(type_):
        inputs = [*map(type_text, llvm.inputs(type_)), *["..."] * llvm.is_variadic(type_)]
        return f"{type_text(llvm.result(type_))} ({', '.join(inputs)})"
    if type_ is llvm.VOID:
        return "void"
    raise Untranslatable(f"LLVM has no type for '{type_}'")


def parts_of(type_: Type) -> list[Type] | None:
    """The types of an aggregate's members or a vector's lanes; None for a scalar."""
    if isinstance(type_, VectorType):
        return [type_.element] * type_.shape[0]
    if llvm.is_array(type_):
        return [llvm.element(type_)] * llvm.count(type_)
    return list(llvm.members(type_)) if llvm.is_struct(type_) else None


def array_elements(type_: Type) -> tuple[int, Type]:
    """Returns how many elements a nest of arrays has, and their type."""
    count = 1
    while llvm.is_array(type_):
        count *= llvm.count(type_)
        type_ = llvm.element(type_)
    return count, type_


@cache
def lanes_in(type_: Type) -> int:
    """The elements of a lowered vector of any rank; 0 for another type."""
    count, element = array_elements(type_)
    return count * element.shape[0] if isinstance(element, VectorType) else 0


def constant_text(value: Attribute, type_: Type) -> str:
    if isinstance(value, IntegerAttr | FloatAttr):
        return filled(repeat(value.value if isinstance(value, IntegerAttr) else value.bits), type_)
    if isinstance(value, StringAttr):
        return "c" + quoted(value.value.encode(errors="surrogateescape"))
    if isinstance(value, DenseElementsAttr) and dense.is_splat(value) and value.type.count:
        return _splat(scalars_of([dense.first_stored(value)]), type_)
    if isinstance(value, DenseElementsAttr):
        return filled(iter(scalars_of(dense.stored_elements(value))), type_)
    if isinstance(value, SparseElementsAttr):
        entries = dense.sparse_entries(value)
        zero = (0, 0) if isinstance(value.type.element, ComplexType) else 0
        return filled(iter(scalars_of(entries.get(at, zero) for at in range(value.type.count or 0))), type_)
    if isinstance(value, ArrayAttr) and (parts := parts_of(type_)) is not None and len(parts) == len(value.items):
        return _aggregate(type_, parts, list(map(constant_text, value.items, parts)))
    if filler := _FILLERS.get(dialect_name(value) or ""):
        return filler
    raise Untranslatable(f"LLVM has no constant for {str(value)[:80]}")


def packed_bytes(value: Attribute, type_: Type) -> bytes | None:
    """The memory of a dense array of plain numbers, which is far quicker to write and read than its elements."""
    _, type_ = array_elements(type_)
    if not isinstance(value, DenseElementsAttr) or bit_width(type_) not in (8, 16, 32, 64):
        return None
    data = dense.to_bytes(value)
    size = dense.byte_size(type_)
    if bit_width(value.type.element) != bit_width(type_) or data == bytes(size):
        return None
    return data * (value.type.count or 0) if len(data) == size else data


def size_text(element: Type, count: int = 1) -> str:
    """Returns an i64 constant expression for the size of `count` elements, in bytes."""
    return f"ptrtoint (ptr getelementptr ({type_text(element)}, ptr null, i64 {count}) to i64)"


def scalars_of(stored: Iterable[Any]) -> list[Any]:
    """Flattens stored elements, which are integers or the bits of floats. A complex number gives two."""
    return [part for item in stored for part in (item if isinstance(item, tuple) else (item,))]


def _splat(scalars: list[Any], type_: Type) -> str:
    if not any(scalars):
        return "zeroinitializer"
    if isinstance(type_, VectorType):
        return f"splat ({type_text(type_.element)} {filled(iter(scalars), type_.element)})"
    if llvm.is_array(type_):
        parts = parts_of(type_) or []
        return _aggregate(type_, parts, [_splat(scalars, llvm.element(type_))] * len(parts))
    return filled(cycle(scalars), type_)


def filled(scalars: Iterator[int], type_: Type) -> str:
    """A constant of the type, which takes as many of the scalars as it needs."""
    parts = parts_of(type_)
    if parts is not None:
        return _aggregate(type_, parts, [filled(scalars, part) for part in parts])
    bits = next(scalars, None)
    if not isinstance(bits, int) or not isinstance(type_, IntegerType | FloatType):
        raise Untranslatable(f"its value does not fill '{type_}'")
    return f"bitcast (i{type_.width} {bits} to {type_text(type_)})" if isinstance(type_, FloatType) else str(bits)


def _aggregate(type_: Type, parts: list[Type], texts: list[str]) -> str:
    listed = ", ".join(f"{type_text(part)} {text}" for part, text in zip(parts, texts, strict=True))
    if isinstance(type_, VectorType):
        return f"<{listed}>"
    return f"[{listed}]" if llvm.is_array(type_) else _braced(type_, listed)


def _braced(type_: Type, listed: str) -> str:
    return f"<{{{listed}}}>" if llvm.is_struct(type_) and llvm.is_packed(type_) else f"{{{listed}}}"
