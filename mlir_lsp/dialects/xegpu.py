"""The xegpu dialect's syntax."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.index_lists import parse_index_list, print_index_list
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer


@parses_directive("xegpu.OptionalDynamicIndexList")
def _parse_offsets(p: OpParser) -> tuple[list[Use], DenseArrayAttr] | None:
    return parse_index_list(p) if p.at("[") else None


@prints_directive("xegpu.OptionalDynamicIndexList")
def _print_offsets(p: Printer, op: Operation, values: Sequence[Value], static: DenseArrayAttr | None) -> None:
    if static:
        print_index_list(p, values, static)
