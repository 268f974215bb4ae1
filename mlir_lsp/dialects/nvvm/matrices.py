"""Rules for warp-wide and warp-group matrix ops."""

from typing import NamedTuple

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.nvvm.copies import space_is
from mlir_lsp.dialects.nvvm.threads import result_is
from mlir_lsp.dialects.shared.accessors import number
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import is_fully_readable, one_of
from mlir_lsp.ir.attributes import DialectAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import F16, F32, I32, Type, VectorType
from mlir_lsp.verify.rules import Findings, problem, rule

HALF_PAIR = VectorType(F16, (2,))
_WMMA_SPACES = (0, 1, 3)


def mma_shape(op: Operation) -> tuple[int, ...]:
    return tuple(size for _, size in op.attribute("shape", DialectAttr).parameters)


def _fragment(op: Operation, element: str, part: str) -> tuple[Type, ...] | None:
    """The registers that hold a thread's share of matrix a, b or c; None where we do not know."""
    if element == "f16":
        return (HALF_PAIR,) * (4 if part == "c" else 8)
    if element in ("s8", "u8"):
        size = number(op, "m" if part == "a" else "n")
        return (I32,) * (size // 8) if part != "c" and size in (8, 16, 32) else None
    return {"f32": (F32,) * 8, "tf32": (I32,) * 4, "s32": (I32,) * 8}.get(element)


def _arguments_are(op: Operation, wanted: tuple[Type, ...]) -> Findings:
    place = op.operand_slice("args")
    given = op.operand_types[place]
    if len(given) != len(wanted):
        yield problem(op, f"expected {len(wanted)} arguments, but got {len(given)}", code="arity")
    for index, (type_, expected) in enumerate(zip(given, wanted, strict=True)):
        if type_ is not expected:
            message = f"expected argument {index} to be of type '{expected}', but got '{type_}'"
            yield problem(op, message, At("operand", place.start + index), "operand-type", [(At(), "in this op")])


@rule("nvvm.wmma.load", when=is_fully_readable)
def _load(op: Operation) -> Findings:
    yield space_is(op, "ptr", _WMMA_SPACES)
    if registers := _fragment(op, case_of(op, "eltype"), case_of(op, "frag")):
        yield result_is(op, types.struct(registers))


@rule("nvvm.wmma.store", when=is_fully_readable)
def _store(op: Operation) -> Findings:
    yield space_is(op, "ptr", _WMMA_SPACES)
    if registers := _fragment(op, case_of(op, "eltype"), "c"):
        yield from _arguments_are(op, registers)


@rule("nvvm.wmma.mma", when=is_fully_readable)
def _multiply(op: Operation) -> Findings:
    a, b, c = (_fragment(op, case_of(op, "eltypeB" if part == "c" else "eltypeA"), part) for part in "abc")
    if a and b and c:
        yield from _arguments_are(op, a + b + c)
        yield result_is(op, types.struct(c))


class _Tile(NamedTuple):
    counts: tuple[int, ...]
    layouts: tuple[str, ...]
    elements: tuple[str, ...]


_PLAIN_TILE = _Tile((1, 2, 4), ("row", "col"), ("b16",))
_PADDED = ("b8x16.b4x16_p64", "b8x16.b6x16_p32")
_TILES = {
    "nvvm.ldmatrix": {
        "8x8": _PLAIN_TILE,
        "8x16": _Tile((1, 2, 4), ("row",), _PADDED),
        "16x16": _Tile((1, 2), ("col",), ("b8", *_PADDED)),
    },
    "nvvm.stmatrix": {"8x8": _PLAIN_TILE, "16x8": _Tile((1, 2, 4), ("col",), ("b8",))},
}


@rule(*_TILES, when=is_fully_readable)
def _matrix_access(op: Operation) -> Findings:
    shape, tiles = "x".join(map(str, mma_shape(op))), _TILES[op.name]
    yield one_of("shape", shape, tiles)
    tile, when = tiles[shape], f"for a {shape} matrix"
    count = number(op, "num") if op.results else len(op.operand_group("sources"))
    yield one_of("num", count, tile.counts, when)
    yield one_of("layout", case_of(op, "layout"), tile.layouts, when)
    yield one_of("the element type", case_of(op, "eltType"), tile.elements, when)
    if op.results:
        count *= 2 if shape == "16x16" else 1
        yield result_is(op, I32 if count == 1 else types.struct((I32,) * count))


class _Product(NamedTuple):
    right: tuple[str, ...]
    sums: tuple[str, ...]
    depth: int


#: By the type of the left factor.
_PRODUCTS = {
    "f16": _Product(("f16",), ("f32", "f16"), 16),
    "bf16": _Product(("bf16",), ("f32", "f16"), 16),
    "tf32": _Product(("tf32",), ("f32",), 8),
    "b1": _Product(("b1",), ("s32",), 256),
    **dict.fromkeys(("s8", "u8"), _Product(("s8", "u8"), ("s32",), 32)),
    **dict.fromkeys(("e4m3", "e5m2"), _Product(("e4m3", "e5m2"), ("f32", "f16"), 32)),
}


@rule("nvvm.wgmma.mma_async", when=is_fully_readable)
def _group_product(op: Operation) -> Findings:
    left, right, total = (case_of(op, f"type{part}") for part in "ABD")
    product = _PRODUCTS.get(left)
    if product is None or right not in product.right or total not in product.sums:
        yield f"{total} += {left} * {right} is not supported"
        return
    if total == "s32" and "neg" in (case_of(op, "scaleA"), case_of(op, "scaleB")):
        yield "has s32 output, so scaleA and scaleB cannot be neg"
    if total != "s32" and case_of(op, "satfinite") == "satfinite":
        yield f"`satfinite` can be only used with s32 accumulator, not {total}"
    if left not in ("f16", "bf16") and (case_of(op, "layoutA"), case_of(op, "layoutB")) != ("row", "col"):
        yield f"requires layouts row and col for {left}: only f16 and bf16 can be transposed"
    m, n, k = mma_shape(op)
    if n not in range(8, 257, 8) or (total == "s32" and n > 32 and n % 16):
        yield f"does not support n = {n} for input type {left}"
    yield one_of("shape 'm'", m, (64,)) or one_of("shape 'k'", k, (product.depth,), f"for input type {left}")
    result = op.result.type
    members = types.members(result) if types.is_struct(result) else ()
    if len(set(members)) > 1:
        yield f"all elements in struct must be same type, but it is '{result}'"
    wanted = n // (4 if total == "f16" else 2)
    yield one_of("the number of elements in the result struct", len(members), (wanted,))
