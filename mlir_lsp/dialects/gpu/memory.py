"""Device memory, and the matrix fragments that are loaded from it."""

from mlir_lsp.dialects.gpu.literals import address_space
from mlir_lsp.dialects.shared.accessors import memref_type
from mlir_lsp.dialects.shared.sizes import shapes_agree
from mlir_lsp.ir.layouts import layout_map, may_have_unit_last_stride
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import DialectType, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_operand, wrong_result


@rule("gpu.alloc", code="arity")
def _alloc(op: Operation) -> Findings:
    memref = memref_type(op.result)
    given, wanted = len(op.operand_group("dynamicSizes")), memref.shape.count(None)
    if given != wanted:
        yield f"dimension operand count ({given}) does not equal memref dynamic dimension count ({wanted})"
    given, map_ = len(op.operand_group("symbolOperands")), layout_map(memref)
    if map_ and given != map_.symbols:
        yield f"symbol operand count ({given}) does not equal memref symbol count ({map_.symbols})"


@rule("gpu.memcpy", code="type-relation")
def _memcpy(op: Operation) -> Findings:
    target, source = memref_type(op.operand("dst")), memref_type(op.operand("src"))
    if not may_be_equal(target.element, source.element):
        yield f"arguments have incompatible element type: '{target.element}' and '{source.element}'"
    if not shapes_agree(target.shape, source.shape):
        yield f"arguments have incompatible shape: '{target}' and '{source}'"


@rule("gpu.dynamic_shared_memory")
def _dynamic_shared_memory(op: Operation) -> Findings:
    memref = memref_type(op.result)
    if address_space(memref) != "workgroup":
        yield wrong_result(op, "address space must be address_space<workgroup>")
    if memref.is_static:
        yield wrong_result(op, "result memref type must be memref<?xi8, #gpu.address_space<workgroup>>")


@rule("gpu.subgroup_mma_load_matrix", "gpu.subgroup_mma_store_matrix")
def _matrix_rows_are_contiguous(op: Operation) -> Findings:
    memref = memref_type(op.operand("srcMemref" if op.results else "dstMemref"))
    if not may_have_unit_last_stride(memref):
        message = f"expected {'source' if op.results else 'destination'} memref most minor dim must have unit stride"
        yield problem(op, message, At("type", memref), "operand-type")


@rule("gpu.subgroup_mma_store_matrix")
def _stores_an_accumulator(op: Operation) -> Findings:
    matrix = op.operands[0].type
    if isinstance(matrix, DialectType) and matrix.get("operand") != "COp":
        yield wrong_operand(op, 0, "expected the operand matrix being stored to have 'COp' operand type")


@rule("gpu.subgroup_mma_compute", code="type-relation")
def _matrix_product(op: Operation) -> Findings:
    matrices = [type_ for type_ in op.operand_types if isinstance(type_, DialectType)]
    if len(matrices) != 3:
        return
    roles = [matrix.get("operand") for matrix in matrices]
    if roles != ["AOp", "BOp", "COp"]:
        yield f"operands must be in the order AOp, BOp, COp, but are {', '.join(roles)}"
    (m, k), (rows, n), c = (matrix.get("shape") for matrix in matrices)
    if k != rows or c != (m, n):
        yield f"operand shapes do not satisfy matmul constraints: {m}x{k} times {rows}x{n} into {c[0]}x{c[1]}"
