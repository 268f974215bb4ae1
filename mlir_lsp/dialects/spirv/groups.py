"""Rules for the ops that a group of invocations runs together."""

from mlir_lsp.dialects.shared.accessors import named
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import has_readable_types
from mlir_lsp.dialects.spirv import types
from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import IntegerType
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule


def _non_uniform(names: str) -> str:
    return " ".join(f"GroupNonUniform{name}" for name in names.split())


_REDUCTIONS = _non_uniform(
    "FAdd FMax FMin FMul IAdd IMul SMax SMin UMax UMin BitwiseAnd BitwiseOr BitwiseXor LogicalAnd LogicalOr LogicalXor"
)
_SHUFFLES = _non_uniform("Shuffle ShuffleDown ShuffleUp ShuffleXor")
_OTHERS = _non_uniform("Ballot BallotFindLSB BallotFindMSB Broadcast Elect RotateKHR")
_UNIFORM = (
    "GroupBroadcast GroupFAdd GroupFMax GroupFMin GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin "
    "KHR.GroupFMul KHR.GroupIMul"
)


@rule(*named("spirv", f"{_REDUCTIONS} {_SHUFFLES} {_OTHERS} {_UNIFORM}"), when=has_readable_types)
def _scope(op: Operation) -> Findings:
    scope = case_of(op, "execution_scope")
    if scope not in ("Workgroup", "Subgroup"):
        yield f"execution scope must be 'Workgroup' or 'Subgroup', not '{scope}'"


@rule("spirv.GroupBroadcast", when=has_readable_types)
def _broadcast(op: Operation) -> Findings:
    count = types.lanes(op.operands[1].type)
    yield require(count < 4, f"localid is a vector and can have only 2 or 3 components, not {count}")


@rule(*named("spirv", _SHUFFLES), when=has_readable_types)
def _shuffle(op: Operation) -> Findings:
    lane = op.operands[1].type
    if isinstance(lane, IntegerType) and lane.signedness == "s":
        yield "second operand must not be a signed integer"


@context_rule(*named("spirv", f"{_REDUCTIONS} GroupNonUniformRotateKHR"))
def _cluster_size(op: Operation, context: Context) -> Findings:
    size = op.optional_operand("cluster_size")
    if size is None:
        if case_of(op, "group_operation") == "ClusteredReduce":
            yield "cluster size operand must be provided for 'ClusteredReduce' group operation"
        return
    owner = context.owner(size)
    if owner is None or (isinstance(owner, Operation) and not context.is_sound(owner)):
        return
    if not isinstance(owner, Operation) or owner.name != "spirv.Constant":
        yield "cluster size operand must come from a constant op"
    value = constant_integer(size, context)
    if value and value.bit_count() != 1:
        yield f"cluster size operand must be a power of two, not {value}"
