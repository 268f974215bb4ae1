"""Rules for matrices and cooperative matrices."""

from mlir_lsp.dialects.shared.accessors import is_a, named, part
from mlir_lsp.dialects.shared.enums import flags_of
from mlir_lsp.dialects.shared.expectations import equal, has_readable_types
from mlir_lsp.dialects.spirv import memory, types
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import IntegerType, Type, VectorType, element_or_self
from mlir_lsp.verify.rules import Findings, require, rule

#: For each op, a letter for each size of its operands and result: rows, then columns.
_SIZES = {
    "Transpose": ("MN", "NM"),
    "MatrixTimesVector": ("MK", "K", "M"),
    "VectorTimesMatrix": ("K", "KN", "N"),
    "MatrixTimesMatrix": ("MK", "KN", "MN"),
    "KHR.CooperativeMatrixMulAdd": ("MK", "KN", "MN", "MN"),
}


def _shape(type_: Type) -> tuple[int, ...]:
    if is_a(type_, "spirv.matrix"):
        return types.lanes(types.member(type_)), type_.get("count")
    return type_.shape if isinstance(type_, VectorType) else tuple(part(type_, "shape"))


@rule(*named("spirv", " ".join(_SIZES)), when=has_readable_types)
def _sizes(op: Operation) -> Findings:
    seen: dict[str, int] = {}
    for letters, type_ in zip(_SIZES[op.name.removeprefix("spirv.")], op.operand_types + op.result_types, strict=True):
        for letter, size in zip(letters, _shape(type_), strict=False):
            if seen.setdefault(letter, size) != size:
                yield f"matrix size mismatch: '{type_}' has {size} for {seen[letter]}"
        if not is_a(type_, "spirv.coopmatrix"):
            yield equal("component", types.component(type_), types.component(op.result.type))


@rule("spirv.KHR.CooperativeMatrixMulAdd", when=has_readable_types)
def _multiply_add(op: Operation) -> Findings:
    for index, use in enumerate(("MatrixA", "MatrixB", "MatrixAcc")):
        yield require(part(op.operands[index].type, "use") == use, f"operand #{index} must be of use '{use}'")
    yield require(len({part(type_, "scope") for type_ in op.operand_types}) == 1, "matrix scope mismatch")
    if "matrix_operands" in op.attributes:
        are_integers = all(isinstance(types.component(type_), IntegerType) for type_ in op.operand_types)
        yield require(are_integers, "Matrix Operands require all matrix element types to be Integer Types")


@rule("spirv.KHR.CooperativeMatrixLoad", "spirv.KHR.CooperativeMatrixStore", when=has_readable_types)
def _access(op: Operation) -> Findings:
    held = memory.pointee(op.operands[0].type)
    if not types.is_scalar(element_or_self(held)):
        yield f"Pointer must point to a scalar or vector type but provided '{held}'"
    barred = "MakePointerAvailable" if op.results else "MakePointerVisible"
    yield require(barred not in flags_of(op, "memory_operand"), f"not compatible with memory operand '{barred}'")
    if "memory_operand" in op.attributes:
        yield from memory.alignment_fits(op, "memory_operand", "alignment")
