"""Rules for the ops by which threads wait for one another and share values."""

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.shared.hardware import Settings, one_of, settings_rule
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import I1, I32, IntegerType, Type
from mlir_lsp.verify.rules import Finding, problem


def result_is(s: Settings, wanted: Type) -> Finding:
    found = s.op.result.type
    message = f"expected result type '{wanted}', but got '{found}'"
    notes = [(At(), "in this op")]
    return None if found is wanted else problem(s.op, message, At("type", found), "result-type", notes, (wanted,))


def _with_flag(s: Settings, value: Type) -> Finding:
    """The struct may have a name, or be packed."""
    found = s.op.result.type
    fits = types.is_struct(found) and tuple(map(_signless, types.members(found))) == (_signless(value), I1)
    return None if fits else result_is(s, types.struct((value, I1)))


def _signless(type_: Type) -> Type:
    return IntegerType(type_.width) if isinstance(type_, IntegerType) else type_


@settings_rule("nvvm.shfl.sync")
def _shuffle(s: Settings) -> Finding:
    value = s.op.operand("val").type
    return _with_flag(s, value) if s.number("return_value_and_is_valid") else result_is(s, value)


@settings_rule("nvvm.match.sync")
def _match(s: Settings) -> Finding:
    return _with_flag(s, I32) if s.word("kind") == "all" else result_is(s, I32)


@settings_rule("nvvm.vote.sync")
def _vote(s: Settings) -> Finding:
    return result_is(s, I32 if s.word("kind") == "ballot" else I1)


@settings_rule("nvvm.redux.sync")
def _reduction(s: Settings) -> Finding:
    kind, type_ = s.word("kind"), str(s.op.result.type)
    if type_ != "f32" and (s.number("abs") or s.number("nan")):
        return "abs and nan are supported only for f32 type"
    return one_of("the type", type_, ("f32" if kind in ("fmin", "fmax") else "i32",), f"for {kind}")


@settings_rule("nvvm.barrier")
def _barrier(s: Settings) -> Finding:
    if s.count("numberOfThreads") and not s.count("barrierId"):
        return "barrier id is missing: it goes with a number of threads, and is between 0 and 15"
    if bool(s.word("reductionOp")) != bool(s.count("reductionPredicate")):
        return "reduction predicate and reduction operation must be specified together"
    return None


@settings_rule("nvvm.fence.proxy")
def _proxy_fence(s: Settings) -> Finding:
    kind = s.word("kind")
    if kind in ("tensormap", "generic"):
        return f"{kind} is not a supported proxy kind"
    if (kind == "async.shared") != bool(s.word("space")):
        return "an async.shared fence requires a 'space' attribute, and no other may have one"
    return None


@settings_rule("nvvm.fence.proxy.acquire", "nvvm.fence.proxy.release")
def _one_way_fence(s: Settings) -> Finding:
    return one_of("from_proxy", s.word("fromProxy"), ("generic",)) or one_of(
        "to_proxy", s.word("toProxy"), ("tensormap",)
    )


@settings_rule("nvvm.setmaxregister")
def _registers(s: Settings) -> Finding:
    count = s.number("regCount")
    return (
        None if count in range(24, 257, 8) else f"new register size must be a multiple of 8 from 24 to 256, not {count}"
    )
