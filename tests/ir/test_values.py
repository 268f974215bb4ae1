"""Floats, dense elements, affine maps, layouts and type comparison."""

import math

import pytest

from mlir_lsp.ir import dense, floats, layouts
from mlir_lsp.ir.affine import Dim, Symbol
from mlir_lsp.ir.types import (
    BF16,
    F32,
    I1,
    I8,
    UNKNOWN,
    ComplexType,
    DialectType,
    FloatType,
    IntegerType,
    OpaqueType,
    TensorType,
    TupleType,
    may_be_equal,
)
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.literals.parser import parse_attribute, parse_type

REGISTRY = Registry({})


@pytest.mark.parametrize("name", [name for name in floats.FORMATS if FloatType(name).width <= 8])
def test_every_small_float_survives_a_round_trip(name):
    type_ = FloatType(name)
    for bits in range(1 << type_.width):
        value = floats.from_bits(bits, type_)
        back = floats.to_bits(value, type_)
        assert math.isnan(floats.from_bits(back, type_)) if math.isnan(value) else back == bits


@pytest.mark.parametrize(
    ("value", "name", "bits"),
    [
        (1 + 2**-8, "bf16", 0x3F80),
        (1 + 3 * 2**-8, "bf16", 0x3F82),
        (2.0**-133, "bf16", 1),
        (-1e39, "bf16", 0xFF80),
        (65520.0, "f16", 0x7C00),
        (448.0, "f8E4M3FN", 0x7E),
        (1000.0, "f8E4M3FN", 0x7F),
        (-0.0, "f8E5M2FNUZ", 0),
        (100.0, "f4E2M1FN", 7),
        (3.0, "f8E8M0FNU", 129),
        (1.5, "f80", 0x3FFF_C000_0000_0000_0000),
        (-2.0, "f128", 0xC000 << 112),
    ],
)
def test_rounding(value, name, bits):
    assert floats.to_bits(value, FloatType(name)) == bits


@pytest.mark.parametrize(
    ("element", "values"),
    [
        (I1, [1, 0, 1] * 3),
        (IntegerType(4), [-8, 7]),
        (IntegerType(24, "u"), [2**24 - 1, 0]),
        (BF16, [1.5, -math.inf]),
        (ComplexType(F32), [1 + 2j, -3j]),
    ],
)
def test_dense_values_survive_hex(element, values):
    type_ = TensorType(element, (len(values),))
    attribute = dense.from_values(type_, values)
    assert dense.elements(attribute) == values
    assert dense.from_hex(type_, "0x" + dense.to_bytes(attribute).hex()) is attribute


def test_splats():
    type_ = TensorType(I8, (3000,))
    assert dense.elements(dense.splat(type_, 255)) == [-1] * 3000
    assert dense.splat_value(dense.from_hex(type_, "0x" + "07" * 3000)) == 7
    assert not dense.is_splat(dense.from_hex(type_, "0x" + "07" * 2999 + "08"))
    with pytest.raises(ValueError, match="cannot hold 2"):
        dense.from_values(type_, [1, 2])


def affine_map(text):
    return parse_attribute(f"affine_map<{text}>", REGISTRY)


def test_affine_expressions():
    i, n = Dim(0), Symbol(0)
    assert (3 - i).ceildiv(2).evaluate([8]) == -2
    assert (i * n + 1).substitute([i + 1], [n * 0 + 4]) is (i + 1) * 4 + 1
    assert [(i % 4).is_pure_affine, (i * n).is_pure_affine] == [True, False]
    assert [(n * n).is_symbolic, (i + n).is_symbolic] == [True, False]
    assert list((i + n).walk()) == [i, n, i + n]


def test_affine_maps():
    rotation = affine_map("(a, b, c) -> (b, c, a)")
    assert rotation.is_permutation
    padded = affine_map("(a, b) -> (0, b)")
    assert not padded.is_projected_permutation()


@pytest.mark.parametrize(
    ("memref", "expected"),
    [
        ("f32", ((), 0)),
        ("2x?x4xf32", ((None, 4, 1), 0)),
        ("2xf32, strided<[3], offset: ?>", ((3,), None)),
        ("2x2xf32, affine_map<(i, j) -> ((i + 1) * 8 + j)>", ((8, 1), 8)),
        ("2x2xf32, affine_map<(i, j)[s, o] -> (i * s + o)>", ((None, 0), None)),
        ("2x2xf32, affine_map<(i, j) -> ((i * 4 + j * 2) ceildiv 2)>", ((2, 1), 0)),
        ("2x2xf32, affine_map<(i, j) -> (j, i)>", None),
        ("2xf32, affine_map<(i) -> (i floordiv 2)>", None),
    ],
)
def test_strides(memref, expected):
    assert layouts.strides_and_offset(parse_type(f"memref<{memref}>", REGISTRY)) == expected


def test_layout_forms():
    spelled_out, shifted = (parse_type(f"memref<2x3xf32, strided<[3, 1], offset: {at}>>", REGISTRY) for at in "0?")
    assert layouts.canonical_strided(spelled_out).layout is None
    assert layouts.canonical_strided(shifted) is shifted
    assert layouts.layout_map(shifted) is affine_map("(i, j)[o] -> (i * 3 + o + j)")


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (TensorType(UNKNOWN, (2,)), TensorType(I8, (2,)), True),
        (TensorType(UNKNOWN, (2,)), TensorType(I8, (3,)), False),
        (OpaqueType("x", "box<1, 2>"), OpaqueType("x", "box<1,2>"), True),
        (OpaqueType("x", "box"), OpaqueType("x", "box<0>"), True),
        (OpaqueType("x", "box<1>"), DialectType("x.box"), True),
        (OpaqueType("x", "box<1>"), OpaqueType("x", "bag<1>"), False),
        (OpaqueType("x", "box"), OpaqueType("y", "box"), False),
        (OpaqueType("x", "box"), I8, False),
    ],
)
def test_may_be_equal(left, right, expected):
    assert may_be_equal(left, right) is may_be_equal(right, left) is expected


def test_may_be_equal_visits_shared_parts_once():
    left, right = UNKNOWN, I8
    for _ in range(100):
        left, right = TupleType((left, left)), TupleType((right, right))
    assert may_be_equal(left, right)
