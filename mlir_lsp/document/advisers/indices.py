"""Advice on getting an index from a value of another type."""

from mlir_lsp.document.advice import Advice, advises
from mlir_lsp.document.advisers.operand_kinds import cast_steps, is_unsigned
from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import Problem
from mlir_lsp.ir.types import INDEX, FloatType, IntegerType, TensorType, Type
from mlir_lsp.verify.store import Holder

_LOOPS = ("affine.for", "affine.parallel", "scf.for", "scf.forall", "scf.parallel")


def steps_to_index(type_: Type, unsigned: bool = False) -> list[tuple[str, Type]]:
    """Returns the name and result type of each op that leads to an index, or none if there is no single way."""
    if isinstance(type_, TensorType) and all(size == 1 for size in type_.shape):
        rest = steps_to_index(type_.element, unsigned)
        return [("tensor.extract", type_.element), *rest] if rest or type_.element is INDEX else []
    if isinstance(type_, IntegerType) and type_.signedness:
        return [(f"index.cast{type_.signedness}", INDEX)]
    return cast_steps(type_, INDEX, unsigned)


def wanted_as_index(problem: Problem, op: Operation) -> Value | None:
    """Returns the value that the op needs as an index. None in a cast, where it is the written type that is wrong."""
    operand = op.operands[problem.at.key]
    return operand.target if operand.type is INDEX and not op.has_trait("CastOpInterface") else None


@advises("type-mismatch")
def _needs_index(problem: Problem, node: Holder, _: Part) -> Advice | None:
    if not isinstance(node, Operation) or not (value := wanted_as_index(problem, node)):
        return None
    rule = "a loop's bounds have type 'index'" if node.name in _LOOPS else f"'{node.name}' needs an index here"
    steps = steps_to_index(value.type, is_unsigned(value, node))
    if not steps:
        is_tensor = isinstance(value.type, TensorType)
        return Advice(f"{rule}, which is one number: pick an element with 'tensor.extract'") if is_tensor else None
    text = f"{rule}, so convert {value.name} with " + ", then ".join(f"'{name}'" for name, _ in steps)
    if node.definition.dialect == "affine":
        text += ", outside any loop so that the result is a valid symbol"
    sources = [value.type, *(type_ for _, type_ in steps[:-1])]
    if any(isinstance(type_, FloatType) for type_ in sources):
        text += " (the fraction is dropped, and a NaN or an overflow gives poison)"
    elif isinstance(last := sources[-1], IntegerType):
        text += f" (where an index has fewer than {last.width} bits, a large value overflows)"
    return Advice(text)
