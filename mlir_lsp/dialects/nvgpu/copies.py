"""Asynchronous copies into shared memory, and the tensor maps that describe them."""

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.dialects.gpu.literals import is_in_space
from mlir_lsp.dialects.gpu.memory import memref_type
from mlir_lsp.dialects.shared.hardware import Settings, one_of, settings_rule
from mlir_lsp.ir.layouts import may_have_unit_last_stride
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import DialectType, MemRefType, bit_width

_LARGEST_RANK = 5
_LARGEST_SIZE = 256
_ROW_ALIGNMENT = 16
_SWIZZLE_BYTES = {"swizzle_32b": 32, "swizzle_64b": 64, "swizzle_128b": 128}


def check_shared(memref: MemRefType, noun: str) -> str | None:
    if is_in_space(memref, "workgroup"):
        return None
    return f"{noun} must be in shared memory: its memory space must be 3 or #gpu.address_space<workgroup>"


@settings_rule("nvgpu.device_async_copy")
def _async_copy(s: Settings) -> str | None:
    source, target = memref_type(s.op.operand("src")), memref_type(s.op.operand("dst"))
    for noun, memref, indices in (("source", source, "srcIndices"), ("destination", target, "dstIndices")):
        if not may_have_unit_last_stride(memref):
            return f"{noun} memref most minor dim must have unit stride"
        if s.count(indices) != memref.rank:
            return f"expected {memref.rank} {noun} indices, got {s.count(indices)}"
    if source.element is not target.element:
        return "source and destination must have the same element type"
    if fault := check_shared(target, "the destination memref"):
        return fault
    width = bit_width(target.element)
    sizes, when = ((16,), "with bypassL1") if s.number("bypassL1") else ((4, 8, 16), "")
    return one_of("the number of bytes copied", width * s.number("dstElements") // 8, sizes, when) if width else None


def _option(descriptor: DialectType, name: str) -> str:
    definition = bundled_registry().type(descriptor.name)
    assert definition is not None
    enum = next(parameter.enum for parameter in definition.parameters if parameter.name == name)
    assert enum is not None
    return next(case for case, value in enum.cases.items() if value == descriptor.get(name, 0))


def _descriptor(value: Value) -> DialectType:
    assert isinstance(value.type, DialectType)
    return value.type


def _row_bytes(tile: MemRefType) -> int | None:
    width, size = bit_width(tile.element), tile.shape[-1] if tile.rank else None
    return width * size // 8 if width and size else None


def _check_descriptor(descriptor: DialectType) -> str | None:
    tile: MemRefType = descriptor.get("tensor")
    if _option(descriptor, "interleave") != "none":
        return "interleave options are not supported yet"
    if not all(size and size <= _LARGEST_SIZE for size in tile.shape):
        return f"the tensor map descriptor must have static dimensions between 1 and {_LARGEST_SIZE}"
    wanted, row = _SWIZZLE_BYTES.get(_option(descriptor, "swizzle")), _row_bytes(tile)
    if tile.rank > 1 and wanted and row not in (None, wanted):
        return f"the tensormap descriptor must have last dimension of {wanted} bytes but it is {row} bytes"
    return check_shared(tile, "the tensor map descriptor")


@settings_rule("nvgpu.tma.async.load", "nvgpu.tma.async.store")
def _tensor_copy(s: Settings) -> str | None:
    descriptor, memref = _descriptor(s.op.operand("tensorMapDescriptor")), memref_type(s.op.operands[0])
    if fault := _check_descriptor(descriptor) or check_shared(memref, "the memref"):
        return fault
    tile: MemRefType = descriptor.get("tensor")
    if (tile.element, tile.shape) != (memref.element, memref.shape):
        return f"memref and tensor map must have the same shape and element type, but got '{memref}' and '{tile}'"
    if (_row_bytes(tile) or 0) % _ROW_ALIGNMENT:
        return f"the bytes in the last dimension of the tensor map must be a multiple of {_ROW_ALIGNMENT}"
    count = s.count("coordinates")
    return _check_rank(count) or one_of("the number of coordinates", count, (tile.rank,), "as the tensor map's rank is")


def _check_rank(count: int) -> str | None:
    return f"supports at most {_LARGEST_RANK} coordinates, but has {count}" if count > _LARGEST_RANK else None


@settings_rule("nvgpu.tma.create.descriptor")
def _create_descriptor(s: Settings) -> str | None:
    return _check_rank(s.count("boxDimensions")) or _check_descriptor(_descriptor(s.op.result))


@settings_rule("nvgpu.warpgroup.generate.descriptor")
def _generate_descriptor(s: Settings) -> str | None:
    descriptor = _descriptor(s.op.operand("tensorMap"))
    return _check_descriptor(descriptor) or one_of("the swizzle", _option(descriptor, "swizzle"), ("swizzle_128b",))
