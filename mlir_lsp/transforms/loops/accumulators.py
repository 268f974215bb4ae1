"""Finds the reductions among a loop's iter_args."""

from typing import NamedTuple

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import FloatType, IntegerType
from mlir_lsp.rewrite.errors import Refusal
from mlir_lsp.transforms.loops.refusals import cannot, name_of, require_nothing_carried

#: Each combining op of arith that both affine.parallel and vector.reduction know, with its name in the latter.
VECTOR_KINDS = {
    "addf": "add",
    "addi": "add",
    "mulf": "mul",
    "muli": "mul",
    "andi": "and",
    "ori": "or",
    "maximumf": "maximumf",
    "minimumf": "minimumf",
}


class Accumulator(NamedTuple):
    argument: Value
    #: The op that combines the argument with one iteration's share. Only the terminator uses its result.
    combiner: Operation

    @property
    def kind(self) -> str:
        return self.combiner.name.removeprefix("arith.")

    @property
    def share(self) -> Value:
        return next(value for value in self.combiner.operands if value is not self.argument)


def accumulators_of(action: str, loop: Operation, may_reorder: bool, permission: str) -> list[Accumulator]:
    """Returns an accumulator for each iter_arg. Reordering changes rounding, so it needs the option `permission`."""
    if not may_reorder:
        require_nothing_carried(action, loop, f"; the option '{permission}' lets a reduction be reordered")
    found = []
    end = loop.body.ops[-1]
    for argument, yielded in zip(loop.body.arguments[1:], end.operands, strict=True):
        op = yielded.defining_op
        is_chain = op is not None and argument.users == [op] and yielded.users == [end]
        is_known = op is not None and op.name.removeprefix("arith.") in VECTOR_KINDS
        if op is None or not (is_chain and is_known and isinstance(argument.type, IntegerType | FloatType)):
            message = f"what it carries in {name_of(argument)} is not a plain reduction of integers or floats"
            raise Refusal(f"{cannot(action, loop)}: {message}", loop.origin)
        found.append(Accumulator(argument, op))
    return found
