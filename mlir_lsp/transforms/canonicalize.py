"""canonicalize: folds constants and identities, takes the branches that are known, and removes dead code."""

from collections.abc import Sequence

from mlir_lsp.ir.operation import Operation, Region, Value
from mlir_lsp.pipeline.registry import Options
from mlir_lsp.rewrite.rewriter import Pattern, Rewriter
from mlir_lsp.transforms.dead_code import is_dead, is_marked_loop, plain_ops
from mlir_lsp.transforms.folding import FOLDS, integer_of
from mlir_lsp.verify.dominance import Dominators

#: Blocks need not be written in the order in which they run, so a fold can enable one above it.
_MOST_ROUNDS = 10


def run(root: Operation, rewriter: Rewriter, options: Options) -> None:
    before = None
    for _ in range(_MOST_ROUNDS):
        if (ops := list(plain_ops(root))) == before:
            break
        # Code that never runs may use its own results, which no fold expects.
        for op in (root, *ops):
            for region in op.regions if op.has_trait("FunctionOpInterface") or op.name == "scf.execute_region" else ():
                _remove_unreachable(rewriter, region)
        rewriter.apply(_PATTERNS, before := ops)
        remove_dead(rewriter, root)


def remove_dead(rewriter: Rewriter, root: Operation) -> None:
    for op in reversed(list(plain_ops(root))):
        if op.parent is not None and is_dead(op):
            rewriter.erase(op)


def _remove_unreachable(rewriter: Rewriter, region: Region) -> None:
    if len(region.blocks) > 1:
        reaches = Dominators(region).reaches
        for op in [op for block in region.blocks if not reaches(block) for op in reversed(block.ops)]:
            rewriter.erase(op)
        region.blocks, region.dominators = list(filter(reaches, region.blocks)), None


def _fold(rewriter: Rewriter, op: Operation) -> Sequence[Value] | None:
    folded = FOLDS[op.name](op)
    if folded is None or folded is op.result:
        return None
    return [folded if isinstance(folded, Value) else rewriter.constant(folded)]


def _known_if(rewriter: Rewriter, op: Operation) -> Sequence[Value] | None:
    if (condition := integer_of(op.operands[0])) is None:
        return None
    blocks = op.regions[0 if condition else 1].blocks
    return rewriter.inline_body(blocks[0]) if blocks else []


def _loop_that_never_runs(rewriter: Rewriter, op: Operation) -> Sequence[Value] | None:
    lower, upper = (integer_of(bound, "unsignedCmp" not in op.attributes) for bound in op.operands[:2])
    is_empty = op.operands[0] is op.operands[1] or (lower is not None and upper is not None and lower >= upper)
    return op.operand_group("initArgs") if is_empty and not any(map(is_marked_loop, op.walk())) else None


def _known_branch(rewriter: Rewriter, op: Operation) -> Sequence[Value] | None:
    if (condition := integer_of(op.operands[0])) is None:
        return None
    passed = op.operand_group("trueDestOperands" if condition else "falseDestOperands")
    rewriter.create("cf.br", passed, successors=[op.successors[0 if condition else 1]])
    assert op.parent and op.parent.parent
    op.parent.parent.dominators = None
    return []


_PATTERNS: dict[str, Pattern] = {
    **dict.fromkeys(FOLDS, _fold),
    "scf.if": _known_if,
    "scf.for": _loop_that_never_runs,
    "cf.cond_br": _known_branch,
    "cf.assert": lambda _, op: [] if integer_of(op.operands[0]) else None,
}
