"""Rules for the ops that read, write and move elements."""

from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.sizes import add_indices_rule
from mlir_lsp.interfaces.effects import has_effect
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem, at_op
from mlir_lsp.ir.types import INDEX, FloatType, IntegerType, MemRefType, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_operand

_FLOAT_KINDS = frozenset({"addf", "maximumf", "minimumf", "mulf"})
_INTEGER_KINDS = frozenset({"addi", "andi", "maxs", "maxu", "mins", "minu", "muli", "ori", "xori"})


add_indices_rule(0, "memref.load", "memref.prefetch", "memref.dma_wait")
add_indices_rule(1, "memref.store", "memref.atomic_rmw")


@rule("memref.atomic_rmw")
def _atomic_kind(op: Operation) -> Findings:
    kind = case_of(op, "kind")
    type_ = op.operands[0].type
    if kind in _FLOAT_KINDS and not isinstance(type_, FloatType):
        yield wrong_operand(op, 0, f"with kind '{kind}' expects a floating-point type, but got '{type_}'")
    if kind in _INTEGER_KINDS and not isinstance(type_, IntegerType):
        yield wrong_operand(op, 0, f"with kind '{kind}' expects an integer type, but got '{type_}'")


@rule("memref.generic_atomic_rmw")
def _atomic_body(op: Operation) -> Findings:
    arguments = op.body.argument_types if op.regions[0].blocks else ()
    if len(arguments) != 1:
        yield problem(op, f"expected single number of entry block arguments, but got {len(arguments)}", code="arity")
    if not may_be_equal(arguments[0], op.result.type):
        message = f"expected block argument of the same type as the result ('{op.result.type}'), not '{arguments[0]}'"
        yield problem(op, message, code="type-relation")
    for inner in op.walk():
        if inner is not op and has_effect(inner):
            message = f"body of '{op.name}' should contain only operations with no side effects, not '{inner.name}'"
            yield Problem("invalid-op", message, at_op(inner))


@rule("memref.dma_start")
def _dma_start(op: Operation) -> Findings:
    """The operands are source[indices], destination[indices], a count, tag[indices], and maybe two for strides."""
    types, roles = op.operand_types, list[str | None]()
    for role, counted in (("source", False), ("destination", True), ("tag", False)):
        position = len(roles)
        if position >= len(types):
            yield problem(op, f"expected at least {position + 1} operands, to reach the {role}", code="arity")
        buffer = types[position]
        if not isinstance(buffer, MemRefType):
            message = f"expected {role} to be of memref type, but operand #{position} has type '{buffer}'"
            yield wrong_operand(op, position, message)
            return
        roles += [None, *[f"{role} indices"] * buffer.rank, *["num elements"] * counted]
    if len(types) not in (len(roles), len(roles) + 2):
        message = f"incorrect number of operands: expected {len(roles)}, or 2 more with a stride, but got {len(types)}"
        yield problem(op, message, code="arity")
    roles += ["stride and num elements per stride"] * 2
    for position, (needs_index, type_) in enumerate(zip(roles, types, strict=False)):
        if needs_index and type_ is not INDEX:
            yield wrong_operand(op, position, f"expected {needs_index} to be of index type, but got '{type_}'")
