"""Frees each buffer after its last use, so that a loop does not pile them up."""

from collections import Counter, defaultdict

from mlir_lsp.conversions.bufferize.buffers import Allocation
from mlir_lsp.conversions.bufferize.liveness import successors
from mlir_lsp.conversions.bufferize.sharing import Sharing, outer_users
from mlir_lsp.dialects.shared.branches import successor_operands
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.graphs import reachable
from mlir_lsp.ir.operation import Block, Operation, Region
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import I32
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.dead_code import erase_unreachable_blocks

FREE = "bufferization.dealloc_tensor"


def prepare_branches(b: Rewriter, region: Region) -> None:
    """Erases unreachable blocks, and splits the edges of conditional branches to make room for copies and frees."""
    erase_unreachable_blocks(b, region)
    arrivals = Counter(successor for block in region.blocks for successor in successors(block))
    for block in list(region.blocks):
        is_shared = any(target.arguments or arrivals[target] > 1 for target in successors(block))
        if is_shared and block.ops[-1].name in ("cf.cond_br", "cf.switch"):
            _split_edges(b, block, block.ops[-1])


def _split_edges(b: Rewriter, block: Block, branch: Operation) -> None:
    edges: list[Block] = []
    b.at(branch)
    for target, passed in zip(branch.successors, successor_operands(branch), strict=False):
        edges.append(b.new_block(edges[-1] if edges else block))
        b.at_end(edges[-1]).branch(target, branch.operands[passed])
    b.set_operands(branch, branch.operands[:1])
    b.set_successors(branch, edges)
    b.set_attributes(branch, {OPERAND_SEGMENTS: DenseArrayAttr(I32, (1, 0, 0))})
    if branch.name == "cf.switch":
        b.set_attributes(branch, {"case_operand_segments": DenseArrayAttr(I32, (0,) * (len(edges) - 1))})


def free_buffers(sharing: Sharing) -> None:
    owned = [allocation for allocation in sharing.allocations if allocation.is_owned and not allocation.has_escaped]
    for allocation, users in [(allocation, outer_users(allocation)) for allocation in owned]:
        _free(sharing, allocation, users)


def _free(sharing: Sharing, allocation: Allocation, users: set[Operation]) -> None:
    b = sharing.rewriter
    home = allocation.first.block
    maker = allocation.first.defining_op
    assert home is not None and home.parent is not None
    predecessors = defaultdict(list)
    for block in home.parent.blocks:
        for successor in successors(block):
            predecessors[successor].append(block)
    in_order = sorted([maker, *users] if maker else users, key=sharing.order.positions.__getitem__)
    last = {op.parent: op for op in in_order if op.parent}
    # The blocks that are entered with the buffer still needed.
    needing = reachable(last, lambda block: () if block is home else predecessors[block]) - {home}
    for block in (home, *filter(needing.__contains__, home.parent.blocks)):
        if any(successor in needing for successor in successors(block)):
            for leaving in successors(block):
                if leaving not in needing and len(predecessors[leaving]) == 1:
                    b.at(leaving.ops[0]).create(FREE, [allocation.first])
        elif block not in allocation.handed_over_by:
            op = last.get(block)
            b.at(op or block.ops[0])
            # The insertions of an scf.forall end up before its terminator.
            if op and not op.has_trait("IsTerminator"):
                b.after(op)
            made = b.create(FREE, [allocation.first])
            if op and op.name == "scf.forall.in_parallel":
                b.at_end(op.body).move(made)
