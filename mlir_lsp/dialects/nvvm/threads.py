"""Rules for the ops by which threads wait for one another and share values."""

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.shared.accessors import number
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import is_fully_readable, one_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import I1, I32, IntegerType, Type
from mlir_lsp.verify.rules import Findings, problem, require, rule


def result_is(op: Operation, wanted: Type) -> Problem | None:
    found = op.result.type
    message = f"expected result type '{wanted}', but got '{found}'"
    notes = [(At(), "in this op")]
    return None if found is wanted else problem(op, message, At("type", found), "result-type", notes, (wanted,))


def _with_flag(op: Operation, value: Type) -> Problem | None:
    """The struct may have a name, or be packed."""
    found = op.result.type
    fits = types.is_struct(found) and tuple(map(_signless, types.members(found))) == (_signless(value), I1)
    return None if fits else result_is(op, types.struct((value, I1)))


def _signless(type_: Type) -> Type:
    return IntegerType(type_.width) if isinstance(type_, IntegerType) else type_


@rule("nvvm.shfl.sync", when=is_fully_readable)
def _shuffle(op: Operation) -> Findings:
    value = op.operand("val").type
    yield _with_flag(op, value) if number(op, "return_value_and_is_valid") else result_is(op, value)


@rule("nvvm.match.sync", when=is_fully_readable)
def _match(op: Operation) -> Findings:
    yield _with_flag(op, I32) if case_of(op, "kind") == "all" else result_is(op, I32)


@rule("nvvm.vote.sync", when=is_fully_readable)
def _vote(op: Operation) -> Findings:
    yield result_is(op, I32 if case_of(op, "kind") == "ballot" else I1)


@rule("nvvm.redux.sync", when=is_fully_readable)
def _reduction(op: Operation) -> Findings:
    kind, type_ = case_of(op, "kind"), str(op.result.type)
    if type_ != "f32" and (number(op, "abs") or number(op, "nan")):
        yield "abs and nan are supported only for f32 type"
    yield one_of("the type", type_, ("f32" if kind in ("fmin", "fmax") else "i32",), f"for {kind}")


@rule("nvvm.barrier", when=is_fully_readable)
def _barrier(op: Operation) -> Findings:
    if op.operand_group("numberOfThreads") and not op.operand_group("barrierId"):
        yield "barrier id is missing: it goes with a number of threads, and is between 0 and 15"
    if bool(case_of(op, "reductionOp")) != bool(op.operand_group("reductionPredicate")):
        yield "reduction predicate and reduction operation must be specified together"


@rule("nvvm.fence.proxy", when=is_fully_readable)
def _proxy_fence(op: Operation) -> Findings:
    kind = case_of(op, "kind")
    if kind in ("tensormap", "generic"):
        yield f"{kind} is not a supported proxy kind"
    if (kind == "async.shared") != bool(case_of(op, "space")):
        yield "an async.shared fence requires a 'space' attribute, and no other may have one"


@rule("nvvm.fence.proxy.acquire", "nvvm.fence.proxy.release", when=is_fully_readable)
def _one_way_fence(op: Operation) -> Findings:
    yield one_of("from_proxy", case_of(op, "fromProxy"), ("generic",))
    yield one_of("to_proxy", case_of(op, "toProxy"), ("tensormap",))


@rule("nvvm.setmaxregister", when=is_fully_readable)
def _registers(op: Operation) -> Findings:
    count = number(op, "regCount")
    yield require(count in range(24, 257, 8), f"new register size must be a multiple of 8 from 24 to 256, not {count}")
