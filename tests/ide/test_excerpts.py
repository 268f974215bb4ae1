"""Actions in a large part see only an excerpt. Here, a few hundred characters count as large."""

import gc
import random
import weakref

import pytest
from support import analysed, errors
from support.marked import at_cursor, edited

from mlir_lsp.document.collector import BULK, scratch_work
from mlir_lsp.ide import excerpts
from mlir_lsp.ide.excerpts.functions import function_alone
from mlir_lsp.ide.fixes import fixes_for
from mlir_lsp.ide.lowering import lowerings_at, resolve_lowering
from mlir_lsp.ide.refactorings import refactorings_at, resolve_refactoring
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Refused

LARGE = 400
FILLER = "".join(f"  %x{n} = arith.constant {n}.0 : f32\n" for n in range(30))
OTHERS = "".join(f"func.func private @other{n}(memref<8xf32>)\n" for n in range(30))
COPY = """  $0affine.for %i = 0 to 7 {
    %v = affine.load %a[%i] : memref<8xf32>
    affine.store %v, %b[%i + 1] : memref<8xf32>
  }
"""


def function(body, before=FILLER, after=""):
    return f"func.func @f(%a: memref<8xf32>, %b: memref<8xf32>) {{\n{before}{body}{after}  return\n}}\n"


@pytest.fixture
def copied(monkeypatch):
    """The text of each excerpt that is made."""
    texts, make = [], excerpts.Excerpt.__init__

    def record(excerpt, *arguments):
        make(excerpt, *arguments)
        texts.append(excerpt.text)

    monkeypatch.setattr(excerpts.Excerpt, "__init__", record)
    monkeypatch.setattr(excerpts.keeping, "LARGE", LARGE)
    monkeypatch.setattr(excerpts.keeping, "DEFINERS", 100)
    return texts


def after(marked, words):
    document, cursor = at_cursor(marked)
    if lowering := next((found for found in lowerings_at(document, cursor) if words in found.title), None):
        edits = resolve_lowering(document, lowering.pass_name, lowering.anchor)
    else:
        title = next(found.title for found in refactorings_at(document, Span(cursor, cursor)) if words in found.title)
        edits = resolve_refactoring(document, Span(cursor, cursor), title, lambda _: None)
    text = edited(document.buffer.text, edits)
    assert not errors(analysed(text))
    return text


ALIASES = "#map = affine_map<(d) -> (d + 1)>\n!row = memref<8xf32>\n"
LOCATED = "".join(f"  %{n} = arith.constant {n} : i8 loc(#loc{n})\n" for n in range(30))
PLACES = "".join(f'#loc{n} = loc("a.py":{n}:0)\n' for n in range(30))
OPAQUE = "  %p:2 = my.make %a\n" + FILLER + '  $0"my.take"(%p#1) : (vector<4xi1>) -> ()\n'


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        (OTHERS + function(COPY, ""), "lower-affine to the affine.for"),
        (f"// -----\n{OTHERS}// -----\n{ALIASES}module {{\n{OTHERS}{function(COPY, '')}}}\n", "affine-loop-tile"),
        (function(COPY), "lower-affine to the affine.for"),
        (function("  // about\n" + COPY, after=FILLER.replace("%x", "%y")), "affine-loop-unroll"),
        (function(COPY), "affine.for and all in it in generic"),
        (function(COPY.replace("$0", "").replace("<8x", "<$08x", 1)) + OTHERS, "wherever it is written"),
        (ALIASES + OTHERS.replace("memref<8xf32>", "!row") + "func.func private @g($0!row)\n", "everywhere"),
        (function(LOCATED.replace("%9 = ", "%9 = $0"), "") + PLACES, "arith.constant in generic"),
        (function(LOCATED.replace("#loc9", "#$0loc9"), "") + PLACES, "everywhere"),
        (function(OPAQUE.replace("$0", "").replace("<4x", "<$04x"), ""), "here only"),
    ],
    ids=lambda given: "" if "\n" in given else given,
)
def test_an_excerpt_gives_what_the_whole_part_gives(marked, words, copied, monkeypatch):
    found = after(marked, words)
    [excerpt] = copied
    assert "elided" in excerpt
    monkeypatch.setattr(excerpts.keeping, "LARGE", 10**6)
    assert found == after(marked, words) != marked.replace("$0", "")


@pytest.mark.parametrize("callee", ["@f", '@"f"', '@"\\66"'])
def test_a_caller_that_passes_one_memref_twice_is_seen(callee, copied):
    types = "(memref<8xf32>, memref<8xf32>) -> ()"
    outer = f"func.func @outer(%m: memref<8xf32>) {{\n{FILLER}  call @middle(%m, %m) : {types}\n  return\n}}\n"
    middle = function(f"  call {callee}(%a, %b) : {types}\n", "").replace("@f(", "@middle(", 1)
    document, cursor = at_cursor(function(COPY, "") + OTHERS + middle + outer)
    anchor = next(found.anchor for found in lowerings_at(document, cursor) if found.pass_name == "affine-parallelize")
    with pytest.raises(PassError, match="%a"):
        resolve_lowering(document, "affine-parallelize", anchor)
    assert "elided" in copied[0]
    assert "affine.parallel" in after(function(COPY, "") + OTHERS + middle, "affine-parallelize")


def test_what_else_a_caller_calls_is_left_out(copied):
    types = "(memref<8xf32>, memref<8xf32>) -> ()"
    calls = f"  call @other1(%a) : (memref<8xf32>) -> ()\n  call @f(%a, %b) : {types}\n"
    after(function(COPY, "") + OTHERS + function(calls, "").replace("@f(", "@main(", 1), "affine-parallelize")
    assert [("call @f" in text, "@other1" in text) for text in copied] == [(True, False)]


@pytest.mark.parametrize(
    "rest", ["func.func private @other1()", "}", "llvm.mlir.global_ctors ctors = [], priorities = [], data = []"]
)
def test_a_function_is_not_taken_alone_where_the_rest_may_matter(rest, copied):
    part = analysed(function("", "") + OTHERS + rest).parts[0]
    assert function_alone(part, part.root.body.ops[0]) is None


def test_a_function_alone_keeps_its_place_and_its_callees(copied):
    text = OTHERS + function("  call @other7(%a) : (memref<8xf32>) -> ()\n", "") + OTHERS.replace("other", "more")
    part = analysed(text).parts[0]
    alone = function_alone(part, part.root.body.ops[30])
    assert [(n, line) for n, line in enumerate(alone.split("\n")) if line.strip()] == [
        (n, text.split("\n")[n]) for n in (7, 30, 31, 32, 33)
    ]
    assert len(alone) == len(text)


@pytest.mark.parametrize("taker", ["%f = func.constant @f : (memref<8xf32>, memref<8xf32>) -> ()\n", "#f = @f\n"])
def test_a_function_whose_address_is_taken_needs_the_whole_part(taker, copied):
    after(function(COPY, "") + OTHERS + taker, "lower-affine")
    assert ["elided" in text for text in copied] == [False]


def test_new_names_avoid_those_that_are_left_out(copied):
    taken = "".join(f"  {name} = arith.constant 0.0 : f32\n" for name in ("%c0", "%c7", "%c1", "%0", "%1"))
    later = FILLER.replace("%x", "%y")
    assert "scf.for" in after(function(COPY, taken + FILLER), "lower-affine to the affine.for")
    assert "scf.for" in after(function(COPY, FILLER, later + taken), "lower-affine to the affine.for")
    assert all("elided" in text and "%c7" not in text for text in copied)


def test_a_constant_that_is_used_only_where_left_out_stays(copied):
    loop = "  $0scf.for %i = %n to %n step %n {\n    %v = memref.load %a[%i] : memref<8xf32>\n  }\n"
    use = FILLER.replace("%x", "%y") + "  %m = arith.addi %n, %n : index\n"
    text = after(function(loop, "  %n = arith.constant 1 : index\n" + FILLER, use), "raise-scf-to-affine")
    assert "affine.for %i = 1 to 1" in text
    assert ["%m" in text for text in copied] == [False]


def test_an_op_that_would_run_on_into_the_next_line_is_seen(copied):
    printing = "  %w = arith.constant dense<1> : vector<2xi8>\n  $0vector.print %w : vector<2xi8>\n"
    assert '"vector.print"()' in after(function(printing, "", FILLER), "convert-vector-to-scf")
    assert "elided" in copied[-1]


def test_each_kind_of_line_is_tried_before_an_alias_is_inlined_everywhere(copied):
    uses = "".join(f"func.func private @f{n}(!f)\n" for n in range(30))
    with pytest.raises(Refused, match="would"):
        after(f"$0!f = () -> ()\n{uses}func.func private @g() -> !f\n", "everywhere")
    assert "@f9" not in copied[0]


def test_no_action_breaks_a_file(copied):
    text = ALIASES + OTHERS + function(COPY.replace("$0", "") + LOCATED, after=COPY.replace("$0", "")) + PLACES
    document, made = analysed(text), 0
    for cursor in random.Random(0).sample(range(text.index("@f("), len(text)), 25):
        for lowering in lowerings_at(document, cursor):
            if not lowering.disabled and "llvm" not in lowering.title:
                made += 1
                edits = resolve_lowering(document, lowering.pass_name, lowering.anchor)
                assert not errors(analysed(edited(text, edits))), lowering.title
    assert made > 25


def test_a_large_copy_is_collected():
    class Mark:
        pass

    with scratch_work():
        mark = Mark()
        mark.cycle = mark
        analysed("// x\n" * BULK)
        left = weakref.ref(mark)
        del mark
    gc.collect()
    assert left() is None


def test_a_function_is_taken_alone_beside_an_opaque_op():
    plain = function("", "")
    part = analysed(plain + function("  my.op\n", "").replace("@f", "@g")).parts[0]
    assert function_alone(part, part.root.body.ops[0]).strip() == plain.strip()


@pytest.mark.parametrize(
    "filler",
    [
        "  %x{n} = arith.addf %s, %s : f32\n",
        "  cf.br ^b{n}\n^b{n}:\n",
        '  %x{n} = arith.constant {{note = "PADDING"}} 0 : i8\n'.replace("PADDING", "x" * 300),
    ],
    ids=["users", "blocks", "long lines"],
)
def test_a_fix_is_tried_on_an_excerpt_of_bounded_size(filler, copied):
    def titles(count):
        lines = [filler.format(n=n) for n in range(2 * count)]
        before = "".join(["  %s = arith.constant 1.0 : f32\n  %i = arith.constant 1 : i32\n", *lines[:count]])
        document = analysed(function("  memref.store %s, %a[%i] : memref<8xf32>\n", before, "".join(lines[count:])))
        return [fix.title for diagnostic in document.diagnostics() for fix in fixes_for(document, diagnostic)]

    expected = titles(1)
    assert expected and titles(500) == expected
    assert "elided" in copied[-1] and max(map(len, copied)) < 3000
