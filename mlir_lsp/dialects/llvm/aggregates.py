"""Rules for the ops that reach into structs, arrays and vectors."""

from collections.abc import Iterable

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import is_compatible, is_unread
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.ir.attributes import DenseArrayAttr, TypeAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import UNKNOWN, Type, VectorType, may_be_equal
from mlir_lsp.verify.definition import counted, same_types
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_operand, wrong_result

#: Stands in a getelementptr's `rawConstantIndices` for an index that is an operand.
DYNAMIC_INDEX = -(2**31)


def reach(container: Type, position: Iterable[int]) -> Type | str:
    """The type at a position, or why there is none."""
    if not is_compatible(container):
        return f"expected LLVM IR Dialect type, got '{container}'"
    for index in position:
        if is_unread(container):
            return UNKNOWN
        if not types.is_array(container) and not types.is_struct(container):
            return f"expected LLVM IR structure/array type, got '{container}'"
        member = types.member_at(container, [index])
        if member is None:
            return f"position out of bounds: '{container}' has no element {index}"
        container = member
    return container


@rule("llvm.extractvalue")
def _extract(op: Operation) -> Findings:
    container = op.operands[0].type
    member = reach(container, op.attribute("position", DenseArrayAttr).values)
    if isinstance(member, str):
        yield member
    elif not may_be_equal(member, op.result.type):
        message = f"type mismatch: extracting from '{container}' should produce '{member}', not '{op.result.type}'"
        yield wrong_result(op, message, member)


@rule("llvm.insertvalue")
def _insert(op: Operation) -> Findings:
    container, value = op.operand_types
    member = reach(container, op.attribute("position", DenseArrayAttr).values)
    if isinstance(member, str):
        yield member
    elif not may_be_equal(member, value):
        message = f"type mismatch: cannot insert '{value}' into '{container}', which holds '{member}' there"
        yield wrong_operand(op, 1, message)


@rule("llvm.getelementptr")
def _element_pointer(op: Operation) -> Findings:
    indices = op.attribute("rawConstantIndices", DenseArrayAttr).values
    if indices.count(DYNAMIC_INDEX) != len(op.operands) - 1:
        yield "expected as many dynamic indices as specified in 'rawConstantIndices'"
    if case_of(op, "noWrapFlags") == "inbounds_flag":
        yield "'inbounds_flag' cannot be used directly: write 'inbounds'"
    current = op.attribute("elem_type", TypeAttr).value
    # The first index steps over whole elements.
    for place, index in enumerate(indices[1:], 1):
        if types.is_struct(current):
            members = types.members(current)
            if index == DYNAMIC_INDEX:
                message = f"expected index {place} indexing a struct to be constant"
                yield problem(op, message, At("operand", indices[: place + 1].count(DYNAMIC_INDEX)))
            if not 0 <= index < len(members):
                yield f"index {place} indexing a struct is out of bounds: it has {counted(len(members), 'member')}"
            current = members[index]
        elif types.is_array(current):
            current = types.element(current)
        elif isinstance(current, VectorType):
            current = current.element
        elif not is_unread(current):
            yield f"type '{current}' cannot be indexed (index #{place})"


@rule("llvm.shufflevector")
def _shuffle(op: Operation) -> Findings:
    source = op.operands[0].type
    if isinstance(source, VectorType) and source.scalable and any(op.attribute("mask", DenseArrayAttr).values):
        yield "expected a splat operation for scalable vectors: the mask must be all zeros"


@rule("llvm.intr.masked.gather", "llvm.intr.masked.scatter")
def _one_pointer_for_each_lane(op: Operation) -> Findings:
    pointers = ranked(op.operand("ptrs").type)
    wanted = ranked((op.results or op.operands)[0].type).with_element(pointers.element)
    if wanted is not pointers:
        message = f"expected the pointers' type to be '{wanted}', but got '{pointers}'"
        yield problem(op, message, At("type", pointers), "operand-type")


@rule("llvm.intr.vector.interleave2")
def _interleave(op: Operation) -> Findings:
    half, whole = op.operands[0].type, op.result.type
    if isinstance(half, VectorType) and isinstance(whole, VectorType) and half.scalable != whole.scalable:
        yield f"expects '{half}' and '{whole}' to be both scalable, or both fixed"


@rule("llvm.intr.sincos")
def _sine_and_cosine(op: Operation) -> Findings:
    found, pair = op.result.type, op.operand_types * 2
    if not is_unread(found) and not (types.is_struct(found) and same_types(types.members(found), pair)):
        wanted = types.struct(pair)
        message = f"expected result type to be a homogeneous struct such as '{wanted}', but got '{found}'"
        yield wrong_result(op, message, wanted)
