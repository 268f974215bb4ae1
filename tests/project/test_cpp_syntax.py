"""Syntax that a project leaves to C++: what is made of it, and that it causes no false error."""

import pytest
from support.own_dialects import FARM, codes, findings, first_op, in_function, registry_of, with_ops, write

from mlir_lsp.document.document import Document
from mlir_lsp.syntax.printer import print_module
from mlir_lsp.verify.copies import take_module

HANDWRITTEN = """
def Grain : Type<CPred<"isGrain($_self)">, "grain", "::farm::GrainType">;
def Barn : TypeDef<Farm_Dialect, "Barn"> {
  let mnemonic = "barn";
  let parameters = (ins "GrainType":$grain);
  let assemblyFormat = "`<` $grain `>`";
}
def Hay : TypeDef<Farm_Dialect, "Hay", [], "::farm::GrainType"> { let mnemonic = "hay"; }
def Bag : TypeDef<Farm_Dialect, "Bag"> { let mnemonic = "bag"; let hasCustomAssemblyFormat = 1; }
def Weight : Attr<CPred<"isWeight($_self)">, "weight"> { let storageType = "::farm::WeightAttr"; }
def Mill : Farm_Op<"mill"> { let arguments = (ins Grain:$a); let assemblyFormat = "$a attr-dict `:` type($a)"; }
def Bale : Farm_Op<"bale"> { let arguments = (ins Hay:$a); let assemblyFormat = "$a attr-dict `:` type($a)"; }
def Weigh : Farm_Op<"weigh"> { let arguments = (ins Weight:$a); let assemblyFormat = "$a attr-dict"; }
"""
CUSTOMARY = """
class Constant<string name, Type result> : Farm_Op<name, [ConstantLike]> {
  let arguments = (ins AnyAttr:$value);
  let results = (outs result:$r);
  let hasCustomAssemblyFormat = 1;
}
def Plain : Constant<"plain", AnyType>;
def Acres : Constant<"acres", Farm_Field>;
def Oats : Constant<"oats", Type<CPred<"isGrain($_self)">, "grain", "::farm::GrainType">>;
def Done : Farm_Op<"done", [Terminator]> {
  let arguments = (ins Variadic<AnyFloat>:$values);
  let hasCustomAssemblyFormat = 1;
}
def Rows : Farm_Op<"rows"> {
  let arguments = (ins DenseI64ArrayAttr:$shape);
  let assemblyFormat = "custom<DimensionList>($shape) attr-dict";
}
def Later : Farm_Op<"later"> {
  let arguments = (ins Variadic<Index>:$after);
  let results = (outs Optional<Index>:$token);
  let assemblyFormat = "custom<AsyncDependencies>(type($token), $after) attr-dict";
}
"""
DIRECTIVES = """
def Tag : Farm_Op<"tag"> {
  let arguments = (ins AnyType:$a, StrAttr:$name);
  let results = (outs AnyType:$r);
  let assemblyFormat = "$a custom<Name>($name) attr-dict `:` type($a) `->` type($r)";
}
def Mix : Farm_Op<"mix"> {
  let arguments = (ins Variadic<AnyType>:$a);
  let results = (outs Index:$r);
  let assemblyFormat = "$a attr-dict `:` custom<Types>(type($a), type($r))";
}
def Plot : Farm_Op<"plot", [NoTerminator]> {
  let arguments = (ins DictionaryAttr:$notes);
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "custom<Notes>($notes) $body attr-dict";
}
def Pick : Farm_Op<"pick", [TypesMatchWith<"", "a", "b", "partOf($_self)">]> {
  let arguments = (ins AnyType:$a, AnyType:$b);
  let results = (outs AnyType:$r);
  let assemblyFormat = "$a `,` $b attr-dict `:` type($a) `->` type($r)";
}
"""


def taking(type_, body):
    return f"func.func @f(%g: {type_}) {{\n  {body}\n  return\n}}"


@pytest.mark.parametrize(
    ("type_", "body"),
    [
        ("!farm.bag<8>", "farm.mill %g : i8"),
        ("!farm.bag<8>", "farm.mill %g : bag<8>"),
        ("!farm.hay", "farm.bale %g : hay"),
        ("i8", "farm.weigh heavy"),
    ],
)
def test_a_handwritten_class_may_have_a_short_form(folder, type_, body):
    with_ops(folder, HANDWRITTEN)
    assert not first_op(folder, taking(type_, body)).is_read


def test_the_full_form_of_a_handwritten_class_is_checked(folder):
    with_ops(folder, HANDWRITTEN)
    assert codes(folder, taking("f32", "farm.mill %g : !farm.hay")) == ["type-mismatch"]
    assert codes(folder, taking("!farm.hay", "farm.bale %g : straw")) == ["syntax"]


def test_a_parameter_of_a_handwritten_class_may_have_a_short_form(folder):
    with_ops(folder, HANDWRITTEN)
    use = '"farm.mill"(%g) : (!farm.barn<!farm.hay>) -> ()'
    assert codes(folder, taking("!farm.barn<i8>", use)) == []
    assert codes(folder, taking("!farm.barn<!farm.field<1>>", use)) == ["type-mismatch"]


@pytest.mark.parametrize(
    ("cpp", "format_", "text"),
    [
        ("::mlir::Type", "`<` $n `>`", "<1>"),
        ("::mlir::IntegerType", "`<` $n `:` $type `>`", "<1 : i8>"),
    ],
)
def test_a_self_type_need_not_trail(folder, cpp, format_, text):
    with_ops(
        folder,
        f'def A : AttrDef<Farm_Dialect, "A"> {{ let mnemonic = "a"; let assemblyFormat = "{format_}";'
        f' let parameters = (ins "int":$n, AttributeSelfTypeParameter<"", "{cpp}">:$type); }}',
    )
    assert codes(folder, f"#x = #farm.a{text}") == []


def test_a_project_may_attach_interfaces_to_mlirs_types(folder):
    assert codes(folder, "!m = memref<4x!llvm.ptr>") == ["invalid-type"]
    write(folder, FARM)
    assert codes(folder, "!m = memref<4x!llvm.ptr>") == []
    assert codes(folder, "!m = memref<4x!farm.field<1>>") == ["invalid-type"]


def test_the_prelude_sets_the_guard_of_opbase(folder):
    with_ops(folder, '#ifndef OP_BASE\ninclude "farm/Gone.td"\n#endif\n')
    assert findings(folder) == []


def test_a_constant_has_the_type_of_its_value(folder):
    with_ops(folder, CUSTOMARY)
    for value, type_ in {"1 : i8": "i8", "true": "i1", "{a} dense<1.0> : tensor<2xf32>": "tensor<2xf32>"}.items():
        op = first_op(folder, f"%0 = farm.plain {value}")
        assert (op.is_read, str(op.results[0].type)) == (True, type_)


@pytest.mark.parametrize(
    "text", ["plain 1", "plain 1 : i8 as f32", 'plain "a"', "plain 1 : !farm.field<1>", "acres 1 : i8", "oats 1 : i8"]
)
def test_a_constant_of_another_kind_is_opaque(folder, text):
    with_ops(folder, CUSTOMARY)
    assert not first_op(folder, f"%0 = farm.{text}").is_read


def test_a_terminator_lists_its_values_and_their_types(folder):
    with_ops(folder, CUSTOMARY)
    function = "func.func @f(%x: f32) {{\n  farm.done {}\n}}"
    assert first_op(folder, function.format("%x, %x : f32, f32")).is_read
    assert codes(folder, function.format("%x : f64")) == ["type-mismatch"]
    for rest in ("%x", "%x, %x : f32", "%x : i8", "(%x) : f32", "%x : f32\n    with care"):
        assert not first_op(folder, function.format(rest)).is_read


def test_directives_from_mlir_are_read(folder):
    with_ops(folder, CUSTOMARY)
    assert first_op(folder, "farm.rows 2x3").attributes["shape"].values == (2, 3)
    op = first_op(folder, taking("index", "%t = farm.later async [%g]"))
    assert (op.is_read, len(op.operands), str(op.results[0].type)) == (True, 1, "index")


def test_the_rest_of_a_format_is_checked_around_an_unknown_directive(folder):
    with_ops(folder, DIRECTIVES)
    assert not first_op(folder, in_function("%0 = farm.tag %x : f32 -> i8")).is_read
    expected = {
        "%0 = farm.tag %x : f64 -> i8": ["type-mismatch"],
        "%0 = farm.tag %x : f32 -> i8\n  %1 = arith.negf %0 : f32": ["type-mismatch"],
        '%0 = farm.tag %x as "rye" : f64 -> i8': [],
        "%0 = farm.mix %x, %i : both of them // note\n  %1 = arith.negf %0 : f32": [],
        "%0 = farm.mix %x, %lost : f32": ["undefined-value"],
        "%0 = farm.mix %x : f32,\n    i32": [],
        "farm.plot {\n    %0 = arith.negf %i : f32\n  }": ["type-mismatch"],
        "farm.plot {wet = 1} {\n    %0 = arith.negf %x : f32\n  }": [],
        "farm.plot\n      wet {\n    %0 = arith.negf %x : f32\n  }": [],
    }
    assert {body: codes(folder, in_function(body)) for body in expected} == expected


def test_a_type_that_cpp_derives_costs_only_its_own_check(folder):
    with_ops(
        folder,
        DIRECTIVES
        + 'def Cut : Farm_Op<"cut", [TypesMatchWith<"", "a", "r", "cast<ShapedType>($_self).getElementType()">]> {'
        " let arguments = (ins AnyType:$a); let results = (outs AnyType:$r);"
        ' let assemblyFormat = "$a attr-dict `:` type($a)"; }',
    )
    picked = "%0 = farm.pick %x, %i : f32 -> i8\n  %1 = arith.addi %0, %0 : "
    assert codes(folder, in_function(picked + "i8")) == []
    assert set(codes(folder, in_function(picked + "i16"))) == {"type-mismatch"}
    assert codes(folder, in_function("%0 = farm.cut %land : !farm.field<3>")) == []
    assert codes(folder, in_function("%0 = farm.cut %land : !farm.field<4>")) == ["type-mismatch"]


def test_an_attribute_with_cpp_syntax_is_printed_short_before_a_type(folder):
    with_ops(
        folder,
        'def A : AttrDef<Farm_Dialect, "A"> { let mnemonic = "a"; let hasCustomAssemblyFormat = 1; }'
        'def Sow : Farm_Op<"sow"> { let arguments = (ins A:$a); let results = (outs AnyType:$r);'
        ' let assemblyFormat = "$a attr-dict `:` type($r)"; }',
    )
    registry = registry_of(folder)
    printed = print_module(take_module(Document("%0 = farm.sow <1 x> : i8", registry).analyse().parts[0]), registry)
    assert first_op(folder, printed).is_read


def test_the_prelude_has_the_builtin_definitions_that_ops_take(folder):
    with_ops(
        folder,
        'def X : Farm_Op<"x", [FirstAttrDerivedResultType]> { let assemblyFormat = "$a $n attr-dict `:` type($a)";'
        ' let arguments = (ins Arg<SignlessIntegerOrFloatLike, "", [MemReadAt<0>]>:$a, Builtin_IntegerAttr:$n); }',
    )
    assert first_op(folder, in_function("farm.x %x 1 : i8 : f32")).is_read
    assert codes(folder, in_function("farm.x %x 1.0 : f32 : f32")) == ["attribute-constraint"]
    assert codes(folder, in_function("farm.x %land 1 : i8 : f32")) == ["type-mismatch"]
