"""The amx dialect."""

from mlir_lsp.dialects.shared.accessors import is_a, memref_type
from mlir_lsp.dialects.shared.parameters import Parameters, parses_parameters, shaped_text
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import BF16, F16, F32, I8, I32, DialectType, bit_width
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.verify.rules import Findings, problem, require, rule

_MOST_ROWS, _MOST_BYTES = 16, 64


@parses_parameters("!amx.tile")
def _parse_tile(p: LiteralParser) -> Parameters:
    shape = tuple(p.dimensions(allow_dynamic=False))
    start, element = p.pos, p.type()
    if element not in (F32, F16, BF16, I32, I8):
        p.fail(f"a tile holds f32, f16, bf16, i32 or i8, not '{element}'", start, code="invalid-type")
    return {"shape": shape, "elementType": element}


hooks.printer("!amx.tile")(shaped_text)


def _tiles(op: Operation) -> list[DialectType]:
    found = (*op.operand_types, *op.result_types)
    return [x for x in found if is_a(x, "amx.tile") and len(x.get("shape")) == 2]


def _row_bytes(tile: DialectType) -> int:
    return int(tile.get("shape")[1] * (bit_width(tile.get("elementType")) or 0) // 8)


@rule("amx.tile_zero", "amx.tile_load", "amx.tile_store", "amx.tile_mulf", "amx.tile_muli")
def _tiles_fit_registers(op: Operation) -> Findings:
    for tile in _tiles(op):
        rows, width = tile.get("shape")[0], _row_bytes(tile)
        if rows > _MOST_ROWS:
            yield problem(op, f"bad row height: {rows}; a tile has at most {_MOST_ROWS} rows", At("type", tile))
        if width > _MOST_BYTES or width % 4:
            message = f"bad column width: {width} bytes; it must be a multiple of 4, up to {_MOST_BYTES}"
            yield problem(op, message, At("type", tile))


@rule("amx.tile_load", "amx.tile_store")
def _access(op: Operation) -> Findings:
    base = memref_type(op.operand("base"))
    yield require(len(op.operand_group("indices")) == base.rank, f"requires {base.rank} indices")
    if op.operand_group("stride"):
        return
    yield require(base.rank >= 2, "requires at least 2D memref, or an explicit stride")
    layout = strides_and_offset(base)
    if layout and layout[0][-1] != 1:
        yield "requires memref with unit innermost stride"


@rule("amx.tile_mulf", "amx.tile_muli")
def _product(op: Operation) -> Findings:
    if len(tiles := _tiles(op)) != 4:
        return
    left, right, total = (tile.get("elementType") for tile in tiles[:3])
    if left is not right or (left, total) not in ((BF16, F32), (F16, F32), (I8, I32)):
        yield f"unsupported type combination: '{left}' * '{right}' into '{total}'"
    # Narrow elements are packed four bytes at a time along the depth.
    (m, k), (depth, n) = ((tile.get("shape")[0], _row_bytes(tile) // 4) for tile in tiles[:2])
    if k != depth or tiles[2].get("shape") != (m, n):
        yield f"bad mult shape: {m}x{k} times {depth}x{n} groups of 4 bytes cannot give '{tiles[2]}'"
