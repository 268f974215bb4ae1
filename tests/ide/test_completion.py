import pytest
from support.marked import at_cursor

from mlir_lsp.ide.completion import complete
from mlir_lsp.ide.completion.items import MOST_ITEMS, Item
from mlir_lsp.ide.completion.values import MOST_VALUES


def labels(marked):
    found = complete(*at_cursor(marked))
    return [item.label for item in found.items] if found else []


def in_function(body):
    return f"%outside = arith.constant 0 : i1\nfunc.func @f(%arg: index) {{\n{body}\n  return\n}}\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%a = x.op\n%b = x.op\n%c = x.use %$0\n%later = x.op", ["%b", "%a", "%arg"]),
        ("%a = x.op\n%b = x.op\n%c = x.use %a$0zz, %b : i32", ["%a", "%arg"]),
        ("%r:2 = x.op\nx.use %r$0", ["%r#0", "%r#1"]),
        (
            "%a = x.op\n%r = scf.for %i = %arg to %arg step %arg {\n  %b = x.op\n  x.use %$0\n}",
            ["%b", "%i", "%a", "%arg"],
        ),
        ("scf.for %i = %arg to %arg step %arg {\n  %b = x.op\n}\nx.use %$0", ["%arg"]),
        ("x.loop %i {\n  x.use %$0\n}", ["%i", "%arg"]),
        ("%c = x.op\ncf.cond_br %c, ^a, ^b\n^a:\n%no = x.op\ncf.br ^b\n^b:\nx.use %$0", ["%arg", "%c"]),
        ("%a = arith.addi %arg,\n    %$0", ["%arg"]),
        ("%r:2 = x.op\nx.use %r#0$0", ["%r#0"]),
        ("%a = x.op\n%b = x.op\nx.use %b\nx.use %$0", ["%a", "%arg", "%b"]),
        ("%a = x.op\n%b = x.op\nx.use %b, %$0", ["%a", "%arg", "%b"]),
        ("  scf.for %i = %arg to %arg step %arg {\n    x.use %$0", ["%i", "%arg"]),
        ("scf.for %$0", []),
        ("scf.for %i = %arg to %arg step %arg iter_args(%$0)", []),
        ("scf.for %i = %arg to %arg step %arg iter_args(%a = %$0)", ["%arg"]),
        ("  %$0", []),
        ("^b(%$0a: i32):", []),
        ("// %$0", []),
        ('x.op "%$0"', []),
    ],
)
def test_values_in_scope_the_unused_and_nearest_first(body, expected):
    assert labels(in_function(body)) == expected


def test_the_whole_word_is_replaced_and_types_are_shown():
    document, cursor = at_cursor(in_function("x.use %a$0bc, 1"))
    found = complete(document, cursor)
    assert (found.typed, found.word) == ((cursor - 2, cursor), (cursor - 2, cursor + 2))
    assert (found.items, found.is_incomplete) == ([Item("%arg", "value", "index")], False)


def test_a_long_list_is_cut_and_far_values_are_still_found():
    values = "".join(f"%v{n} = x.op\n" for n in range(1000))
    body = f"%far = x.op\n{values}x.use %$0\n%future = x.op"
    document, cursor = at_cursor(in_function(body))
    found = complete(document, cursor)
    assert (found.items[0].label, len(found.items), found.is_incomplete) == ("%v999", MOST_VALUES, True)
    document.edit(cursor, cursor, "f")
    assert [item.label for item in complete(document.analyse(), cursor + 1).items] == ["%far"]
    at = document.buffer.text.index("%far")
    document.edit(at, at + 4, "%fix")
    assert [item.label for item in complete(document.analyse(), cursor + 1).items] == ["%fix"]


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("%a = arith.ad$0", "arith.addi"),
        ("%a, %b = arith.mul$0xx %arg", "arith.mulf"),
        ('%a = "arith.ad$0"', "arith.addi"),
        ("  ret$0", "return"),
        ("  memr$0", "memref.store"),
        ("%a = memr$0", "memref.load"),
        ("%a = addi$0", "arith.addi"),
        ("%a = arith.mulf %arg, %arg : f32\n%b = arith.m$0", "arith.mulf"),
        ("%a = my.thing\n%b = my.t$0", "my.thing"),
        ("%a = my.thing\n%b = thi$0", "my.thing"),
        ("%a = arith.nosuch\n%b = arith.no$0", None),
        ("// my.thing\nmy.t$0", None),
        ("affine.for %i = 0 to 4 {\n  y$0\n}", "affine.yield"),
        ("scf.for %i = %arg to %arg step %arg {\n  y$0\n}", "scf.yield"),
        ("x.loop %i {\n  %a = arith.con$0\n}", "arith.constant"),
        ("x.loop %i {\n  ret$0\n}", "return"),
        ("%a = arith.addi %arg,\nret$0", "return"),
        ("scf.execute_region { scf.yi$0 }", "scf.yield"),
        ("x.op {ar$0}", None),
        ("%a = arith.constant 1.$0", None),
        ("nosuch.$0", None),
    ],
)
def test_ops(line, first):
    assert next(iter(labels(in_function(line))), None) == first


def test_dialects_come_before_their_ops_and_long_lists_are_cut():
    assert {"return", "arith", "scf"} <= set(labels(in_function("  $0")))
    found = complete(*at_cursor("spirv.$0"))
    assert (len(found.items), found.is_incomplete) == (MOST_ITEMS, True)


def test_a_word_that_is_whole_comes_first_however_far_it_is():
    values = "".join(f"%{n} = x.op\n" for n in range(1, 200))
    assert labels(in_function(f"{values}x.use %1$0"))[0] == "%1"
    assert labels(in_function("x.op : i16\nx.op : i1$0"))[:2] == ["i1", "i16"]
