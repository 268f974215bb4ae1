"""Asynchronous copies into shared memory, and the tensor maps that describe them."""

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.dialects.gpu.literals import is_in_space
from mlir_lsp.dialects.shared.accessors import memref_type, number
from mlir_lsp.dialects.shared.expectations import is_fully_readable, one_of
from mlir_lsp.ir.layouts import may_have_unit_last_stride
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import DialectType, MemRefType, bit_width
from mlir_lsp.verify.rules import Findings, require, rule

_LARGEST_RANK = 5
_LARGEST_SIZE = 256
_ROW_ALIGNMENT = 16
_SWIZZLE_BYTES = {"swizzle_32b": 32, "swizzle_64b": 64, "swizzle_128b": 128}


def check_shared(memref: MemRefType, noun: str) -> str | None:
    if is_in_space(memref, "workgroup"):
        return None
    return f"{noun} must be in shared memory: its memory space must be 3 or #gpu.address_space<workgroup>"


@rule("nvgpu.device_async_copy", when=is_fully_readable)
def _async_copy(op: Operation) -> Findings:
    source, target = memref_type(op.operand("src")), memref_type(op.operand("dst"))
    for noun, memref, indices in (("source", source, "srcIndices"), ("destination", target, "dstIndices")):
        yield require(may_have_unit_last_stride(memref), f"{noun} memref most minor dim must have unit stride")
        if len(op.operand_group(indices)) != memref.rank:
            yield f"expected {memref.rank} {noun} indices, got {len(op.operand_group(indices))}"
    yield require(source.element is target.element, "source and destination must have the same element type")
    yield check_shared(target, "the destination memref")
    sizes, when = ((16,), "with bypassL1") if number(op, "bypassL1") else ((4, 8, 16), "")
    if width := bit_width(target.element):
        yield one_of("the number of bytes copied", width * number(op, "dstElements") // 8, sizes, when)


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


def _check_descriptor(descriptor: DialectType) -> Findings:
    tile: MemRefType = descriptor.get("tensor")
    yield require(_option(descriptor, "interleave") == "none", "interleave options are not supported yet")
    if not all(size and size <= _LARGEST_SIZE for size in tile.shape):
        yield f"the tensor map descriptor must have static dimensions between 1 and {_LARGEST_SIZE}"
    wanted, row = _SWIZZLE_BYTES.get(_option(descriptor, "swizzle")), _row_bytes(tile)
    if tile.rank > 1 and wanted and row not in (None, wanted):
        yield f"the tensormap descriptor must have last dimension of {wanted} bytes but it is {row} bytes"
    yield check_shared(tile, "the tensor map descriptor")


@rule("nvgpu.tma.async.load", "nvgpu.tma.async.store", when=is_fully_readable)
def _tensor_copy(op: Operation) -> Findings:
    descriptor, memref = _descriptor(op.operand("tensorMapDescriptor")), memref_type(op.operands[0])
    yield from _check_descriptor(descriptor)
    yield check_shared(memref, "the memref")
    tile: MemRefType = descriptor.get("tensor")
    if (tile.element, tile.shape) != (memref.element, memref.shape):
        yield f"memref and tensor map must have the same shape and element type, but got '{memref}' and '{tile}'"
    if (_row_bytes(tile) or 0) % _ROW_ALIGNMENT:
        yield f"the bytes in the last dimension of the tensor map must be a multiple of {_ROW_ALIGNMENT}"
    count = len(op.operand_group("coordinates"))
    yield _check_rank(count) or one_of("the number of coordinates", count, (tile.rank,), "as the tensor map's rank is")


def _check_rank(count: int) -> str | None:
    return f"supports at most {_LARGEST_RANK} coordinates, but has {count}" if count > _LARGEST_RANK else None


@rule("nvgpu.tma.create.descriptor", when=is_fully_readable)
def _create_descriptor(op: Operation) -> Findings:
    yield _check_rank(len(op.operand_group("boxDimensions")))
    yield from _check_descriptor(_descriptor(op.result))


@rule("nvgpu.warpgroup.generate.descriptor", when=is_fully_readable)
def _generate_descriptor(op: Operation) -> Findings:
    descriptor = _descriptor(op.operand("tensorMap"))
    yield from _check_descriptor(descriptor)
    yield one_of("the swizzle", _option(descriptor, "swizzle"), ("swizzle_128b",))
