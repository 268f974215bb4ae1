"""Rules about an op's position: its parent, its place in its block, its symbol name and its successors."""

from bisect import bisect_right
from collections.abc import Iterator

from mlir_lsp.ir.operation import Operation, Status
from mlir_lsp.ir.problems import At, Problem, at_op
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, require


@context_rule("HasParent", code="wrong-parent")
def has_parent(op: Operation, context: Context) -> Findings:
    region = op.parent.parent if op.parent else None
    wanted = op.definition.traits["HasParent"]
    parent = region.parent if region else None
    if region is None or parent is None or parent.definition.name in wanted or not wanted:
        return
    # An op in a syntax that we do not know may be a misspelling of the right one.
    if not parent.definition.known and region.default_dialect is None:
        return
    ends_it = op.has_trait("IsTerminator") and op.parent is not None and op.parent.ops[-1] is op
    if ends_it and op.name not in parent.definition.traits.get("SingleBlockImplicitTerminator", [op.name]):
        return  # The parent reports which terminator it wants.
    names = ", ".join(f"'{name}'" for name in wanted)
    yield f"expects parent op {'to be one of ' if len(wanted) > 1 else ''}{names}, but it is in '{parent.name}'"


@context_rule("IsTerminator", code="terminator")
def ends_its_block(op: Operation, context: Context) -> Findings:
    if op.parent is not None and op.parent.ops[-1] is not op:
        ops = op.parent.ops
        following = ops[min(len(ops) - 1, bisect_right(ops, op.local_start, key=lambda other: other.local_start))]
        yield require(following.source.status is Status.BROKEN, "must be the last operation in the parent block")


@context_rule("SymbolOpInterface", code="wrong-parent")
def symbol_is_in_a_table(op: Operation, context: Context) -> Findings:
    parent = op.parent_op
    if op.symbol_name is not None and parent and parent.definition.known and not parent.has_trait("SymbolTable"):
        yield f"symbol's parent must have the SymbolTable trait, which '{parent.name}' lacks"


def check_symbol_is_unique(op: Operation, context: Context) -> list[Problem]:
    name = op.symbol_name
    region = op.parent.parent if op.parent else None
    if name is None or region is None or region.parent is None or not region.parent.has_trait("SymbolTable"):
        return []
    context.watch(name)
    first = context.symbols.first(region, name)
    if first is None or first is op:
        return []
    note = (at_op(first), "see existing symbol definition here")
    return [Problem("redefined-symbol", f"redefinition of symbol named '{name}'", At("text", f"@{name}"), (note,))]


def check_successors(op: Operation) -> Iterator[Problem]:
    for index, block in enumerate(op.successors):
        if block.parent and op.parent and block.parent is not op.parent.parent:
            yield problem(op, "branches to a block of another region", At("successor", index), "terminator")
        if block.parent and block.parent.blocks[0] is block:
            notes = [(at_op(block.parent.parent), "in this op")] if block.parent.parent else []
            message = "branches to an entry block, which may not have predecessors"
            yield problem(op, message, At("successor", index), "terminator", notes)
    if op.parent and op.parent.ops[-1] is not op and not op.definition.known:
        yield problem(op, "has block successors, so it must terminate its parent block", code="terminator")
