"""Types and attributes of MLIR's own dialects, read through the catalogue."""

import shutil
import subprocess

import pytest

from mlir_lsp.dialects.catalogue import loaders
from mlir_lsp.ir.attributes import DialectAttr, TypeAttr
from mlir_lsp.ir.types import DialectType, element_or_self
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.literals.parser import parse_attribute
from mlir_lsp.syntax.literals.printer import LiteralPrinter

REGISTRY = Registry(loaders())
MLIR_OPT = shutil.which("mlir-opt-22")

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


@pytest.mark.skipif(not MLIR_OPT, reason="needs mlir-opt-22")
def test_mlir_spells_them_the_same():
    listed = f"[{', '.join(CANONICAL)}]"
    command = [MLIR_OPT, "--allow-unregistered-dialect", "--mlir-print-local-scope"]
    result = subprocess.run(command, input=f'"a.b"() {{v = {listed}}} : () -> ()', capture_output=True, text=True)
    assert listed in result.stdout, result.stderr
