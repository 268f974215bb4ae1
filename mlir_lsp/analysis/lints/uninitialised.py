"""The lint for linalg ops that accumulate into an uninitialised tensor."""

from dataclasses import dataclass
from itertools import takewhile

from mlir_lsp.analysis.lints.base import Survey
from mlir_lsp.dialects.shared.destinations import init_positions
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.ir.problems import At, Problem, Reason, at_value

#: The ops whose result holds elements of their first operand, and no others.
_VIEWS = ("tensor.cast", "tensor.collapse_shape", "tensor.expand_shape", "tensor.extract_slice", "tensor.reshape")
_LOOPS = ("scf.for", "affine.for")
_LONGEST_CHAIN = 32


@dataclass(frozen=True)
class Accumulation(Reason):
    #: The op that takes the empty tensor itself, and as which operand.
    user: Operation
    position: int
    #: The op that combines each old element with a new one.
    combiner: str


def applies_to(definition: OpDef) -> bool:
    return definition.dialect == "linalg" and "LinalgOp" in definition.traits


def check(op: Operation, survey: Survey) -> Problem | None:
    for position in init_positions(op) or ():
        if (use := _use_of_empty(op, position, survey)) and (combiner := _combiner(op, position)):
            empty = use[0].operands[use[1]]
            output = op.operands[position]
            assert empty.defining_op is not None
            maker = empty.defining_op.name
            message = (
                f"'{op.name}' accumulates into {output.name}, which is uninitialised: '{maker}' gives a shape but no "
                "values, so the result is undefined; initialise the tensor first, with 'linalg.fill'"
            )
            note = (at_value(empty), f"the contents of {empty.name} are undefined")
            reason = Accumulation(*use, combiner)
            return Problem("uninitialised-accumulator", message, At("operand", position), (note,), reason=reason)
    return None


def _use_of_empty(user: Operation, position: int, survey: Survey) -> tuple[Operation, int] | None:
    """Traces an operand to the use of an empty tensor, through views and the first iteration of loops."""
    reader = user
    for _ in range(_LONGEST_CHAIN):
        value = user.operands[position]
        source = value.owner.parent_op if isinstance(value.owner, Block) else value.owner
        if source is None or not survey.is_sound(source):
            return None
        if source.name == "tensor.empty":
            return user, position
        if source.name == "bufferization.alloc_tensor":
            return None if source.operand_group("copy") else (user, position)
        if source.name in _VIEWS:
            user = source
            position = 0
        elif isinstance(value.owner, Block) and _runs_in_first_iteration(reader, source):
            user = source
            position = len(source.operands) - len(value.owner.arguments) + value.index
        else:
            return None
    return None


def _runs_in_first_iteration(op: Operation, loop: Operation) -> bool:
    return loop in takewhile(lambda ancestor: ancestor.name in _LOOPS, op.ancestors())


def _combiner(op: Operation, position: int) -> str | None:
    """Returns the name of the op that reads this output in the body, or None if none does."""
    # A file without linalg ops does not pay for these.
    from mlir_lsp.dialects.linalg.bodies import implied_body
    from mlir_lsp.dialects.linalg.scalars import Unbuildable

    try:
        body = op.body if op.regions else implied_body(op)
    except Unbuildable:
        return None
    if len(body.arguments) != len(op.operands):
        return None
    return next((user.name for user in body.arguments[position].users if _is_used(user)), None)


def _is_used(op: Operation) -> bool:
    return any(result.users for result in op.results)
