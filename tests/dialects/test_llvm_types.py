"""The types that passes build are the very ones that the parser reads."""

import pytest

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.dialects.llvm import types
from mlir_lsp.ir.types import F32, I8, I64, FunctionType
from mlir_lsp.syntax.literals.parser import parse_type

DESCRIPTOR = types.struct([types.PTR, types.array(2, I64)])


@pytest.mark.parametrize(
    ("built", "text"),
    [
        (types.PTR, "!llvm.ptr"),
        (types.pointer(3), "!llvm.ptr<3>"),
        (types.VOID, "!llvm.void"),
        (DESCRIPTOR, "!llvm.struct<(ptr, array<2 x i64>)>"),
        (types.struct([], packed=True, name="empty"), '!llvm.struct<"empty", packed ()>'),
        (types.array(0, I8), "!llvm.array<0 x i8>"),
        (types.function(types.VOID, [F32], variadic=True), "!llvm.func<void (f32, ...)>"),
    ],
)
def test_built_types_read_and_print_as_written(built, text):
    assert parse_type(text, bundled_registry()) is built
    assert str(built) == text


def test_member_at_follows_a_position():
    assert types.member_at(DESCRIPTOR, [1, 1]) is I64
    assert types.member_at(DESCRIPTOR, [1, 2]) is None
    assert types.member_at(DESCRIPTOR, [0, 0]) is None


def test_a_void_function_has_no_results():
    assert types.signature(types.function(types.VOID, [F32])) is FunctionType((F32,), ())
