"""affine-parallelize: an affine.for whose iterations are independent becomes an affine.parallel."""

from collections.abc import Sequence
from functools import partial

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.loops import counter_of
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I32, TensorType
from mlir_lsp.pipeline.registry import Options
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops.accumulators import Accumulator, accumulators_of
from mlir_lsp.transforms.loops.driver import LoopPass, Rewrite, all_loops
from mlir_lsp.transforms.loops.refusals import require_independent

_ACTION = "parallelize {}"


def _plan(loop: Operation, options: Options, aliases: Aliases) -> Rewrite:
    accumulators = accumulators_of(_ACTION, loop, options, "parallel-reductions")
    require_independent(_ACTION, loop, aliases)
    return partial(_parallelize, loop=loop, accumulators=accumulators, most_nested=options["max-nested"])


def _parallelize(rewriter: Rewriter, loop: Operation, accumulators: Sequence[Accumulator], most_nested: int) -> None:
    if 0 <= most_nested <= sum(op.name == "affine.parallel" for op in loop.ancestors()):
        return
    counter, body, inits = counter_of(loop), loop.body, loop.operand_group("inits")
    arith = rewriter.registry.dialect("arith")
    kinds = [IntegerAttr(arith.enums["AtomicRMWKind"].cases[each.kind]) for each in accumulators] if arith else []
    attributes: dict[str, Attribute] = {
        "reductions": ArrayAttr(tuple(kinds)),
        "steps": ArrayAttr((IntegerAttr(counter.step),)),
    }
    for side, bound in ("lower", counter.lower), ("upper", counter.upper):
        attributes[f"{side}BoundsMap"] = bound.map
        attributes[f"{side}BoundsGroups"] = dense.from_values(TensorType(I32, (1,)), [len(bound.map.results)])
    rewriter.set_operands(body.ops[-1], [each.share for each in accumulators])
    for each in accumulators:
        rewriter.erase(each.combiner)
    del body.arguments[1:]
    operands, regions = [*counter.lower.operands, *counter.upper.operands], [rewriter.take_region(loop)]
    made = rewriter.create_in_place_of(loop, "affine.parallel", operands, loop.result_types, attributes, regions)
    totals = zip(accumulators, inits, made.results, strict=True)
    rewriter.replace(loop, [rewriter.binary(each.combiner.name, init, total) for each, init, total in totals])


_PASS = LoopPass(_plan, lambda root, _: all_loops(root))
check, run_together = _PASS.check, _PASS.run_together
