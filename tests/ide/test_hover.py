from dataclasses import replace

import pytest
from support.marked import at_cursor

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.ide import op_docs
from mlir_lsp.ide.hover import hover
from mlir_lsp.ide.markdown import code, code_block, escaped
from mlir_lsp.ir.definitions import DialectDef, OpDef
from mlir_lsp.schema.registry import Registry

ADD = "func.func @f(%a: i32) {\n  %b = arith.ad$0di %a, %a : i32\n  return\n}"


@pytest.fixture(autouse=True)
def install(tmp_path, monkeypatch):
    """An MLIR install with nothing in it."""
    monkeypatch.setattr(op_docs, "include_folders", lambda: [tmp_path])
    return tmp_path


def shown(marked):
    found = hover(*at_cursor(marked))
    return found and found.markdown


def test_an_op_has_our_summary_its_signature_and_a_link():
    text = shown(ADD)
    assert text.startswith("**`arith.addi`**: Integer sum.")
    assert "- operand `lhs`: " in text
    assert "- result `result`: " in text
    assert "(https://mlir.llvm.org/docs/Dialects/ArithOps/#arithaddi-arithaddiop)" in text
    assert "hecked" not in text


def test_an_installed_mlir_gives_the_description_and_any_summary_that_we_lack(install):
    path = install / bundled_registry().op("arith.addi").origin[0]
    path.parent.mkdir(parents=True)
    path.write_text(
        'def A : Op<Arith, "addi"> {\n  let summary = "adds " "up";\n'
        "  let description = [{\n    All *of* it.\n  }];\n}\n"
        'def B : Base<"addf"> {\n  let summary = "another";\n}\n'
    )
    assert ": Integer sum.\n" in shown(ADD)
    definition = replace(bundled_registry().op("arith.addi"), name="x.addi")
    assert op_docs.prose(definition).summary == "adds up"
    assert shown(ADD).endswith("\nAll *of* it.")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x.o$0p 1", "**Not checked:** no definition"),
        ('"x.o$0p"() : () -> ()', "**Checked only in part:** no definition"),
        ("%a = arith.con$0stant oops", "**Not checked** beyond its first error"),
        ("func.func @f(%a: i32) {\n return %a$0 : i32 }", "%a : i32\n```\n\nArgument 0 of `func.func`, on line 1."),
        ('\n%r:2 = "x.y"() : () -> (i1, f32)\nx.use %r#1$0', "%r#1 : f32\n```\n\nResult 1 of `x.y`, on line 2."),
        ("%a$0 = x.make", "Its type is not known."),
        (
            "!a = i8\n!b = tuple<!a>\nfunc.func private @f(!b$0)",
            "!b = tuple<!a>\n```\n\nIt stands for:\n\n```mlir\ntuple<i8>",
        ),
        ("func.func @f() {\n call @f$0() : () -> ()\n return }", "```mlir\nfunc.func @f()\n```"),
    ],
)
def test_says(source, expected):
    assert expected in shown(source)


def test_a_users_own_op_is_partly_checked_and_its_words_stay_text():
    definition = OpDef("my.op", has_cpp_verifier=True, summary="<b>[x](y)", description="![i](u)")
    registry = Registry({**bundled_registry().loaders, "my": lambda: DialectDef("my", {"my.op": definition})})
    text = hover(Document('"my.op"() : () -> ()', registry).analyse(), 2).markdown
    assert r"\<b\>\[x\](y)" in text
    assert r"\!\[i\](u)" in text
    assert "**Checked only in part:** against its definition" in text


def test_an_alias_that_doubles_is_cut_short():
    chain = "!t0 = i1\n" + "".join(f"!t{n + 1} = tuple<!t{n}, !t{n}>\n" for n in range(60))
    assert len(shown(chain + "func.func private @f(!t60$0)")) < 1000


def test_nothing_between_tokens():
    assert shown("%a = arith.constant 1 :$0 i32") is None


def test_markdown_cannot_be_broken_out_of():
    assert code("a`b\n\nc") == "`` a`b c ``"
    assert code_block("```") == "````mlir\n```\n````"
    assert escaped("*a*") == r"\*a\*"


def test_our_summaries_name_what_exists():
    registry, prose = bundled_registry(), op_docs.our_prose()
    assert sorted(prose["dialects"]) == registry.dialect_names()
    assert [f"{d}.{op}" for d, ops in prose["ops"].items() for op in ops if not registry.op(f"{d}.{op}")] == []


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("affine.vector_load", "Affine/#affinevector_load-affineaffinevectorloadop"),
        ("builtin.module", "Builtin/#builtinmodule-moduleop"),
        ("cf.cond_br", "ControlFlowDialect/#cfcond_br-cfcondbranchop"),
        ("spirv.IAdd", "SPIR-V/#spirviadd-spirviaddop"),
        ("omp.parallel", "OpenMPDialect/ODS/#ompparallel-ompparallelop"),
        ("llvm.intr.abs", "LLVM/"),
        ("emitc.apply", "EmitC/"),
        ("amx.tile_load", None),
    ],
)
def test_links_to_the_documentation(name, place):
    assert op_docs.link(bundled_registry().op(name)) == (place and f"https://mlir.llvm.org/docs/Dialects/{place}")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x.op : mem$0ref<4x4xf32>", "Size: 16 elements, 64 bytes. Strides `[4, 1]`"),
        ("!e = f64\n%a = arith.addf %b, : memref<2$0x!e>", "Size: 2 elements, 16 bytes."),
        ("x.op : memref<3xvec$0tor<2x4xf32>>", "vector<2x4xf32>\n```\n\nSize: 8 elements."),
        ("x.op : memref<vector<2xf32>, $01>", "memref<vector<2xf32>, 1>"),
        (
            "%m = memref.alloc() {align$0ment = 8} : memref<f32>",
            "The attribute `alignment` of `memref.alloc` (optional)",
        ),
        (
            "%c = arith.cmpi s$0lt, %a, %a : i8",
            "`slt` is a case of attribute `predicate` of `arith.cmpi`.\n\nThe cases: `eq`",
        ),
        ("%c = arith.addf %a, %a fastmath<nnan, ni$0nf> : f32", "`ninf` is a case of attribute `fastmath`"),
        ("// Far.\n\n// Adds *two*.\n// CHECK: x\nfunc.func private @a$0dd()", "```\n\nAdds \\*two\\*."),
        ("/// A row.\n!row = i8\nx.op : !r$0ow", "```\n\nA row."),
        ("func.func @f() {\ncf.br ^a\n^$0a:\ncf.br ^a\n}", "Reached from the entry block, `^a`."),
    ],
)
def test_types_attributes_comments_and_blocks(source, expected):
    assert expected in shown(source)


@pytest.mark.parametrize(
    "source", ["// mem$0ref<4xf32>", 'x.op "mem$0ref<4xf32>"', "x.op wo$0rd", "x.op : tensor<?x$0f32>"]
)
def test_nothing_to_say(source):
    assert shown(source) is None


def test_a_long_constraint_is_spelt_out_once():
    text = shown(ADD)
    assert "- operand `rhs`: as `lhs`\n" in text
    assert "- result `result`: as `lhs`" in text
