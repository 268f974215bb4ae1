"""Structured control flow becomes blocks and branches.

An op's results become the arguments of the block after it, so the code that uses them keeps their names.
"""

from collections.abc import Sequence

from mlir_lsp.interfaces.loops import loop_bounds
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import I32, I64, INDEX, VectorType, dialect_name
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter, discardable_attributes

_PARALLEL = ("scf.parallel", "scf.forall")
_PATTERNS = Patterns[Rewriter]()
_ONE_BLOCK = ("SingleBlock", "SingleBlockImplicitTerminator", "HasOnlyGraphRegion")
#: The pass that removes an op with room for one block only, by the op's dialect.
_REMOVED_BY = {"affine": "lower-affine", "linalg": "convert-linalg-to-loops"}


def check_lowering(root: Operation) -> None:
    """Raises PassError if the new blocks would have nowhere to go."""
    for op in root.walk():
        if op.name == "scf.forall" and op.results:
            raise PassError("'scf.forall' with shared_outs cannot be lowered: bufferize it first", op.origin)
        if (_PATTERNS.for_op(op) or op.name in _PARALLEL) and (holder := op.parent_op):
            goes_too = holder.definition.dialect == "scf" and op is not root
            if not goes_too and _holds_one_block(holder, op):
                remover = _REMOVED_BY.get(holder.definition.dialect)
                cure = f"run {remover} first" if remover else f"lower the '{holder.name}' first"
                cure = "put it in a function" if holder.name == "builtin.module" else cure
                problem = f"'{op.name}' becomes several blocks, but the '{holder.name}' around it holds only one"
                raise PassError(f"{problem}: {cure}", op.origin)


def _holds_one_block(holder: Operation, op: Operation) -> bool:
    groups = zip(holder.regions, holder.definition.regions, strict=False)
    return any(map(holder.has_trait, _ONE_BLOCK)) or any(
        group.max_blocks == 1 for region, group in groups if op.parent and op.parent.parent is region
    )


def convert_scf_to_cf(rewriter: Rewriter, root: Operation) -> list[Operation]:
    """Lowers the scf ops. The region around `root` must have room for more blocks: see `check_lowering`."""
    ops: list[Operation] = []
    for op in list(root.walk()):
        ops += _as_nest(rewriter.at(op), op) if op.name in _PARALLEL else [op]
    # From the end backwards, so that each split moves only the ops up to the split before.
    return _PATTERNS.apply_once(rewriter, reversed(ops))


def _dimensions(rewriter: Rewriter, op: Operation) -> list[list[Value]]:
    """The lower bound, upper bound and step of each dimension. A loop with none gets one of a single trip."""
    rows = [(bounds.lower, bounds.upper, bounds.step) for bounds in loop_bounds(op)]
    if not rows:
        rows = [(0, 1, 1)]
        rewriter.add_argument(op.body, INDEX)
    constants = {n: rewriter.index(n) for n in sorted({n for row in rows for n in row if isinstance(n, int)})}
    return [[constants[n] if isinstance(n, int) else n for n in row] for row in rows]


def _as_nest(rewriter: Rewriter, op: Operation) -> list[Operation]:
    """Replaces a parallel loop by scf.for loops, and gives them outermost first."""
    carried: Sequence[Value] = op.operand_group("initVals") if op.name == "scf.parallel" else []
    loops: list[Operation] = []
    for bounds in _dimensions(rewriter, op):
        body = Block([INDEX, *op.result_types])
        loops.append(rewriter.create("scf.for", [*bounds, *carried], op.result_types, regions=[Region([body])]))
        if len(loops) > 1:
            rewriter.create("scf.yield", loops[-1].results)
        carried = body.arguments[1:]
        rewriter.at_end(body)
    rewriter.set_attributes(loops[0], rewriter.carried_attributes(op, "scf.for"))
    end = op.body.ops[-1]
    rewriter.inline_block(op.body, [loop.body.arguments[0] for loop in loops])
    rewriter.at(end)
    totals = []
    for total, value, region in zip(carried, end.operands, end.regions, strict=False):
        totals += rewriter.inline_body(region.blocks[0], [total, value])
    rewriter.create("scf.yield", totals)
    rewriter.erase(end)
    rewriter.replace(op, loops[0].results)
    return loops


def _open_up(rewriter: Rewriter, op: Operation, *regions: Region) -> Block:
    """Inlines the regions' blocks between the op and the ops after it. Returns the block that now holds those."""
    assert op.parent is not None
    following = rewriter.split_block(op.parent, rewriter.next_op(op), op.result_types)
    for region in reversed(regions):
        rewriter.inline_region(region, op.parent)
    return following


def _loop_attributes(rewriter: Rewriter, loop: Operation) -> dict[str, Attribute]:
    """Returns the attributes for the branch back to the loop's start, where LLVM looks for a loop's annotations."""
    for name, value in discardable_attributes(loop).items():
        if not (dialect_name(value) or "").startswith("llvm."):
            message = f"this loop becomes branches; its attribute '{name}' moves to the branch back to its start"
            rewriter.warn("lost-attribute", message, loop)
    return rewriter.carried_attributes(loop, "cf.br")


@_PATTERNS.on("scf.for")
def _for(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    lower, upper, step, *inits = op.operands
    body = op.body
    end = op.regions[0].blocks[-1].ops[-1]
    following = _open_up(rewriter, op, op.regions[0])
    header = rewriter.new_block(rewriter.block, body.argument_types)
    rewriter.replace_arguments(body, header.arguments)
    counter, *carried = header.arguments
    rewriter.branch(header, [lower, *inits])
    goes_on = rewriter.at_end(header).compare("ult" if "unsignedCmp" in op.attributes else "slt", counter, upper)
    rewriter.branch_if(goes_on, (body, ()), (following, carried))
    stepped = rewriter.at(end).binary("arith.addi", counter, step)
    rewriter.branch(header, [stepped, *end.operands], _loop_attributes(rewriter, op))
    rewriter.erase(end)
    return following.arguments


@_PATTERNS.on("scf.while")
def _while(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    before, after = (region.blocks[0] for region in op.regions)
    test, end = (region.blocks[-1].ops[-1] for region in op.regions)
    following = _open_up(rewriter, op, *op.regions)
    rewriter.branch(before, op.operands)
    rewriter.at(test).branch_if(test.operands[0], (after, test.operands[1:]), (following, test.operands[1:]))
    rewriter.at(end).branch(before, end.operands, _loop_attributes(rewriter, op))
    rewriter.erase(test, end)
    return following.arguments


def _alternatives(rewriter: Rewriter, op: Operation, regions: Sequence[Region]) -> tuple[list[Block], Block]:
    """Inlines regions of which one runs. Returns the entry block of each, and the block where they join."""
    entries = [region.blocks[0] if region.blocks else None for region in regions]
    ends = [block.ops[-1] for region in regions for block in region.blocks if block.ops[-1].name == "scf.yield"]
    following = _open_up(rewriter, op, *regions)
    for end in ends:
        rewriter.at(end).branch(following, end.operands)
        rewriter.erase(end)
    rewriter.at(op)
    return [entry or following for entry in entries], following


@_PATTERNS.on("scf.if")
def _if(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    (then, otherwise), following = _alternatives(rewriter, op, op.regions)
    rewriter.branch_if(op.operands[0], (then, ()), (otherwise, ()))
    return following.arguments


@_PATTERNS.on("scf.execute_region")
def _execute_region(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    (entry,), following = _alternatives(rewriter, op, op.regions)
    rewriter.branch(entry)
    return following.arguments


@_PATTERNS.on("scf.index_switch")
def _index_switch(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    (*cases, default), following = _alternatives(rewriter, op, [*op.regions[1:], op.regions[0]])
    numbers = op.attribute("cases", DenseArrayAttr).values
    attributes: dict[str, Attribute] = {"case_operand_segments": DenseArrayAttr(I32, (0,) * len(cases))}
    if cases:
        attributes["case_values"] = dense.from_values(VectorType(I64, (len(cases),)), numbers)
    flag = rewriter.value("arith.index_cast", op.operands, I64)
    rewriter.create("cf.switch", {"flag": flag}, attributes=attributes, successors=[default, *cases])
    return following.arguments
