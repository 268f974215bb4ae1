"""What makes a `#sparse_tensor.encoding` valid.

Each of its `lvlTypes` is a tuple of a format, its sizes and its properties. The map from levels back to dimensions
follows from `dimToLvl`, so it is not held.
"""

from collections.abc import Iterator
from itertools import pairwise

from mlir_lsp.dialects.shared.expectations import equal
from mlir_lsp.ir import floats
from mlir_lsp.ir.affine import AffineMap, Binary, Const, Dim
from mlir_lsp.ir.attributes import DialectAttr, FloatAttr, IntegerAttr
from mlir_lsp.ir.types import TensorType, Type
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.verify.rules import first_failure, require

ENCODING = "sparse_tensor.encoding"
Level = tuple[str, tuple[int, ...], tuple[str, ...]]


def encoding_of(type_: Type) -> DialectAttr | None:
    found = type_.encoding if isinstance(type_, TensorType) else None
    return found if isinstance(found, DialectAttr) and found.name == ENCODING else None


def level_formats(encoding: DialectAttr) -> list[str]:
    return [level[0] for level in encoding.get("lvlTypes")]


def _block_sizes(layout: AffineMap) -> list[int]:
    """Empty unless the map does no more than reorder dimensions and cut some into blocks."""
    divisors: dict[object, int] = {}
    sizes = []
    for result in layout.results:
        match result:
            case Dim() if result not in divisors:
                divisors[result] = 0
            case Binary(kind="floordiv", left=Dim() as dim, right=Const(value=n)) if n > 0 and dim not in divisors:
                divisors[dim] = n
            case Binary(kind="mod", left=dim, right=Const(value=n)) if n > 0 and divisors.get(dim) == n:
                sizes.append(n)
            case _:
                return []
    return sizes


def _levels_fit(levels: tuple[Level, ...]) -> Iterator[str | None]:
    yield require(levels, "expected a non-empty array for lvlTypes")
    start: Level = "", (), ()
    for (before, _, earlier), (format_, _, properties) in pairwise([start, *levels]):
        yield require(format_ != "batch" or before in ("", "batch"), "Batch lvlType can only be leading levels")
        if format_ != "singleton":
            yield require("soa" not in properties, "SoA is only applicable to singleton lvlTypes")
        elif before == "singleton":
            is_alike = ("soa" in properties) == ("soa" in earlier)
            yield require(is_alike, "expected all singleton lvlTypes stored in the same memory layout (SoA vs AoS)")
        else:
            yield require(
                before.endswith("compressed"), "expected compressed or loose_compressed level before singleton level"
            )


def _is_valid(encoding: DialectAttr) -> Iterator[str | None]:
    for name, noun in (("posWidth", "position"), ("crdWidth", "coordinate")):
        yield require(encoding.get(name) in (0, 8, 16, 32, 64), f"unexpected {noun} bitwidth: {encoding.get(name)}")
    levels, layout, formats = encoding.get("lvlTypes"), encoding.get("dimToLvl"), level_formats(encoding)
    yield from _levels_fit(levels)
    blocks = _block_sizes(layout)
    if "structured" in formats:
        yield require("structured" not in formats[:-1], "expected n_out_of_m to be the last level type")
        yield require(set(formats[:-1]) <= {"dense"}, "expected all dense lvlTypes before a n_out_of_m level")
        if layout.dims != len(levels):
            size = levels[-1][1][1]
            yield require(
                set(blocks) == {size}, f"expected 1xm block structure for n_out_of_m level, with blocks of {size}"
            )
    is_invertible = layout.symbols or layout.is_permutation or blocks
    yield require(
        is_invertible, "failed to infer lvlToDim from dimToLvl: levels may only reorder dimensions or block them"
    )
    yield require(layout.dims <= len(levels), f"unexpected dimToLvl mapping from {layout.dims} to {len(levels)}")
    yield require(
        not encoding.get("dimSlices") or layout.dims == len(levels), "a slice needs one level for each dimension"
    )


def _suits(encoding: DialectAttr, tensor: TensorType) -> Iterator[str | None]:
    rank = encoding.get("dimToLvl").dims
    yield require(tensor.rank, "expected non-scalar sparse tensor")
    yield require(
        rank == tensor.rank, f"dimension-rank mismatch between encoding and tensor shape: {rank} != {tensor.rank}"
    )
    for kind in ("explicit", "implicit"):
        value = encoding.get(f"{kind}Val")
        if isinstance(value, IntegerAttr | FloatAttr):
            yield equal(f"{kind} value", value.type, tensor.element)
            is_zero = not (value.value if isinstance(value, IntegerAttr) else floats.float_value(value))
            yield require(kind == "explicit" or is_zero, "implicit value must be zero")


@hooks.verifier(f"#{ENCODING}")
def _verify(encoding: DialectAttr) -> str | None:
    return first_failure(_is_valid(encoding))


@hooks.encoding_verifier(f"#{ENCODING}")
def _verify_tensor(tensor: TensorType) -> str | None:
    encoding = encoding_of(tensor)
    return first_failure(_suits(encoding, tensor)) if encoding else None
