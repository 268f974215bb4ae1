"""The xevm dialect."""

from collections.abc import Collection
from typing import NamedTuple

from mlir_lsp.dialects.shared.hardware import Settings, check_target, one_of, settings_rule
from mlir_lsp.ir.types import VectorType, bit_width
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.verify.rules import Finding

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


@settings_rule("xevm.blockload2d", "xevm.blockstore2d", "xevm.blockprefetch2d")
def _block_shape(s: Settings) -> Finding:
    kind, bits = s.op.name.removeprefix("xevm.block").removesuffix("2d"), s.number("elem_size_in_bits")
    if kind == "load":
        if s.number("transpose") and s.number("pack_register"):
            return "transpose and pack_register are mutually exclusive"
        kind = "transposed load" if s.number("transpose") else "packed load" if s.number("pack_register") else kind
    if bits not in _LIMITS[kind]:
        return one_of("elem_size_in_bits", bits, _LIMITS[kind], f"in a {kind}")
    for name, allowed in _LIMITS[kind][bits]._asdict().items():
        if name in s.op.attributes and (found := one_of(name, s.number(name), allowed, f"in a {kind} of i{bits}")):
            return found
    if kind == "load" and s.number("tile_width") * s.number("v_blocks") * bits > 512:
        return f"tile_width * v_blocks should be at most {512 // bits} for {bits}-bit elements"
    return None


@settings_rule("xevm.blockload2d")
def _loaded_size(s: Settings) -> Finding:
    result, bits = s.op.result.type, s.number("elem_size_in_bits")
    if not isinstance(result, VectorType) or (width := bit_width(result.element)) is None:
        return None
    size = (result.count or 0) * width
    wanted = bits * s.number("tile_width") * s.number("tile_height") * s.number("v_blocks") // _SUBGROUP
    if size != wanted:
        return f"result size of {size} bits does not match the expected size of {wanted} bits"
    if (bits == 32 or s.number("pack_register")) and width != 32:
        return f"expects the result's elements to have 32 bits, but they are '{result.element}'"
    return None


@settings_rule("xevm.mma")
def _accumulator(s: Settings) -> Finding:
    addend = s.op.optional_operand("c")
    if addend and addend.type is not s.op.result.type:
        return f"type of C operand ('{addend.type}') must match result type ('{s.op.result.type}')"
    return None
