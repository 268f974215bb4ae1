"""The xevm dialect."""

from collections.abc import Collection
from typing import NamedTuple

from mlir_lsp.dialects.shared.accessors import number
from mlir_lsp.dialects.shared.expectations import is_fully_readable, one_of
from mlir_lsp.dialects.shared.targets import check_target
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import VectorType, bit_width
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.verify.rules import Findings, require, rule

_SUBGROUP = 16
_HEIGHTS = (1, 2, 4, 8, 16, 32)


class _Limits(NamedTuple):
    tile_width: Collection[int]
    tile_height: Collection[int]
    v_blocks: Collection[int]


#: For each kind of access, by the size of an element in bits.
_LIMITS = {
    "load": {
        8: _Limits(range(4, 65), _HEIGHTS, (1, 2, 4)),
        16: _Limits(range(2, 33), _HEIGHTS, (1, 2, 4)),
        32: _Limits(range(1, 17), _HEIGHTS, (1, 2)),
    },
    "transposed load": {32: _Limits(range(1, 9), _HEIGHTS, (1,))},
    "packed load": {8: _Limits((16,), _HEIGHTS[2:], (1, 2, 4)), 16: _Limits((16,), _HEIGHTS[1:], (1, 2))},
    "store": {bits: _Limits((16, 32) if bits == 8 else (16,), _HEIGHTS[:4], (1,)) for bits in (8, 16, 32)},
    "prefetch": {
        bits: _Limits(widths, _HEIGHTS, (1, 2, 4, 8)) for bits, widths in ((8, (16, 32)), (16, (16,)), (32, (8, 16)))
    },
}

hooks.verifier("#xevm.target")(check_target)


@rule("xevm.blockload2d", "xevm.blockstore2d", "xevm.blockprefetch2d", when=is_fully_readable)
def _block_shape(op: Operation) -> Findings:
    kind, bits = op.name.removeprefix("xevm.block").removesuffix("2d"), number(op, "elem_size_in_bits")
    if kind == "load":
        if number(op, "transpose") and number(op, "pack_register"):
            yield "transpose and pack_register are mutually exclusive"
        kind = "transposed load" if number(op, "transpose") else "packed load" if number(op, "pack_register") else kind
    yield one_of("elem_size_in_bits", bits, _LIMITS[kind], f"in a {kind}")
    for name, allowed in _LIMITS[kind][bits]._asdict().items():
        if name in op.attributes:
            yield one_of(name, number(op, name), allowed, f"in a {kind} of i{bits}")
    if kind == "load" and number(op, "tile_width") * number(op, "v_blocks") * bits > 512:
        yield f"tile_width * v_blocks should be at most {512 // bits} for {bits}-bit elements"


@rule("xevm.blockload2d", when=is_fully_readable)
def _loaded_size(op: Operation) -> Findings:
    result, bits = op.result.type, number(op, "elem_size_in_bits")
    if not isinstance(result, VectorType) or (width := bit_width(result.element)) is None:
        return
    size = (result.count or 0) * width
    wanted = bits * number(op, "tile_width") * number(op, "tile_height") * number(op, "v_blocks") // _SUBGROUP
    yield require(size == wanted, f"result size of {size} bits does not match the expected size of {wanted} bits")
    if (bits == 32 or number(op, "pack_register")) and width != 32:
        yield f"expects the result's elements to have 32 bits, but they are '{result.element}'"


@rule("xevm.mma", when=is_fully_readable)
def _accumulator(op: Operation) -> Findings:
    addend = op.optional_operand("c")
    if addend and addend.type is not op.result.type:
        yield f"type of C operand ('{addend.type}') must match result type ('{op.result.type}')"
