"""The llvm dialect's type for each builtin type, as MLIR chooses it."""

from collections.abc import Sequence
from functools import cache

from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.types import (
    I64,
    INDEX,
    ComplexType,
    DialectType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    Type,
    UnrankedMemRefType,
    VectorType,
)
from mlir_lsp.rewrite.patterns import NoMatch

UNRANKED_DESCRIPTOR = llvm.struct([I64, llvm.PTR])


def is_small_float(type_: Type) -> bool:
    """Whether it is a float of 8 bits or less. LLVM has no such floats, so their bits are held in an integer."""
    return isinstance(type_, FloatType) and type_.width <= 8


@cache
def lowered_type(type_: Type) -> Type:
    if type_ is INDEX:
        return I64
    if isinstance(type_, IntegerType):
        return IntegerType(type_.width)
    if isinstance(type_, FloatType) and type_.name != "tf32":
        return IntegerType(type_.width) if is_small_float(type_) else type_
    if isinstance(type_, ComplexType):
        return llvm.struct([lowered_type(type_.element)] * 2)
    if isinstance(type_, VectorType) and set(type_.scalable) <= {type_.rank - 1}:
        lowered: Type = VectorType(lowered_type(type_.element), type_.shape[-1:] or (1,), (0,) * len(type_.scalable))
        for size in reversed(type_.shape[:-1]):
            lowered = llvm.array(size, lowered)
        return lowered
    if isinstance(type_, MemRefType | UnrankedMemRefType):
        lowered_type(type_.element)
        if isinstance(type_, UnrankedMemRefType):
            return UNRANKED_DESCRIPTOR
        if strides_and_offset(type_) is None:
            raise NoMatch(f"the layout of '{type_}' is not strided")
        return llvm.struct([pointer_into(type_)] * 2 + [I64] + [llvm.array(type_.rank, I64)] * (2 * bool(type_.rank)))
    if isinstance(type_, FunctionType):
        return llvm.PTR
    if isinstance(type_, DialectType) and type_.name.startswith("llvm."):
        return type_
    raise NoMatch(f"the llvm dialect has no type for '{type_}'")


def address_space(memref: MemRefType | UnrankedMemRefType) -> int:
    """Returns the memref's address space. A memory space that is named, not numbered, is the CPU's one memory."""
    return memref.space.value if isinstance(memref.space, IntegerAttr) else 0


def pointer_into(memref: MemRefType | UnrankedMemRefType) -> Type:
    return llvm.pointer(address_space(memref))


def field_positions(type_: Type) -> list[tuple[int, ...]]:
    """Returns the positions in a memref's descriptor of the scalars that it is passed as. Other values go whole."""
    if isinstance(type_, MemRefType):
        return [(0,), (1,), (2,), *((part, axis) for part in (3, 4) for axis in range(type_.rank))]
    return [(0,), (1,)] if isinstance(type_, UnrankedMemRefType) else [()]


def member_type(aggregate: Type, position: Sequence[int]) -> Type:
    found = llvm.member_at(aggregate, position)
    assert found is not None
    return found


def field_types(type_: Type) -> list[Type]:
    """The types of the arguments that a value of this type is passed as."""
    return [member_type(lowered_type(type_), at) for at in field_positions(type_)]


def packed_results(results: Sequence[Type]) -> Type:
    lowered = [lowered_type(type_) for type_ in results]
    return llvm.struct(lowered) if len(lowered) > 1 else lowered[0] if lowered else llvm.VOID


def lowered_signature(signature: FunctionType, variadic: bool = False) -> DialectType:
    inputs = [field for type_ in signature.inputs for field in field_types(type_)]
    return llvm.function(packed_results(signature.results), inputs, variadic)
