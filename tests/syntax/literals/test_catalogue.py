"""Types and attributes of MLIR's own dialects, read through the catalogue."""

import pytest
from support import tool_output

from mlir_lsp.dialects.catalogue import loaders
from mlir_lsp.ir.attributes import DialectAttr, TypeAttr
from mlir_lsp.ir.types import DialectType, element_or_self
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.literals.parser import parse_attribute
from mlir_lsp.syntax.literals.printer import LiteralPrinter

REGISTRY = Registry(loaders())

CANONICAL = [
    "#arith.fastmath<fast>",
    "#arith.overflow<nsw, nuw>",
    "#llvm.fastmath<nnan, ninf>",
    "#gpu<dim z>",
    "#linalg.iterator_type<reduction>",
    '#llvm.di_file<"a.c" in "src">',
    '#llvm.di_subprogram<name = "f", file = <"a.c" in "src">, subprogramFlags = "Virtual|Definition">',
    '#nvvm.target<O = 1, chip = "sm_80">',
    "#xegpu.layout<lane_layout = [2, 8], lane_data = [1, 1]>",
    "vector<2x!llvm.ptr<3>>",
    "memref<2x!ptr.ptr<#ptr.generic_space>>",
]


@pytest.mark.parametrize("text", CANONICAL)
def test_read_and_written_back(text):
    parsed = parse_attribute(text, REGISTRY)
    assert isinstance(
        element_or_self(parsed.value) if isinstance(parsed, TypeAttr) else parsed, DialectAttr | DialectType
    )
    assert LiteralPrinter(REGISTRY).attribute(parsed) == text


def test_mlir_spells_them_the_same():
    listed = f"[{', '.join(CANONICAL)}]"
    flags = ["--allow-unregistered-dialect", "--mlir-print-local-scope"]
    assert listed in tool_output("mlir-opt", flags, f'"a.b"() {{v = {listed}}} : () -> ()')
