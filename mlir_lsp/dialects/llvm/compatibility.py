"""Which types LLVM has. A type that we cannot read gets the benefit of the doubt."""

from collections.abc import Iterator

from mlir_lsp.dialects.llvm import types
from mlir_lsp.ir.base import Opaque, Unknown
from mlir_lsp.ir.graphs import reachable
from mlir_lsp.ir.types import DialectType, FloatType, IntegerType, Type, VectorType, dialect_name

_FLOATS = frozenset({"bf16", "f16", "f32", "f64", "f80", "f128"})
#: No value of these can be kept in memory.
UNSIZED = (types.VOID, types.TOKEN, types.LABEL, types.METADATA)


def is_unread(value: object) -> bool:
    return isinstance(value, Unknown) or (isinstance(value, Opaque) and value.dialect in ("llvm", "ptr"))


def is_float(type_: Type) -> bool:
    return type_ is types.PPC_FP128 or (isinstance(type_, FloatType) and type_.name in _FLOATS)


def is_outer_compatible(type_: Type) -> bool:
    """Does not look at what the type holds."""
    if isinstance(type_, IntegerType):
        return not type_.signedness
    if isinstance(type_, VectorType):
        return type_.rank == 1
    if isinstance(type_, DialectType):
        if type_.name == "ptr.ptr":
            return dialect_name(type_.get("memorySpace")) != "ptr.generic_space"
        return type_.name.startswith("llvm.")
    return is_float(type_) or is_unread(type_)


def is_compatible(type_: Type) -> bool:
    return all(map(is_outer_compatible, parts(type_)))


def parts(type_: Type) -> set[Type]:
    """Returns the type, and each type within it."""
    return reachable([type_], _children)


def _children(type_: Type) -> Iterator[Type]:
    if isinstance(type_, VectorType):
        yield type_.element
    elif isinstance(type_, DialectType):
        for _, held in type_.parameters:
            yield from (item for item in (held if isinstance(held, tuple) else (held,)) if isinstance(item, Type))


def is_vector(type_: Type) -> bool:
    return isinstance(type_, VectorType) and is_compatible(type_)


def is_spirv_extension(type_: Type) -> bool:
    """The target extension types that have a zero, and may be global."""
    return types.is_kind(type_, "target") and type_.get("extTypeName").startswith("spirv.")
