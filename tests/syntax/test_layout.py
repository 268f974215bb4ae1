import pytest
from support import analysed, errors, reprinted

from mlir_lsp.verify.places import Places


def test_each_part_of_an_op_has_its_span():
    text = 'func.func @f(%a: i32) {\n  %x:2, %y = "acme.op"(%a, %a) {size = 4 : i8}'
    text += " : (i32, i32) -> (f32, f32, tensor<2xi1>)\n}"
    places = Places(analysed(text).parts[0])
    op = places.node_at(text.index("acme"))
    layout = places.layout(op)

    def spelt(spans):
        return [places.text(span.shifted(op.start)) for span in spans]

    assert spelt([layout.name, *layout.results, *layout.operands]) == ["acme.op", "%x", "%x", "%y", "%a", "%a"]
    assert {"i32", "tensor<2xi1>"} <= set(spelt(span for _, span in layout.types))
    assert spelt(span for _, span in layout.attributes) == ["4 : i8"]
    assert places.definition(op.operands[0]).start == text.index("%a")


@pytest.mark.parametrize(
    ("branch", "code", "underlined"),
    [
        ("cf.cond_br %c, ^end, ^nowhere", "undefined-block", "^nowhere"),
        ('"cf.br"()[^nowhere] : () -> ()', "undefined-block", "^nowhere"),
        ("cf.cond_br %c, ^end, ^takes", "signature-mismatch", "^takes"),
    ],
)
def test_an_error_about_a_successor_underlines_its_label(branch, code, underlined):
    text = f"func.func @f(%c: i1) {{\n  {branch}\n^takes(%x: i1):\n  return\n^end:\n  return\n}}"
    start = text.index(underlined)
    assert [(d.code, d.span) for d in errors(analysed(text))] == [(code, (start, start + len(underlined)))]


def test_lines_that_differ_in_names_alone_keep_their_own_meaning():
    loads = ["%i, %j", "%j, %i", "%j, %i", "%i, %i", "%i, %j", "%j, %j", "%j, %j", "%j, %j", "%i, %j"]
    body = "".join(f"    %v{n} = affine.load %m[{load}] : memref<4x4xf32>\n" for n, load in enumerate(loads))
    text = f"  func.func @f(%m: memref<4x4xf32>, %i: index, %j: index) {{\n{body}    return\n  }}\n"
    assert text in reprinted(text)


def test_printing_keeps_names_aliases_and_ops_that_were_not_read():
    text = """#map = affine_map<(d0) -> (d0 * 2)>
module {
  func.func @f(%n: index) -> index {
    %twice = affine.apply #map(%n)
    %same = acme.copy   %twice with #map
    return %same : index
  }
}
"""
    assert reprinted(text) == text


def test_ops_with_regions_that_start_alike_may_end_differently():
    then, otherwise = "scf.if %c {\n      vector.print %c : i1\n    }", " else {\n      vector.print %c : i1\n    }"
    ends = ["", "", "", otherwise, otherwise, otherwise, " {tag}", otherwise + " {tag}", ""]
    body = "".join(f"    {then}{end}\n" for end in ends)
    declarations = "  module {\n    func.func private @g()\n  }\n" * 4
    text = f"{declarations}  func.func @f(%c: i1) {{\n{body}    return\n  }}\n"
    assert text in reprinted(text)


def test_functions_that_differ_in_name_alone_keep_their_names():
    text = "".join(f"  func.func @f{n}(%a: i1) {{\n    call @f0(%a) : (i1) -> ()\n    return\n  }}\n" for n in range(5))
    assert text in reprinted(text)


def test_loops_that_start_alike_are_each_held_to_their_own_terminator():
    def loop(n, value):
        return f"  %r{n} = affine.for %i = 0 to 4 iter_args(%x = %a) -> i1 {{\n    affine.yield {value}\n  }}\n"

    yielded = ["%x : i1"] * 5 + ["%i : index"] * 3
    text = f"func.func @f(%a: i1) {{\n{''.join(map(loop, range(8), yielded))}  return\n}}"
    assert [d.code for d in errors(analysed(text))] == ["signature-mismatch"] * 3


def test_an_alias_is_not_printed_for_an_element_of_a_dense_array():
    array = "!llvm.array<20000000000 x i8>"
    extract = f"%0 = llvm.extractvalue %a[10000000000] : {array}"
    assert extract in reprinted(f"#big = 10000000000 : i64\nfunc.func @f(%a: {array}) {{\n  {extract}\n  return\n}}")
