"""Rules for allocas, loads, stores and atomics."""

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import is_float, is_spirv_extension, is_unread
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.ir.attributes import TypeAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import IntegerType, Type, bit_width, element_or_self
from mlir_lsp.verify.rules import Findings, problem, require, rule

_BELOW_MONOTONIC = ("not_atomic", "unordered")
_UNSUPPORTED_ORDERINGS = {"llvm.load": ("release", "acq_rel"), "llvm.store": ("acquire", "acq_rel")}
_ATOMIC_TYPES = "a pointer, or an integer or float whose width is a power of two of at least 8"


def _can_be_atomic(type_: Type) -> bool:
    if isinstance(type_, IntegerType) or is_float(type_):
        width = 128 if type_ is types.PPC_FP128 else bit_width(type_) or 0
        return width >= 8 and width.bit_count() == 1
    return types.is_pointer(type_) or is_unread(type_)


def _cannot_be_in_memory(type_: Type) -> bool:
    is_extension = types.is_kind(type_, "target") and type_.get("extTypeName") != "aarch64.svcount"
    return is_extension and not is_spirv_extension(type_)


@rule("llvm.alloca")
def _alloca(op: Operation) -> Findings:
    held = op.attribute("elem_type", TypeAttr).value
    if _cannot_be_in_memory(held):
        yield f"the target extension type '{held}' cannot be used in alloca"


@rule("llvm.load", "llvm.store")
def _access(op: Operation) -> Findings:
    type_, ordering = (op.results or op.operands)[0].type, case_of(op, "ordering")
    if _cannot_be_in_memory(type_):
        yield problem(op, f"needs an LLVM type with size, but got '{type_}'", At("type", type_))
    if ordering == "not_atomic":
        yield require("syncscope" not in op.attributes, "expected syncscope to be null for non-atomic access")
        return
    if not _can_be_atomic(type_):
        message = f"unsupported type '{type_}' for atomic access: it must be {_ATOMIC_TYPES}"
        yield problem(op, message, At("type", type_))
    if ordering in _UNSUPPORTED_ORDERINGS[op.name]:
        yield problem(op, f"unsupported ordering '{ordering}'", At("text", ordering))
    yield require("alignment" in op.attributes, "expected alignment for atomic access")


@rule("llvm.load", "llvm.inttoptr")
def _dereferenceable(op: Operation) -> Findings:
    if "dereferenceable" in op.attributes and not types.is_pointer(op.result.type) and not is_unread(op.result.type):
        yield f"is 'dereferenceable', so it must return a single LLVM pointer type, not '{op.result.type}'"


@rule("llvm.atomicrmw")
def _read_modify_write(op: Operation) -> Findings:
    type_, operator = op.operand("val").type, case_of(op, "bin_op")
    if operator.startswith("f"):
        fits, wanted = is_float(element_or_self(type_)), "a floating point type, or a vector of one"
    elif operator == "xchg":
        fits, wanted = _can_be_atomic(type_), _ATOMIC_TYPES
    else:
        fits, wanted = isinstance(type_, IntegerType) and type_.width in (8, 16, 32, 64), "i8, i16, i32 or i64"
    if not fits and not is_unread(type_):
        message = f"unexpected LLVM IR type '{type_}' for '{operator}': it must be {wanted}"
        yield problem(op, message, At("type", type_), "operand-type")
    if case_of(op, "ordering") in _BELOW_MONOTONIC:
        yield "expected at least 'monotonic' ordering"


@rule("llvm.cmpxchg")
def _compare_exchange(op: Operation) -> Findings:
    type_, failure = op.operand("val").type, case_of(op, "failure_ordering")
    if not _can_be_atomic(type_):
        message = f"unexpected LLVM IR type '{type_}': it must be {_ATOMIC_TYPES}"
        yield problem(op, message, At("type", type_), "operand-type")
    if case_of(op, "success_ordering") in _BELOW_MONOTONIC or failure in _BELOW_MONOTONIC:
        yield "ordering must be at least 'monotonic'"
    if failure in ("release", "acq_rel"):
        yield "failure ordering cannot be 'release' or 'acq_rel'"


@rule("llvm.fence")
def _fence(op: Operation) -> Findings:
    if case_of(op, "ordering") in (*_BELOW_MONOTONIC, "monotonic"):
        yield "can be given only acquire, release, acq_rel, and seq_cst orderings"
