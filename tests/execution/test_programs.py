"""Each program says what it prints, in `//>` comments."""

import re
from pathlib import Path

import pytest
from support import module_of
from support.hiding import with_hidden_constants
from support.mlir_running import printed_by_runner
from support.running import output_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline import planning
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.syntax.printer import print_module

programs = pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("programs/*.mlir")), ids=lambda p: p.stem)


def expected(path):
    return re.findall(r"//> (.*)", path.read_text())


def lines(output):
    return [line.rstrip() for line in re.sub(r"0x[0-9a-f]+", "0x", output).splitlines()]


@programs
def test_runs(path):
    text = path.read_text()
    # A kernel in a gpu.module cannot call the host's clock.
    hidden = text if "gpu.module" in text else with_hidden_constants(text, indices="affine." not in text)
    assert lines(output_of(hidden)) == expected(path)


@programs
def test_mlir_runner_prints_the_same_from_our_lowering(path):
    module = module_of(path.read_text())
    list(planning.lower(PassManager(module, bundled_registry())))
    assert lines(printed_by_runner(print_module(module, bundled_registry()))) == expected(path)
