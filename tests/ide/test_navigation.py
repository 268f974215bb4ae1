import pytest
from support import analysed
from support.marked import at_cursor, unmark

from mlir_lsp.ide import navigation
from mlir_lsp.ide.completion import complete
from mlir_lsp.ide.hover import hover
from mlir_lsp.ide.navigation import definition, references
from mlir_lsp.ide.outline import outline
from mlir_lsp.ide.referents import MOST_NEAR

#: Each has all the mentions of one thing marked, and `$0` in its definition.
CASES = {
    "argument": """
        func.func @f(«%a$0»: i32) -> i32 {
          %b = arith.addi «%a», «%a» {note = "%a"} : i32 // %a
          return «%a» : i32
        }
        func.func @g(%a: i32) -> i32 { return %a : i32 }""",
    "group": """
        «%r$0»:2 = "x.two"() : () -> (i32, i64)
        "x.use"(«%r»#1, «%r»#0, «%r») : (i64, i32, i32) -> ()""",
    "induction variable": """
        func.func @f(%n: index) {
          scf.for «%i$0» = %n to %n step %n { "x.use"(«%i») : (index) -> () }
          scf.for %i = %n to %n step %n { "x.use"(%i) : (index) -> () }
          return
        }""",
    "block argument": """
        func.func @f(%c: i1) {
          cf.br ^next(%c : i1)
        ^next(«%x$0»: i1):
          cf.br ^next(«%x» : i1)
        }""",
    "use above its definition": """
        "x.use"(«%late») : (i32) -> ()
        «%late$0» = "x.make"() : () -> i32""",
    "use with the wrong type": """
        func.func @f(«%a$0»: i32) { %b = arith.addi «%a», «%a» : i64
          return }""",
    "broken op": """
        func.func @f(«%a$0»: i32) {
          %b = arith.addi «%a» «%a» : i32
          return
        }""",
    "result of a broken op": """
        «%b$0» = arith.constant oops
        %c = arith.addi «%b», «%b» : i32""",
    "through opaque regions": """
        func.func @f(«%a$0»: i32) {
          x.loop %i = «%a» {
            x.inner «%a» {
              x.use «%a», %i
            }
          }
        }""",
    "bound by an opaque op": """
        x.loop «%i$0» = 0 to 4 {
          x.inner «%i» {
            x.use «%i»
          }
        }
        x.loop %i = 0 to 4 {
          x.use %i
        }""",
    "block": """
        func.func @f(%c: i1) {
          cf.cond_br %c, «^a», «^a»
        «^a$0»:
          x.jump «^a»
        }
        func.func @g() { cf.br ^a
        ^a: return }""",
    "symbol": """
        func.func «@f$0»() { call «@f»() : () -> ()
          call «@"f"»() : () -> ()
          x.call «@f»
          call @ff() : () -> ()
          return }
        module { func.func private @f() }""",
    "nested symbol": """
        module @m { func.func private «@f$0»() }
        func.func private @f()
        "x.use"() {to = @m::«@f», other = @f} : () -> ()""",
    "symbol in generic form": """
        "func.func"() <{sym_name = «"f$0"», sym_visibility = "private", function_type = () -> ()}> ({}) : () -> ()
        func.func @g() { call «@f»() : () -> ()
          return }""",
    "symbol of an opaque op": """
        x.func @caller() {
          x.call «@callee»()
        }
        x.func «@callee$0»() {
          x.return
        }""",
    "symbol named in an alias": """
        #to = [«@f»]
        module { func.func private «@f$0»() }""",
    "attribute alias": """
        «#map$0» = affine_map<(d0) -> (d0)>
        #map1 = [«#map»]
        x.op «#map», #map1 // #map""",
    "type alias in one part": """
        !t = i8
        // -----
        «!t$0» = i32
        func.func private @f(«!t») -> tuple<«!t»>""",
    "location alias": """
        "x.op"() : () -> () loc(«#here»)
        «#here$0» = loc("a.py":1:2)""",
}


@pytest.mark.parametrize("name", CASES)
def test_every_mention_leads_to_the_others(name):
    text, cursor, spans = unmark(CASES[name])
    document = analysed(text)
    defining = next(span for span in spans if span.start <= cursor <= span.end)
    for offset in (offset for span in spans for offset in (span.start + 1, span.end)):
        assert definition(document, offset) == defining
        found = references(document, offset)
        assert [(use.token.span, use.is_definition) for use in found] == [(s, s == defining) for s in spans]


@pytest.mark.parametrize(
    "source",
    [
        '"x.use"(%no$0ne) : (i32) -> ()',
        '%a = "x.make"() : () -> i32 // %a$0',
        '%a = "x.make"() {s = "%a$0"} : () -> i32',
        "func.func private @f(%a$0: i32)",
        "$0",
    ],
)
def test_nothing_to_find(source):
    assert definition(*at_cursor(source)) is None
    assert references(*at_cursor(source)) == []


@pytest.mark.parametrize("name", CASES)
def test_features_answer_at_the_end_of_every_prefix(name):
    text = unmark(CASES[name])[0]
    for length in range(0, len(text), 3):
        document = analysed(text[:length])
        shown, completed = hover(document, length), complete(document, length)
        spans = [use.token.span for use in references(document, length)] + [e.name_span for e in outline(document)]
        spans += [shown.span] if shown else []
        spans += [completed.word] if completed else []
        assert all(0 <= span.start <= span.end <= length for span in spans)


@pytest.mark.parametrize(
    "marked",
    [
        "x.module @m {\n  x.global private «@g» : i32\n  x.func @f() {\n    x.global.store %a, @$0g : i32\n  }\n}",
        "x.module @m {\n  x.import «@g»(i32)\n  x.func @f() {\n    x.call @g()\n    x.call @$0g()\n  }\n}",
        "x.exe @e {\n  x.exe.export public «@g»\n}\nfunc.func @f() {\n  x.dispatch @e::@$0g\n  return\n}",
        "x.global «@g»\nmodule {\n  func.func @f() {\n    x.use @$0g\n    return\n  }\n}",
        "irdl.dialect «@d» {\n  irdl.type @t {\n    %0 = irdl.base @$0d::@t\n  }\n}",
    ],
)
def test_symbols_that_only_a_guess_finds(marked):
    text, cursor, [expected] = unmark(marked)
    assert navigation.definition(analysed(text), cursor) == expected


@pytest.mark.parametrize("name", ["%a", "#m", "@g"])
def test_highlights_of_very_many_are_those_around_the_cursor(name):
    lines = "x.use %a, #m, @g\n" * 2 * MOST_NEAR
    text = f"#m = 1\nfunc.func private @g()\n%a = x.op\n{lines}"
    document, cursor = analysed(text), text.rindex(name)
    starts = [use.token.span.start for use in navigation.highlights(document, cursor)]
    assert MOST_NEAR <= len(starts) <= MOST_NEAR + 1
    assert starts[-1] == cursor
    assert len(navigation.references(document, cursor)) == 2 * MOST_NEAR + 1
