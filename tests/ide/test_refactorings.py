import pytest
from support.marked import at_cursor, edited

from mlir_lsp.ide.refactorings import refactorings_at, resolve_refactoring
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Refused

#: The custom form of this loop has no place for the location.
GENERIC_LOOP = """$0"scf.for"(%n, %n, %n) ({
^bb0(%i: index loc("x")):
  scf.yield
}) : (index, index, index) -> ()"""


def titles(marked):
    document, cursor = at_cursor(marked)
    return [found.title for found in refactorings_at(document, Span(cursor, cursor))]


def after(marked, words):
    document, cursor = at_cursor(marked)
    [title] = [title for title in titles(marked) if words in title]
    return edited(document.buffer.text, resolve_refactoring(document, Span(cursor, cursor), title, lambda _: None))


LOOP = """// -----
func.func @f(%n: index) {
  // about the loop
  scf.for %i = %n to %n step %n {
    %twice = index.add %i, %i loc("a":1:2) // why
  }
  return
}
"""


def test_one_op_to_generic_form_and_back():
    generic = after(LOOP.replace("scf.for", "$0scf.for"), "scf.for in generic")
    assert '"scf.for"(%n, %n, %n) ({\n  ^bb0(%i: index):\n    %twice = index.add' in generic
    assert after(generic.replace('"scf.for', '$0"scf.for'), "scf.for in custom") == LOOP


def test_a_function_to_generic_form_and_back():
    generic = after(LOOP.replace("@f", "$0@f"), "all in it in generic")
    assert '%twice = "index.add"(%i, %i) : (index, index) -> index loc("a":1:2) // why' in generic
    assert after(generic.replace('"func.func', '$0"func.func'), "all in it in custom") == LOOP


def test_a_return_gets_its_dialect_in_a_generic_function():
    assert "  func.return\n" in after(LOOP.replace("@f", "$0@f"), "func.func in generic")


@pytest.mark.parametrize(
    ("marked", "words", "reason"),
    [
        ('%0 = $0"arith.addi"() : () -> i32', "custom", "first fix the error"),
        (f"%n = index.constant 1\n{GENERIC_LOOP}", "scf.for in custom", "locations"),
        ("#a = 1\nmy.op $0#a", "everywhere", "syntax is not known"),
        ('#a = 1\n"my.op"() {b = #my.b<$0#a>} : () -> ()', "#a here", "syntax is not known"),
        ("!f = () -> ()\nfunc.func private @f() -> $0!f", " here", "would"),
        ("func.func $0@f() {\n  %4 = arith.addi\n  return\n}", "Renumber", "syntax error"),
    ],
)
def test_refusals(marked, words, reason):
    with pytest.raises(Refused, match=reason):
        after(marked, words)


def test_what_is_not_offered():
    assert titles('$0"my.op"() : () -> ()') == titles("$0my.op tensor<4xf32>") == titles("$0") == []


def test_custom_form_is_offered_only_if_something_has_one():
    assert not any("custom" in title for title in titles('$0module {\n  "my.op"() : () -> ()\n}'))


def test_extraction():
    text = "// RUN: x\n// on f\nfunc.func private @f(tensor<$04xf32>, tuple<tensor<4xf32>>) // tensor<4xf32>\n"
    head = "// RUN: x\n!tensor = tensor<4xf32>\n// on f\nfunc.func private @f(!tensor, "
    assert after(text, "wherever") == f"{head}tuple<!tensor>) // tensor<4xf32>\n"
    assert after(text, "here only") == f"{head}tuple<tensor<4xf32>>) // tensor<4xf32>\n"


def test_an_extracted_alias_has_a_new_name_and_follows_those_it_uses():
    text = "#map = 1 // one\n\n%c = index.constant 1\n%0 = affine.apply {}(%c)\n"
    wanted = text.replace("\n\n", "\n#map1 = affine_map<(i) -> (i)>\n\n").format("#map1")
    assert after(text.format("affine_map<(i) $0-> (i)>"), "wherever") == wanted


def test_inlining():
    text = "!t = tensor<4xf32>\nfunc.func private @f($0!t) -> !t // !t\n"
    assert after(text, " here") == "!t = tensor<4xf32>\nfunc.func private @f(tensor<4xf32>) -> !t // !t\n"
    assert after(text, "everywhere") == "func.func private @f(tensor<4xf32>) -> tensor<4xf32> // !t\n"


def test_a_use_that_cannot_be_read_keeps_the_definition():
    text = '$0#a = 1\n"my.op"() {b = #a} : () -> ()\nmy.op #a\n'
    assert after(text, "everywhere") == '#a = 1\n"my.op"() {b = 1} : () -> ()\nmy.op #a\n'


def test_inlining_a_location():
    text = 'module {} loc(#l)\n$0#l = loc("a":1:2)\nmodule {} loc(fused[#l, "b"])\n'
    assert after(text, "everywhere") == 'module {} loc("a":1:2)\nmodule {} loc(fused["a":1:2, "b"])\n'


def test_renumbering():
    text = """func.func $0@f(%arg{}: index, %n: index) {{
  %{}:2 = "my.two"() : () -> (i1, i1)
  %{} = scf.if %{}#1 -> index {{
    %{} = index.add %arg{}, %n // %9
    scf.yield %{} : index
  }} else {{
    %{} = my.opaque %{}#0, %3
    scf.yield %{} : index
  }}
  return
}}
"""
    wanted = text.format(0, 0, 1, 0, 2, 0, 2, 4, 0, 4).replace("$0", "")
    assert after(text.format(5, 9, 0, 9, 0, 5, 0, 0, 9, 0), "Renumber") == wanted


def test_forms_within_an_op_whose_syntax_is_unknown():
    text = "my.func @f(%a: i1) {\n  %b = $0arith.andi %a, %a : i1\n}\n"
    assert '%b = "arith.andi"(%a, %a) : (i1, i1) -> i1' in after(text, "generic")


def test_arguments_keep_their_written_locations_and_get_no_others():
    text = 'func.func @f(%a: i1 loc("x"), %b: i1, %c: i1 loc(#late)) {\n  return\n}\n#late = loc("a.py":1:2)\n'
    generic = after(text.replace("@f", "$0@f"), "all in it in generic")
    assert '^bb0(%a: i1 loc("x"), %b: i1, %c: i1 loc(#late)):\n  "func.return"() : () -> ()\n' in generic
    assert after(generic.replace('"func.func', '$0"func.func'), "all in it in custom") == text
