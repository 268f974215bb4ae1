"""Lowers each of the three Winograd transforms to one contraction, with a constant matrix on either side.

The matrices are scaled as MLIR's are, so that the transformed tensors are the same, and not only the convolution.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.ir import dense
from mlir_lsp.ir.affine import AffineExpr, Dim
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.floats import float_attr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import FloatType, TensorType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Pattern
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.linalg.building import filled, generic, nest


class _Scheme(NamedTuple):
    """The output size and the three matrices of one scheme. Semicolons separate a matrix's rows."""

    outputs: int
    filter: str
    input: str
    output: str


#: F(2, 3), F(4, 3) and F(2, 5), in the order of the values of `fmr`.
_SCHEMES = (
    _Scheme(
        2, "-1 0 0; 1/2 -1/2 1/2; 1/2 1/2 1/2; 0 0 1", "-1 0 1 0; 0 -1 1 0; 0 1 1 0; 0 -1 0 1", "1 1 1 0; 0 -1 1 1"
    ),
    _Scheme(
        4,
        "1 0 0; -1/3 1/3 -1/3; -1/3 -1/3 -1/3; 1/12 -1/6 1/3; 1/12 1/6 1/3; 0 0 1",
        "1/4 0 -5/16 0 1/16 0; 0 1/4 -1/4 -1/16 1/16 0; 0 -1/4 -1/4 1/16 1/16 0;"
        "0 1/4 -1/8 -1/4 1/8 0; 0 -1/4 -1/8 1/4 1/8 0; 0 1/4 0 -5/16 0 1/16",
        "4 8 8 4 4 0; 0 -8 8 -8 8 0; 0 8 8 16 16 0; 0 -8 8 -32 32 16",
    ),
    _Scheme(
        2,
        "1 0 0 0 0; 1/6 -1/6 1/6 -1/6 1/6; -1/6 -1/6 -1/6 -1/6 -1/6;"
        "-4/15 2/15 -1/15 1/30 -1/60; 1/60 1/30 1/15 2/15 4/15; 0 0 0 0 1",
        "1/8 3/16 -1/4 -3/16 1/8 0; 0 1/8 1/16 -5/16 1/8 0; 0 -1/8 -5/16 -1/16 1/8 0;"
        "0 1/4 -1/8 -1/4 1/8 0; 0 -1/8 -1/4 1/8 1/4 0; 0 1/8 3/16 -1/4 -3/16 1/8",
        "8 16 16 32 16 0; 0 -16 16 -16 32 8",
    ),
)


def _transform(b: Rewriter, op: Operation) -> Sequence[Value]:
    """Builds the contraction. Loops 0 and 1 run over the matrices' rows, 2 and 3 their columns, the rest the tiles."""
    source, output = op.operands
    scheme = _SCHEMES[op.attribute("fmr", IntegerAttr).value]
    element = ranked(output.type).element
    role = op.name.split("_")[1]
    tile = ranked((source if role == "output" else output).type).shape[:2]
    if not isinstance(element, FloatType) or ranked(source.type).element is not element or None in tile:
        raise PassError(f"'{op.name}' can be lowered only for floats of one type, in tiles of a static size", op.origin)
    # A side whose tile has size 1 is not transformed.
    matrices = [_matrix(b, "1" if size == 1 else getattr(scheme, role), element) for size in tile]
    row, column = (Dim(4 + side) * (1 if size == 1 else scheme.outputs) for side, size in enumerate(tile))
    subscripts: dict[str, tuple[Sequence[AffineExpr | int], Sequence[AffineExpr | int]]] = {
        "filter": ((5, 2, 3, 4), (0, 1, 4, 5)),
        "input": ((6, row + Dim(2), column + Dim(3), 7), (0, 1, 4, 5, 6, 7)),
        "output": ((2, 3, 4, 5, 6, 7), (6, row + Dim(0), column + Dim(1), 7)),
    }
    read, written = subscripts[role]
    if role != "output":
        output = filled(b, b.constant(float_attr(0.0, element)), output)

    def body(elements: Sequence[Value]) -> list[Value]:
        return [b.binary("arith.addf", elements[3], reduce(partial(b.binary, "arith.mulf"), elements[:3]))]

    loops = nest(6 if role == "filter" else 8, (0, 2), read, (1, 3), written, reduced=(2, 3))
    return generic(b, [matrices[0], source, matrices[1]], [output], loops, body)


def _matrix(b: Rewriter, text: str, element: FloatType) -> Value:
    rows = [[float(Fraction(entry)) for entry in row.split()] for row in text.split(";")]
    type_ = TensorType(element, (len(rows), len(rows[0])))
    return b.constant(dense.from_values(type_, [entry for row in rows for entry in row]))


PATTERNS: dict[str, Pattern[Rewriter]] = {
    f"linalg.winograd_{role}_transform": _transform for role in _Scheme._fields[1:]
}
