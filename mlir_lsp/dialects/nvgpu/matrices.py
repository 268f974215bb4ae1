"""Matrix products and other arithmetic on a warp's or a warpgroup's registers."""

from mlir_lsp.dialects.nvgpu.copies import check_shared
from mlir_lsp.dialects.shared.accessors import integers, memref_type, number
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import is_fully_readable, one_of
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import BF16, F16, F32, F64, DialectType, IntegerType, RankedType, Type, bit_width
from mlir_lsp.verify.rules import Findings, require, rule

_WARP_SIZE = 32
_REGISTER_BITS = 32
#: A tensor core multiplies tiles that are this many rows and columns, by 128 bits deep.
_TILE = 8
_WARPGROUP_ROWS = 64
_FLOAT8 = ("f8E5M2", "f8E4M3FN")
#: The accumulators' element types, by those of the factors.
_ACCUMULATORS = {
    ("f16", "f16"): ("f16", "f32"),
    ("bf16", "bf16"): ("f16", "f32"),
    ("tf32", "tf32"): ("f32",),
    **{(a, b): ("f32",) for a in _FLOAT8 for b in _FLOAT8},
}


@rule("nvgpu.ldmatrix", when=is_fully_readable)
def _load_matrix(op: Operation) -> Findings:
    result = vector_type(op.result)
    width = bit_width(result.element) or 1
    yield require(width <= _REGISTER_BITS, "works for elements of 32 bits or fewer")
    if number(op, "transpose") and width != 16:
        yield "transpose works only at 16b granularity"
    tiles, columns = number(op, "numTiles"), _REGISTER_BITS // width
    if result.shape != (tiles, columns):
        yield f"expected a result shaped ({tiles} x {columns}): a row for each tile, of one 32-bit register"
    yield check_shared(memref_type(op.operands[0]), "the source memref")


@rule("nvgpu.mma.sp.sync", when=is_fully_readable)
def _sparsity(op: Operation) -> Findings:
    if vector_type(op.operands[0]).element is F64:
        yield "f64 is not supported for sparse mode"
    yield one_of("the sparsity selector", number(op, "sparsitySelector"), (0, 1))


@rule("nvgpu.mma.sync", "nvgpu.mma.sp.sync", when=is_fully_readable)
def _warp_product(op: Operation) -> Findings:
    matrices, shape = [vector_type(value) for value in op.operands[:3]], integers(op, "mmaShape")
    element, sparsity = matrices[0].element, 2 if op.name == "nvgpu.mma.sp.sync" else 1
    width = bit_width(element) or 0
    if not width or not (element in (F16, BF16, F32, F64) or (isinstance(element, IntegerType) and width in (4, 8))):
        yield f"expected input data type (i4, i8, f16, bf16, tf32, f64), but got '{element}'"
    if number(op, "tf32Enabled") and element is not F32:
        yield "expected tf32 tensor cores only for F32 operands"
    yield require(len(shape) == 3, "expected mmaShape to be [m, n, k]")
    m, n, k = shape
    depth, packed = (4, 1) if element is F64 else (128 // width, _REGISTER_BITS // width)
    rows, columns, steps = m // _TILE, n // _TILE, k // depth
    counts = m * k // sparsity, k * n, m * n
    shapes = (rows * steps // sparsity, packed), (steps * columns, packed), (rows * columns, 2)
    for name, matrix, count, wanted in zip("ABC", matrices, counts, shapes, strict=True):
        if (matrix.count or 0) * _WARP_SIZE != count:
            yield f"expected {count} warp-wide matrix {name} elements, but each of 32 threads has '{matrix}'"
        if matrix.shape != wanted:
            yield f"expected matrix {name} to be shaped ({wanted[0]} x {wanted[1]}), but got '{matrix}'"


def _matrix(value: Value) -> RankedType:
    """What a warpgroup's descriptor or accumulator stands for."""
    assert isinstance(value.type, DialectType)
    held: RankedType = value.type.parameters[0][1]
    return held


def _fits_columns(columns: int | None, element: Type) -> bool:
    if columns is None or columns not in range(8, 257, 8):
        return False
    if isinstance(element, IntegerType):
        return element.width in (1, 8) and (columns <= 32 or columns % 16 == 0)
    return str(element) in ("f16", "bf16", "f32", "tf32", *_FLOAT8)


@rule("nvgpu.warpgroup.mma", when=is_fully_readable)
def _warpgroup_product(op: Operation) -> Findings:
    a, b, c = map(_matrix, op.operands)
    if number(op, "transposeA") and not number(op, "transposeB"):
        yield "supports a transposed A only with a transposed B"
    yield require(c is _matrix(op.result), "type of matrix C and matrix D must be the same")
    yield require({a.rank, b.rank, c.rank} == {2}, "has matrices A, B, C and D, they must be 2 dimensional")
    if a.shape[1] != b.shape[0] or c.shape != (a.shape[0], b.shape[1]):
        yield f"cannot multiply '{a}' by '{b}' into '{c}': their sizes do not agree"
    if str(c.element) not in _ACCUMULATORS.get((str(a.element), str(b.element)), ()):
        yield f"'{c.element}' += '{a.element}' * '{b.element}' is not supported"
    if not _fits_columns(b.shape[1], a.element):
        yield f"does not support n = {b.shape[1]} for '{a.element}'"


@rule("nvgpu.warpgroup.mma.store", when=is_fully_readable)
def _store_accumulator(op: Operation) -> Findings:
    accumulator, memref = _matrix(op.operands[0]), memref_type(op.operands[1])
    if accumulator.shape[:2] != memref.shape[:2]:
        yield f"destination '{memref}' does not have the same size as the results, '{accumulator}'"
    yield one_of("the element type", accumulator.element, (F32,))


@rule("nvgpu.warpgroup.mma.init.accumulator", when=is_fully_readable)
def _new_accumulator(op: Operation) -> Findings:
    matrix = _matrix(op.result)
    has_rows = matrix.rank >= 2 and (matrix.shape[0] or 0) % _WARPGROUP_ROWS == 0
    if not has_rows or not _fits_columns(matrix.shape[1], matrix.element):
        yield f"has type '{matrix}', which does not fit a warp-group level (wgmma) matrix multiplication"


@rule("nvgpu.rcp", when=is_fully_readable)
def _reciprocal(op: Operation) -> Findings:
    yield one_of("rounding", case_of(op, "rounding"), ("approx",))
    yield require(number(op, "ftz"), "requires 'ftz'")
