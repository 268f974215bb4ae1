"""The casts between quantized types and what they express, or are stored as."""

from mlir_lsp.dialects.quant.types import is_quantized, storage_type
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import DialectType, IntegerType, ShapedType, TensorType, Type, element_or_self, may_be_equal
from mlir_lsp.verify.rules import Findings, require, rule


@rule("quant.qcast", "quant.dcast", "quant.scast", code="type-relation")
def _cast(op: Operation) -> Findings:
    source = op.operands[0].type
    quantized, plain = element_or_self(source), element_or_self(op.result.type)
    if not is_quantized(quantized):
        quantized, plain = plain, quantized
    if not (is_quantized(quantized) and isinstance(quantized, DialectType)):
        return
    if op.name == "quant.scast":
        storage = storage_type(quantized)
        if storage and not may_be_equal(IntegerType(storage.width), plain):
            yield f"storage type in quantized type expected to match integer type: {storage.width} bits, not '{plain}'"
    elif (expressed := quantized.get("expressed")) is None or not may_be_equal(expressed, plain):
        yield f"expressed type in quantized type expected to match float type '{plain}'"
    if quantized.get("axis") is not None:
        yield from _per_axis(quantized.get("axis"), len(quantized.get("steps")), source)
    elif quantized.get("blocks") is not None:
        yield from _sub_channel(quantized.get("blocks"), quantized.get("shape"), source)


def _per_axis(axis: int, scales: int, container: Type) -> Findings:
    if not isinstance(container, ShapedType):
        yield "scalar types may not use per-axis quantization"
    elif isinstance(container, TensorType):
        if axis >= container.rank:
            yield f"quantized dimension must be less than tensor rank: it is {axis}, and the rank {container.rank}"
        if container.shape[axis] not in (None, scales):
            yield f"quantized dimension size does not match number of scales: {container.shape[axis]} and {scales}"


def _sub_channel(blocks: tuple[tuple[int, int], ...], scales: tuple[int, ...], container: Type) -> Findings:
    yield require(isinstance(container, ShapedType), "scalar types may not use sub-channel quantization")
    if not isinstance(container, TensorType):
        yield "tensor containing the sub-channel quantized type must be ranked"
        return
    wanted: list[int | None] = [1] * container.rank
    for axis, block in blocks:
        if axis >= container.rank:
            yield f"quantized dimension {axis} must be less than tensor rank {container.rank}"
        size = container.shape[axis]
        if size and size % block:
            yield f"tensor dimension size {size} at axis {axis} must be divisible by its block size {block}"
        wanted[axis] = size and size // block
    if 0 in container.shape:
        yield "tensor dimension size of zero is not allowed with sub-channel quantization"
    if len(scales) != container.rank:
        yield f"rank of scales {len(scales)} must match the rank of the tensor {container.rank}"
    for axis, (got, count) in enumerate(zip(scales, wanted, strict=True)):
        if count not in (None, got):
            yield f"dimension size {got} of scales tensor at axis {axis} should match the number of blocks, {count}"
