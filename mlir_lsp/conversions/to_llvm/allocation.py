"""Lowers the ops that make memrefs: on the heap, on the stack and as globals."""

from collections.abc import Sequence

from mlir_lsp.conversions.to_llvm.arith import lowered_constant
from mlir_lsp.conversions.to_llvm.descriptors import Memref, all_sizes, pack, row_major
from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import address_space, lowered_type, pointer_into
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import I8, I32, I64, ComplexType, FloatType, MemRefType, Type, VectorType, bit_width
from mlir_lsp.rewrite.patterns import NoMatch
from mlir_lsp.transforms.alloca_scopes import SCOPE, inline_scope

_MALLOC_ALIGNMENT = 16
#: A global's "allocated" pointer, as in MLIR. Freeing it fails at once.
_NOT_ALLOCATED = 0xDEADBEEF


def _result_type(op: Operation) -> MemRefType:
    assert isinstance(op.result.type, MemRefType)
    lowered_type(op.result.type)
    return op.result.type


def _layout(b: Lowering, type_: MemRefType, dynamic: Sequence[Value]) -> tuple[list[Index], Index]:
    """The offset, sizes and strides of a new buffer, and how many elements it must hold."""
    sizes = all_sizes(type_, dynamic)
    if type_.layout is None:
        strides = row_major(b, sizes)
        return [0, *sizes, *strides], b.multiply(sizes[0], strides[0]) if sizes else 1
    stated, offset = strides_and_offset(type_) or ((), None)
    strides = [stride for stride in stated if stride is not None and stride >= 0]
    if offset is None or offset < 0 or len(strides) < len(sizes):
        raise NoMatch(f"the layout of '{type_}' does not say how large its buffer is")
    count: Index = offset + 1
    for size, stride in zip(sizes, strides, strict=True):
        count = b.add(count, b.multiply(size, stride))
    return [offset, *sizes, *strides], count


def _alignment(op: Operation, element: Type) -> int:
    """Returns the op's alignment. For vectors it is at least what LLVM assumes, which is their whole size."""
    stated = op.optional_attribute("alignment", IntegerAttr)
    natural = 1
    if isinstance(element, VectorType):
        size = ((element.shape or (1,))[-1] * (bit_width(element.element) or 64) + 7) // 8
        natural = 1 << (size - 1).bit_length()
    return max(natural, stated.value if stated else 1)


def _on_heap(b: Lowering, op: Operation, count: Index) -> list[Value]:
    """Calls malloc, and returns the allocated and the aligned pointer."""
    type_ = _result_type(op)
    size = b.size_of(lowered_type(type_.element), count)
    alignment = _alignment(op, type_.element)
    slack = alignment if alignment > _MALLOC_ALIGNMENT else 0
    allocated = aligned = b.call_external("malloc", [b.operand(b.add(size, slack))], llvm.PTR)[0]
    if slack:
        # Stepping from the allocated pointer, unlike rounding its address, lets LLVM see that buffers are distinct.
        gap = b.compute("and", b.compute("sub", 0, b.llvm("ptrtoint", [allocated], I64)), alignment - 1)
        aligned = b.advance(allocated, I8, gap)
    return [b.cast("addrspacecast", pointer, pointer_into(type_)) for pointer in (allocated, aligned)]


def _free(b: Lowering, memref: Memref) -> None:
    b.call_external("free", [b.cast("addrspacecast", memref.allocated, llvm.PTR)])


@lowers("memref.alloc")
def _alloc(b: Lowering, op: Operation) -> Value:
    layout, count = _layout(b, _result_type(op), b.operands(op, "dynamicSizes"))
    return pack(b, op.result.type, [*_on_heap(b, op, count), *layout])


@lowers("memref.dealloc")
def _dealloc(b: Lowering, op: Operation) -> None:
    _free(b, Memref(b, op.operands[0]))


@lowers("memref.realloc")
def _realloc(b: Lowering, op: Operation) -> Value:
    old = Memref(b, op.operands[0])
    layout, count = _layout(b, _result_type(op), b.operands(op, "dynamicResultSize"))
    allocated, aligned = _on_heap(b, op, count)
    b.copy_bytes(aligned, old.address(), b.size_of(old.element, b.compute("intr.umin", count, old.size(0))))
    _free(b, old)
    return pack(b, op.result.type, [allocated, aligned, *layout])


@lowers("memref.alloca")
def _alloca(b: Lowering, op: Operation) -> Value:
    type_ = _result_type(op)
    stated = op.optional_attribute("alignment", IntegerAttr)
    layout, count = _layout(b, type_, b.operands(op, "dynamicSizes"))
    attributes = {"alignment": IntegerAttr(_alignment(op, type_.element))} if stated else {}
    slot = b.stack_slot(lowered_type(type_.element), count, **attributes)
    pointer = b.cast("addrspacecast", slot, pointer_into(type_))
    return pack(b, type_, [pointer, pointer, *layout])


lowers(SCOPE)(inline_scope)


@lowers("memref.global")
def _global(b: Lowering, op: Operation) -> None:
    memref = op.attribute("type", TypeAttr).value
    initial = op.attributes.get("initial_value")
    assert isinstance(memref, MemRefType)
    type_ = _global_type(memref)
    is_public = op.attributes.get("sym_visibility", StringAttr("public")) is StringAttr("public")
    attributes: dict[str, Attribute | str] = {
        **{name: op.attributes[name] for name in ("constant", "alignment") if name in op.attributes},
        "global_type": TypeAttr(type_),
        "linkage": enum_cases("llvm.linkage")["external" if is_public else "private"],
        "addr_space": IntegerAttr(address_space(memref), I32),
    }
    if initial not in (None, UNIT):
        attributes["value"] = _initial_value(initial, memref)
    region = Region([Block()] if initial is UNIT else ())
    b.define("mlir.global", op.symbol_name or "", region, **attributes)
    if initial is UNIT:
        b.at_end(region.blocks[0]).emit("return", [b.llvm("mlir.undef", (), type_)])


def _global_type(memref: MemRefType) -> Type:
    if memref.layout is not None and strides_and_offset(memref) != strides_and_offset(MemRefType(I8, memref.shape)):
        raise NoMatch(f"the elements of '{memref}' do not lie in row-major order")
    type_ = lowered_type(memref.element)
    for size in reversed(memref.shape):
        type_ = llvm.array(size or 0, type_)
    return type_


def _initial_value(initial: Attribute, memref: MemRefType) -> Attribute:
    element = memref.element
    if memref.rank or not isinstance(initial, DenseElementsAttr):
        return lowered_constant(initial)
    stored = dense.stored_elements(initial)[0]
    if isinstance(element, ComplexType):
        return ArrayAttr(tuple(_scalar(part, element.element) for part in stored))
    return _scalar(stored, element)


def _scalar(stored: int, element: Type) -> Attribute:
    scalar = FloatAttr(stored, element) if isinstance(element, FloatType) else IntegerAttr(stored, element)
    return lowered_constant(scalar)


@lowers("memref.get_global")
def _get_global(b: Lowering, op: Operation) -> Value:
    type_ = _result_type(op)
    name = op.attribute("name", SymbolRefAttr).path[0]
    _global_type(type_)
    sizes = all_sizes(type_, ())
    pointer = pointer_into(type_)
    allocated = b.llvm("inttoptr", [b.number(_NOT_ALLOCATED)], pointer)
    return pack(b, type_, [allocated, b.address_of(name, pointer), 0, *sizes, *row_major(b, sizes)])


@lowers("ptr.type_offset")
def _type_offset(b: Lowering, op: Operation) -> Value:
    size = b.size_of(lowered_type(op.attribute("elementType", TypeAttr).value))
    return b.resize(b.operand(size), lowered_type(op.result.type))
