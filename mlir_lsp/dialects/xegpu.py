"""The xegpu dialect."""

import math
from collections.abc import Sequence

from mlir_lsp.dialects.shared.expectations import equal, has_readable_types
from mlir_lsp.dialects.shared.index_lists import parse_index_list, print_index_list
from mlir_lsp.ir.attributes import DenseArrayAttr, DialectAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import VectorType
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import Findings, require, rule


@parses_directive("xegpu.OptionalDynamicIndexList")
def _parse_offsets(p: OpParser) -> tuple[list[Use], DenseArrayAttr] | None:
    return parse_index_list(p) if p.at("[") else None


@prints_directive("xegpu.OptionalDynamicIndexList")
def _print_offsets(p: Printer, op: Operation, values: Sequence[Value], static: DenseArrayAttr | None) -> None:
    if static:
        print_index_list(p, values, static)
    elif values:
        raise Unreadable


@rule("xegpu.dpas", when=has_readable_types)
def _multiply(op: Operation) -> Findings:
    if accumulator := op.optional_operand("acc"):
        yield equal("acc", accumulator.type, op.result.type)
    left, right, result = (t.shape for t in (*op.operand_types[:2], op.result.type) if isinstance(t, VectorType))
    if len(left) == len(right) == len(result) == 1:
        return
    if not (len(left) == len(result) == 2 and len(right) > 1):
        yield "expects lhs and result to be 2D vectors, and rhs 2D or 3D"
    # A third dimension packs several rows together.
    rows = math.prod(right[::2])
    for letter, one, other in (("K", left[1], rows), ("M", left[0], result[0]), ("N", right[1], result[1])):
        yield require(one == other, f"{letter}-dimension mismatch: {one} and {other}")


@hooks.verifier("#xegpu.layout")
def _verify_layout(layout: DialectAttr) -> str | None:
    ranks = {name: len(held.values) for name, held in layout.parameters if isinstance(held, DenseArrayAttr)}
    for data, grid in (("sg_data", "sg_layout"), ("lane_data", "lane_layout")):
        if data in ranks and grid not in ranks:
            return f"expected {grid} being used with {data}"
    if len(set(ranks.values())) > 1:
        return f"expected {' and '.join(ranks)} to have the same rank"
    return None
