"""The passes that lower linalg ops on memrefs to loops."""

from collections.abc import Iterator, Sequence

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Option, Pass, Stage, Upstream, remaining
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms import tensor_ops

_WITHOUT_UPSTREAM_LOOPS = ("linalg.softmax", "linalg.pack", "linalg.unpack")
_LOOP_DIALECTS = ("arith", "math", "memref", "scf", "vector")


class _LinalgLowering(Pass):
    dependent_dialects: tuple[str, ...] = _LOOP_DIALECTS
    upstream = Upstream(leaves=_WITHOUT_UPSTREAM_LOOPS)
    applies = staticmethod(tensor_ops.stands_for_loops)


class ConvertLinalgToLoops(_LinalgLowering):
    name = "convert-linalg-to-loops"
    summary = "Lower linalg ops on memrefs to scf.for"
    stages = (Stage(60, "scf", options={"rows-innermost": True}, whole_program_options={"distinct-arguments": True}),)
    upstream = Upstream(after=("lower-affine",), leaves=_WITHOUT_UPSTREAM_LOOPS)

    rows_innermost = Option(False, "Walk the output's rows innermost, where the result is the same", upstream="never")
    distinct_arguments = Option(
        False, "Assume that no caller outside the file passes memrefs that overlap", upstream="never"
    )

    def run_on_all(self, rewriter: Rewriter, roots: Sequence[Operation]) -> None:
        from mlir_lsp.conversions.linalg_to_loops.loops import Loops, convert_linalg_to_loops

        aliases = Aliases(roots[0], self.distinct_arguments) if self.rows_innermost else None
        for root in remaining(roots):
            convert_linalg_to_loops(rewriter, root, Loops, aliases)

    def upstream_gaps(self, root: Operation) -> Iterator[str]:
        from mlir_lsp.conversions.linalg_to_loops.ordering import loop_order

        yield from super().upstream_gaps(root)
        aliases = Aliases(root, self.distinct_arguments)
        ops = (op for op in root.walk() if self.applies(op) and op.name not in _WITHOUT_UPSTREAM_LOOPS)
        if self.rows_innermost and any(order != sorted(order) for order in (loop_order(op, aliases) for op in ops)):
            yield "the reordering of loops"


class ConvertLinalgToAffineLoops(_LinalgLowering):
    name = "convert-linalg-to-affine-loops"
    summary = "Lower linalg ops on memrefs to affine.for"
    dependent_dialects = ("affine", *_LOOP_DIALECTS)
    stages = (Stage(70, "affine"),)

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        from mlir_lsp.conversions.linalg_to_loops.affine_loops import AffineLoops
        from mlir_lsp.conversions.linalg_to_loops.loops import convert_linalg_to_loops

        return convert_linalg_to_loops(rewriter, root, AffineLoops)


class ConvertLinalgToParallelLoops(_LinalgLowering):
    name = "convert-linalg-to-parallel-loops"
    summary = "Lower linalg ops on memrefs to scf.parallel and scf.for"

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        from mlir_lsp.conversions.linalg_to_loops.loops import ParallelLoops, convert_linalg_to_loops

        return convert_linalg_to_loops(rewriter, root, ParallelLoops)


PASSES = (ConvertLinalgToLoops(), ConvertLinalgToAffineLoops(), ConvertLinalgToParallelLoops())
