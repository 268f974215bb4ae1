"""Each run of parallel iterators becomes an scf.parallel, and the rest scf.for."""

from collections.abc import Sequence
from itertools import groupby

from mlir_lsp.conversions.linalg_to_loops.loops import Loops
from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.affine import Dim
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX
from mlir_lsp.transforms.scf_building import enter_body, open_loop


class ParallelLoops(Loops):
    @staticmethod
    def suits(op: Operation) -> bool:
        """Whether the parallel loops write distinct elements. An iterator's type alone does not ensure that."""
        iterators, maps = indexing.nest_of(op)
        parallel = {Dim(loop) for loop, kind in enumerate(iterators) if kind == "parallel"}
        return all(parallel <= set(map_.results) for map_ in maps[indexing.input_count(op) :])

    def open_nest(self, bounds: Sequence[Index], iterators: Sequence[indexing.IteratorType]) -> list[Value]:
        counters: list[Value] = []
        zero, one, *limits = self.math.values([0, 1, *bounds])
        for kind, loops in groupby(zip(iterators, limits, strict=True), key=lambda loop: loop[0]):
            upper = [limit for _, limit in loops]
            if kind == "parallel":
                operands = {"lowerBound": [zero] * len(upper), "upperBound": upper, "step": [one] * len(upper)}
                loop = self.rewriter.create("scf.parallel", operands, regions=[Region([Block([INDEX] * len(upper))])])
                counters += enter_body(self.rewriter, loop, "scf.reduce")
            else:
                counters += [open_loop(self.rewriter, [zero, limit, one]) for limit in upper]
        return counters
