"""A structured op on memrefs becomes a nest of scf.for, or of scf.parallel and scf.for."""

from collections.abc import Sequence
from itertools import groupby

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.conversions import lower_affine
from mlir_lsp.conversions.linalg_to_loops.ordering import loop_order
from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.affine import AffineMap, Dim
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX, MemRefType
from mlir_lsp.rewrite.patterns import IN_PLACE, NoMatch, Patterns, Replacement
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.linalg.building import payload
from mlir_lsp.transforms.linalg.softmax import decompose_softmax
from mlir_lsp.transforms.scf_building import enter_body, open_loop
from mlir_lsp.transforms.tensor_ops import stands_for_loops

#: The indices of an access, and its attributes.
Place = tuple[list[Value], dict[str, AffineMap]]


def convert_linalg_to_loops(
    rewriter: Rewriter, root: Operation, style: "type[Loops]", aliases: Aliases | None = None
) -> list[Operation]:
    """Builds loops of the kind `style`. With `aliases`, they are reordered where that is safe and quicker."""
    math = IndexMath(rewriter, root)

    def lower(rewriter: Rewriter, op: Operation) -> Replacement:
        if not stands_for_loops(op):
            raise NoMatch("it has a tensor among its operands")
        for step in decompose_softmax(rewriter, op) if op.name == "linalg.softmax" else [op]:
            if stands_for_loops(step):
                loops = (style if style.suits(step) else Loops)(rewriter.at(step), math)
                loops.lower(step, loop_order(step, aliases) if aliases else ())
            else:
                math.note(step)
        return IN_PLACE

    return math.rewrite_in_order(Patterns({"LinalgOp": lower, "linalg.softmax": lower}), payload(root))


class Loops:
    """Builds a nest of scf.for for one op. Subclasses build other kinds of loop."""

    access_dialect = "memref"

    def __init__(self, rewriter: Rewriter, math: IndexMath) -> None:
        self.rewriter = rewriter
        self.math = math

    @staticmethod
    def suits(op: Operation) -> bool:
        return True

    def lower(self, op: Operation, order: Sequence[int] = ()) -> None:
        iterators, maps = indexing.nest_of(op)
        # A linalg.index is a valid affine symbol, and the counter that takes its place is not.
        lower_affine.release(self.rewriter, (inner.result for inner in op.body.ops if inner.name == "linalg.index"))
        bounds = [self.math.size(op.operands[operand], dim) for operand, dim in indexing.loop_bound_sources(op)]
        order = list(order or range(len(bounds)))
        opened = self.open_nest([bounds[dim] for dim in order], [iterators[dim] for dim in order])
        counters = [opened[order.index(dim)] for dim in range(len(order))]
        places = [self.place(map_, counters) for map_ in maps]
        for argument, operand, place in zip(op.body.arguments, op.operands, places, strict=False):
            if argument.users:
                self.rewriter.replace_value(argument, self._element(operand, place))
        *body, end = op.body.ops
        for inner in body:
            if inner.name == "linalg.index":
                self.rewriter.replace(inner, [counters[inner.attribute("dim", IntegerAttr).value]])
            else:
                self.rewriter.move(inner)
        first = indexing.input_count(op)
        for value, output, (indices, attributes) in zip(end.operands, op.operands[first:], places[first:], strict=True):
            self.rewriter.create(f"{self.access_dialect}.store", [value, output, *indices], (), attributes)
        self.rewriter.erase(op)

    def _element(self, operand: Value, place: Place) -> Value:
        if not isinstance(operand.type, MemRefType):
            return operand
        return self.rewriter.value(f"{self.access_dialect}.load", [operand, *place[0]], operand.type.element, place[1])

    def open_nest(self, bounds: Sequence[Index], iterators: Sequence[indexing.IteratorType]) -> list[Value]:
        """Builds the loops, leaves the insertion point in the innermost, and returns the counters."""
        ranges = [self.math.values([0, bound, 1]) for bound in bounds]
        return [open_loop(self.rewriter, operands) for operands in ranges]

    def place(self, map_: AffineMap, counters: list[Value]) -> Place:
        return self.math.apply(map_, counters), {}


class ParallelLoops(Loops):
    """Each run of parallel iterators becomes an scf.parallel, and the rest scf.for."""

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
