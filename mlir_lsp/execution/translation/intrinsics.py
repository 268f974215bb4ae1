"""The `llvm.intr.*` ops. LLVM's parser declares an intrinsic, and completes its name, from the call."""

from functools import partial, reduce

from mlir_lsp.execution.translation.body import Body
from mlir_lsp.execution.translation.instructions import fast_math, frozen, result_type, translates
from mlir_lsp.execution.translation.spelling import Untranslatable, lanes_in, symbol_text, type_text
from mlir_lsp.ir.attributes import IntegerAttr, StringAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import F64, I1, bit_width, element_or_self, shaped_like

#: These take the op's operands as they are.
_DIRECT = """
    acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma fmuladd frexp ldexp llrint llround log
    log10 log2 lrint lround maximum maxnum minimum minnum nearbyint pow powi rint round roundeven sin sincos sinh sqrt
    tan tanh trunc bitreverse bswap ctpop fshl fshr scmp ucmp smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat
    sshl.sat ushl.sat sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow
    umul.with.overflow expect is.constant ptrmask stacksave lifetime.start lifetime.end trap debugtrap
    launder.invariant.group strip.invariant.group threadlocal.address stepvector get.active.lane.mask
    masked.compressstore masked.expandload vector.interleave2 vector.deinterleave2
    vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor vector.reduce.smax
    vector.reduce.smin vector.reduce.umax vector.reduce.umin vector.reduce.fadd vector.reduce.fmul vector.reduce.fmax
    vector.reduce.fmin vector.reduce.fmaximum vector.reduce.fminimum vastart vaend vacopy
"""
#: The attributes that follow the operands as arguments.
_IMMEDIATES = {
    **dict.fromkeys(_DIRECT.split(), ""),
    **dict.fromkeys(["memcpy", "memmove", "memset"], "isVolatile"),
    **dict.fromkeys(["memcpy.inline", "memset.inline"], "len isVolatile"),
    **dict.fromkeys(["ctlz", "cttz"], "is_zero_poison"),
    **dict.fromkeys(["vector.extract", "vector.insert"], "pos"),
    **dict.fromkeys(["matrix.column.major.load", "matrix.column.major.store"], "isVolatile rows columns"),
    "abs": "is_int_min_poison",
    "is.fpclass": "bit",
    "prefetch": "rw hint cache",
    "ubsantrap": "failureKind",
    "matrix.multiply": "lhs_rows lhs_columns rhs_columns",
    "matrix.transpose": "rows columns",
}
_RENAMED = {"vastart": "va_start", "vaend": "va_end", "vacopy": "va_copy"}
#: Masks of llvm.is.fpclass.
_MINUS_ZERO = 0x20
_PLUS_ZERO = 0x40


def _mnemonic(op: Operation) -> str:
    return op.name.removeprefix("llvm.intr.")


def _call(body: Body, op: Operation, arguments: list[str]) -> str:
    name = _RENAMED.get(_mnemonic(op), _mnemonic(op))
    return f"call {fast_math(body, op)} {result_type(op)} @llvm.{name}({', '.join(arguments)})"


@translates(" ".join(f"intr.{name}" for name in _IMMEDIATES))
def _intrinsic(body: Body, op: Operation) -> str:
    immediates = [op.attribute(name, IntegerAttr) for name in _IMMEDIATES[_mnemonic(op)].split()]
    text = _call(body, op, [*map(body.typed, op.operands), *(f"{type_text(i.type)} {i.value}" for i in immediates)])
    is_flagged = _IMMEDIATES[_mnemonic(op)].endswith("_poison") and immediates[0].value
    return frozen(body, op, text) if is_flagged or _mnemonic(op).endswith("shl.sat") else text


@translates("intr.maximum intr.minimum intr.vector.reduce.fmaximum intr.vector.reduce.fminimum")
def _extreme(body: Body, op: Operation) -> str:
    """Translates a minimum or maximum. LLVM's code generator aborts on f80 and f128, so those are expanded."""
    first = op.operands[0]
    type_ = result_type(op)
    if (bit_width(element_or_self(op.result.type)) or 0) <= F64.width:
        return _intrinsic(body, op)
    if len(op.operands) == 2:
        values = list(map(body.name, op.operands))
    else:
        values = [body.compute(f"extractelement {body.typed(first)}, i64 {n}") for n in range(lanes_in(first.type))]
    extreme = reduce(partial(_extreme_of_two, body, op), values)
    return f"bitcast {type_} {extreme} to {type_}"


def _extreme_of_two(body: Body, op: Operation, left: str, right: str) -> str:
    type_ = result_type(op)
    truth = type_text(shaped_like(op.result.type, I1))
    both = f"{type_} {left}, {right}"
    predicate, losing_zero = ("ogt", _MINUS_ZERO) if op.name.endswith("maximum") else ("olt", _PLUS_ZERO)
    wins = body.compute(f"fcmp {predicate} {both}")
    is_equal = body.compute(f"fcmp oeq {both}")
    is_losing_zero = body.compute(f"call {truth} @llvm.is.fpclass({type_} {right}, i32 {losing_zero})")
    wins_by_sign = body.compute(f"and {truth} {is_equal}, {is_losing_zero}")
    keeps_left = body.compute(f"or {truth} {wins}, {wins_by_sign}")
    chosen = body.compute(f"select {truth} {keeps_left}, {type_} {left}, {type_} {right}")
    is_nan = body.compute(f"fcmp uno {both}")
    nan = body.compute(f"fadd {both}")
    return body.compute(f"select {truth} {is_nan}, {type_} {nan}, {type_} {chosen}")


@translates("intr.masked.load intr.masked.gather intr.masked.store intr.masked.scatter")
def _masked_access(body: Body, op: Operation) -> str:
    arguments = list(map(body.typed, op.operands))
    at = 0 if op.results else 1
    address = op.operands[at]
    alignment = op.attribute("alignment", IntegerAttr).value or 1
    arguments[at] = f"{type_text(address.type)} align {alignment} {body.name(address)}"
    if len(arguments) == 2:
        arguments.append(f"{result_type(op)} {body.unit.undefined()}")
    return _call(body, op, arguments)


@translates("intr.assume")
def _assume(body: Body, op: Operation) -> str:
    return _call(body, op, [body.typed(op.operands[0])])


@translates("intr.dbg.declare intr.dbg.value intr.dbg.label intr.var.annotation intr.experimental.noalias.scope.decl")
def _no_effect(body: Body, op: Operation) -> None:
    """Drops the ops that only inform a debugger or the optimiser."""


@translates("call_intrinsic")
def _named_intrinsic(body: Body, op: Operation) -> str:
    name = op.attribute("intrin", StringAttr).value
    if not name.startswith("llvm."):
        raise Untranslatable(f"'{name}' is not an intrinsic")
    return f"call {fast_math(body, op)} {result_type(op)} {symbol_text(name)}({body.typed(*op.operand_group('args'))})"
