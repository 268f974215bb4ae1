"""Lowers linalg.pack and linalg.unpack to a linalg.generic that fetches each element of the result."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.accessors import integers
from mlir_lsp.dialects.shared.index_lists import mixed_list
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.rewrite.patterns import Pattern
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.linalg.building import element_of, tabulated
from mlir_lsp.transforms.scf_building import guarded


def _tiling(b: Rewriter, op: Operation, plain: Value) -> tuple[Sequence[int], dict[int, Value]]:
    """Returns the unpacked dimension that each outer dimension stands for, and the tile sizes in their inner order."""
    order = integers(op, "outer_dims_perm") or range(ranked(plain.type).rank)
    return order, dict(zip(integers(op, "inner_dims_pos"), map(b.index, mixed_list(op, "inner_tiles")), strict=True))


def _pack(b: Rewriter, op: Operation) -> Sequence[Value]:
    source = op.operands[0]
    padding = op.optional_operand("padding_value")
    order, tiles = _tiling(b, op, source)
    limits = {dim: b.index(IndexMath(b).size(source, dim)) for dim in tiles if padding}

    def element_at(indices: list[Value]) -> Value:
        place = [indices[order.index(dim)] for dim in range(len(order))]
        for (dim, tile), inner in zip(tiles.items(), indices[len(order) :], strict=True):
            place[dim] = b.binary("arith.addi", b.binary("arith.muli", place[dim], tile), inner)
        if not padding or not limits:
            return element_of(b, source, place)
        tests = [b.compare("slt", place[dim], limit) for dim, limit in limits.items()]
        return guarded(b, tests, lambda: [element_of(b, source, place)], [padding])[0]

    return [tabulated(b, op.operands[1], element_at)]


def _unpack(b: Rewriter, op: Operation) -> Sequence[Value]:
    source, dest = op.operands[:2]
    order, tiles = _tiling(b, op, dest)

    def element_at(indices: list[Value]) -> Value:
        outer = [b.binary("arith.divui", indices[dim], tiles[dim]) if dim in tiles else indices[dim] for dim in order]
        inner = [b.binary("arith.remui", indices[dim], tile) for dim, tile in tiles.items()]
        return element_of(b, source, [*outer, *inner])

    return [tabulated(b, dest, element_at)]


PATTERNS: dict[str, Pattern[Rewriter]] = {"linalg.pack": _pack, "linalg.unpack": _unpack}
