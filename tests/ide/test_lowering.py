"""Before and after each lowering. `$` is the cursor."""

from textwrap import dedent

import pytest
from support import analysed, errors

from mlir_lsp.ide.lowering import lowerings_at, resolve_lowering
from mlir_lsp.ir.attributes import UNIT
from mlir_lsp.pipeline.base import Pass
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.source.faults import Cancelled


def offered(marked, pass_name):
    marked = dedent(marked).lstrip("\n")
    document = analysed(marked.replace("$", ""))
    return document, [found for found in lowerings_at(document, marked.index("$")) if found.pass_name == pass_name]


def check(pass_name, before, after, choice=0):
    document, found = offered(before, pass_name)
    assert found[choice].disabled is None
    for edit in reversed(resolve_lowering(document, pass_name, found[choice].anchor)):
        document.edit(*edit.span, edit.text)
    assert document.buffer.text == dedent(after).lstrip("\n")


NEST = """
    func.func @f(%a: memref<8xf32>, %c: i1) {
      affine.for %i = 0 to 8 {
        affine.for %j = 0 to 8 {
          %k = affine.apply affine_map<(d) -> (d + 1)>(%j)
          %x = affine.load %a[%k] : memref<8xf32>
          scf.if %c {
          }
        }
      }
      return
    }
"""


def test_targets_come_innermost_first():
    _, found = offered(NEST.replace("      %x", "$      %x"), "lower-affine")
    assert [lowering.title.removeprefix("Apply lower-affine to ") for lowering in found] == [
        "this affine.load",
        "the affine.for over %j",
        "the affine.for over %i",
        "the function @f",
    ]
    assert not offered(NEST.replace("%x", "$%x"), "expand-strided-metadata")[1]


@pytest.mark.parametrize(
    ("pass_name", "old", "new", "reason"),
    [
        ("lower-affine", "%k =", "$%k =", "'affine.load' needs %k to stay an affine index"),
        ("convert-scf-to-cf", "scf.if", "$scf.if", "run lower-affine first"),
        ("lower-affine", "%a[%k]", "$%b[%k]", "first fix the error on line 5"),
        ("lower-affine", "%x =", "mine.op\n    $%x =", "'mine.op' is in a custom syntax"),
    ],
)
def test_what_is_in_the_way_is_named(pass_name, old, new, reason):
    document, (first, *_) = offered(NEST.replace(old, new), pass_name)
    assert reason in first.disabled
    with pytest.raises(PassError) as caught:
        resolve_lowering(document, pass_name, first.anchor)
    assert reason in caught.value.message


def test_a_stale_anchor_and_cancelling():
    document, (first, *_) = offered(NEST.replace("%x", "$%x"), "lower-affine")
    with pytest.raises(PassError, match="no longer there"):
        resolve_lowering(document, "lower-affine", first.anchor + 1)

    def cancel(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        resolve_lowering(document, "lower-affine", first.anchor, cancel)
    assert not errors(document.analyse())


def test_comments_aliases_and_formatting_stay():
    before = """
        func.func @broken() { %x = ? }
        // -----
        !row = memref<8xf32, strided<[2]>>
        func.func @other() { mine.op  }
        func.func @f(%a: !row,   // the data
                     %n: index) {
            // every element
            $affine.for %i = 0 to %n { // after the brace
                %0 = affine.load %a[%i // inside
                                    + 1] : !row loc("k.c":1:2) // loaded

                %c1 = arith.mulf %0,   %0 : f32
                // last words
            } {my.tag} // done
            affine.for %i = 0 to 2 { }
            return
        }
    """
    after = """
        func.func @broken() { %x = ? }
        // -----
        !row = memref<8xf32, strided<[2]>>
        func.func @other() { mine.op  }
        func.func @f(%a: !row,   // the data
                     %n: index) {
            // every element
            %c0 = arith.constant 0 : index
            %c1_0 = arith.constant 1 : index
            scf.for %i = %c0 to %n step %c1_0 { // after the brace
                // inside
                %1 = arith.addi %i, %c1_0 : index loc("k.c":1:2)
                %0 = memref.load %a[%1] : !row loc("k.c":1:2) // loaded

                %c1 = arith.mulf %0,   %0 : f32
                // last words
            } {my.tag} // done
            affine.for %i = 0 to 2 { }
            return
        }
    """
    check("lower-affine", before, after)


def test_a_body_that_moves_out_yields_its_names():
    before = """
        module {
          func.func @f(%n: index, %v: f32) -> f32 {
            %r:2 = $scf.for %i = %n to %n step %n iter_args(%s = %v, %t = %v) -> (f32, f32) { // opening
              %0 = arith.addf %s,
                              %t {note = "%0"} : f32 // %0 is the sum
              scf.yield %0, %s : f32, f32 // carried
            }
            %0 = arith.subf %r#0, %r#1 : f32
            return %0 : f32
          }
        }
    """
    after = """
        module {
          func.func @f(%n: index, %v: f32) -> f32 {
            cf.br ^bb1(%n, %v, %v : index, f32, f32)
          ^bb1(%i: index, %s: f32, %t: f32):
            %1 = arith.cmpi slt, %i, %n : index
            cf.cond_br %1, ^bb2, ^bb3(%s, %t : f32, f32)
          ^bb2:
            // opening
            %2 = arith.addf %s,
                            %t {note = "%0"} : f32 // %0 is the sum
            %3 = arith.addi %i, %n : index
            cf.br ^bb1(%3, %2, %s : index, f32, f32) // carried
          ^bb3(%r: f32, %r_0: f32):
            %0 = arith.subf %r#0, %r_0 : f32
            return %0 : f32
          }
        }
    """
    check("convert-scf-to-cf", before, after)


def test_an_op_that_vanishes_leaves_its_comments():
    before = """
        func.func @f(%n: index) -> index {
          // the same
          %m = affine.apply affine_map<(d) -> (d)>(%n) // again
          $return   %m : index
        }
    """
    after = """
        func.func @f(%n: index) -> index {
          // the same
          // again
          return   %n : index
        }
    """
    check("lower-affine", before, after)


@pytest.fixture
def module_pass(monkeypatch):
    def install(action):
        class Custom(Pass):
            name = "my-pass"
            applies_to = ("func",)
            scope = "module"

            def run(self, rewriter, root):
                action(root, rewriter)

        monkeypatch.setitem(PASSES, "my-pass", Custom())

    return install


TWO_FUNCTIONS = """
    // A header.

    // About f.
    func.func private @f(i32) // declared
    #late = affine_map<(d0) -> (d0 * 7)>
    func.func @g() {
      $return   // nothing
    }
"""


def test_any_pass_gets_its_edits(module_pass):
    def action(root, rewriter):
        f, g = root.body.ops
        rewriter.set_attributes(g, {"marked": UNIT})
        rewriter.before(f).move(g)

    module_pass(action)
    after = """
        // A header.

        #late = affine_map<(d0) -> (d0 * 7)>
        func.func @g() attributes {marked} {
          return   // nothing
        }
        // About f.
        func.func private @f(i32) // declared
    """
    check("my-pass", TWO_FUNCTIONS, after)


def test_a_module_that_gains_an_attribute_is_written_out(module_pass):
    module_pass(lambda root, rewriter: rewriter.set_attributes(root, {"my.mark": UNIT}))
    after = """
        // A header.

        #late = affine_map<(d0) -> (d0 * 7)>
        module attributes {my.mark} {
          // About f.
          func.func private @f(i32) // declared
          func.func @g() {
            return   // nothing
          }
        }
    """
    check("my-pass", TWO_FUNCTIONS, after)


def test_a_pass_that_changes_nothing_edits_nothing(module_pass):
    module_pass(lambda root, rewriter: None)
    document, (found,) = offered(TWO_FUNCTIONS, "my-pass")
    assert resolve_lowering(document, "my-pass", found.anchor) == []


def test_a_kept_op_does_not_run_on_into_a_new_one():
    text = "func.func @f(%a: index) {\n  $scf.for %i = %a to %a step %a {\n    vector.print\n  }\n  return\n}\n"
    document, [found, *_] = offered(text, "convert-scf-to-cf")
    assert '"vector.print"()' in str(resolve_lowering(document, found.pass_name, found.anchor))
