"""Builtin types and attributes. In a bad case, «» marks what the error must point at."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import run_tool

from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import ParseError
from mlir_lsp.syntax.literals.parser import parse_attribute
from mlir_lsp.syntax.literals.printer import LiteralPrinter

REGISTRY = Registry({})

CANONICAL = r"""
si7
tensor<0x4x?xf8E4M3FN>
tensor<*xcomplex<f16>>
tensor<2xvector<2xindex>, "sorted">
memref<4x4xf32, strided<[?, -1], offset: ?>, 2>
memref<8xmemref<*xi8, "far">, affine_map<(d0)[s0] -> (d0 + s0)>>
vector<2x[4]xi1>
vector<f32>
tuple<none, tuple<>>
(i32, () -> ()) -> (() -> index)
!other.thing<(a) -> "b>">
!other<two words>
!other<a<b> c<d>>
#other.thing<1> : i32
-128 : i8
18446744073709551615 : ui64
0 : i0
-0.000000e+00 : f16
0x7FC00001 : f32
3.14159274 : f32
0.30000000000000004 : f64
1.2345678901234568E-10 : f64
"tab\09\22\\\C3\A9\FF" : i8
@a::@"b c"
[1, 2 : i32, 1.000000e+00, 0x7FF0000000000000 : f64, unit, true]
{a, "b c" = {}}
array<i16>
array<i1: true, false>
array<f32: 1.500000e+00, 0x7F800000>
dense<[[1, 2], [3, -4]]> : tensor<2x2xi8>
dense<(1,2)> : tensor<3xcomplex<i8>>
dense<["a", "b"]> : tensor<2x!other.text>
dense<> : tensor<2x0xf32>
dense<7> : tensor<100000x100000x100xi32>
sparse<[[0, 1], [1, 0]], [2, 3]> : tensor<2x2xi8>
sparse<[0], 5> : tensor<2xi8>
sparse<[[]], 5> : tensor<i8>
sparse<> : tensor<2xi8>
dense_resource<"a key"> : tensor<2xi8>
distinct[0]<1 : i32>
affine_map<() -> ()>
affine_map<(d0, d1)[s0] -> (d0 - d1 * 2 - 1, -(d0 mod 4), d0 - (d1 + s0), (d0 * s0) ceildiv 3)>
affine_set<(d0)[s0] : (d0 - s0 == 0, d0 >= 0)>
loc(fused<"why">["a":1:2 to 3:4, "a":1:2 to :9, callsite("f"("a":5:6) at "g")])
""".strip().splitlines()

RESPELLED = [
    ("tensor< 0x0xf32 // a comment >\n >", "tensor<0x0xf32>"),
    ("memref<2xf32, affine_map<(i) -> (i)>, 0>", "memref<2xf32>"),
    ("255 : i8", "-1 : i8"),
    ("1 : i1", "true"),
    ("- 0x10", "-16 : i64"),
    ("1.0e60 : f32", "0x7F800000 : f32"),
    ("{b = 1., a = unit}", "{a, b = 1.000000e+00 : f64}"),
    ("dense<[5, 5, 5, 5]> : tensor<4xi8>", "dense<5> : tensor<4xi8>"),
    ("dense<[1 , 255, 0x2, - 3]> : tensor<4xi8>", "dense<[1, -1, 2, -3]> : tensor<4xi8>"),
    ('dense<"0x0100FFFF"> : tensor<2xi16>', "dense<[1, -1]> : tensor<2xi16>"),
    ('dense<"0x05"> : tensor<3xi1>', "dense<[true, false, true]> : tensor<3xi1>"),
    ('dense<"0x0102"> : tensor<2xcomplex<i8>>', "dense<(1,2)> : tensor<2xcomplex<i8>>"),
    ('dense<"0xFF"> : tensor<99xi1>', "dense<true> : tensor<99xi1>"),
    (f"dense<{list(range(101))}> : tensor<101xi8>", f'dense<"0x{bytes(range(101)).hex().upper()}"> : tensor<101xi8>'),
    ("affine_map<(i, j)[n] -> (j + i, 2 + n + i)>", "affine_map<(d0, d1)[s0] -> (d0 + d1, d0 + (s0 + 2))>"),
    ("affine_map<(i) -> (i - (i floordiv 4) * 4, (i * 8 + 3) mod 4)>", "affine_map<(d0) -> (d0 mod 4, 3)>"),
    ("affine_set<(i) : (i <= 4)>", "affine_set<(d0) : (-d0 + 4 >= 0)>"),
    ("affine_set<(i) : ()>", "affine_set<(d0) : (0 == 0)>"),
]

BAD = [
    ("«i16777216»", "invalid-type", "bitwidth is limited"),
    ("tensor<4x«f33»>", "syntax", "expected a type"),
    ("tensor<4«f32»>", "syntax", "'x' in dimension list"),
    ("tensor<«9223372036854775808»xf32>", "invalid-type", "invalid dimension"),
    ("tensor<2x«tensor<2xf32>»>", "invalid-type", "invalid tensor element type"),
    ("tensor<*xf32, «1»>", "invalid-type", "unranked tensor"),
    ("vector<2x«0»xf32>", "invalid-type", "positive constant sizes"),
    ("vector<«?»xf32>", "invalid-type", "positive constant sizes"),
    ("vector<2x«complex<f32>»>", "invalid-type", "invalid vector element type"),
    ("complex<«index»>", "invalid-type", "invalid complex element type"),
    ("memref<2x«none»>", "invalid-type", "invalid memref element type"),
    ("memref<2xf32, «strided<[1, 1]>»>", "invalid-type", "match the rank"),
    ("memref<2xf32, «affine_map<() -> ()>»>", "invalid-type", "layout mismatch"),
    ("memref<*xf32, «strided<[]>»>", "invalid-type", "unranked memref"),
    ("memref<2xf32, 1, «strided<[1]>»>", "invalid-type", "to be last"),
    ("memref<2xf32, 1, «2»>", "invalid-type", "multiple memory spaces"),
    ("memref<2xf32, «1.0»>", "invalid-type", "unsupported memory space"),
    ("«!missing»", "undefined-alias", "'!missing'"),
    ("loc(«#missing»)", "undefined-alias", "'#missing'"),
    ("!other.thing<«[»>", "syntax", "unbalanced '['"),
    ("«!builtin.i32»", "unknown-type", "without '!builtin'"),
    ("«!a-b.c»", "invalid-type", "invalid dialect namespace"),
    ("«256» : i8", "invalid-attribute", "out of range"),
    ("«-129» : i8", "invalid-attribute", "out of range"),
    ("«128» : si8", "invalid-attribute", "out of range"),
    ("«9223372036854775808» : index", "invalid-attribute", "out of range"),
    ("«-0»", "invalid-attribute", "out of range"),
    ("«-1» : ui8", "invalid-attribute", "unsigned"),
    ("«1» : f32", "invalid-attribute", "write 1.0"),
    ("«1.0» : i32", "invalid-attribute", "not valid for specified type"),
    ("«0x10000» : f16", "invalid-attribute", "out of range"),
    ("«-0x1» : f16", "invalid-attribute", "leading minus"),
    ("{a, «a» = 1}", "invalid-attribute", "duplicate key 'a'"),
    ('{«""»}', "invalid-attribute", "valid attribute name"),
    ("{a = «%value»}", "value-in-attribute", "compile-time constant"),
    ("dense<«[1, 2]»> : tensor<3xi8>", "invalid-attribute", "does not match type"),
    ("dense<[[1], «[2, 3]»]> : tensor<2x1xi8>", "invalid-attribute", "not consistent"),
    ("dense<[1, 2, 3, «300», 5]> : tensor<5xi8>", "invalid-attribute", "out of range"),
    ("dense<[1, 2, 3, «-0»]> : tensor<4xi8>", "invalid-attribute", "out of range"),
    ("dense<[1., 2., «3», 4.]> : tensor<4xf32>", "invalid-attribute", "decimal integer"),
    ("dense<«1.5»> : tensor<i8>", "invalid-attribute", "floating-point"),
    ("dense<«true»> : tensor<i8>", "invalid-attribute", "expected i1"),
    ("dense<«1»> : tensor<complex<i8>>", "invalid-attribute", "expected 2"),
    ("dense<1> : «tensor<?xi8>»", "invalid-attribute", "static shape"),
    ("dense<1> : «i8»", "invalid-attribute", "shaped type"),
    ('dense<«"0x010203"»> : tensor<2xi8>', "invalid-attribute", "hex data size"),
    ('dense<«"0x0G"»> : tensor<1xi8>', "invalid-attribute", "hex digits"),
    ("«sparse<[[2]], [1]> : tensor<2xi8>»", "invalid-attribute", "not contained"),
    ("«sparse<[[0], [1]], [1]> : tensor<2xi8>»", "invalid-attribute", "one index"),
    ("array<«i4»: 1>", "invalid-attribute", "multiple of 8"),
    ("array<i1: true, «1»>", "invalid-attribute", "'true' or 'false'"),
    ("[distinct[0]<1>, «distinct[0]<2>»]", "invalid-attribute", "previous definition"),
    ("affine_map<(i, j) -> (1 + «i * j»)>", "non-affine-expression", "multiply"),
    ("affine_map<(i) -> («4 mod i»)>", "non-affine-expression", "right operand of mod"),
    ("affine_map<(i)[«i»] -> ()>", "invalid-attribute", "redefinition"),
    ("affine_map<(i) -> («j»)>", "invalid-attribute", "undeclared identifier"),
    ("affine_map<(i) -> (i + «%n»)>", "value-in-map", "declare a symbol"),
    ("affine_set<(i) : (i «>» 0)>", "syntax", "'>='"),
    ('loc("a":«4294967296»:1)', "invalid-attribute", "too large"),
]


def respelled(text):
    return LiteralPrinter(REGISTRY).attribute(parse_attribute(text, REGISTRY))


def unmarked(text):
    return re.sub("[«»]", "", text)


@pytest.mark.parametrize("text", CANONICAL)
def test_canonical_text_is_kept(text):
    assert respelled(text) == text


@pytest.mark.parametrize(("text", "canonical"), RESPELLED)
def test_other_spellings_give_the_same_attribute(text, canonical):
    assert respelled(text) == canonical
    assert parse_attribute(text, REGISTRY) is parse_attribute(canonical, REGISTRY)


@pytest.mark.parametrize(("marked", "code", "words"), BAD)
def test_errors(marked, code, words):
    with pytest.raises(ParseError) as raised:
        parse_attribute(unmarked(marked), REGISTRY)
    error = raised.value
    assert (error.start, error.end, error.code) == (marked.index("«"), marked.index("»") - 1, code)
    assert words in str(error)


def read_by_mlir(texts):
    """How MLIR prints each attribute; None where it rejects it."""
    source = "\n// -----\n".join(f'"a.b"() {{v = {text}}} : () -> ()' for text in texts)
    flags = ["--allow-unregistered-dialect", "--split-input-file", "--mlir-print-local-scope"]
    output = run_tool("mlir-opt", flags, source).stdout
    found = [re.search(r"\{v = (.*)\} :", part) for part in output.split("// -----")]
    assert len(found) == len(texts)
    return [match and match[1] for match in found]


def test_mlir_agrees():
    good = CANONICAL + [text for text, _ in RESPELLED]
    expected = read_by_mlir(good)
    assert None not in expected
    assert read_by_mlir([respelled(text) for text in good]) == expected
    assert set(read_by_mlir([unmarked(marked) for marked, _, _ in BAD])) == {None}


PIECES = sorted({piece for text in CANONICAL for piece in re.findall(r"\w+|.", text)} | {"²", "\ud800", "\n", "//"})


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(
    st.sampled_from(CANONICAL), st.integers(0, 90), st.integers(0, 90), st.lists(st.sampled_from(PIECES), max_size=3)
)
def test_damaged_text_is_an_error_or_round_trips(text, start, length, pieces):
    start %= len(text)
    text = text[:start] + "".join(pieces) + text[start + (length if length > 70 else length % 4) :]
    try:
        printed = respelled(text)
    except ParseError as error:
        assert 0 <= error.start <= error.end <= len(text)
    else:
        assert respelled(printed) == printed


def test_hex_of_elements_that_have_no_bits():
    assert respelled('dense<"0x"> : tensor<2xcomplex<i0>>') == "dense<(0,0)> : tensor<2xcomplex<i0>>"
