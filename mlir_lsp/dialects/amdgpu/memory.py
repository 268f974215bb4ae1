"""Buffers, and loads into the local data share."""

from mlir_lsp.dialects.gpu.literals import is_in_space
from mlir_lsp.dialects.gpu.memory import memref_type
from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.dialects.shared.hardware import Settings, one_of, settings_rule
from mlir_lsp.dialects.vector.shapes import check_result, vector_type
from mlir_lsp.ir.attributes import IntegerAttr, StridedLayoutAttr, TypeAttr
from mlir_lsp.ir.layouts import contiguous_strides, may_have_unit_last_stride
from mlir_lsp.ir.types import MemRefType, VectorType, bit_width, element_or_self
from mlir_lsp.verify.rules import Finding

_RAW_BUFFER_OPS = ("load", "store", "atomic_cmpswap", "atomic_fadd", "atomic_fmax", "atomic_smax", "atomic_umin")
_FAT_BUFFER_NUMBER = 7
#: How many elements a transposing load gives, by their width.
_TRANSPOSED_LENGTHS = {4: 16, 6: 16, 8: 8, 16: 4}


def _check_space(memref: MemRefType, noun: str, space: str) -> str | None:
    return None if is_in_space(memref, space) else f"{noun} memory address space must be {space}, but got '{memref}'"


def _is_fat_buffer(memref: MemRefType) -> bool:
    if isinstance(memref.space, IntegerAttr):
        return memref.space.value == _FAT_BUFFER_NUMBER
    return memref.space is enum_cases("amdgpu.address_space")["fat_raw_buffer"]


@settings_rule("amdgpu.fat_raw_buffer_cast")
def _cast(s: Settings) -> Finding:
    source = memref_type(s.op.operands[0])
    layout = source.layout
    if layout and s.number("resetOffset"):
        if not isinstance(layout, StridedLayoutAttr):
            return f"source type '{source}' can't have its offset reset"
        is_plain = (source.is_static or source.rank == 1) and layout.strides == contiguous_strides(source.shape)
        layout = None if is_plain else StridedLayoutAttr(layout.strides, 0)
    space = enum_cases("amdgpu.address_space")["fat_raw_buffer"]
    return check_result(s.op, MemRefType(source.element, source.shape, layout, space))


@settings_rule(*(f"amdgpu.raw_buffer_{name}" for name in _RAW_BUFFER_OPS))
def _raw_buffer(s: Settings) -> str | None:
    memref = memref_type(s.op.operand("memref"))
    return _check_space(memref, "buffer", "global") or one_of("the index count", s.count("indices"), (memref.rank,))


@settings_rule("amdgpu.gather_to_lds")
def _gather(s: Settings) -> str | None:
    source, target = memref_type(s.op.operand("src")), memref_type(s.op.operand("dst"))
    if target.shape[-1:] != (1,) and not may_have_unit_last_stride(target):
        return "destination type inner most dim must be contiguous"
    if source.element is not target.element:
        return "source and destination element types must match"
    if not _is_fat_buffer(source) and not is_in_space(source, "global"):
        return "source memory address space must be global or fat raw buffer"
    moved = s.op.attribute("transferType", TypeAttr).value
    width, count = bit_width(element_or_self(moved)), moved.count if isinstance(moved, VectorType) else 1
    bits = one_of("the transferred type's bits", width * count, (8, 16, 32, 96, 128)) if width and count else None
    return bits or _check_space(target, "destination", "workgroup")


@settings_rule("amdgpu.transpose_load")
def _transposing_load(s: Settings) -> str | None:
    result = vector_type(s.op.result)
    width = bit_width(result.element) or 0
    return (
        _check_space(memref_type(s.op.operands[0]), "source", "workgroup")
        or one_of("the element's bits", width, _TRANSPOSED_LENGTHS)
        or one_of("the number of elements", result.count, (_TRANSPOSED_LENGTHS[width],), f"for '{result.element}'")
    )


@settings_rule("amdgpu.make_dma_base", "amdgpu.make_gather_dma_base")
def _dma_base(s: Settings) -> str | None:
    global_, local = memref_type(s.op.operand("global")), memref_type(s.op.operand("lds"))
    width = bit_width(local.element)
    return (
        _check_space(local, "lds", "workgroup")
        or _check_space(global_, "global", "global")
        or (one_of("the element's bits", width, (8, 16, 32, 64)) if width else None)
    )
