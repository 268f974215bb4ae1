"""`linalg.pack` and `linalg.unpack`."""

from collections.abc import Sequence
from typing import NamedTuple

from mlir_lsp.dialects.linalg.reporting import blame, size_text
from mlir_lsp.dialects.shared.accessors import integers
from mlir_lsp.dialects.shared.index_lists import static_entries
from mlir_lsp.dialects.shared.sizes import ranked, shapes_agree
from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import RankedType, Shape, TensorType, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.rules import Findings, context_rule, rule


class _Packing(NamedTuple):
    plain: RankedType
    packed: RankedType
    #: Which operand is the packed one.
    packed_index: int
    tiles: Shape
    tiled_dims: Sequence[int]
    outer_order: Sequence[int]

    def expected_shape(self) -> Shape:
        outer = list(self.plain.shape)
        for dim, tile in zip(self.tiled_dims, self.tiles, strict=True):
            size = outer[dim]
            outer[dim] = None if size is None or tile is None else -(-size // tile)
        return (*(outer[dim] for dim in self.outer_order or range(len(outer))), *self.tiles)


def _packing(op: Operation) -> _Packing:
    packed_index = int(op.name == "linalg.pack")
    plain = ranked(op.operands[1 - packed_index].type)
    packed = ranked(op.operands[packed_index].type)
    tiles = static_entries(op, "static_inner_tiles")
    return _Packing(plain, packed, packed_index, tiles, integers(op, "inner_dims_pos"), integers(op, "outer_dims_perm"))


def _are_distinct_dims(dims: Sequence[int], rank: int) -> bool:
    return len(set(dims)) == len(dims) and all(0 <= dim < rank for dim in dims)


@rule("linalg.pack", "linalg.unpack")
def _lists_fit(op: Operation) -> Findings:
    packing = _packing(op)
    rank, tiles = packing.plain.rank, packing.tiles
    if tiles.count(None) != (given := len(op.operand_group("inner_tiles"))):
        yield f"has {counted(tiles.count(None), 'dynamic tile')}, but {counted(given, 'operand')} for them"
    if 0 in tiles:
        yield blame(op, "invalid zero tile factor", "static_inner_tiles")
    for name, dims in (("inner_dims_pos", packing.tiled_dims), ("outer_dims_perm", packing.outer_order)):
        if not _are_distinct_dims(dims, rank):
            yield blame(op, f"invalid {name} vector: it must hold distinct dimensions below {rank}", name)
    if len(packing.outer_order) not in (0, rank):
        yield blame(op, f"outer_dims_perm must be a permutation or empty: the rank is {rank}", "outer_dims_perm")
    if len(tiles) != len(packing.tiled_dims):
        found = f"{counted(len(tiles), 'tile')} for {counted(len(packing.tiled_dims), 'dimension')}"
        yield f"tiling factors must equal the number of dimensions to tile, but got {found}"
    yield from _check_types(op, packing)


def _check_types(op: Operation, packing: _Packing) -> Findings:
    plain, packed, index, tiles, _, _ = packing
    padding = op.optional_operand("padding_value") if op.name == "linalg.pack" else None
    if packed.rank != plain.rank + len(tiles):
        message = f"packed rank != (unpacked rank + num tiling factors), got {packed.rank} != {plain.rank + len(tiles)}"
        yield blame(op, message, index, "type-relation")
    for tile, size in zip(tiles, packed.shape[plain.rank :], strict=True):
        if tile != size:
            message = "mismatch in inner tile sizes specified and shape of tiled dimension in the packed type"
            yield blame(op, f"{message}: {size_text(tile)} and {size_text(size)}", index, "type-relation")
    if not shapes_agree(shape := packing.expected_shape(), packed.shape):
        message = f"expected '{TensorType(plain.element, shape)}' for the packed domain value, got '{packed}'"
        yield blame(op, message, index, "type-relation")
    if padding and not may_be_equal(padding.type, plain.element):
        yield blame(op, f"expected padding_value has '{plain.element}' but got: '{padding.type}'", 2, "type-relation")


@context_rule("linalg.pack", "linalg.unpack")
def _tiles_divide(op: Operation, context: Context) -> Findings:
    """Tiles that are operands count here if they are constants."""
    packing = _packing(op)
    operands = iter(op.operand_group("inner_tiles"))
    tiles = [tile or constant_integer(next(operands), context) for tile in packing.tiles]
    if 0 in tiles:
        yield "invalid zero tile factor"
    if op.name == "linalg.unpack" or op.optional_operand("padding_value"):
        return
    for dim, tile in zip(packing.tiled_dims, tiles, strict=True):
        size = packing.plain.shape[dim]
        divisor = tile or packing.packed.shape[packing.outer_order.index(dim) if packing.outer_order else dim]
        if size and divisor and size % divisor:
            cause = f"dimension #{dim} has size {size}, which {divisor} does not divide"
            yield f"invalid tile factor or output size provided: {cause}, and only a padding_value allows partial tiles"
