"""Rules for warp-wide and warp-group matrix ops."""

from typing import NamedTuple

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.nvvm.copies import space_is
from mlir_lsp.dialects.nvvm.threads import result_is
from mlir_lsp.dialects.shared.hardware import Settings, one_of, settings_rule
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import F16, F32, I32, Type, VectorType
from mlir_lsp.verify.rules import Finding, problem

HALF_PAIR = VectorType(F16, (2,))
_WMMA_SPACES = (0, 1, 3)


def _fragment(s: Settings, element: str | None, part: str | None) -> tuple[Type, ...] | None:
    """The registers that hold a thread's share of matrix a, b or c; None where we do not know."""
    if element == "f16":
        return (HALF_PAIR,) * (4 if part == "c" else 8)
    if element in ("s8", "u8"):
        size = s.number("m" if part == "a" else "n")
        return (I32,) * (size // 8) if part != "c" and size in (8, 16, 32) else None
    return {"f32": (F32,) * 8, "tf32": (I32,) * 4, "s32": (I32,) * 8}.get(element or "")


def _arguments_are(s: Settings, wanted: tuple[Type, ...]) -> Finding:
    place = s.op.operand_slice("args")
    given = s.op.operand_types[place]
    if len(given) != len(wanted):
        return problem(s.op, f"expected {len(wanted)} arguments, but got {len(given)}", code="arity")
    for index, (type_, expected) in enumerate(zip(given, wanted, strict=True)):
        if type_ is not expected:
            message = f"expected argument {index} to be of type '{expected}', but got '{type_}'"
            return problem(s.op, message, At("operand", place.start + index), "operand-type", [(At(), "in this op")])
    return None


@settings_rule("nvvm.wmma.load")
def _load(s: Settings) -> Finding:
    registers = _fragment(s, s.word("eltype"), s.word("frag"))
    return space_is(s, "ptr", _WMMA_SPACES) or (result_is(s, types.struct(registers)) if registers else None)


@settings_rule("nvvm.wmma.store")
def _store(s: Settings) -> Finding:
    registers = _fragment(s, s.word("eltype"), "c")
    return space_is(s, "ptr", _WMMA_SPACES) or (_arguments_are(s, registers) if registers else None)


@settings_rule("nvvm.wmma.mma")
def _multiply(s: Settings) -> Finding:
    a, b, c = (_fragment(s, s.word("eltypeB" if part == "c" else "eltypeA"), part) for part in "abc")
    return (_arguments_are(s, a + b + c) or result_is(s, types.struct(c))) if a and b and c else None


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


@settings_rule(*_TILES)
def _matrix_access(s: Settings) -> Finding:
    shape, tiles = "x".join(map(str, s.shape())), _TILES[s.op.name]
    if shape not in tiles:
        return one_of("shape", shape, tiles)
    tile, when = tiles[shape], f"for a {shape} matrix"
    count = s.number("num") if s.op.results else s.count("sources")
    found = (
        one_of("num", count, tile.counts, when)
        or one_of("layout", s.word("layout"), tile.layouts, when)
        or one_of("the element type", s.word("eltType"), tile.elements, when)
    )
    if found or not s.op.results:
        return found
    count *= 2 if shape == "16x16" else 1
    return result_is(s, I32 if count == 1 else types.struct((I32,) * count))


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


@settings_rule("nvvm.wgmma.mma_async")
def _group_types(s: Settings) -> Finding:
    left, right, total = (s.word(f"type{part}") or "" for part in "ABD")
    product = _PRODUCTS.get(left)
    if product is None or right not in product.right or total not in product.sums:
        return f"{total} += {left} * {right} is not supported"
    if total == "s32" and "neg" in (s.word("scaleA"), s.word("scaleB")):
        return "has s32 output, so scaleA and scaleB cannot be neg"
    if total != "s32" and s.word("satfinite") == "satfinite":
        return f"`satfinite` can be only used with s32 accumulator, not {total}"
    if left not in ("f16", "bf16") and (s.word("layoutA"), s.word("layoutB")) != ("row", "col"):
        return f"requires layouts row and col for {left}: only f16 and bf16 can be transposed"
    m, n, k = s.shape()
    if n not in range(8, 257, 8) or (total == "s32" and n > 32 and n % 16):
        return f"does not support n = {n} for input type {left}"
    return one_of("shape 'm'", m, (64,)) or one_of("shape 'k'", k, (product.depth,), f"for input type {left}")


@settings_rule("nvvm.wgmma.mma_async")
def _group_result(s: Settings) -> Finding:
    result = s.op.result.type
    members = types.members(result) if types.is_struct(result) else ()
    if len(set(members)) > 1:
        return f"all elements in struct must be same type, but it is '{result}'"
    wanted = s.shape()[1] // (4 if s.word("typeD") == "f16" else 2)
    return one_of("the number of elements in the result struct", len(members), (wanted,))
