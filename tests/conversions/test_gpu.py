"""Kernels do the same once they are outlined."""

import re
from pathlib import Path

import pytest
from support import mlir_reads, module_of, steps_named
from support.running import output_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.syntax.printer import print_module

PROGRAMS = Path(__file__).parent.parent / "execution" / "programs"


@pytest.mark.parametrize("name", ["gpu", "gpu_barriers"])
def test_outlined_kernels_print_the_same(name):
    source = (PROGRAMS / f"{name}.mlir").read_text()
    module = module_of(source)
    PassManager(module, bundled_registry()).run(steps_named("gpu-kernel-outlining"))
    text = print_module(module, bundled_registry())
    assert "gpu.launch " not in text
    assert output_of(text).splitlines() == re.findall(r"//> (.*)", source)
    assert all(mlir_reads([text]))
