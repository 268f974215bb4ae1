"""The largest vectors that are lowered. Their ops are unrolled, so time and memory grow with their size."""

from math import prod

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import VectorType
from mlir_lsp.rewrite.errors import PassError

MOST_ELEMENTS = 1 << 20
MOST_ROWS = 1 << 14
#: LLVM's code generator cannot build a longer row whose length is a power of two.
MOST_LANES = 1 << 15


def refuse_huge_vectors(root: Operation) -> None:
    """Raises PassError for the first op within `root` that uses or defines a vector that is too large to unroll."""
    for op in root.walk():
        for value in (*op.operands, *op.results) if op.definition.dialect != "llvm" else ():
            if isinstance(value.type, VectorType) and (excess := _excess(value.type)):
                message = f"'{value.type}' is too large to unroll: {excess}. Work on smaller vectors in a loop"
                raise PassError(f"'{op.name}' cannot be lowered: {message}", op.origin)


def _excess(type_: VectorType) -> str | None:
    rows = prod(type_.shape[:-1])
    lanes = prod(type_.shape[-1:])
    for count, most, unit in (
        (rows * lanes, MOST_ELEMENTS, "elements"),
        (rows, MOST_ROWS, "rows"),
        (lanes, MOST_LANES, "elements in a row"),
    ):
        if count > most:
            return f"it has {count:,} {unit}, and the limit is {most:,}"
    return None
