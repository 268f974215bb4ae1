"""Finds what a program declares and does not define: in the user's libraries, the runtime, or the C library."""

import ctypes
import mmap
import os
from collections.abc import Sequence
from typing import Any

from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.execution.memory import allocate_zeros
from mlir_lsp.execution.protocol import RunError
from mlir_lsp.execution.runtime import BUILTINS, C_FUNCTIONS, Builtin
from mlir_lsp.execution.translation.body import Translation
from mlir_lsp.execution.translation.globals import is_defined
from mlir_lsp.execution.translation.module import function_type
from mlir_lsp.execution.translation.spelling import type_text
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.similarity import closest, did_you_mean


class Imports:
    """The addresses of the symbols that a program imports."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.addresses: dict[str, int] = {}
        self._libraries = [_open(path) for path in paths]
        #: A callback can be called only while Python holds it.
        self._callbacks: list[Any] = []

    def provide(self, name: str, builtin: Builtin) -> None:
        self._callbacks.append(builtin.callback())
        self.addresses[name] = _address(self._callbacks[-1])

    def resolve(self, unit: Translation) -> None:
        for op, size in unit.blank_memory.items():
            self.addresses[op.symbol_name or ""] = _blank_memory(op, size)
        for name, user in unit.uses.items():
            declaration = unit.symbols[name]
            if is_defined(declaration) or name.startswith("llvm."):
                continue
            found = next((address for library in self._libraries if (address := _find(library, name))), None)
            if found:
                self.addresses[name] = found
            elif name in BUILTINS and declaration.name == "llvm.func":
                _check_declaration(name, declaration, BUILTINS[name])
                self.provide(name, BUILTINS[name])
            elif name in C_FUNCTIONS and (found := _find(ctypes.CDLL(None), C_FUNCTIONS[name])):
                self.addresses[name] = found
            else:
                raise RunError(_undefined(name), user.origin)


def _blank_memory(global_: Operation, size: int) -> int:
    """Returns the address of zeroed memory for a large global. It is never freed."""
    stated = global_.optional_attribute("alignment", IntegerAttr)
    if not (address := allocate_zeros(size, max(stated.value if stated else 0, mmap.PAGESIZE))):
        raise RunError(f"there is not enough memory for this constant or global, of {size:,} bytes", global_.origin)
    return address


def _open(path: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(os.path.abspath(path) if os.path.exists(path) else path, ctypes.RTLD_GLOBAL)
    except OSError as error:
        raise RunError(f"cannot load the library {path}: {error}") from None


def _address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _find(library: ctypes.CDLL, name: str) -> int | None:
    try:
        return _address(library[name])
    except (AttributeError, ValueError):
        return None


def _undefined(name: str) -> str:
    close = [f"@{other}" for other in closest(name, [*BUILTINS, *C_FUNCTIONS])]
    cure = did_you_mean(close) or "define it, or name its library with --shared-libs"
    return f"@{name} is only declared, and is not a built-in function: {cure}"


def _register_class(type_: str) -> str:
    return "integer" if type_ == "ptr" or type_.startswith("i") else type_


def _check_declaration(name: str, declaration: Operation, builtin: Builtin) -> None:
    type_ = function_type(declaration)
    inputs = [type_text(taken) for taken in llvm.inputs(type_)]
    result = type_text(llvm.result(type_))
    takes_right = list(map(_register_class, inputs)) == list(map(_register_class, builtin.inputs))
    if not takes_right or (result != "void" and _register_class(result) != _register_class(builtin.result)):
        hint = "; it takes an unranked memref, such as memref<*xf32>" if builtin.inputs[:2] == ("i64", "ptr") else ""
        raise RunError(
            f"@{name} is declared as {result} ({', '.join(inputs)}) once lowered, "
            f"but the built-in function is {builtin.result} ({', '.join(builtin.inputs)}){hint}",
            declaration.origin,
        )
