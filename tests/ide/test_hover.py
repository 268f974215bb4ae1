import pytest
from marked import at_cursor

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ide import op_docs
from mlir_lsp.ide.hover import hover
from mlir_lsp.ide.markdown import code, code_block, escaped
from mlir_lsp.schema.definitions import DialectDef, OpDef
from mlir_lsp.schema.registry import Registry
from mlir_lsp.workspace.document import Document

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
    assert "(https://mlir.llvm.org/docs/Dialects/ArithOps/)" in text
    assert "hecked" not in text


def test_an_installed_mlir_has_the_last_word(install):
    path = install / bundled_registry().op("arith.addi").origin[0]
    path.parent.mkdir(parents=True)
    path.write_text(
        'def A : Op<Arith, "addi"> {\n  let summary = "adds " "up";\n'
        "  let description = [{\n    All *of* it.\n  }];\n}\n"
        'def B : Base<"addf"> {\n  let summary = "another";\n}\n'
    )
    assert ": adds up\n" in shown(ADD)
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
