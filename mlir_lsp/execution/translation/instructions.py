"""The LLVM instruction for each op of the llvm dialect."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import TypeVar

from mlir_lsp.dialects.llvm.aggregates import DYNAMIC_INDEX
from mlir_lsp.dialects.shared.enums import case_of, flags_of
from mlir_lsp.execution.translation.body import Body, FaultSite, Instruction
from mlir_lsp.execution.translation.spelling import Untranslatable, constant_text, type_text
from mlir_lsp.interfaces.constants import folded_index
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import DenseArrayAttr, DenseElementsAttr, IntegerAttr, StringAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I1, FloatType, VectorType, bit_width, element_or_self, shaped_like
from mlir_lsp.transforms.instrument.runtime_checks import FAULT_MESSAGE

INSTRUCTIONS: dict[str, Instruction] = {}
_Translator = TypeVar("_Translator", bound=Instruction)

_UNIT_FLAGS = {"isExact": "exact", "isDisjoint": "disjoint", "nonNeg": "nneg"}
_HARMLESS_FAST_MATH = ("nsz", "arcp", "contract", "afn", "reassoc")


def translates(mnemonics: str) -> Callable[[_Translator], _Translator]:
    def register(instruction: _Translator) -> _Translator:
        INSTRUCTIONS.update({f"llvm.{mnemonic}": instruction for mnemonic in mnemonics.split()})
        return instruction

    return register


def result_type(op: Operation) -> str:
    return type_text(op.result.type) if op.results else "void"


def fast_math(body: Body, op: Operation) -> str:
    """Returns the op's fast-math flags. LLVM takes them only where floats are computed or compared."""
    computes_floats = op.results and isinstance(element_or_self(op.result.type), FloatType)
    flags = flags_of(op, "fastmathFlags") if computes_floats or op.name == "llvm.fcmp" else ()
    if body.unit.is_run:
        flags = [flag for flag in _HARMLESS_FAST_MATH if flag in flags or "fast" in flags]
    return " ".join(flags)


def _opcode(body: Body, op: Operation) -> str:
    """Returns the opcode with its flags. A run leaves out the flags that can make a result poison."""
    units = [flag for attribute, flag in _UNIT_FLAGS.items() if attribute in op.attributes]
    promises = () if body.unit.is_run else (*units, *flags_of(op, "overflowFlags"))
    return " ".join([op.name.removeprefix("llvm."), *promises, fast_math(body, op)])


def frozen(body: Body, op: Operation, instruction: str) -> str:
    """Wraps an instruction that may give poison in a `freeze`, if the code is to be run."""
    return f"freeze {result_type(op)} {body.compute(instruction)}" if body.unit.is_run else instruction


def _is_below(value: Value, limit: int) -> bool:
    number = folded_index(value)
    return isinstance(number, int) and 0 <= number < limit


def alignment_text(op: Operation) -> str:
    alignment = op.optional_attribute("alignment", IntegerAttr)
    return f", align {alignment.value}" if alignment and alignment.value else ""


def _keyword(op: Operation, attribute: str) -> str:
    return attribute.rstrip("_") if attribute in op.attributes else ""


def _numbers(op: Operation, attribute: str) -> tuple[int, ...]:
    return op.attribute(attribute, DenseArrayAttr).values


@translates("add sub mul and or xor fadd fsub fmul fdiv frem")
def _binary(body: Body, op: Operation) -> str:
    return f"{_opcode(body, op)} {body.typed(op.operands[0])}, {body.name(op.operands[1])}"


@translates("sdiv udiv srem urem")
def _division(body: Body, op: Operation) -> str:
    """Translates a division. A run always tests its operands, as LLVM drops the code after one that must fail."""
    dividend, divisor = op.operands
    number = folded_index(divisor)
    truth = type_text(shaped_like(divisor.type, I1))

    def differs(value: Value, other: int) -> str:
        return body.compute(f"icmp ne {body.typed(value)}, {constant_text(IntegerAttr(other), value.type)}")

    def require(lanes: str, message: str) -> None:
        holds = lanes if truth == "i1" else body.compute(f"call i1 @llvm.vector.reduce.and({truth} {lanes})")
        body.require(holds, FaultSite(message, op.origin))

    if body.unit.is_run and (isinstance(number, Value) or number in (0, -1)):
        require(differs(divisor, 0), "integer division by zero")
        if op.name in ("llvm.sdiv", "llvm.srem"):
            least = -(1 << (bit_width(element_or_self(divisor.type)) or 1) - 1)
            fits = body.compute(f"or {truth} {differs(dividend, least)}, {differs(divisor, -1)}")
            require(fits, f"integer division overflows: {least} / -1")
    return _binary(body, op)


@translates("shl lshr ashr")
def _shift(body: Body, op: Operation) -> str:
    text = _binary(body, op)
    return text if _is_below(op.operands[1], bit_width(op.result.type) or 0) else frozen(body, op, text)


@translates("icmp fcmp")
def _compare(body: Body, op: Operation) -> str:
    predicate = case_of(op, "predicate").lstrip("_")
    return f"{_opcode(body, op)} {predicate} {body.typed(op.operands[0])}, {body.name(op.operands[1])}"


@translates("fneg freeze select")
def _plain(body: Body, op: Operation) -> str:
    return f"{_opcode(body, op)} {body.typed(*op.operands)}"


@translates("extractelement insertelement")
def _lane(body: Body, op: Operation) -> str:
    text = _plain(body, op)
    vector = op.operands[0].type
    assert isinstance(vector, VectorType)
    return text if _is_below(op.operands[-1], vector.count or 0) else frozen(body, op, text)


@translates("unreachable")
def _unreachable(body: Body, op: Operation) -> None:
    if body.unit.is_run:
        body.stop(FaultSite("the program got to a place that is marked unreachable", op.origin))
    else:
        body.write("unreachable")


@translates("trunc zext sext fptrunc fpext sitofp uitofp ptrtoint inttoptr bitcast fptosi fptoui")
def _cast(body: Body, op: Operation) -> str:
    text = f"{_opcode(body, op)} {body.typed(op.operands[0])} to {result_type(op)}"
    return frozen(body, op, text) if op.name in ("llvm.fptosi", "llvm.fptoui") else text


@translates("addrspacecast intr.ssa.copy intr.expect.with.probability intr.annotation intr.ptr.annotation")
def _same_value(body: Body, op: Operation) -> str:
    return f"select i1 true, {body.typed(op.operands[0], op.operands[0])}"


@translates("extractvalue insertvalue")
def _member(body: Body, op: Operation) -> str:
    position = _numbers(op, "position")
    if not position:
        return f"select i1 true, {body.typed(op.operands[-1], op.operands[-1])}"
    return f"{_opcode(body, op)} {body.typed(*op.operands)}, {', '.join(map(str, position))}"


@translates("shufflevector")
def _shuffle(body: Body, op: Operation) -> str:
    lanes = [f"i32 {lane if lane >= 0 else body.unit.undefined()}" for lane in _numbers(op, "mask")]
    return f"shufflevector {body.typed(*op.operands)}, <{len(lanes)} x i32> <{', '.join(lanes)}>"


@translates("getelementptr")
def _element_pointer(body: Body, op: Operation) -> str:
    base, *dynamic = op.operands
    raw = _numbers(op, "rawConstantIndices")
    indices = [body.typed(dynamic.pop(0)) if index == DYNAMIC_INDEX else f"i32 {index}" for index in raw]
    flags = " ".join(flag for flag in flags_of(op, "noWrapFlags") if flag != "inbounds_flag")
    element = type_text(op.attribute("elem_type", TypeAttr).value)
    return f"getelementptr {flags} {', '.join([element, body.typed(base), *indices])}"


@translates("load store")
def _access(body: Body, op: Operation) -> str:
    ordering = case_of(op, "ordering", "not_atomic").replace("not_atomic", "")
    kind = f"{_opcode(body, op)} {'atomic' if ordering else ''} {_keyword(op, 'volatile_')}"
    loaded = f"{result_type(op)}," if op.results else ""
    return f"{kind} {loaded} {body.typed(*op.operands)} {ordering}{alignment_text(op)}"


@translates("atomicrmw")
def _read_modify_write(body: Body, op: Operation) -> str:
    kind = f"atomicrmw {_keyword(op, 'volatile_')} {case_of(op, 'bin_op').lstrip('_')}"
    return f"{kind} {body.typed(*op.operands)} {case_of(op, 'ordering')}{alignment_text(op)}"


@translates("cmpxchg")
def _compare_exchange(body: Body, op: Operation) -> str:
    kind = f"cmpxchg {_keyword(op, 'weak')} {_keyword(op, 'volatile_')}"
    orderings = f"{case_of(op, 'success_ordering')} {case_of(op, 'failure_ordering')}"
    return f"{kind} {body.typed(*op.operands)} {orderings}{alignment_text(op)}"


@translates("fence")
def _fence(body: Body, op: Operation) -> str:
    return f"fence {case_of(op, 'ordering')}"


@translates("va_arg")
def _variadic_argument(body: Body, op: Operation) -> str:
    return f"va_arg {body.typed(*op.operands)}, {result_type(op)}"


@translates("return")
def _return(body: Body, op: Operation) -> str:
    return f"ret {body.typed(*op.operands) or 'void'}"


@translates("br")
def _branch(body: Body, op: Operation) -> None:
    body.branch(op, [op.operands], lambda labels: f"br {labels[0]}")


@translates("cond_br")
def _conditional_branch(body: Body, op: Operation) -> None:
    passed = [op.operand_group("trueDestOperands"), op.operand_group("falseDestOperands")]
    body.branch(op, passed, lambda labels: f"br {body.typed(op.operands[0])}, {', '.join(labels)}")


@translates("switch")
def _switch(body: Body, op: Operation) -> None:
    flag = op.operands[0]
    values = op.optional_attribute("case_values", DenseElementsAttr)
    operands = op.operand_group("caseOperands")
    cuts = [0, *accumulate(_numbers(op, "case_operand_segments"))]
    passed = [op.operand_group("defaultOperands"), *(operands[start:end] for start, end in pairwise(cuts))]

    def spell(labels: list[str]) -> str:
        cases = zip(dense.elements(values) if values else (), labels[1:], strict=True)
        listed = " ".join(f"{type_text(flag.type)} {value}, {label}" for value, label in cases)
        return f"switch {body.typed(flag)}, {labels[0]} [{listed}]"

    body.branch(op, passed, spell)


@translates("call")
def _call(body: Body, op: Operation) -> str | None:
    if message := op.optional_attribute(FAULT_MESSAGE, StringAttr):
        # A branch in place of the call, so that LLVM can reason about the condition.
        body.require(body.name(op.operands[0]), FaultSite(message.value, op.origin), op.operands[1:])
        return None
    arguments = op.operand_group("callee_operands")
    callee = body.unit.refer(op, "callee") if "callee" in op.attributes else body.name(arguments.pop(0))
    variadic = op.optional_attribute("var_callee_type", TypeAttr)
    type_ = type_text(variadic.value) if variadic else result_type(op)
    # A crash within a library is traced to its caller, whose frame must still be there.
    is_declared = "callee" in op.attributes and not body.unit.callee(op).regions[0].blocks
    call = "notail call" if is_declared and body.unit.is_run else "call"
    return f"{call} {fast_math(body, op)} {type_} {callee}({body.typed(*arguments)})"


@translates("inline_asm")
def _assembly(body: Body, op: Operation) -> str:
    raise Untranslatable("inline assembly is not compiled; put it in a library, and name that with --shared-libs")
