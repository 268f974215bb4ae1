"""Rules for branches, returns and structured control flow."""

from mlir_lsp.dialects.shared import branches, functions
from mlir_lsp.dialects.shared.accessors import items, named
from mlir_lsp.dialects.shared.expectations import has_readable_types
from mlir_lsp.ir.attributes import DenseElementsAttr
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule

_MERGE = "spirv.mlir.merge"


@rule("spirv.Switch", when=has_readable_types)
def _switch(op: Operation) -> Findings:
    literals = op.optional_attribute("literals", DenseElementsAttr)
    count, targets = literals.type.count if literals else 0, len(op.successors) - 1
    yield require(count == targets, f"number of 'literals' ({count}) should match number of 'targets' ({targets})")
    if literals:
        yield require(literals.type.element is op.operands[0].type, "'selector' type should match 'literals' type")


branches.forwards("spirv.Branch", "targetOperands")
branches.forwards("spirv.BranchConditional", "trueTargetOperands", "falseTargetOperands")
branches.forwards("spirv.Switch", "defaultOperands", "targetOperands")


@rule("spirv.BranchConditional", when=has_readable_types)
def _weights(op: Operation) -> Findings:
    if "branch_weights" in op.attributes:
        weights = [weight.value for weight in items(op, "branch_weights")]
        yield require(len(weights) == 2, "must have exactly two branch weights")
        yield require(any(weights), "branch weights cannot both be zero")


_IN_FUNCTION = (
    "Branch BranchConditional Switch FunctionCall Return ReturnValue Unreachable "
    "mlir.loop mlir.selection mlir.addressof"
)


@context_rule(*named("spirv", _IN_FUNCTION), code="wrong-parent")
def _in_function(op: Operation, context: Context) -> Findings:
    found = context.enclosing("FunctionOpInterface", "SymbolTable")
    if found.missing or (found.op and found.op.has_trait("SymbolTable")):
        yield "must appear in a function-like op's block"


@context_rule("spirv.Return", "spirv.ReturnValue", "spirv.ARM.GraphOutputs")
def _return(op: Operation, context: Context) -> Findings:
    function = context.enclosing("spirv.func", "spirv.ARM.Graph").op
    signature = functions.function_type(function) if function else None
    if function and signature and (function.name == "spirv.func") != op.name.endswith("Outputs"):
        yield functions.check_returned(op, signature, function)


def _holds_only(block: Block, name: str) -> bool:
    return [op.name for op in block.ops] == [name] or not all(op.is_read for op in block.ops)


@rule("spirv.mlir.selection", "spirv.mlir.loop", when=has_readable_types)
def _construct(op: Operation) -> Findings:
    blocks = op.regions[0].blocks
    if not blocks or not all(block.ops and block.ops[-1].is_read for block in blocks):
        return
    yield require(_holds_only(blocks[-1], _MERGE), f"last block must be the merge block with only one '{_MERGE}' op")
    if any(block.ops[-1].name == _MERGE for block in blocks[:-1]):
        yield f"should not have '{_MERGE}' op outside the merge block"
    yield require(len(blocks) > 1, "must have a header block before the merge block")
    if op.name == "spirv.mlir.loop":
        yield require(len(blocks) > 2, "must have a loop header block branched from the entry block")
        entry, header, *rest = blocks
        enters = _holds_only(entry, "spirv.Branch") and header in entry.ops[-1].successors
        yield require(enters, "entry block must only have one 'spirv.Branch' op to the second block")
        yield require(len(rest) > 1, "requires a loop continue block branching to the loop header block")
        loops_back = [header in block.ops[-1].successors for block in rest[:-1]]
        if not loops_back[-1]:
            yield "second to last block must be the loop continue block that branches to the loop header"
        if any(loops_back[:-1]):
            yield "can only have the entry and loop continue block branching to the loop header"
