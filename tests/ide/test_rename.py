import pytest
from support import analysed, errors
from support.marked import at_cursor, edited

from mlir_lsp.ide.rename import prepare_rename, rename
from mlir_lsp.source.faults import Refused

LOOP = """
func.func @f(%n: index) -> index {
  %sum = scf.for %i = %n to %n step %n iter_args(%acc = %n) -> index {
    %next = arith.addi %acc, %i : index
    scf.yield %next : index
  }
  return %sum : index
}
func.func @g(%other: index) { cf.br ^a
^a: cf.br ^b
^b: return }
#one = 1
#two = [#one]
"""


def renamed(marked, name):
    document, cursor = at_cursor(marked)
    return edited(document.buffer.text, rename(document, cursor, name))


def on(name):
    return LOOP.replace(name, f"{name}$0", 1)


@pytest.mark.parametrize(
    ("old", "typed", "new"),
    [
        ("%acc", "total", "%total"),
        ("%acc", "%other", "%other"),
        ("%next", "%sum", "%sum"),
        ("%sum", "%next", "%next"),
        ("%sum", "7", "%7"),
        ("%sum", "%sum", "%sum"),
        ("^a", "^entry", "^entry"),
        ("@g", "a b\\", '@"a b\\\\"'),
        ("#one", "uno", "#uno"),
    ],
)
def test_renames_and_stays_valid(old, typed, new):
    text = renamed(on(old), typed)
    assert text == LOOP.replace(old, new)
    assert not errors(analysed(text))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("%acc", "%n", "'%n' is already defined on line 2"),
        ("%n", "%next", "'%next' is already defined on line 4"),
        ("%acc", "i", "already defined"),
        ("^a", "b", "already defined"),
        ("@f", "g", "already defined"),
        ("#one", "two", "already defined"),
        ("#one", "a.b", "reserved for dialects"),
        ("%acc", "1x", "not a valid name"),
        ("%acc", "", "not a valid name"),
    ],
)
def test_refuses(old, new, reason):
    with pytest.raises(Refused, match=reason):
        renamed(on(old), new)


def test_refuses_a_name_that_an_opaque_op_may_bind():
    with pytest.raises(Refused, match="already defined"):
        renamed("%a$0 = x.make\nx.loop %i {\n  x.use %a, %i\n}", "i")


def test_a_group_keeps_its_numbers():
    source = '%r:2 = "x.two"() : () -> (i1, i1)\n"x.use"(%r#1$0, %r#0) : (i1, i1) -> ()'
    assert renamed(source, "pair") == source.replace("$0", "").replace("%r", "%pair")


def test_a_symbol_in_generic_form():
    source = '"x.def"() {sym_name = "f"} : () -> ()\n"x.use"() {to = @f$0} : () -> ()'
    assert renamed(source, "g") == '"x.def"() {sym_name = "g"} : () -> ()\n"x.use"() {to = @g} : () -> ()'


def test_prepare():
    document, cursor = at_cursor(on("%acc"))
    assert prepare_rename(document, cursor) == ((cursor - 4, cursor), "%acc")
    with pytest.raises(Refused, match="can be renamed"):
        prepare_rename(*at_cursor(on("arith.ad")))


@pytest.mark.parametrize(("outer", "inner"), [("$0", ""), ("", "$0")])
def test_refuses_a_name_that_an_operand_shares_with_an_argument(outer, inner):
    body = f"{{\n  %n = unary_minus %a{inner} : (i32) -> i32\n  yield %n : i32\n}}"
    with pytest.raises(Refused, match="by hand"):
        renamed(f"%a{outer} = arith.constant 1 : i32\n%e = emitc.expression %a : (i32) -> i32 {body}", "b")


def test_a_quoted_new_name_is_read_as_a_string():
    document, cursor = at_cursor("func.func private @a$0()")
    assert [edit.text for edit in rename(document, cursor, '@"b\\22c"')] == ['@"b\\22c"']


def test_a_nested_reference_that_is_broken_across_lines():
    text = 'module @m { func.func private @a$0() }\nfunc.func private @a()\n"my.op"() {s = @m::\n  @a} : () -> ()'
    assert renamed(text, "@b") == text.replace("@a$0", "@b").replace("  @a}", "  @b}")
