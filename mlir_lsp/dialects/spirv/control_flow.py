"""Rules for branches, returns and structured control flow."""

from mlir_lsp.dialects.shared import branches, functions
from mlir_lsp.dialects.shared.demands import Demands, demands, items, named
from mlir_lsp.ir.attributes import DenseElementsAttr
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Finding, context_rule

_MERGE = "spirv.mlir.merge"


@demands("spirv", "Switch")
def _switch(op: Operation) -> Demands:
    literals = op.optional_attribute("literals", DenseElementsAttr)
    count, targets = literals.type.count if literals else 0, len(op.successors) - 1
    yield count == targets, f"number of 'literals' ({count}) should match number of 'targets' ({targets})"
    if literals:
        yield literals.type.element is op.operands[0].type, "'selector' type should match 'literals' type"


branches.forwards("spirv.Branch", "targetOperands")
branches.forwards("spirv.BranchConditional", "trueTargetOperands", "falseTargetOperands")
branches.forwards("spirv.Switch", "defaultOperands", "targetOperands")


@demands("spirv", "BranchConditional")
def _weights(op: Operation) -> Demands:
    if "branch_weights" in op.attributes:
        weights = [weight.value for weight in items(op, "branch_weights")]
        yield len(weights) == 2, "must have exactly two branch weights"
        yield any(weights), "branch weights cannot both be zero"


_IN_FUNCTION = (
    "Branch BranchConditional Switch FunctionCall Return ReturnValue Unreachable "
    "mlir.loop mlir.selection mlir.addressof"
)


@context_rule(*named("spirv", _IN_FUNCTION), code="wrong-parent")
def _in_function(op: Operation, context: Context) -> Finding:
    found = context.enclosing("FunctionOpInterface", "SymbolTable")
    if found.missing or (found.op and found.op.has_trait("SymbolTable")):
        return "must appear in a function-like op's block"
    return None


@context_rule("spirv.Return", "spirv.ReturnValue", "spirv.ARM.GraphOutputs")
def _return(op: Operation, context: Context) -> Finding:
    function = context.enclosing("spirv.func", "spirv.ARM.Graph").op
    signature = functions.function_type(function) if function else None
    if function is None or signature is None or (function.name == "spirv.func") == op.name.endswith("Outputs"):
        return None
    receiver = f"enclosing function @{function.symbol_name} returns"
    return functions.check_passed(op, op.operand_types, signature.results, receiver, function)


def _holds_only(block: Block, name: str) -> bool:
    return [op.name for op in block.ops] == [name] or not all(op.is_read for op in block.ops)


@demands("spirv", "mlir.selection mlir.loop")
def _construct(op: Operation) -> Demands:
    blocks = op.regions[0].blocks
    if not blocks or not all(block.ops and block.ops[-1].is_read for block in blocks):
        return
    yield _holds_only(blocks[-1], _MERGE), f"last block must be the merge block with only one '{_MERGE}' op"
    yield all(b.ops[-1].name != _MERGE for b in blocks[:-1]), f"should not have '{_MERGE}' op outside the merge block"
    yield len(blocks) > 1, "must have a header block before the merge block"
    if op.name == "spirv.mlir.loop":
        yield len(blocks) > 2, "must have a loop header block branched from the entry block"
        entry, header, *rest = blocks
        enters = _holds_only(entry, "spirv.Branch") and header in entry.ops[-1].successors
        yield enters, "entry block must only have one 'spirv.Branch' op to the second block"
        yield len(rest) > 1, "requires a loop continue block branching to the loop header block"
        loops_back = [header in block.ops[-1].successors for block in rest[:-1]]
        yield loops_back[-1], "second to last block must be the loop continue block that branches to the loop header"
        yield not any(loops_back[:-1]), "can only have the entry and loop continue block branching to the loop header"
