"""Canonicalization: folds constants and identities, takes the branches that are known, and removes dead code.

A fold is registered by its op's dialect. A rewrite that builds ops or moves regions is a pattern here.
"""

from collections.abc import Sequence

from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.interfaces.constants import splat_integer
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.rewrite.greedy import apply_greedily, ops_within
from mlir_lsp.rewrite.patterns import ANY_OP, IN_PLACE, NoMatch, Patterns, Replacement
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.dead_code import erase_unreachable_blocks, holds_plain_code, is_dead, is_marked_loop

PATTERNS = Patterns[Rewriter]()


def canonicalize(rewriter: Rewriter, root: Operation) -> None:
    # Code that never runs may use its own results, which no fold expects. So it goes first.
    _remove_unreachable_blocks(rewriter, root)
    while apply_greedily(rewriter, root, PATTERNS, holds_plain_code) and _remove_unreachable_blocks(rewriter, root):
        pass


def _remove_unreachable_blocks(rewriter: Rewriter, root: Operation) -> bool:
    """Returns whether there were any."""
    ops = (root, *ops_within(root, holds_plain_code))
    holders = (op for op in ops if is_function(op) or op.name == "scf.execute_region")
    regions = [region for op in holders for region in op.regions]
    return sum(erase_unreachable_blocks(rewriter, region) for region in regions) > 0


@PATTERNS.on(ANY_OP, benefit=2)
def _dead_op(rewriter: Rewriter, op: Operation) -> Replacement:
    if not is_dead(op):
        raise NoMatch("it is used, or has an effect")
    rewriter.erase(op)
    return IN_PLACE


def _condition(op: Operation) -> bool:
    number = splat_integer(op.operands[0])
    if number is None:
        raise NoMatch("its condition is not a constant")
    return bool(number)


@PATTERNS.on("scf.if")
def _known_if(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    blocks = op.regions[0 if _condition(op) else 1].blocks
    return rewriter.inline_body(blocks[0]) if blocks else []


@PATTERNS.on("scf.for")
def _loop_that_never_runs(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    lower, upper = (splat_integer(bound, "unsignedCmp" not in op.attributes) for bound in op.operands[:2])
    is_empty = op.operands[0] is op.operands[1] or (lower is not None and upper is not None and lower >= upper)
    if not is_empty or any(map(is_marked_loop, op.walk())):
        raise NoMatch("it may run, or holds an attribute of the user's")
    return op.operand_group("initArgs")


@PATTERNS.on("cf.cond_br")
def _known_branch(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    holds = _condition(op)
    passed = op.operand_group("trueDestOperands" if holds else "falseDestOperands")
    return rewriter.create("cf.br", passed, successors=[op.successors[0 if holds else 1]]).results


@PATTERNS.on("cf.assert")
def _true_assertion(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    if not _condition(op):
        raise NoMatch("it always fails")
    return []
