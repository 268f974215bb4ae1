"""Loads and stores, other than transfers."""

from mlir_lsp.dialects.shared.accessors import memref_type
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.dialects.vector.shapes import at_operand, vector_type
from mlir_lsp.dialects.vector.transfer_maps import is_store, moved_vector
from mlir_lsp.ir.layouts import may_have_unit_last_stride
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import MemRefType, RankedType, TensorType, VectorType, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule

_MASKED = ("vector.maskedload", "vector.maskedstore")
_SCATTERED = ("vector.gather", "vector.scatter")
_PACKED = ("vector.expandload", "vector.compressstore")


def check_base(op: Operation, indices: str = "indices") -> Findings:
    """The base must be ranked, and have an index for each dimension."""
    base, count, at = op.operand("base").type, len(op.operand_group(indices)), at_operand(op, "base")
    if not isinstance(base, MemRefType | TensorType):
        yield problem(op, f"requires base to be a memref or ranked tensor type, but got '{base}'", at, "operand-type")
    elif count != base.rank:
        yield problem(op, f"requires {base.rank} indices for '{base}', but got {count}", at, "arity")


def base_type(op: Operation) -> RankedType:
    """Returns the type of the op's base, once `check_base` holds."""
    return ranked(op.operand("base").type)


def _role(op: Operation) -> str:
    return "valueToStore" if is_store(op) else "result"


def _check_elements(op: Operation) -> Problem | None:
    stored, vector = base_type(op).element, moved_vector(op)
    if may_be_equal(stored, vector.element):
        return None
    message = f"base and {_role(op)} element type should match, but got '{stored}' and '{vector.element}'"
    fix = None if is_store(op) or isinstance(stored, VectorType) else (vector.with_element(stored),)
    return problem(op, message, At("type", vector), "type-relation", wanted=fix)


@rule("vector.load", "vector.store")
def _load_or_store(op: Operation) -> Findings:
    base = memref_type(op.operand("base"))
    vector = moved_vector(op)
    if (vector.scalable or vector.count != 1) and not may_have_unit_last_stride(base):
        yield problem(op, "most minor memref dim must have unit stride", At("type", base))
    if base.rank < vector.rank:
        yield problem(op, f"memref has lower rank than the vector ({base.rank} vs. {vector.rank})", At("type", vector))
    if not isinstance(base.element, VectorType):
        yield _check_elements(op)
    elif not may_be_equal(base.element, vector):
        message = f"base memref and {_role(op)} vector types should match, but got '{base.element}' and '{vector}'"
        wanted = None if is_store(op) else [base.element]
        yield problem(op, message, At("type", vector), "type-relation", wanted=wanted)
    yield from check_base(op)


@rule(*_MASKED, *_SCATTERED, *_PACKED)
def _masked_access(op: Operation) -> Findings:
    is_scattered, vector = op.name in _SCATTERED, moved_vector(op)
    yield from check_base(op, "offsets" if is_scattered else "indices")
    yield _check_elements(op)
    compared = slice(1 if op.name in _PACKED else None)
    for name in ("indices", "mask") if is_scattered else ("mask",):
        other = vector_type(op.operand(name))
        if other.shape[compared] != vector.shape[compared]:
            message = f"expected {_role(op)} shape to match {name} shape, but got '{vector}' and '{other}'"
            yield problem(op, message, at_operand(op, name), "type-relation")
    if not is_store(op) and not may_be_equal(op.operand("pass_thru").type, vector):
        message = f"expected pass_thru of same type as result type '{vector}'"
        yield problem(op, message, at_operand(op, "pass_thru"), "type-relation")
