"""Destination-passing style: an op writes into its init operands, and gives a result for each that is a tensor."""

from mlir_lsp.interfaces.effects import Effect, has_effects
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import MemRefType, TensorType, UnrankedMemRefType, UnrankedTensorType, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_operand

TENSORS = (TensorType, UnrankedTensorType)
MEMREFS = (MemRefType, UnrankedMemRefType)

#: What the operand group of inits is called, by op or by dialect. C++ names it, so no `.td` file tells.
_INIT_GROUPS = {
    "bufferization": ("dest",),
    "linalg": ("outputs", "inits", "init", "output", "dest"),
    "scf": ("outputs",),
    "shard": ("destination",),
    "tensor": ("dest",),
    "vector.transfer_write": ("base",),
}


def init_positions(op: Operation) -> range | None:
    """Returns where the inits are among the operands, or None if the op has no such group that we know."""
    definition = op.definition
    names = _INIT_GROUPS.get(definition.name) or _INIT_GROUPS.get(definition.dialect, ())
    for group in definition.operands:
        if group.name in names:
            return range(len(op.operands))[op.operand_slice(group.name)]
    return None


@has_effects("LinalgOp")
def _writes_inits(op: Operation) -> list[Effect]:
    inits = init_positions(op) or range(len(op.operands))
    memrefs = ((at, value) for at, value in enumerate(op.operands) if isinstance(value.type, MEMREFS))
    return [Effect("write" if at in inits else "read", value) for at, value in memrefs]


@rule("DestinationStyleOpInterface")
def _results_match_inits(op: Operation) -> Findings:
    positions = init_positions(op)
    if positions is None:
        return
    inits = {}
    for position in positions:
        type_ = op.operands[position].type
        if isinstance(type_, TENSORS):
            inits[position] = type_
        elif not isinstance(type_, MEMREFS):
            message = f"expected that operand #{position} is a tensor or a memref, but it has type '{type_}'"
            yield wrong_operand(op, position, message)
    count = sum([isinstance(result.type, TENSORS) for result in op.results])
    if count != len(inits):
        message = (
            f"expected the number of tensor results ({count}) "
            f"to be equal to the number of output tensors ({len(inits)})"
        )
        yield problem(op, message, code="arity", wanted=[*inits.values()])
    for (position, init), result in zip(inits.items(), op.result_types, strict=False):
        if init is not result and not may_be_equal(init, result):
            message = (
                f"expected type of operand #{position} ('{init}') to match type of corresponding result ('{result}')"
            )
            notes = [(At(), f"in this '{op.name}'")]
            yield problem(op, message, At("type", result), "result-type", notes, [*inits.values()])
