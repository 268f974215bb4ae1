"""Rules for the ops that a group of invocations runs together."""

from mlir_lsp.dialects.shared.demands import Demands, demands, named
from mlir_lsp.dialects.spirv import types, words
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import IntegerType
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Finding, context_rule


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


@demands("spirv", f"{_REDUCTIONS} {_SHUFFLES} {_OTHERS} {_UNIFORM}")
def _scope(op: Operation) -> Demands:
    scope = words.word(op, "execution_scope")
    yield scope in ("Workgroup", "Subgroup"), f"execution scope must be 'Workgroup' or 'Subgroup', not '{scope}'"


@demands("spirv", "GroupBroadcast")
def _broadcast(op: Operation) -> Demands:
    count = types.lanes(op.operands[1].type)
    yield count < 4, f"localid is a vector and can have only 2 or 3 components, not {count}"


@demands("spirv", _SHUFFLES)
def _shuffle(op: Operation) -> Demands:
    lane = op.operands[1].type
    yield not (isinstance(lane, IntegerType) and lane.signedness == "s"), "second operand must not be a signed integer"


@context_rule(*named("spirv", f"{_REDUCTIONS} GroupNonUniformRotateKHR"))
def _cluster_size(op: Operation, context: Context) -> Finding:
    size = op.optional_operand("cluster_size")
    if size is None:
        is_needed = words.word(op, "group_operation") == "ClusteredReduce"
        return "cluster size operand must be provided for 'ClusteredReduce' group operation" if is_needed else None
    owner = context.owner(size)
    if owner is None or (isinstance(owner, Operation) and not context.is_sound(owner)):
        return None
    if not isinstance(owner, Operation) or owner.name != "spirv.Constant":
        return "cluster size operand must come from a constant op"
    value = context.constant_integer(size)
    return f"cluster size operand must be a power of two, not {value}" if value and value.bit_count() != 1 else None
