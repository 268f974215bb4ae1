"""The LLVM instruction for each op of the llvm dialect."""

from collections.abc import Callable
from itertools import accumulate, pairwise

from mlir_lsp.dialects.llvm.aggregates import DYNAMIC_INDEX
from mlir_lsp.execution.translation.body import Body, FaultSite, Instruction
from mlir_lsp.execution.translation.spelling import Untranslatable, type_text
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import DenseArrayAttr, DenseElementsAttr, IntegerAttr, StringAttr, TypeAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FloatType, element_or_self
from mlir_lsp.passes.runtime_checks import FAULT_MESSAGE
from mlir_lsp.passes.to_llvm.enums import case_of, flags_of

INSTRUCTIONS: dict[str, Instruction] = {}

#: The program hands over a fault's values one by one, and then stops with the number of its site.
NOTE_VALUE, STOP_AT_FAULT = "mlir_lsp.note", "mlir_lsp.fault"

_UNIT_FLAGS = {"isExact": "exact", "isDisjoint": "disjoint", "nonNeg": "nneg"}


def translates(mnemonics: str) -> Callable[[Instruction], Instruction]:
    def register(instruction: Instruction) -> Instruction:
        INSTRUCTIONS.update({f"llvm.{mnemonic}": instruction for mnemonic in mnemonics.split()})
        return instruction

    return register


def result_type(op: Operation) -> str:
    return type_text(op.result.type) if op.results else "void"


def fast_math(op: Operation) -> str:
    """LLVM takes these flags only where floats are computed or compared."""
    computes_floats = op.results and isinstance(element_or_self(op.result.type), FloatType)
    return " ".join(flags_of(op, "fastmathFlags")) if computes_floats or op.name == "llvm.fcmp" else ""


def _opcode(op: Operation) -> str:
    units = [flag for attribute, flag in _UNIT_FLAGS.items() if attribute in op.attributes]
    return " ".join([op.name.removeprefix("llvm."), *units, *flags_of(op, "overflowFlags"), fast_math(op)])


def _alignment(op: Operation) -> str:
    alignment = op.optional_attribute("alignment", IntegerAttr)
    return f", align {alignment.value}" if alignment and alignment.value else ""


def _keyword(op: Operation, attribute: str) -> str:
    return attribute.rstrip("_") if attribute in op.attributes else ""


def _numbers(op: Operation, attribute: str) -> tuple[int, ...]:
    return op.attribute(attribute, DenseArrayAttr).values


@translates("add sub mul sdiv udiv srem urem and or xor shl lshr ashr fadd fsub fmul fdiv frem")
def _binary(body: Body, op: Operation) -> str:
    return f"{_opcode(op)} {body.typed(op.operands[0])}, {body.name(op.operands[1])}"


@translates("icmp fcmp")
def _compare(body: Body, op: Operation) -> str:
    predicate = case_of(op, "predicate")
    return f"{_opcode(op)} {predicate} {body.typed(op.operands[0])}, {body.name(op.operands[1])}"


@translates("fneg freeze select extractelement insertelement unreachable")
def _plain(body: Body, op: Operation) -> str:
    return f"{_opcode(op)} {body.typed(*op.operands)}"


@translates("trunc zext sext fptrunc fpext fptosi fptoui sitofp uitofp ptrtoint inttoptr bitcast")
def _cast(body: Body, op: Operation) -> str:
    return f"{_opcode(op)} {body.typed(op.operands[0])} to {result_type(op)}"


@translates("addrspacecast intr.ssa.copy intr.expect.with.probability intr.annotation intr.ptr.annotation")
def _same_value(body: Body, op: Operation) -> str:
    return f"select i1 true, {body.typed(op.operands[0], op.operands[0])}"


@translates("extractvalue insertvalue")
def _member(body: Body, op: Operation) -> str:
    position = _numbers(op, "position")
    if not position:
        return f"select i1 true, {body.typed(op.operands[-1], op.operands[-1])}"
    return f"{_opcode(op)} {body.typed(*op.operands)}, {', '.join(map(str, position))}"


@translates("shufflevector")
def _shuffle(body: Body, op: Operation) -> str:
    lanes = [f"i32 {lane if lane >= 0 else 'poison'}" for lane in _numbers(op, "mask")]
    return f"shufflevector {body.typed(*op.operands)}, <{len(lanes)} x i32> <{', '.join(lanes)}>"


@translates("alloca")
def _alloca(body: Body, op: Operation) -> str:
    return f"alloca {type_text(op.attribute('elem_type', TypeAttr).value)}, {body.typed(*op.operands)}{_alignment(op)}"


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
    kind = f"{_opcode(op)} {'atomic' if ordering else ''} {_keyword(op, 'volatile_')}"
    loaded = f"{result_type(op)}," if op.results else ""
    return f"{kind} {loaded} {body.typed(*op.operands)} {ordering}{_alignment(op)}"


@translates("atomicrmw")
def _read_modify_write(body: Body, op: Operation) -> str:
    kind = f"atomicrmw {_keyword(op, 'volatile_')} {case_of(op, 'bin_op')}"
    return f"{kind} {body.typed(*op.operands)} {case_of(op, 'ordering')}{_alignment(op)}"


@translates("cmpxchg")
def _compare_exchange(body: Body, op: Operation) -> str:
    kind = f"cmpxchg {_keyword(op, 'weak')} {_keyword(op, 'volatile_')}"
    orderings = f"{case_of(op, 'success_ordering')} {case_of(op, 'failure_ordering')}"
    return f"{kind} {body.typed(*op.operands)} {orderings}{_alignment(op)}"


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
    flag, values = op.operands[0], op.optional_attribute("case_values", DenseElementsAttr)
    operands, cuts = op.operand_group("caseOperands"), [0, *accumulate(_numbers(op, "case_operand_segments"))]
    passed = [op.operand_group("defaultOperands"), *(operands[start:end] for start, end in pairwise(cuts))]

    def spell(labels: list[str]) -> str:
        cases = zip(dense.elements(values) if values else (), labels[1:], strict=True)
        listed = " ".join(f"{type_text(flag.type)} {value}, {label}" for value, label in cases)
        return f"switch {body.typed(flag)}, {labels[0]} [{listed}]"

    body.branch(op, passed, spell)


@translates("call")
def _call(body: Body, op: Operation) -> str | None:
    if message := op.optional_attribute(FAULT_MESSAGE, StringAttr):
        _check(body, op, message.value)
        return None
    arguments = op.operand_group("callee_operands")
    callee = body.unit.refer(op, "callee") if "callee" in op.attributes else body.name(arguments.pop(0))
    variadic = op.optional_attribute("var_callee_type", TypeAttr)
    type_ = type_text(variadic.value) if variadic else result_type(op)
    return f"call {fast_math(op)} {type_} {callee}({body.typed(*arguments)})"


def _check(body: Body, op: Operation, message: str) -> None:
    """A branch in place of the call, so that LLVM can reason about the condition."""
    holds, *values = op.operands
    passed, failed = body.fresh("checked"), body.fresh("fault")
    body.write(f"br {body.typed(holds)}, label %{passed}, label %{failed}")
    body.start(failed)
    for value in values:
        body.write(f"call void @{NOTE_VALUE}({body.typed(value)})")
    body.write(f"call void @{STOP_AT_FAULT}(i64 {len(body.unit.fault_sites)})")
    body.write("unreachable")
    body.start(passed)
    body.unit.fault_sites.append(FaultSite(message, op.origin))


@translates("inline_asm")
def _assembly(body: Body, op: Operation) -> str:
    raise Untranslatable("inline assembly is not compiled; put it in a library, and name that with --shared-libs")
