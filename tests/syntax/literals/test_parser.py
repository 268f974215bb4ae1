"""What the op parser relies on: aliases, memos, callbacks and limits."""

import pytest

from mlir_lsp.ir.affine import Dim, Symbol
from mlir_lsp.ir.attributes import UNKNOWN_ATTR, ArrayAttr, IntegerAttr, LocationAttr
from mlir_lsp.ir.types import F32, I8, I32, UNKNOWN, TensorType, TupleType
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import ParseError
from mlir_lsp.syntax.literals.parser import LiteralParser, parse_attribute
from mlir_lsp.syntax.literals.printer import LiteralPrinter

REGISTRY = Registry({})


class Recorder(LiteralParser):
    def __init__(self, text):
        super().__init__(text, REGISTRY)
        self.dialects, self.types = [], []

    def saw_unknown_dialect(self, dialect, start, end):
        self.dialects.append((dialect, self.text[start:end]))

    def type(self):
        self.types.append(super().type())
        return self.types[-1]


def test_a_known_type_leaves_the_colon_alone():
    parser = LiteralParser("7 : f32", REGISTRY)
    assert parser.attribute(I8) is IntegerAttr(7, I8)
    assert parser.at(":")


def test_an_alias_must_have_the_known_type():
    with pytest.raises(ParseError, match="expected 'i8', but got 'i32'"):
        LiteralParser("#n", REGISTRY, {"#n": IntegerAttr(1, I32)}).attribute(I8)


@pytest.mark.parametrize(
    "text",
    [
        "vector<2x!t>",
        "complex<!t>",
        "memref<2x!t, #a, #a>",
        "1.5 : !t",
        "dense<[1, 2]> : !t",
        "dense<1> : tensor<2x!t>",
        "array<!t: 1>",
        "loc(callsite(#a at #a))",
    ],
)
def test_broken_aliases_cause_no_more_errors(text):
    parser = LiteralParser(text, REGISTRY, {"!t": UNKNOWN, "#a": UNKNOWN_ATTR})
    parser.attribute()
    assert parser.pos == len(text)


def test_a_trailing_location_may_name_a_later_alias():
    assert LiteralParser("loc(#later)", REGISTRY).location() is LocationAttr("alias", ("#later",))


def test_memos_follow_aliases():
    aliases = {"!t": I8}
    parser = LiteralParser("{a = tensor<2x!t>} {a = tensor<2x!t>}", REGISTRY, aliases)
    assert parser.dictionary()["a"].value is TensorType(I8, (2,))
    aliases["!t"] = F32
    assert parser.dictionary()["a"].value is TensorType(F32, (2,))


def test_a_memoised_dictionary_is_the_callers_own():
    parser = LiteralParser("{a} {a}", REGISTRY)
    parser.dictionary().clear()
    assert list(parser.dictionary()) == ["a"]


def test_text_that_only_looks_alike_is_not_memoised():
    parser = LiteralParser('{a = "}1"} {a = "}2"}', REGISTRY)
    assert [parser.dictionary()["a"].value for _ in range(2)] == ["}1", "}2"]


def test_every_use_of_an_unknown_dialect_is_reported():
    parser = Recorder("{a = tensor<!x.y<1>>} {a = tensor<!x.y<1>>}")
    assert parser.dictionary() == parser.dictionary()
    assert parser.dialects == [("x", "!x.y")] * 2


def test_without_memos_a_subclass_sees_nested_types():
    parser = Recorder("tensor<2xf32>, tensor<2xf32>")
    parser.memoise = False
    parser.type_list()
    assert parser.types == [F32, TensorType(F32, (2,))] * 2


def test_affine_leaves_come_from_the_caller():
    parser = LiteralParser("%n + %i * 2]", REGISTRY)
    expr = parser.affine_expr(lambda: Dim(0) if parser.accept("%i") else Symbol(0) if parser.accept("%n") else None)
    assert LiteralPrinter(REGISTRY).affine_expr(expr, {Dim(0): "%i", Symbol(0): "%n"}.get) == "%i * 2 + %n"


def test_dimensions():
    assert LiteralParser("0x4x?xf32", REGISTRY).dimensions() == [0, 4, None]
    assert LiteralParser("2 x ?>", REGISTRY).dimensions(trailing_x=False) == [2, None]


def test_skip_balanced():
    assert LiteralParser('<(a) -> ">"> rest', REGISTRY).skip_balanced() == '<(a) -> ">">'
    parser = LiteralParser("<a\n\nb", REGISTRY)
    with pytest.raises(ParseError, match="never closed"):
        parser.skip_balanced()
    assert parser.gave_up_at == len(parser.text)


@pytest.mark.parametrize(
    ("outside", "opener", "core", "closer"),
    [
        ("{}", "tuple<", "i1", ">"),
        ("{}", "[", "", "]"),
        ("{}", "{a = ", "1", "}"),
        ("{}", "(", "i1", ") -> ()"),
        ("loc({})", '"a"(', '"b"', ")"),
        ("affine_map<(i) -> ({})>", "(", "i", ")"),
        ("affine_map<(i) -> ({})>", "-", "i", ""),
    ],
)
def test_nesting_is_limited(outside, opener, core, closer):
    deepest = parse_attribute(outside.format(opener * 256 + core + closer * 256), REGISTRY)
    assert parse_attribute(LiteralPrinter(REGISTRY).attribute(deepest), REGISTRY) is deepest
    with pytest.raises(ParseError) as raised:
        parse_attribute(outside.format(opener * 50_000 + core + closer * 50_000), REGISTRY)
    assert raised.value.code == "too-deep"


def test_a_long_sum_needs_no_deep_stack():
    text = f"affine_map<(d0, d1) -> ({' + '.join(f'd{i % 2} * {i + 2}' for i in range(21_000))})>"
    parsed = parse_attribute(text, REGISTRY)
    assert LiteralPrinter(REGISTRY).attribute(parsed) == text
    assert parsed.evaluate((1, 1)) == (sum(range(2, 21_002)),)


def test_integers_longer_than_pythons_limit():
    parsed = parse_attribute(f"1{'0' * 5000} : i20000", REGISTRY)
    assert parsed.value == 10**5000
    assert parse_attribute(LiteralPrinter(REGISTRY).attribute(parsed), REGISTRY) is parsed


def test_long_hex_stays_undecoded():
    digits = "0x" + "0123ABCD" * 2000
    assert parse_attribute(f'dense<"{digits}"> : tensor<2000xf32>', REGISTRY).data == digits


def test_aliases_are_printed_by_name():
    printer = LiteralPrinter(REGISTRY)
    printer.aliases[IntegerAttr(1)] = "#one"
    assert printer.attribute(ArrayAttr((IntegerAttr(1), IntegerAttr(2)))) == "[#one, 2]"


def test_str_of_an_enormous_type_is_short():
    doubled = I8
    for _ in range(100):
        doubled = TupleType((doubled, doubled))
    assert str(doubled) == ("tuple<" * 100)[:200] + "..."


def test_aliases_inside_opaque_text_are_noted():
    printer = LiteralPrinter(REGISTRY)
    printer.attribute(parse_attribute("!x.y<#map, !t, #x.z, !x<w>>", REGISTRY))
    assert printer.aliases_in_text == {"#map", "!t"}
