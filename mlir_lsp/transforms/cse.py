"""Common subexpression elimination: replaces an op with an equal one that has run before it, and removes dead code."""

from collections.abc import Hashable

from mlir_lsp.interfaces.effects import effects_of, may_write
from mlir_lsp.ir.operation import Block, Operation, Region
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.dead_code import has_only, holds_plain_code, remove_dead_code
from mlir_lsp.verify.dominance import Dominators

Known = dict[Hashable, Operation]

#: The dialects in whose regions an op means the same as outside. In others it may not: `linalg.index`, `gpu.thread_id`.
_TRANSPARENT = ("affine", "scf")


def eliminate_common_subexpressions(rewriter: Rewriter, root: Operation) -> None:
    _share_within(rewriter, root, {})
    remove_dead_code(rewriter, root)


def _share_within(rewriter: Rewriter, op: Operation, known: Known) -> None:
    for region in op.regions if holds_plain_code(op) else ():
        if region.blocks:
            _share_in_region(rewriter, region, known if op.definition.dialect in _TRANSPARENT else {})


def _share_in_region(rewriter: Rewriter, region: Region, known: Known) -> None:
    tree = Dominators(region)
    #: The blocks that dominate the current one, each with the size that `known` had on entering it.
    path: list[tuple[Block, int]] = []

    def leave_block() -> None:
        for _ in range(len(known) - path.pop()[1]):
            known.popitem()

    for block in sorted(filter(tree.reaches, region.blocks), key=lambda block: tree.place[tree.number[block]]):
        while path and not tree.dominates(path[-1][0], block):
            leave_block()
        path.append((block, len(known)))
        _share_in_block(rewriter, block, known)
    while path:
        leave_block()


def _share_in_block(rewriter: Rewriter, block: Block, known: Known) -> None:
    #: The loads since the last op of this block that may write.
    loads: Known = {}
    for op in list(block.ops):
        if not has_only(op, "read") or not _is_expression(op):
            _share_within(rewriter, op, known)
            if loads and may_write(op):
                loads.clear()
        elif (earlier := (loads if effects_of(op) else known).setdefault(_key(op), op)) is not op:
            rewriter.replace(op, earlier.results)


def _is_expression(op: Operation) -> bool:
    # to_buffer declares no effects, but each one returns memory of its own.
    is_allocation = op.name == "bufferization.to_buffer" and "read_only" not in op.attributes
    return bool(op.results) and not (op.regions or op.has_trait("IsTerminator") or is_allocation)


def _key(op: Operation) -> Hashable:
    operands = sorted(op.operands, key=id) if op.has_trait("IsCommutative") else op.operands
    return op.name, tuple(operands), op.result_types, frozenset(op.attributes.items())
