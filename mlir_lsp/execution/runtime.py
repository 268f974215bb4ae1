"""The functions that a program may call without naming a library."""

import ctypes
import math
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from mlir_lsp.execution.formatting import memref_text, number_text, shape_text
from mlir_lsp.execution.memory import Number, View, number_of, size_of
from mlir_lsp.ir.types import BF16, F16, F32, F64, I8, I16, I32, I64, ComplexType, IntegerType, Type

C_INTERFACE = "_mlir_ciface_"

_LIBM = """
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim floor
    fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan
    nearbyint nextafter pow remainder remquo rint round roundeven scalbn sin sincos sinh sqrt tan tanh tgamma trunc
"""
_LIBC = "abort aligned_alloc calloc exit free malloc memcmp memcpy memmove memset printf putchar puts realloc strlen"

#: The names that resolve to the C library, each with its name in that library.
C_FUNCTIONS = {
    **{name + suffix: name + suffix for name in _LIBM.split() for suffix in ("", "f", "l")},
    **{name: name for name in _LIBC.split()},
    "mlirAlloc": "malloc",
    "mlirAlignedAlloc": "aligned_alloc",
    "mlirFree": "free",
    "mlirAlignedFree": "free",
}

_C_TYPES: dict[str, Any] = {
    "void": None,
    "i16": ctypes.c_int16,
    "i64": ctypes.c_int64,
    "ptr": ctypes.c_size_t,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
}


class Builtin(NamedTuple):
    """A runtime function that is implemented in Python."""

    function: Callable[..., Any]
    #: The types, spelled as in LLVM IR.
    inputs: tuple[str, ...] = ()
    result: str = "void"

    def callback(self) -> Any:
        return ctypes.CFUNCTYPE(_C_TYPES[self.result], *(_C_TYPES[name] for name in self.inputs))(self.function)


def write(text: str) -> None:
    """Writes to stdout. Each character stands for one byte."""
    data = text.encode("latin-1")
    while data:
        data = data[sys.stdout.buffer.write(data) :]


def _print_number(number: Number) -> None:
    write(number_text(number))


def _print_flops(flops: float) -> None:
    sys.stderr.write(f"{flops / 1e9:f} GFLOPS\n")


def _element_text(number: Number, element: Type) -> str:
    # C++ streams print an 8-bit integer as a character.
    return chr(int(number.real) % 256) if element is I8 else number_text(number)


def _print_memref(heading: str, element: Type, view: View) -> None:
    write(f"{heading} {memref_text(view, [_element_text(number, element) for number in view.numbers(element)])}")


def _print_shape(view: View) -> None:
    write(f"Unranked Memref {shape_text(view)}\n")


_TOLERANCES: dict[Type, float] = {F32: 1e-6, F64: 1e-12}
_MOST_DIFFERENCES = 10


def _agree(actual: Number, expected: Number, element: Type) -> bool:
    if element not in _TOLERANCES:
        return actual == expected
    return math.isfinite(expected.real) and abs(actual - expected) <= _TOLERANCES[element] * abs(expected)


def _verify_memref(element: Type, actual: View, expected: View) -> int:
    """Returns how many elements differ, or -1 if the layouts differ."""
    if actual[1:] != expected[1:]:
        sys.stderr.write(shape_text(actual) + shape_text(expected))
        return -1
    compared = zip(actual.numbers(element), expected.numbers(element), actual.offsets(), strict=True)
    wrong = [(found, wanted, offset) for found, wanted, offset in compared if not _agree(found, wanted, element)]
    for found, wanted, offset in wrong[:_MOST_DIFFERENCES]:
        sys.stderr.write(f"{_element_text(found, element)} != {_element_text(wanted, element)} offset = {offset}\n")
    return len(wrong)


def _copy_memref(size: int, source_address: int, target_address: int) -> None:
    source = View.unranked_at(source_address)
    target = View.unranked_at(target_address)
    # All is read before any is written, as the two may overlap.
    elements = [ctypes.string_at(source.data + offset * size, size) for offset in source.offsets()]
    for element, offset in zip(elements, target._replace(sizes=source.sizes).offsets(), strict=True):
        ctypes.memmove(target.data + offset * size, element, size)


def _on_unranked(name: str, function: Callable[..., Any], count: int = 1, result: str = "void") -> dict[str, Builtin]:
    """Returns the builtins for a function of unranked memrefs: the plain one, and its C interface."""

    def by_fields(*fields: int) -> Any:
        return function(*map(View.at, fields[::2], fields[1::2]))

    def by_pointers(*addresses: int) -> Any:
        return function(*map(View.unranked_at, addresses))

    return {
        name: Builtin(by_fields, ("i64", "ptr") * count, result),
        C_INTERFACE + name: Builtin(by_pointers, ("ptr",) * count, result),
    }


def _ranked_printers(suffix: str, element: Type, rank: int) -> dict[str, Builtin]:
    name = f"printMemref{rank}d{suffix}"
    show = partial(_print_memref, "Memref", element)
    return {
        name: Builtin(lambda *words: show(View.of(words)), ("ptr", "ptr", *["i64"] * (1 + 2 * rank))),
        C_INTERFACE + name: Builtin(lambda address: show(View.at(rank, address)), ("ptr",)),
    }


def _print_memref_of_4x4(address: int) -> None:
    view = View.at(2, address)
    items = []
    for offset in view.offsets():
        numbers = View(view.data + 16 * size_of(F32) * offset, 0, (16,), (1,)).numbers(F32)
        rows = [f"({', '.join(map(number_text, numbers[start : start + 4]))})" for start in range(0, 16, 4)]
        items.append(f"({rows[0]},   {rows[1]},   {rows[2]},  {rows[3]})")
    write(f"Memref {memref_text(view, items)}")


_ELEMENTS: dict[str, Type] = {
    "I8": I8,
    "I16": I16,
    "I32": I32,
    "I64": I64,
    "Ind": IntegerType(64, "u"),
    "F16": F16,
    "BF16": BF16,
    "F32": F32,
    "F64": F64,
    "C32": ComplexType(F32),
    "C64": ComplexType(F64),
}
_ON_SCALARS = {
    "printI64": Builtin(_print_number, ("i64",)),
    "printU64": Builtin(lambda number: _print_number(number % 2**64), ("i64",)),
    "printF16": Builtin(lambda bits: _print_number(number_of(bits, F16)), ("i16",)),
    "printBF16": Builtin(lambda bits: _print_number(number_of(bits, BF16)), ("i16",)),
    "printF32": Builtin(_print_number, ("float",)),
    "printF64": Builtin(_print_number, ("double",)),
    "printString": Builtin(lambda address: write(ctypes.string_at(address).decode("latin-1")), ("ptr",)),
    "printOpen": Builtin(partial(write, "( ")),
    "printClose": Builtin(partial(write, " )")),
    "printComma": Builtin(partial(write, ", ")),
    "printNewline": Builtin(partial(write, "\n")),
    "printFlops": Builtin(_print_flops, ("double",)),
    "rtclock": Builtin(time.time, result="double"),
    "nanoTime": Builtin(time.time_ns, result="i64"),
}


def _all_builtins() -> dict[str, Builtin]:
    found = {prefix + name: builtin for name, builtin in _ON_SCALARS.items() for prefix in ("", C_INTERFACE)}
    found["memrefCopy"] = Builtin(_copy_memref, ("i64", "ptr", "ptr"))
    found[f"{C_INTERFACE}printMemrefVector4x4xf32"] = Builtin(_print_memref_of_4x4, ("ptr",))
    for suffix, element in _ELEMENTS.items():
        found |= _on_unranked(f"printMemref{suffix}", partial(_print_memref, "Unranked Memref", element))
        found |= _on_unranked(f"printMemrefShape{suffix}", _print_shape)
        found |= _on_unranked(f"verifyMemRef{suffix}", partial(_verify_memref, element), 2, "i64")
        for rank in range(5):
            found |= _ranked_printers(suffix, element, rank)
    return found


BUILTINS = _all_builtins()
