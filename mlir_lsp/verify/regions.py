"""Checks the shape of an op's regions: their blocks, labels and terminators."""

from collections.abc import Iterator
from itertools import chain, repeat

from mlir_lsp.ir.operation import READ, Block, Operation, Region, Status
from mlir_lsp.ir.problems import At, NoTerminator, Problem, at_op
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.rules import problem


def has_plain_regions(op: Operation) -> bool:
    """Whether each region has at most one block, with a proper terminator. Then no other check here can fail."""
    groups = op.definition.regions
    wanted = op.definition.traits.get("SingleBlockImplicitTerminator")
    if len(groups) != len(op.regions):
        return False
    for index, region in enumerate(op.regions):
        group = groups[index]
        if region.dedent is not None or group.variadic or not group.min_blocks <= len(region.blocks) <= 1:
            return False
        for block in region.blocks:
            if block.flaws or block.is_broken or not block.ops or group.max_blocks == 0:
                return False
            last = block.ops[-1]
            if last.source.status is not READ or "IsTerminator" not in last.definition.traits:
                return False
            if wanted and last.definition.name not in wanted:
                return False
    return True


def check_text_of_regions(op: Operation) -> Iterator[Problem]:
    """Reports unmatched braces and faulty block labels. This applies to any op, even one that was not read."""
    for region in op.regions:
        if region.dedent is not None:
            message = (
                "expected '{' to begin a region" if region.is_unopened else "this '{' is never closed: expected '}'"
            )
            yield Problem("unmatched-brace", message, At("range", (0, 1), region))
        labels: dict[str | None, Block] = {}
        for block in region.blocks:
            yield from (flaw._replace(at=flaw.at._replace(node=block)) for flaw in block.flaws)
            if block.label and not block.is_broken and labels.setdefault(block.label, block) is not block:
                note = (at_op(labels[block.label]), "previously defined here")
                yield Problem("redefined-block", f"redefinition of block '{block.label}'", at_op(block), (note,))


def is_whole(region: Region) -> bool:
    """Whether the region's arguments and terminators are known. A syntax error, already reported, may hide them."""
    for block in region.blocks:
        if block.is_broken or (block.ops and block.ops[-1].source.status is Status.BROKEN):
            return False
    return region.dedent is None


def check_blocks(op: Operation) -> Iterator[Problem]:
    definition = op.definition
    traits = op.definition.traits
    groups = chain(definition.regions, repeat(definition.regions[-1] if definition.regions else None))
    for index, (region, group) in enumerate(zip(op.regions, groups, strict=False)):
        count = len(region.blocks)
        single = "SingleBlock" in traits or "SingleBlockImplicitTerminator" in traits or "HasOnlyGraphRegion" in traits
        least, most = (group.min_blocks, group.max_blocks) if group else (0, None)
        if count > 1 and single:
            yield problem(op, f"expects region #{index} to have 0 or 1 blocks", code="arity")
        elif count < least or (most is not None and count > most):
            bound = "" if least == most else "at least " if count < least else "at most "
            wanted = bound + counted(least if count < least else most or 0, "block")
            yield problem(op, f"region #{index} must have {wanted}, but has {count}", code="arity")
        elif count > 1 or (definition.known and "NoTerminator" not in traits):
            for block in region.blocks:
                if found := _check_terminator(op, block):
                    yield found


def _check_terminator(op: Operation, block: Block) -> Problem | None:
    if not block.ops:
        notes = [(At(), f"in this '{op.name}'")] if block.label else []
        message = "has an empty block: expect at least a terminator"
        return problem(op, message, at_op(block), "terminator", notes, reason=NoTerminator(block))
    last = block.ops[-1]
    wanted = op.definition.traits.get("SingleBlockImplicitTerminator")
    if wanted and last.name not in wanted and last.definition.known:
        message = f"expects regions to end with '{wanted[0]}', found '{last.name}'"
        return problem(op, message, at_op(last), "terminator", [(At(), f"in this '{op.name}'")])
    if last.definition.known and not last.has_trait("IsTerminator") and not _ends_early(block):
        message = f"block with no terminator: the last op in this block of '{op.name}' is '{last.name}'"
        return Problem(
            "terminator", message, at_op(last), ((At(), f"in this '{op.name}'"),), reason=NoTerminator(block)
        )
    return None


def _ends_early(block: Block) -> bool:
    """Whether a terminator comes just before the last op. That terminator has an error of its own."""
    return len(block.ops) > 1 and block.ops[-2].has_trait("IsTerminator")
