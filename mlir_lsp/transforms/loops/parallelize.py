"""Parallelization: an affine.for whose iterations are independent becomes an affine.parallel."""

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.loops import counter_of
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I32, TensorType
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops.accumulators import Accumulator, accumulators_of
from mlir_lsp.transforms.loops.refusals import require_independent

_ACTION = "parallelize {}"


def check_parallelization(loop: Operation, with_reductions: bool, aliases: Aliases) -> list[Accumulator]:
    """Returns the loop's reductions. Raises Refusal if its iterations depend on one another in any other way."""
    accumulators = accumulators_of(_ACTION, loop, with_reductions, "parallel-reductions")
    require_independent(_ACTION, loop, aliases)
    return accumulators


def parallelize(rewriter: Rewriter, loop: Operation, with_reductions: bool, aliases: Aliases) -> Operation:
    """Replaces the loop, and returns the affine.parallel."""
    accumulators = check_parallelization(loop, with_reductions, aliases)
    rewriter.at(loop)
    counter = counter_of(loop)
    body = loop.body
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
    rewriter.erase(*(each.combiner for each in accumulators))
    rewriter.erase_arguments(body, body.arguments[1:])
    operands = [*counter.lower.operands, *counter.upper.operands]
    regions = [rewriter.take_region(loop)]
    made = rewriter.create_in_place_of(loop, "affine.parallel", operands, loop.result_types, attributes, regions)
    totals = zip(accumulators, loop.operand_group("inits"), made.results, strict=True)
    rewriter.replace(loop, [rewriter.binary(each.combiner.name, init, total) for each, init, total in totals])
    return made
