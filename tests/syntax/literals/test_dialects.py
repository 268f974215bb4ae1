"""Types and attributes of dialects: formats, enums, hooks, and what stays opaque."""

import re

import pytest

from mlir_lsp.ir.attributes import DialectAttr, OpaqueAttr
from mlir_lsp.ir.definitions import DialectDef, EnumDef, Parameter, ParametricDef, TypeConstraint
from mlir_lsp.ir.types import F32, DialectType, OpaqueType
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import ParseError, Unreadable
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser, parse_attribute, parse_type
from mlir_lsp.syntax.literals.printer import LiteralPrinter

AXIS = EnumDef("Axis", {"x": 0, "y": 1, "2d": 2})
FLAGS = EnumDef("Flags", {"none": 0, "a": 1, "b": 2, "c": 4, "all": 7}, 32, True, ",", prefers_groups=True)
ACCESS = EnumDef("Access", {"Read": 1, "Write": 2}, is_bits=True, quoted=True)


def literal(text):
    return ["literal", text]


def angled(*elements):
    return [literal("<"), *elements, literal(">")]


def by_name(*definitions):
    return {definition.name: definition for definition in definitions}


DEMO = DialectDef(
    "demo",
    types=by_name(
        ParametricDef("demo.token"),
        ParametricDef(
            "demo.ptr",
            (Parameter("space", "unsigned", optional=True, default="0", default_value=0),),
            [["optional", angled(["var", "space"]), [], 1]],
            traits=frozenset({"VectorElementTypeInterface"}),
        ),
        ParametricDef(
            "demo.box",
            (
                Parameter("element", "Type"),
                Parameter("label", "StringRef", optional=True, default='""', default_value=""),
            ),
            angled(["params"]),
        ),
        ParametricDef(
            "demo.grid",
            (Parameter("shape", "ArrayRef<int64_t>"), Parameter("element", "Type")),
            angled(["custom", "Shape", [["var", "shape"]]], literal(""), ["var", "element"]),
        ),
        ParametricDef(
            "demo.real",
            (Parameter("element", "Type", constraint=TypeConstraint("f32", lambda type_: type_ is F32)),),
            angled(["params"]),
        ),
        ParametricDef("demo.odd", (Parameter("n", "int"),), angled(["custom", "NoHook", [["var", "n"]]])),
        ParametricDef("demo.handmade", has_cpp_syntax=True),
    ),
    attributes=by_name(
        ParametricDef("demo.axis", (Parameter("value", "Axis", enum=AXIS),), [["var", "value"]]),
        ParametricDef("demo.flags", (Parameter("value", "Flags", enum=FLAGS),), angled(["var", "value"])),
        ParametricDef(
            "demo.loop",
            (
                Parameter("flags", "FlagsAttr", storage="demo.flags"),
                Parameter("count", "uint8_t", optional=True, default="1", default_value=1),
                Parameter("name", "StringAttr", optional=True, default="StringAttr()"),
            ),
            angled(["struct", [["params"]]]),
        ),
        ParametricDef(
            "demo.scale",
            (Parameter("by", "APFloat"), Parameter("type", "Type", is_self_type=True)),
            angled(["var", "by"]),
        ),
        ParametricDef("demo.secret", has_cpp_syntax=True),
    ),
)
DIALECTS = [DEMO, DialectDef("open", has_cpp_types=True), DialectDef("transform")]
REGISTRY = Registry({dialect.name: lambda dialect=dialect: dialect for dialect in DIALECTS})
PRINTER = LiteralPrinter(REGISTRY)


@hooks.directive_parser("demo.Shape")
def parse_shape(p):
    return (tuple(p.dimensions()),)


@hooks.directive_printer("demo.Shape")
def print_shape(printer, shape):
    return "".join(f"{size}x" for size in shape)


@hooks.verifier("!demo.grid")
def verify_grid(grid):
    return "a grid has two dimensions" if len(grid.get("shape")) != 2 else None


@hooks.parser("!open.pair")
def parse_pair(p, head):
    return DialectType(head.name, (("members", tuple(p.delimited("<>", p.type))),))


@hooks.printer("!open.pair")
def print_pair(printer, pair):
    return f"<{printer.joined(pair.get('members'), printer.type)}>"


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("!demo<token>", "!demo.token"),
        ("!demo.real< f32>", "!demo.real<f32>"),
        ("!demo.ptr<0>", "!demo.ptr"),
        ("vector<2x!demo.ptr< 3 >>", "vector<2x!demo.ptr<3>>"),
        ('!demo.box<f32, "">', "!demo.box<f32>"),
        ('!demo.box<!demo.token,"a">', '!demo.box<!demo.token, "a">'),
        ("!demo.grid<2 x 3 x f32>", "!demo.grid<2x3xf32>"),
        ("!open.pair<i1,i8>", "!open.pair<i1, i8>"),
        ('#demo<axis "y">', "#demo<axis y>"),
        ('#demo<axis"2d">', '#demo<axis "2d">'),
        ("#demo.flags<c, a>", "#demo.flags<a,c>"),
        ("#demo.flags<a, b, c>", "#demo.flags<all>"),
        ("#demo.loop<count = 1, flags = #demo.flags<none>>", "#demo.loop<flags = <none>>"),
        ('#demo.loop<name = "n", count = 0, flags = <a>>', '#demo.loop<flags = <a>, count = 0, name = "n">'),
        ("dense<[1,2]> : !open.matrix<2>", "dense<[1,2]> : !open.matrix<2>"),
        ("#demo.scale<0.5> : f32", "#demo.scale<5.000000e-01> : f32"),
    ],
)
def test_round_trip(text, printed):
    parsed = parse_attribute(text, REGISTRY)
    assert PRINTER.attribute(parsed) == str(parsed) == printed
    assert parse_attribute(printed, REGISTRY) is parsed


def test_parameters_at_their_default_are_left_out():
    assert parse_type('!demo.box<f32, "">', REGISTRY) is DialectType("demo.box", (("element", F32),))


@pytest.mark.parametrize("text", ["!demo.odd<any (thing)>", "!demo.handmade<1>", "!demo.token<extra>", "!open.new<1>"])
def test_unreadable_syntax_is_opaque(text):
    parsed = parse_type(text, REGISTRY)
    assert isinstance(parsed, OpaqueType)
    assert PRINTER.type(parsed) == text


@pytest.mark.parametrize(
    ("marked", "code", "words"),
    [
        ("«!demo.tokn»<1>", "unknown-type", "unknown type 'tokn' in dialect 'demo'"),
        ("«#open.new»", "unknown-attribute", "'new'"),
        ("vector<2x«!demo.token»>", "invalid-type", "invalid vector element type"),
        ("«!demo.grid<2xf32>»", "invalid-type", "two dimensions"),
        ("dense<1> : «!demo.token»", "invalid-attribute", "must be a shaped type"),
        ("!demo.real<«i8»>", "invalid-type", "'element' of demo.real must be f32"),
        ("!demo.box<«1»>", "syntax", "expected a type"),
        ("#demo<axis «z»>", "invalid-attribute", 'one of x, y, "2d"'),
        ("#demo.flags<a, «d»>", "invalid-attribute", "invalid Flags 'd'"),
        ("#demo.loop<count = 2«>»", "invalid-attribute", "missing required parameter 'flags'"),
        ("#demo.loop<count = 2, «count» = 3>", "invalid-attribute", "given twice"),
        ("#demo.loop<«size» = 2>", "invalid-attribute", "not one of flags, count, name"),
        ("#demo.loop<count = «256»>", "invalid-attribute", "8 bits"),
        ("#demo.loop<name = «1»>", "invalid-attribute", "expected StringAttr"),
        ("#demo.loop<flags = «#demo<axis x>»>", "invalid-attribute", "expected #demo.flags"),
        ("«#demo.scale»<0.5>", "invalid-attribute", "trailing type"),
    ],
)
def test_errors(marked, code, words):
    with pytest.raises(ParseError) as raised:
        parse_attribute(re.sub("[«»]", "", marked), REGISTRY)
    error = raised.value
    assert (error.start, error.end, error.code) == (marked.index("«"), marked.index("»") - 1, code)
    assert words in str(error)


def test_unknown_transform_types_are_warnings_every_time():
    parser, warnings = LiteralParser("!transform.mine, !transform.mine", REGISTRY), []
    parser.warn = lambda code, message, start, end: warnings.append((code, start, end))
    assert parser.type_list() == [OpaqueType("transform", "mine")] * 2
    assert warnings == [("unknown-type", 0, 15), ("unknown-type", 17, 32)]


@pytest.mark.parametrize("text", ["<a>", "#demo.flags<a>", "#alias"])
def test_stripped_attributes(text):
    flags = DialectAttr("demo.flags", (("value", 1),))
    assert LiteralParser(text, REGISTRY, {"#alias": flags}).stripped_attribute("demo.flags") is flags
    assert PRINTER.stripped_attribute(flags) == "<a>"


def test_a_stripped_form_that_would_be_empty_is_written_in_full():
    assert PRINTER.stripped_type(DialectType("demo.ptr")) == "!demo.ptr"


def test_stripped_attributes_that_we_cannot_read():
    assert LiteralParser("<1 2>", REGISTRY).stripped_attribute("demo.secret") is OpaqueAttr("demo", "secret<1 2>")
    with pytest.raises(Unreadable):
        LiteralParser("1 2", REGISTRY).stripped_attribute("demo.secret")


def test_enums_on_their_own():
    assert [LiteralParser(text, REGISTRY).enum(ACCESS) for text in ('"Read|Write"', "Write | Read")] == [3, 3]
    assert PRINTER.enum(ACCESS, 3) == '"Read|Write"'
    parser = LiteralParser("a, b, %x", REGISTRY)
    assert (parser.optional_enum(AXIS), parser.optional_enum(FLAGS), parser.peek()) == (None, 3, ",")
