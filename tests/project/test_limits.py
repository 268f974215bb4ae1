"""A `.td` file whose values or work double at each line is refused at a line, and never evaluated in full."""

import pytest
from support.own_dialects import write

from mlir_lsp.cli.main import main
from mlir_lsp.project import from_ods
from mlir_lsp.tablegen import preprocessor

HEAD = 'include "mlir/IR/OpBase.td"\ndef D : Dialect { let name = "x"; }\n'
TOO_LARGE = "more than 1,048,576 characters"
TOO_LONG = "steps to evaluate"


def chain(first, step, last):
    """In `step`, OLD is the number of the line before and NEW its own."""
    lines = [step.replace("OLD", str(n)).replace("NEW", str(n + 1)) for n in range(40)]
    return "\n".join([first, *lines, last])


def doubling(start, step):
    return chain(
        f"defvar v0 = {start};", f"defvar vNEW = {step.replace('@', 'vOLD')};", "def U { int n = !size(v40); }"
    )


def using(expression):
    return (
        f'defvar many = !range(20000);\ndefvar wide = !interleave(many, "");\ndef U {{ int n = !size({expression}); }}'
    )


OP = 'def O : Op<D, "o"> { let arguments = (ins Type<p40>:$a); }'
CASES = {
    "string": (doubling('"aaaaaaaa"', "!strconcat(@, @)"), TOO_LARGE),
    "paste": (doubling('"a"', "@ # !tolower(@)"), TOO_LARGE),
    "subst": (doubling('"aa"', '!subst("a", @, @)'), TOO_LARGE),
    "interleave": (using("!interleave(many, wide)"), TOO_LARGE),
    "listsplat": (using("!listsplat(wide, 20000)"), TOO_LARGE),
    "range": (using("!range(1000000000000)"), TOO_LARGE),
    "list of bits": ("def U { list<bits<100000>> b = !range(1000); }", TOO_LONG),
    "foreach statement": ("foreach i = 0...1000000000000 in def;", TOO_LARGE),
    "list": (doubling("[1]", "!listconcat(@, @)"), TOO_LONG),
    "nested list": (doubling("[1]", "[@, @]"), TOO_LONG),
    "dag": (doubling("(ins 1)", "!con(@, @)"), TOO_LONG),
    "nested dag": (doubling("(ins 1)", "(ins @, @)"), TOO_LONG),
    "bits": (doubling("{1, 0}", "{@, @}"), TOO_LONG),
    "foreach": (using("!foreach(a, many, !foreach(b, many, b))"), TOO_LONG),
    "filter": (using("!filter(a, many, !size(!filter(b, many, 0)))"), TOO_LONG),
    "foldl": (using("!foldl([], many, s, a, !foldl(s, many, t, b, t))"), TOO_LONG),
    "listremove": (using("!filter(a, many, !size(!listremove(many, many)))"), TOO_LONG),
    "class": ('class C<string s> { string v = C<s # s>.v; }\ndef U : C<"a">;', TOO_LARGE),
    "multiclass": (
        chain("multiclass M0 { defvar a = 0; }", "multiclass MNEW : MOLD, MOLD;", "defm U : M40;"),
        TOO_LONG,
    ),
    "predicate": (chain('def p0 : CPred<"true">;', "def pNEW : And<[pOLD, pOLD]>;", OP), TOO_LARGE),
    "substitution": (chain('def p0 : CPred<"a">;', 'def pNEW : SubstLeaves<"a", "aa", pOLD>;', OP), TOO_LARGE),
}


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    def check(text, **others):
        write(tmp_path, {"mlir-lsp.toml": "", "D.td": HEAD + text} | {f"{k}.td": v for k, v in others.items()})
        return main(["check", "D.td"]), capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(from_ods, "_MOST_STEPS", 7_000)
    return check


@pytest.mark.parametrize("name", CASES)
def test_growth_is_refused_at_its_line(check, name):
    text, words = CASES[name]
    status, output = check(text)
    file, line, rest = output.split(":", 2)
    assert (status, file) == (1, "D.td")
    assert int(line) > HEAD.count("\n")
    assert words in rest


def test_includes_that_double_are_refused(check, monkeypatch):
    monkeypatch.setattr(preprocessor, "_MAX_DIRECTIVES", 1_000)
    files = {f"i{n}": f'include "i{n + 1}.td"\n' * 2 for n in range(40)}
    status, output = check('include "i0.td"', i40="", **files)
    assert status == 1
    assert "#ifndef guard" in output


@pytest.mark.parametrize(
    "text",
    [
        chain('class C0 { assert 1, ""; }', "class CNEW : COLD, COLD;", "def U : C40;"),
        chain("def t0 : TraitList<[]>;", "def tNEW : TraitList<[tOLD, tOLD]>;", 'def O : Op<D, "o", [t40]>;'),
        "defvar many = !range(500);\ndef U { list<int> l = !foreach(i, many, !add(many[i], !size(many))); }",
    ],
    ids=["parents", "traits", "indexing"],
)
def test_what_is_shared_is_not_expanded(check, text):
    assert check(text) == (0, "")
