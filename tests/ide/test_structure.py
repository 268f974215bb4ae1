import pytest
from support import analysed, errors
from support.marked import at_cursor, edited

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ide import calls
from mlir_lsp.ide.folding import folds
from mlir_lsp.ide.inlay_hints import inlay_hints
from mlir_lsp.ide.links import links
from mlir_lsp.ide.lowering import lowerings_at, resolve_lowering
from mlir_lsp.ide.selection import selections
from mlir_lsp.ide.semantic_tokens import colours
from mlir_lsp.ide.token_kinds import KINDS
from mlir_lsp.ide.workspace_symbols import glimpses, score
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.source.diagnostics import Span

FOLDED = """// one
// two
#a = 1
#b = 2
func.func @f(%c: i1) {
  x.if %c {
    x.op
  } else {
    broken %
  }
  %d = arith.addi %c,
    %c : i1
^next:
  return
}
"""


def test_folds():
    document = analysed(FOLDED)
    assert [fold[:2] for fold in folds(document)] == [(0, 1), (2, 3), (4, 13), (5, 6), (7, 8), (10, 11), (12, 13)]
    assert [(fold.first, fold.is_comment) for fold in folds(document, limit=3)] == [(0, True), (2, False), (4, False)]


def test_selections_grow():
    op = "%v = memref.load %m[%i, %i] : memref<4x4xf32>"
    body = f"{op}\n  return"
    document, cursor = at_cursor(f"func.func @f() {{\n  {body.replace('[%i', '[%$0i')}\n}}\n")
    text = document.buffer.text
    expected = ["%i", "%i, %i", "[%i, %i]", op, body, f"{{\n  {body}\n}}", text[:-1], text]
    assert [text[start:end] for start, end in selections(document, cursor)] == expected


def test_hints_give_only_the_types_that_are_left_out():
    hinted = """func.func @f(%m: memref<4xf32>, %n: index) {
  %x«: f32» = memref.load %m[%n] : memref<4xf32>
  %y = arith.addf %x, %x : f32 loc(unknown)
  %r = scf.for %i«: index» = %n to %n step %n iter_args(%a = %x) -> (f32) {
    %c«: i1» = arith.cmpf olt, %a, %y : f32
    %u = x.op %c
    scf.yield %a : f32
  }
  %g = "x.op"() : () -> i8
  return
}"""
    text = "".join(piece.partition("»")[2] if n else piece for n, piece in enumerate(hinted.split("«")))
    document = analysed(text)
    hints = inlay_hints(document, Span(0, len(text)))
    assert edited(text, [(Span(at, at), f"«{label}»") for at, label in hints]) == hinted
    line = text.index("%c =")
    assert inlay_hints(document, Span(line, line + 5)) == [(line + 2, ": i1")]


def test_a_group_has_one_hint():
    text = "%b, %o, %r:2 = memref.extract_strided_metadata %m : memref<4xi8> -> memref<i8>, index, index, index\n"
    assert inlay_hints(analysed(text), Span(0, len(text))) == []
    text = "%r:2 = vector.deinterleave %v : vector<2xi8> -> vector<1xi8>\n%e:2 = vector.to_elements %v : vector<2xi8>"
    assert inlay_hints(analysed(text), Span(0, len(text))) == [(text.index("%e") + 4, ": (i8, i8)")]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "%c = arith.cmpi slt, %a, %b#1 : vector<4xi8> // %no",
            "%c=variable! arith.=namespace cmpi=method slt=enumMember %a=variable %b#1=variable vector=type i8=type",
        ),
        ("func.func @f(%a: !t)", "func.=namespace func=method @f=function! %a=variable! !t=type"),
        ('"x.op"() {a.b = #m, s = "%s"}', "x.=namespace op=method a.b=property #m=macro s=property"),
        ("^b: cf.br ^b", "^b=label! cf.=namespace br=method ^b=label"),
        ("  return", "return=method"),
    ],
)
def test_colours(line, expected):
    found = colours(line, bundled_registry())
    assert " ".join(f"{line[c.start : c.end]}={KINDS[c.kind]}{'!' * c.is_declaration}" for c in found) == expected


def test_calls_are_found_through_opaque_and_broken_ops():
    text = """func.func private @leaf()
func.func @$0mid() {
  call @leaf() : () -> ()
  x.spawn @leaf // @mid
  return
}
func.func @top() {
  x.region { func.call @mid( }
  return
}"""
    document, cursor = at_cursor(text)
    assert calls.function_at(document, cursor).name == "@mid"
    assert [(c.other.name, len(c.spans)) for c in calls.outgoing(document, cursor)] == [("@leaf", 2)]
    assert [(c.other.name, len(c.spans)) for c in calls.incoming(document, cursor)] == [("@top", 1)]
    assert calls.find_again(document, "@mid", 0) == cursor - 1


def test_links_lead_only_to_files_that_exist(tmp_path):
    (tmp_path / "a b.py").touch()
    text = 'x.op loc(callsite("a b.py":3:4 at "gone.py":1:1)) // loc("a b.py":9:9)\nx.op loc("a\\00":1:1)'
    [(span, path, place)] = links(analysed(text), [str(tmp_path)])
    assert (text[slice(*span)], path, place[1:]) == ('"a b.py":3:4', tmp_path / "a b.py", (3, 4))


def test_an_error_stays_on_its_op_with_the_location_as_a_note():
    bad = "%{} = arith.addi %x, %x : f32 loc({})\n"
    places = ['"m.py":1:2', '"m.py":3:4', "#later", "unknown"]
    text = "%x = arith.constant 1.0 : f32\n" + "".join(bad.format(*pair) for pair in enumerate(places))
    document = analysed(text + '#later = loc(fused[unknown, "n"("k.py":5:6)])')
    found = [(document.buffer.position(d.span.start)[0], [n.message for n in d.notes]) for d in errors(document)]
    notes = [[f"this op comes from {place}"] for place in ("m.py:1:2", "m.py:3:4", "k.py:5:6")]
    assert found == list(enumerate([*notes, []], 1))


def test_a_glance_finds_declarations_and_not_uses():
    text = """module @m {
  memref.global "private" constant @g : memref<i8>
  func.func private @"a b"()
  "func.func"() <{function_type = () -> (), sym_name = "h"}> ({
    func.call @g() : () -> ()
    x.launch @h
  // func.func @no()
  x.kernel @k {
"""
    found = [(each.name, each.kind, each.line) for each in glimpses(text, bundled_registry())]
    functions = [("@a b", "function", 2), ("@h", "function", 3), ("@k", "function", 7)]
    assert found == [("@m", "module", 0), ("@g", "variable", 1), *functions]
    assert [score("Mat", name) for name in ("@mat", "@matmul", "@format", "@meat", "@tam")] == [0, 1, 2, 3, None]


def test_in_a_large_module_a_change_of_meaning_is_refused_when_it_is_chosen():
    text = """func.func @f(%m: memref<9xf32>) {
  affine.f$0or %i = 0 to 8 {
    %x = affine.load %m[%i] : memref<9xf32>
    affine.store %x, %m[%i + 1] : memref<9xf32>
  }
  return
}
"""
    refused = next(each for each in lowerings_at(*at_cursor(text)) if each.pass_name == "affine-parallelize")
    document, _ = at_cursor(text + f"// {'.' * 200_000}")
    with pytest.raises(PassError) as caught:
        resolve_lowering(document, refused.pass_name, refused.anchor)
    assert caught.value.message == refused.disabled


def test_in_a_large_function_a_far_obstacle_is_found_when_the_action_is_chosen():
    filler = "".join(f"  %v{n} = arith.constant {n} : index\n" for n in range(3000))
    text = (
        f"func.func @f() {{\n{filler}  x.op\n{filler.replace('%v', '%w')}  affine.f$0or %i = 0 to 4 {{}}\n  return\n}}"
    )
    document, cursor = at_cursor(text)
    action = next(each for each in lowerings_at(document, cursor) if each.pass_name == "lower-affine")
    assert action.disabled is None
    with pytest.raises(PassError, match=r"x\.op"):
        resolve_lowering(document, action.pass_name, action.anchor)
    assert all("x.op" in each.disabled for each in lowerings_at(document, text.index("x.op") + 9))


@pytest.mark.parametrize(
    "op",
    [
        '%a = arith.addi %x : i32 loc("m.py":1:2)',
        "%a = arith.addi %x, oops loc(#later)",
        'scf.if oops {\n  x.op loc("inner.py":3:4)\n} loc(fused<loc("meta.py":5:6)>["m.py":1:2])',
    ],
)
def test_a_broken_op_has_the_note_too(op):
    document = analysed(f'{op}\n#later = loc("m.py":1:2)')
    assert [note.message for note in errors(document)[0].notes] == ["this op comes from m.py:1:2"]
