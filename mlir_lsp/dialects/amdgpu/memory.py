"""Buffers, and loads into the local data share."""

from mlir_lsp.dialects.gpu.literals import is_in_space
from mlir_lsp.dialects.shared.accessors import memref_type, number
from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.dialects.shared.expectations import is_fully_readable, one_of
from mlir_lsp.dialects.vector.shapes import check_result, vector_type
from mlir_lsp.ir.attributes import IntegerAttr, StridedLayoutAttr, TypeAttr
from mlir_lsp.ir.layouts import contiguous_strides, may_have_unit_last_stride
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import MemRefType, VectorType, bit_width, element_or_self
from mlir_lsp.verify.rules import Findings, require, rule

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


@rule("amdgpu.fat_raw_buffer_cast", when=is_fully_readable)
def _cast(op: Operation) -> Findings:
    source = memref_type(op.operands[0])
    layout = source.layout
    if layout and number(op, "resetOffset"):
        if not isinstance(layout, StridedLayoutAttr):
            yield f"source type '{source}' can't have its offset reset"
            return
        is_plain = (source.is_static or source.rank == 1) and layout.strides == contiguous_strides(source.shape)
        layout = None if is_plain else StridedLayoutAttr(layout.strides, 0)
    space = enum_cases("amdgpu.address_space")["fat_raw_buffer"]
    yield check_result(op, MemRefType(source.element, source.shape, layout, space))


@rule(*(f"amdgpu.raw_buffer_{name}" for name in _RAW_BUFFER_OPS), when=is_fully_readable)
def _raw_buffer(op: Operation) -> Findings:
    memref = memref_type(op.operand("memref"))
    yield _check_space(memref, "buffer", "global")
    yield one_of("the index count", len(op.operand_group("indices")), (memref.rank,))


@rule("amdgpu.gather_to_lds", when=is_fully_readable)
def _gather(op: Operation) -> Findings:
    source, target = memref_type(op.operand("src")), memref_type(op.operand("dst"))
    if target.shape[-1:] != (1,) and not may_have_unit_last_stride(target):
        yield "destination type inner most dim must be contiguous"
    yield require(source.element is target.element, "source and destination element types must match")
    if not _is_fat_buffer(source) and not is_in_space(source, "global"):
        yield "source memory address space must be global or fat raw buffer"
    moved = op.attribute("transferType", TypeAttr).value
    width, count = bit_width(element_or_self(moved)), moved.count if isinstance(moved, VectorType) else 1
    bits = one_of("the transferred type's bits", width * count, (8, 16, 32, 96, 128)) if width and count else None
    yield bits or _check_space(target, "destination", "workgroup")


@rule("amdgpu.transpose_load", when=is_fully_readable)
def _transposing_load(op: Operation) -> Findings:
    result = vector_type(op.result)
    width = bit_width(result.element) or 0
    yield _check_space(memref_type(op.operands[0]), "source", "workgroup")
    yield one_of("the element's bits", width, _TRANSPOSED_LENGTHS)
    yield one_of("the number of elements", result.count, (_TRANSPOSED_LENGTHS[width],), f"for '{result.element}'")


@rule("amdgpu.make_dma_base", "amdgpu.make_gather_dma_base", when=is_fully_readable)
def _dma_base(op: Operation) -> Findings:
    global_, local = memref_type(op.operand("global")), memref_type(op.operand("lds"))
    yield _check_space(local, "lds", "workgroup")
    yield _check_space(global_, "global", "global")
    if width := bit_width(local.element):
        yield one_of("the element's bits", width, (8, 16, 32, 64))
