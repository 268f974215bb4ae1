"""Affine ops become scf, memref, vector and arith ops."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice

from mlir_lsp.analysis.loops import counter_of, counters_of
from mlir_lsp.dialects.affine.loop_syntax import reduction_kinds
from mlir_lsp.dialects.arith import reductions
from mlir_lsp.dialects.shared.index_lists import mixed
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.affine import AffineMap, IntegerSet
from mlir_lsp.ir.attributes import TRUE, DenseArrayAttr, FloatAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX, FloatType, Type
from mlir_lsp.rewrite.casts import CAST
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.vector.building import signless

#: Each access, with the op that it becomes. In both, the indices come last.
_ACCESSES = {
    "affine.load": "memref.load",
    "affine.store": "memref.store",
    "affine.vector_load": "vector.load",
    "affine.vector_store": "vector.store",
    "affine.prefetch": "memref.prefetch",
}
_NEED_AFFINE_INDICES = (*_ACCESSES, "affine.for", "affine.if", "affine.parallel", "affine.dma_start", "affine.dma_wait")


def check_lowering(root: Operation) -> None:
    """Raises PassError if an affine op that stays would be left with an index that arith computes."""
    if root.name != "affine.apply" or not root.parent_op or root.parent_op.has_trait("AffineScope"):
        return
    for user in root.result.users:
        if user.name in _NEED_AFFINE_INDICES or user.name == "affine.apply":
            message = f"'{user.name}' needs {root.result.name} to stay an affine index: lower the loop around them both"
            raise PassError(message, root.origin)


def lower_affine(rewriter: Rewriter, root: Operation) -> list[Operation]:
    check_lowering(root)
    lowering = _Lowering(rewriter, root)
    methods = {
        **dict.fromkeys(_ACCESSES, lowering.access),
        "affine.apply": lowering.apply,
        "affine.min": lowering.extreme,
        "affine.max": lowering.extreme,
        "affine.for": lowering.loop,
        "affine.parallel": lowering.parallel,
        "affine.if": lowering.conditional,
        "affine.dma_start": lowering.dma_start,
        "affine.dma_wait": lowering.dma_wait,
        "affine.linearize_index": lowering.linearize,
        "affine.delinearize_index": lowering.delinearize,
    }
    patterns = Patterns[Rewriter](dict.fromkeys(methods, lambda _, op: methods[op.name](op)))
    return lowering.math.rewrite_in_order(patterns, root.walk())


def release(rewriter: Rewriter, values: Iterable[Value]) -> None:
    """Lowers the ops that need the values, or what is computed from them, to stay valid affine indices."""
    pending = list(values)
    derived = set(pending)
    users: dict[Operation, None] = {}
    while pending:
        for user in pending.pop().users:
            if user not in users:
                users[user] = None
                derived.update(user.results)
                pending += user.results
    with rewriter.insertion_guard():
        for user in users:
            if user.name in _NEED_AFFINE_INDICES and user.parent and not derived.isdisjoint(_indices_of(user)):
                lower_affine(rewriter, user)


def _indices_of(op: Operation) -> list[Value]:
    if op.name in _ACCESSES:
        return op.operand_group("indices")
    return op.operands[: len(op.operands) - len(op.results)] if op.name == "affine.for" else op.operands


class _Lowering:
    def __init__(self, rewriter: Rewriter, root: Operation) -> None:
        self.rewriter = rewriter
        self.math = IndexMath(rewriter, root)

    def apply(self, op: Operation) -> Sequence[Value]:
        return self.math.apply(op.attribute("map", AffineMap), op.operands)

    def extreme(self, op: Operation) -> Sequence[Value]:
        return [self._combined("arith.minsi" if op.name == "affine.min" else "arith.maxsi", self.apply(op))]

    def _combined(self, op_name: str, values: Sequence[Value]) -> Value:
        if not values:
            raise PassError("a minimum or maximum of no expressions has no value", self.rewriter.origin)
        return reduce(partial(self.rewriter.binary, op_name), values)

    def _indices(self, op: Operation, attribute: str, operands: Iterator[Value]) -> list[Value]:
        """Builds the results of the map in `attribute`, taking as many operands as it has inputs."""
        map_ = op.attribute(attribute, AffineMap)
        return self.math.apply(map_, list(islice(operands, map_.dims + map_.symbols)))

    def access(self, op: Operation) -> Sequence[Value]:
        indices = self.math.apply(op.attribute("map", AffineMap), op.operand_group("indices"))
        operands = [*op.operands[: op.operand_slice("indices").start], *indices]
        flags = {name: op.attributes[name] for name in op.definition.attributes if name != "map"}
        return self.rewriter.create_in_place_of(op, _ACCESSES[op.name], operands, op.result_types, flags).results

    def dma_start(self, op: Operation) -> Sequence[Value]:
        rest = iter(op.operands)
        maps = ("src_map", "dst_map", "tag_map")
        source, target, tag = ([next(rest), *self._indices(op, name, rest)] for name in maps)
        return self.rewriter.create("memref.dma_start", [*source, *target, next(rest), *tag, *rest]).results

    def dma_wait(self, op: Operation) -> Sequence[Value]:
        rest = iter(op.operands)
        return self.rewriter.create("memref.dma_wait", [next(rest), *self._indices(op, "tag_map", rest), *rest]).results

    def loop(self, op: Operation) -> Sequence[Value]:
        counter = counter_of(op)
        lower = self.math.apply(*counter.lower)
        upper = self.math.apply(*counter.upper)
        bounds = self._combined("arith.maxsi", lower), self._combined("arith.minsi", upper)
        return self._structured(op, "scf.for", [*bounds, self.math.value(counter.step), *op.operand_group("inits")])

    def conditional(self, op: Operation) -> Sequence[Value]:
        condition = op.attribute("condition", IntegerSet)
        tests = []
        for expr, is_equality in condition.constraints:
            value = self.math.expression(expr, condition.dims, op.operands)
            tests.append(self.math.compare("eq" if is_equality else "sge", value, 0))
        return self._structured(op, "scf.if", [self._combined("arith.andi", tests or [self.rewriter.constant(TRUE)])])

    def _structured(self, op: Operation, op_name: str, operands: Sequence[Value]) -> Sequence[Value]:
        regions = [self.rewriter.take_region(op, index) for index in range(len(op.regions))]
        made = self.rewriter.create_in_place_of(op, op_name, operands, op.result_types, regions=regions)
        for end in (block.ops[-1] for region in regions for block in region.blocks):
            self.rewriter.at(end).create_in_place_of(end, "scf.yield", end.operands)
            self.rewriter.erase(end)
        return made.results

    def parallel(self, op: Operation) -> Sequence[Value]:
        rewriter = self.rewriter
        counters = counters_of(op)
        lower = [self._combined("arith.maxsi", self.math.apply(*counter.lower)) for counter in counters]
        upper = [self._combined("arith.minsi", self.math.apply(*counter.upper)) for counter in counters]
        steps = self.math.values(counter.step for counter in counters)
        if not steps:
            # An scf.parallel needs a dimension.
            lower, upper, steps = ([self.math.value(number)] for number in (0, 1, 1))
            rewriter.add_argument(op.body, INDEX)
        kinds = reduction_kinds(op)
        types = [signless(type_) for type_ in op.result_types]
        inits = [self._identity(kind, type_) for kind, type_ in zip(kinds, types, strict=True)]
        groups = {"lowerBound": lower, "upperBound": upper, "step": steps, "initVals": inits}
        made = rewriter.create_in_place_of(op, "scf.parallel", groups, types, regions=[rewriter.take_region(op)])
        cast = partial(rewriter.cast_to, CAST)
        results = list(map(cast, made.results, op.result_types))
        end = made.body.ops[-1]
        rewriter.at(end)
        reduced = list(map(cast, end.operands, types))
        rewriter.create("scf.reduce", reduced, regions=list(map(self._combining_region, kinds, types)))
        rewriter.erase(end)
        return results

    def _identity(self, kind: str, type_: Type) -> Value:
        # As in MLIR, a sum of no floats is 0.0.
        if kind == "addf" and isinstance(type_, FloatType):
            return self.rewriter.constant(FloatAttr(0, type_))
        start = reductions.identity(kind, type_)
        if start is None:
            message = f"the reduction '{kind}' of '{type_}' cannot be lowered: it has no value to start from"
            raise PassError(message, self.rewriter.origin)
        return self.rewriter.constant(start)

    def _combining_region(self, kind: str, type_: Type) -> Region:
        block = Block([type_, type_])
        with self.rewriter.insertion_guard() as rewriter:
            combined = rewriter.at_end(block).value(reductions.combiner(kind), block.arguments, type_)
            rewriter.create("scf.reduce.return", [combined])
        return Region([block])

    def _strides(self, op: Operation, count: int) -> list[Index]:
        """Returns the strides of the op's basis. Its outermost bound may be left out, and is not needed."""
        basis = mixed(op.operand_group("dynamic_basis"), op.attribute("static_basis", DenseArrayAttr))
        return self.math.strides(basis if len(basis) == count else [1, *basis])

    def linearize(self, op: Operation) -> Sequence[Value]:
        indices = op.operand_group("multi_index")
        zero: Index = 0
        terms = map(self.math.multiply, indices, self._strides(op, len(indices)))
        return [self.math.value(reduce(self.math.add, terms, zero))]

    def delinearize(self, op: Operation) -> Sequence[Value]:
        rest = op.operands[0]
        results = []
        for place, stride in enumerate(self._strides(op, len(op.results))[:-1]):
            # Only the first remainder is taken of a number that may be negative.
            results.append(
                self.math.binary("arith.divsi", rest, stride) if place else self.math.divide("floordiv", rest, stride)
            )
            rest = self.math.binary("arith.remsi", rest, stride) if place else self.math.divide("mod", rest, stride)
        return [*results, rest][: len(op.results)]
