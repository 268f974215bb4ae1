"""A structured op on memrefs becomes a nest of affine.for.

Where a dynamic size is no valid affine bound, the nest is of scf.for.
"""

from collections.abc import Sequence

from mlir_lsp.analysis.loops import Counter
from mlir_lsp.conversions.linalg_to_loops.loops import Loops, Place
from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.affine import ZERO, AffineMap, Const
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX
from mlir_lsp.transforms.loops.building import Inputs, correct_roles, create_loop
from mlir_lsp.transforms.scf_building import enter_body


class AffineLoops(Loops):
    access_dialect = "affine"

    @staticmethod
    def suits(op: Operation) -> bool:
        scope = next((outer for outer in op.ancestors() if outer.has_trait("AffineScope")), None)

        def is_valid_bound(memref: Value, dim: int) -> bool:
            is_top_level = op.parent_op is scope or (memref.block is not None and memref.block.parent_op is scope)
            return is_top_level or ranked(memref.type).shape[dim] is not None

        return all(is_valid_bound(op.operands[operand], dim) for operand, dim in indexing.loop_bound_sources(op))

    def lower(self, op: Operation, order: Sequence[int] = ()) -> None:
        body = list(op.walk())
        super().lower(op, order)
        correct_roles(self.rewriter, body)

    def open_nest(self, bounds: Sequence[Index], iterators: Sequence[indexing.IteratorType]) -> list[Value]:
        return list(map(self._open, bounds))

    def _open(self, bound: Index) -> Value:
        inputs = Inputs()
        body = Block([INDEX])
        upper = inputs.applied([Const(bound) if isinstance(bound, int) else inputs.symbol(bound)])
        loop = create_loop(self.rewriter, Counter(body.arguments[0], inputs.applied([ZERO]), upper, 1), Region([body]))
        return enter_body(self.rewriter, loop, "affine.yield")[0]

    def place(self, map_: AffineMap, counters: list[Value]) -> Place:
        return counters, {"map": map_}
