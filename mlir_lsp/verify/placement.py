"""Where an op may stand: in which parent, where in its block, and under which symbol name."""

from bisect import bisect_right

from mlir_lsp.ir.operation import Operation, Status
from mlir_lsp.ir.problems import At, Problem, at_op
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Finding, context_rule, problem


@context_rule("HasParent")
def has_parent(op: Operation, context: Context) -> Finding:
    region, wanted = op.parent.parent if op.parent else None, op.definition.traits["HasParent"]
    parent = region.parent if region else None
    if region is None or parent is None or parent.definition.name in wanted or not wanted:
        return None
    # An op in a syntax that we do not know may be a misspelling of the right one.
    if not parent.definition.known and region.default_dialect is None:
        return None
    ends_it = op.has_trait("IsTerminator") and op.parent is not None and op.parent.ops[-1] is op
    if ends_it and op.name not in parent.definition.traits.get("SingleBlockImplicitTerminator", [op.name]):
        return None  # The parent says which terminator it wants.
    names = ", ".join(f"'{name}'" for name in wanted)
    message = f"expects parent op {'to be one of ' if len(wanted) > 1 else ''}{names}, but it is in '{parent.name}'"
    return problem(op, message, code="wrong-parent")


@context_rule("IsTerminator")
def ends_its_block(op: Operation, context: Context) -> Finding:
    if op.parent is None or op.parent.ops[-1] is op:
        return None
    ops = op.parent.ops
    following = ops[min(len(ops) - 1, bisect_right(ops, op.local_start, key=lambda other: other.local_start))]
    if following.source.status is Status.BROKEN:
        return None
    return problem(op, "must be the last operation in the parent block", code="terminator")


@context_rule("SymbolOpInterface")
def symbol_is_in_a_table(op: Operation, context: Context) -> Finding:
    parent = op.parent_op
    if op.symbol_name is None or parent is None or not parent.definition.known or parent.has_trait("SymbolTable"):
        return None
    return problem(
        op, f"symbol's parent must have the SymbolTable trait, which '{parent.name}' lacks", code="wrong-parent"
    )


def symbol_is_unique(op: Operation, context: Context) -> Finding:
    name, region = op.symbol_name, op.parent.parent if op.parent else None
    if name is None or region is None or region.parent is None or not region.parent.has_trait("SymbolTable"):
        return None
    context.watch(name)
    first = context.symbols.first(region, name)
    if first is None or first is op:
        return None
    note = (at_op(first), "see existing symbol definition here")
    return Problem("redefined-symbol", f"redefinition of symbol named '{name}'", At("text", f"@{name}"), (note,))


def successors_are_legal(op: Operation) -> Finding:
    for index, block in enumerate(op.successors):
        if block.parent and op.parent and block.parent is not op.parent.parent:
            return problem(op, "branches to a block of another region", At("successor", index), "terminator")
        if block.parent and block.parent.blocks[0] is block:
            notes = [(at_op(block.parent.parent), "in this op")] if block.parent.parent else []
            return problem(
                op,
                "branches to an entry block, which may not have predecessors",
                At("successor", index),
                "terminator",
                notes,
            )
    if op.parent and op.parent.ops[-1] is not op and not op.definition.known:
        return problem(op, "has block successors, so it must terminate its parent block", code="terminator")
    return None
