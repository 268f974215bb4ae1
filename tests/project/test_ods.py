import pytest
from support import require
from support.own_dialects import (
    BASE,
    FARM,
    OPS,
    codes,
    codes_in_editor,
    findings,
    first_op,
    in_function,
    registry_of,
    with_ops,
    write,
)

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.pipeline.manager import refuse_unread
from mlir_lsp.project import from_ods, includes
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.tablegen import prelude
from mlir_lsp.tablegen.reader import Reader

GROW = in_function("%0 = farm.grow %x for 3 : f32")


@pytest.fixture
def installed(monkeypatch):
    monkeypatch.delenv(includes.INSTALLED_VARIABLE)
    return require(includes.installed_folders(), "libmlir-22-dev")[0]


def test_the_prelude_has_no_fault():
    for record in Reader().read(prelude.MAIN).defs.values():
        assert all(record[name] is not ... for name in record.field_names())


@pytest.mark.parametrize("has_mlir", [False, True])
def test_ops_types_and_attributes_are_checked(folder, request, has_mlir):
    if has_mlir:
        request.getfixturevalue("installed")
    write(folder, FARM)
    expected = {
        "%0 = farm.grow %x for 3 : f32": [],
        "farm.plough %land clay : !farm.field<3>": [],
        "%0 = farm.grow %i for 3 : i32": ["operand-type"],
        "%0 = farm.grow %x for 0 : f32": ["attribute-constraint"],
        "%0 = farm.grow %x in 3 : f32": ["syntax"],
        "%0 = farm.glow %x for 3 : f32": ["unknown-op"],
        '"farm.plough"(%x) {soil = #farm<soil clay>} : (f32) -> ()': ["operand-type"],
        "%0 = ub.poison : !farm.meadow": ["unknown-type"],
    }
    assert {body: codes(folder, in_function(body)) for body in expected} == expected
    assert codes(folder, in_function("farm.plough %land mud : !farm.field<3>"))
    assert findings(folder) == []


@pytest.mark.parametrize(
    "definition",
    [
        'def X : Farm_Op<"x"> { let arguments = (ins Mystery:$a); let assemblyFormat = "$a attr-dict"; }',
        'def X : Farm_Op<"x"> { let arguments = (ins OptionalAttr<Mystery<1>>:$a); }',
        'def X : Farm_Op<"x", [MysteryTrait]> { let assemblyFormat = "attr-dict"; }',
        'def X : Farm_Op<"x">, Mystery<3>;',
        'def X : Farm_Op<"x"> { let assemblyFormat = "custom<DimensionList>(attr-dict)"; }',
        'def X : Farm_Op<"x"> { let hasCustomAssemblyFormat = 1; }',
        'def X : Farm_Op<"x", [SingleBlockImplicitTerminator<"Elsewhere">]> {'
        ' let regions = (region AnyRegion:$r); let assemblyFormat = "$r attr-dict"; }',
    ],
)
def test_an_op_that_is_not_wholly_understood_is_opaque_but_known_by_name(folder, definition):
    with_ops(folder, definition)
    assert not first_op(folder, in_function("farm.x whatever %x")).is_read
    assert codes(folder, in_function("farm.y")) == ["unknown-op"]


def test_a_terminator_may_come_from_a_file_that_is_not_included(folder):
    with_ops(
        folder,
        'def X : Farm_Op<"x", [SingleBlockImplicitTerminator<"EndOp">]> {'
        ' let regions = (region AnyRegion:$r); let assemblyFormat = "$r attr-dict"; }',
    )
    write(folder, {"include/farm/End.td": 'include "farm/Base.td"\ndef Farm_EndOp : Farm_Op<"end", [Terminator]>;'})
    assert first_op(folder, "farm.x {}").body.ops[-1].name == "farm.end"


def test_an_opaque_isolated_op_may_reuse_an_outer_name(folder):
    with_ops(
        folder,
        'def X : Farm_Op<"x", [IsolatedFromAbove]> { let regions = (region AnyRegion:$r);'
        " let hasCustomAssemblyFormat = 1; }",
    )
    body = "farm.x(%x : f32) {{\n    %0 = arith.negf %x : f32\n    {}\n  }}"
    assert codes(folder, in_function(body.format(""))) == []
    assert codes(folder, in_function(body.format("%1 = arith.addi %i, %i : i32")))[0] == "isolation"


def test_an_unknown_interface_or_inner_constraint_costs_only_its_check(folder):
    with_ops(
        folder,
        'def X : Farm_Op<"x", [DeclareOpInterfaceMethods<NewInterface>]> { let novelty = 1;'
        ' let arguments = (ins Variadic<Mystery>:$a); let assemblyFormat = "$a attr-dict `:` type($a)"; }',
    )
    assert first_op(folder, in_function("farm.x %x : f32")).is_read
    assert "NewInterface" in registry_of(folder).op("farm.x").traits


@pytest.mark.parametrize(
    "files",
    [
        {"include/farm/Ops.td": OPS + 'def Farm_XOp : Elsewhere_Op<"x">;'},
        {"include/farm/Ops.td": OPS + 'include "farm/Generated.td"'},
        {"include/farm/Base.td": BASE.replace("let name", "let isExtensible = 1; let name")},
        {"lib/FarmDialect.cpp": "void FarmDialect::initialize() { allowUnknownOperations(); }"},
    ],
)
def test_a_dialect_that_may_have_more_ops_only_warns(folder, files):
    write(folder, FARM | files)
    assert codes(folder, in_function("farm.x")) == ["unknown-extension"]


def test_an_op_written_in_cpp_is_known_by_name(folder):
    write(folder, FARM | {"lib/Ops.h": 'static StringRef getOperationName() { return "farm.x"; }'})
    assert codes(folder, in_function("farm.x %x\n  farm.y")) == ["unknown-op"]


def test_customary_syntax_is_tried_and_never_an_error(folder):
    with_ops(
        folder,
        """def F : Farm_Op<"func", [FunctionOpInterface, IsolatedFromAbove, NoTerminator]> {
          let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type);
          let regions = (region AnyRegion:$body);
          let hasCustomAssemblyFormat = 1;
        }
        def N : Farm_Op<"neg"> {
          let arguments = (ins AnyFloat:$a);
          let results = (outs AnyFloat:$r);
          let assemblyFormat = "$a attr-dict `:` custom<SameOperandsAndResultType>(type($a), type($r))";
        }""",
    )
    assert codes(folder, "farm.func @f(%x: f64) {\n  %0 = farm.neg %x : f32\n}") == ["type-mismatch"]
    assert first_op(folder, in_function("%0 = farm.neg %x : (f32) -> f64")).is_read
    assert not first_op(folder, in_function("%0 = farm.neg %x : f32 to f64")).is_read
    for rest in ("-> %x {\n}", "\n  yearly {\n}"):
        assert not first_op(folder, f"farm.func @f(%x: f32) {rest}").is_read


@pytest.mark.parametrize(
    "fault",
    [
        "def Broken : Farm_Op<;",
        "class Loop<int n> { int v = Loop<!add(n, 1)>.v; } def L : Loop<0>;",
        'include "farm/Ops.td"',
        "foreach i = 0...999 in foreach j = 0...999 in defvar k = j;",
    ],
)
def test_a_broken_file_is_reported_and_the_last_good_definitions_stay_in_the_editor(folder, fault, monkeypatch):
    monkeypatch.setattr(from_ods, "_MOST_STEPS", 20_000)
    write(folder, FARM)
    assert codes(folder, GROW) == []
    for edit in ("sow", "reap"):
        write(folder, {"include/farm/Ops.td": OPS.replace('"grow"', f'"{edit}"') + fault})
        assert codes_in_editor(folder, GROW) == []
    assert ("Ops.td", OPS.count("\n") + 1, "invalid-definition") in findings(folder)
    assert codes(folder, GROW) in (["unknown-extension"], ["unknown-dialect"])
    write(folder, {"include/farm/Ops.td": OPS.replace('"grow"', '"sow"')})
    assert (findings(folder), codes(folder, GROW)) == ([], ["unknown-op"])


def test_slips_are_reported_when_the_real_includes_are_at_hand(folder, installed):
    with_ops(folder, 'def X : Farm_Op<"x", [Pur]>;\ndef Y : Farm_Op<"y"> { let assemblyFormat = "$no attr-dict"; }')
    line = OPS.count("\n") + 1
    assert findings(folder) == [("Ops.td", line, "partial-definition"), ("Ops.td", line + 1, "invalid-definition")]


def test_a_reshaped_op_wins_and_loses_the_hooks(folder):
    text = """include "mlir/IR/OpBase.td"
    def D : Dialect { let name = "arith"; }
    def C : Op<D, "constant"> { let results = (outs I32:$r); let assemblyFormat = "`zero` attr-dict"; }"""
    write(folder, {"Arith.td": text})
    document = Document("%0 = arith.constant zero\n%1 = arith.addi %0, %0 : i32", registry_of(folder)).analyse()
    assert not document.diagnostics()
    with pytest.raises(PassError, match="differently"):
        refuse_unread(document.parts[0].root, "no")
    assert "value" in bundled_registry().op("arith.constant").attributes


def test_an_op_of_the_bundled_shape_keeps_the_hooks(folder, installed):
    write(folder, {"FuncOps.td": (installed / "mlir/Dialect/Func/IR/FuncOps.td").read_text()})
    assert registry_of(folder).op("func.call").origin[0] == str(folder / "FuncOps.td")
    assert codes(folder, "func.func @f() {\n  call @g() : () -> ()\n  return\n}") == ["undefined-symbol"]


def test_of_two_dialects_with_one_name_the_nearer_wins(folder):
    write(folder / "one", FARM)
    write(folder / "two", FARM | {"include/farm/Ops.td": OPS.replace("`for`", "`in`")})
    assert (codes(folder / "one", GROW), codes(folder / "two", GROW)) == ([], ["syntax"])
