"""Matrix products and other arithmetic on a warp's or a warpgroup's registers."""

from mlir_lsp.dialects.gpu.memory import memref_type
from mlir_lsp.dialects.nvgpu.copies import check_shared
from mlir_lsp.dialects.shared.hardware import Settings, one_of, settings_rule
from mlir_lsp.dialects.vector.positions import integers
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import BF16, F16, F32, F64, DialectType, IntegerType, RankedType, Type, bit_width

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


@settings_rule("nvgpu.ldmatrix")
def _load_matrix(s: Settings) -> str | None:
    result = vector_type(s.op.result)
    width = bit_width(result.element) or 1
    if width > _REGISTER_BITS:
        return "works for elements of 32 bits or fewer"
    if s.number("transpose") and width != 16:
        return "transpose works only at 16b granularity"
    tiles, columns = s.number("numTiles"), _REGISTER_BITS // width
    if result.shape != (tiles, columns):
        return f"expected a result shaped ({tiles} x {columns}): a row for each tile, of one 32-bit register"
    return check_shared(memref_type(s.op.operands[0]), "the source memref")


@settings_rule("nvgpu.mma.sp.sync")
def _sparsity(s: Settings) -> str | None:
    if vector_type(s.op.operands[0]).element is F64:
        return "f64 is not supported for sparse mode"
    return one_of("the sparsity selector", s.number("sparsitySelector"), (0, 1))


@settings_rule("nvgpu.mma.sync", "nvgpu.mma.sp.sync")
def _warp_product(s: Settings) -> str | None:
    matrices, shape = [vector_type(value) for value in s.op.operands[:3]], integers(s.op, "mmaShape")
    element, sparsity = matrices[0].element, 2 if s.op.name == "nvgpu.mma.sp.sync" else 1
    width = bit_width(element)
    if not width or not (element in (F16, BF16, F32, F64) or (isinstance(element, IntegerType) and width in (4, 8))):
        return f"expected input data type (i4, i8, f16, bf16, tf32, f64), but got '{element}'"
    if s.number("tf32Enabled") and element is not F32:
        return "expected tf32 tensor cores only for F32 operands"
    if len(shape) != 3:
        return "expected mmaShape to be [m, n, k]"
    m, n, k = shape
    depth, packed = (4, 1) if element is F64 else (128 // width, _REGISTER_BITS // width)
    rows, columns, steps = m // _TILE, n // _TILE, k // depth
    counts = m * k // sparsity, k * n, m * n
    shapes = (rows * steps // sparsity, packed), (steps * columns, packed), (rows * columns, 2)
    for name, matrix, count, wanted in zip("ABC", matrices, counts, shapes, strict=True):
        if (matrix.count or 0) * _WARP_SIZE != count:
            return f"expected {count} warp-wide matrix {name} elements, but each of 32 threads has '{matrix}'"
        if matrix.shape != wanted:
            return f"expected matrix {name} to be shaped ({wanted[0]} x {wanted[1]}), but got '{matrix}'"
    return None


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


@settings_rule("nvgpu.warpgroup.mma")
def _warpgroup_product(s: Settings) -> str | None:
    a, b, c = map(_matrix, s.op.operands)
    if s.number("transposeA") and not s.number("transposeB"):
        return "supports a transposed A only with a transposed B"
    if c is not _matrix(s.op.result):
        return "type of matrix C and matrix D must be the same"
    if {a.rank, b.rank, c.rank} != {2}:
        return "has matrices A, B, C and D, they must be 2 dimensional"
    if a.shape[1] != b.shape[0] or c.shape != (a.shape[0], b.shape[1]):
        return f"cannot multiply '{a}' by '{b}' into '{c}': their sizes do not agree"
    if str(c.element) not in _ACCUMULATORS.get((str(a.element), str(b.element)), ()):
        return f"'{c.element}' += '{a.element}' * '{b.element}' is not supported"
    return None if _fits_columns(b.shape[1], a.element) else f"does not support n = {b.shape[1]} for '{a.element}'"


@settings_rule("nvgpu.warpgroup.mma.store")
def _store_accumulator(s: Settings) -> str | None:
    accumulator, memref = _matrix(s.op.operands[0]), memref_type(s.op.operands[1])
    if accumulator.shape[:2] != memref.shape[:2]:
        return f"destination '{memref}' does not have the same size as the results, '{accumulator}'"
    return one_of("the element type", accumulator.element, (F32,))


@settings_rule("nvgpu.warpgroup.mma.init.accumulator")
def _new_accumulator(s: Settings) -> str | None:
    matrix = _matrix(s.op.result)
    if (
        matrix.rank >= 2
        and (matrix.shape[0] or 0) % _WARPGROUP_ROWS == 0
        and _fits_columns(matrix.shape[1], matrix.element)
    ):
        return None
    return f"has type '{matrix}', which does not fit a warp-group level (wgmma) matrix multiplication"


@settings_rule("nvgpu.rcp")
def _reciprocal(s: Settings) -> str | None:
    return one_of("rounding", s.word("rounding"), ("approx",)) or (None if s.number("ftz") else "requires 'ftz'")
