"""Bugs and leftovers that MLIR accepts. A lint is one module here, and one row of `LINTS`."""

from mlir_lsp.analysis.lints import empty_loops, out_of_bounds, shape_mismatch, uninitialised, unused
from mlir_lsp.analysis.lints.base import Lint

LINTS = (
    Lint("out-of-bounds", out_of_bounds.applies_to, out_of_bounds.check),
    Lint("shape-mismatch", shape_mismatch.applies_to, shape_mismatch.check),
    Lint("uninitialised-accumulator", uninitialised.applies_to, uninitialised.check),
    Lint("unused-result", unused.applies_to, unused.check),
    Lint("empty-loop", empty_loops.applies_to, empty_loops.check),
)
