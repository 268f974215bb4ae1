import json
from pathlib import Path

import pytest

from mlir_lsp.ir import attributes as a
from mlir_lsp.ir import types as t
from mlir_lsp.schema.loading import load_dialect
from mlir_lsp.tablegen.ods.convert import convert
from mlir_lsp.tablegen.reader import Reader

INCLUDE = Path("/usr/lib/llvm-22/include")
pytestmark = pytest.mark.skipif(not (INCLUDE / "mlir/IR/OpBase.td").is_file(), reason="needs MLIR's .td files")

TOY = """
include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Toy : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
  let useDefaultTypePrinterParser = 1;
}
def Box : TypeDef<Toy, "Box"> {
  let mnemonic = "box";
  let parameters = (ins "::mlir::Type":$content, DefaultValuedParameter<"unsigned", "4">:$size);
  let assemblyFormat = "`<` params `>`";
}
def Mood : I32EnumAttr<"Mood", "", [I32EnumAttrCase<"Glad", 1, "glad">, I32EnumAttrCase<"Sad", 2, "sad">]> {
  let cppNamespace = "::toy";
  let genSpecializedAttr = 0;
}
def MoodAttr : EnumAttr<Toy, Mood, "mood">;
def Toy_OpenOp : Op<Toy, "open", [Pure, HasParent<"ShelfOp">,
    TypesMatchWith<"", "box", "content", "::llvm::cast<BoxType>($_self).getContent()">]> {
  let summary = "Opens a box";
  let arguments = (ins Box:$box, Optional<Index>:$hint, DefaultValuedAttr<MoodAttr, "Mood::Sad">:$mood,
                       OptionalAttr<ConfinedAttr<I32Attr, [IntMinValue<2>]>>:$tries, I64Prop:$cost);
  let results = (outs AnyType:$content);
}
def Toy_ShelfOp : Op<Toy, "shelf", [ParentOneOf<["ShelfOp", "elsewhere::RoomOp"]>,
    TypesMatchWith<"", "x", "y", "magic($_self)">]> {
  let arguments = (ins AnyType:$x, AnyType:$y);
  let regions = (region SizedRegion<1>:$body, VariadicRegion<AnyRegion>:$rest);
  let assemblyFormat = "($x";
}
"""


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    path = tmp_path_factory.mktemp("ods") / "Toy.td"
    path.write_text(TOY)
    return Reader([INCLUDE]).read(path)


@pytest.fixture(scope="module")
def toy(records):
    return load_dialect(json.loads(json.dumps(convert([records], keep_prose=True).dialects["toy"])))


def test_prose_is_kept_only_on_request(records, toy):
    assert toy.ops["toy.open"].summary == "Opens a box"
    assert "Opens a box" not in json.dumps(convert([records]).dialects)


def test_operands(toy):
    box, hint = toy.ops["toy.open"].operands
    assert (box.constraint.summary, box.constraint.storage) == ("!toy.box", "toy.box")
    assert box.constraint.test(t.OpaqueType("toy", "box<?>")) is True
    assert box.constraint.test(t.OpaqueType("toy", "boxes")) is False
    assert (hint.arity, hint.constraint.buildable) == ("optional", "index")


def test_wrappers_keep_their_base(toy):
    mood, tries, cost = toy.ops["toy.open"].attributes.values()
    assert (mood.default, mood.constraint.storage) == ("#toy<mood sad>", "toy.mood")
    assert mood.constraint.enum.cases == {"glad": 1, "sad": 2}
    assert (tries.optional, tries.constraint.value_type) == (True, "i32")
    assert [tries.constraint.test(a.IntegerAttr(number, t.I32)) for number in (1, 2)] == [False, True]
    assert (cost.constraint.kind, cost.constraint.storage) == ("Property", "IntegerAttr")


def test_a_getter_reads_a_parameter(toy):
    (derivation,) = toy.ops["toy.open"].derivations
    assert derivation.derive([t.DialectType("toy.box", (("content", t.F32),))]) == (t.F32,)
    assert [(p.cpp, p.default_value) for p in toy.types["toy.box"].parameters] == [("Type", None), ("unsigned", 4)]


def test_what_cannot_be_resolved_restricts_nothing(toy):
    assert toy.ops["toy.open"].traits["HasParent"] == ("toy.shelf",)
    assert "HasParent" not in toy.ops["toy.shelf"].traits
    assert toy.ops["toy.shelf"].derivations[0].derive is None


def test_regions(toy):
    regions = toy.ops["toy.shelf"].regions
    assert [(r.min_blocks, r.max_blocks, r.variadic) for r in regions] == [(1, 1, False), (0, None, True)]


def test_a_bad_format_is_reported_and_the_op_kept(records, toy):
    ((_, message),) = convert([records]).problems
    assert message.startswith("toy.shelf: cannot read the assembly format")
    assert toy.ops["toy.shelf"].has_cpp_syntax


def test_an_unnamed_enum_and_a_unit_attribute_with_a_default(tmp_path):
    path = tmp_path / "Toy.td"
    path.write_text(f"""{TOY}
        class ToyEnum<string name> : I32EnumAttr<name, "", [I32EnumAttrCase<"Red", 3, "red">]> {{
          let cppNamespace = "::toy";
          let genSpecializedAttr = 0;
        }}
        def HueAttr : EnumAttr<Toy, ToyEnum<"Hue">, "hue">;
        def Toy_PaintOp : Op<Toy, "paint"> {{ let arguments = (ins DefaultValuedAttr<UnitAttr, "false">:$twice); }}
    """)
    dialect = load_dialect(convert([Reader([INCLUDE]).read(path)]).dialects["toy"])
    assert dialect.attributes["toy.hue"].parameters[0].enum.cases == {"red": 3}
    assert dialect.ops["toy.paint"].attributes["twice"].optional
