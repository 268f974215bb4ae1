import re
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import analysed, errors

from mlir_lsp.source import buffer
from mlir_lsp.source.faults import Cancelled
from mlir_lsp.syntax.parser import Parser
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.verifier import Verifier

SAMPLE = (Path(__file__).parent.parent / "support" / "sample.mlir").read_text()
SNIPPETS = [*'{}"%x\n<>()^,:#!@=1 ', "// ", "\n// -----\n", "", *SAMPLE.splitlines(keepends=True)]
TOKEN = re.compile(r"[%@#!^]\w+|\b(?:[if]32|index)\b")


def state(document):
    """Every diagnostic, every op's place, and where each operand is defined."""
    found = [document.diagnostics()]
    for part in document.parts:
        places = Places(part)
        for op in part.root.walk():
            definitions = [value.target and places.definition(value.target) for value in op.operands]
            found.append((op.name, places.name(op), op.length, definitions, [len(v.users) for v in op.results]))
            found.append([holder.location for holder in (op, *op.block_arguments())])
    return found


def random_edit(text, rng):
    tokens = list(TOKEN.finditer(text))
    if tokens and rng.random() < 0.3:
        return *rng.choice(tokens).span(), rng.choice(tokens)[0]
    start = rng.randint(0, len(text))
    if rng.random() < 0.3:
        start = text.rfind("\n", 0, start) + 1
    return start, min(len(text), start + rng.choice([0, 0, 1, 5, 40, 200])), rng.choice(SNIPPETS)


@patch.object(buffer, "_CHUNK", 256)
@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_edits_give_what_a_fresh_parse_gives(rng):
    text, document, undo = SAMPLE, analysed(SAMPLE), []
    for _ in range(10):
        for _ in range(rng.choice([1, 1, 3])):
            if undo and rng.random() < 0.4:
                start, end, new = undo.pop()
            else:
                start, end, new = random_edit(text, rng)
                undo.append((start, start + len(new), text[start:end]))
            document.edit(start, end, new)
            text = text[:start] + new + text[end:]
        assert state(document.analyse()) == state(analysed(text))


THREE_KINDS = ["#late", "#early", '"f":3:4']
LOCATED = (
    '#early = loc("e.py":1:2)\nfunc.func @f(%a: i32 loc("a"), %b: i32 loc(#late)) {\n'
    + "".join(f"  %v{n} = arith.addi %a, %b : i32 loc({at})\n" for n, at in enumerate(THREE_KINDS * 3))
    + '  return\n} loc("f")\n#late = loc("l.py":5:6)\n'
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"a"', '"b"'),
        (' loc("a")', ""),
        ("e.py", "x.py"),
        ("l.py", "x.py"),
        ("%v6", "%w"),
        ("%v7", "%w"),
        ("%v8", "%w"),
    ],
)
def test_locations_follow_an_edit(old, new):
    document = analysed(LOCATED)
    document.replace_all(LOCATED.replace(old, new))
    assert state(document.analyse()) == state(analysed(LOCATED.replace(old, new)))


def test_an_edit_before_a_statement_moves_it():
    document = analysed(SAMPLE)
    document.edit(0, 0, "\n")
    assert state(document.analyse()) == state(analysed("\n" + SAMPLE))


def test_a_note_follows_the_op_whose_header_is_edited():
    text = "%x = arith.constant 1 : i8\nfunc.func @f() {\n  %y = arith.addi %x, %x : i8\n  return\n}"
    document = analysed(text)
    document.replace_all(text.replace("@f", "@g"))
    assert state(document.analyse()) == state(analysed(text.replace("@f", "@g")))


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("func.func @f() {\n  return\n;\n", ";", "%x = acme.op"),
        ("%0 = llvm.mlir.zero : !llvm.\nptr\nacme.a\nacme.b", "ptr", "other.op"),
        ("#a = #llvm.loop_unroll<nonesuch\nacme.a\nacme.b\nacme.c (\nacme.d )>", "acme.c (", "acme.c"),
    ],
)
def test_a_statement_is_read_again_when_text_that_it_looked_at_changes(text, old, new):
    document = analysed(text)
    document.replace_all(text.replace(old, new))
    assert state(document.analyse()) == state(analysed(text.replace(old, new)))


def work_done(text, old, new):
    """The lines of the ops that are parsed, and of those that are checked, when `old` becomes `new`."""
    document, parsed, checked = analysed(text), [], []
    statement, recheck = Parser.statement, Verifier.recheck
    document.edit(text.index(old), text.index(old) + len(old), new)
    with (
        patch.object(Parser, "statement", lambda self: parsed.append(1) or statement(self)),
        patch.object(Verifier, "recheck", lambda self, op: checked.append(op.name) or recheck(self, op)),
    ):
        document.analyse()
    assert state(document) == state(analysed(text.replace(old, new, 1)))
    return len(parsed), checked


FILLER = "".join(f"  %f{n} = arith.constant {n} : i32\n" for n in range(200))
LARGE = f"""!t = i32
func.func private @callee(i32)
func.func @main(%a: i32, %b: i32) {{
  %shared = arith.constant 1 : i32
{FILLER}  %x = arith.addi %shared, %shared : i32
  %y = arith.muli %b, %b : !t
{FILLER.replace("%f", "%g")}  call @callee(%a) : (i32) -> ()
{FILLER.replace("%f", "%h")}  return
}}
"""


@pytest.mark.parametrize(
    ("old", "new", "user"),
    [
        ("@callee(i32)", "@callee(f32)", "func.call"),
        ("%b: i32", "%b: f32", "arith.muli"),
        ("%b: i32", "%b i32", "arith.muli"),
        ("!t = i32", "!t = i64", "arith.muli"),
        ("constant 1 : i32", "constant 1 : i64", "arith.addi"),
        ("%shared =", "%renamed =", "arith.addi"),
        ("  %y =", "}  %y =", "func.func"),
        ("  %y =", '"  %y =', "func.func"),
    ],
)
def test_a_change_costs_only_its_users(old, new, user):
    parsed, checked = work_done(LARGE, old, new)
    assert user in checked
    assert parsed < 15
    assert len(checked) < 15


def test_a_value_keeps_its_identity_while_its_name_and_type_stand():
    _, checked = work_done(LARGE, "constant 1 : i32", "constant 2 : i32")
    assert "arith.addi" not in checked


def test_cancelled_work_is_finished_later():
    text = LARGE.replace("%x = arith.addi", "%x = arith.addf")
    document = analysed("")
    document.replace_all(text)
    calls = []

    def cancel(done):
        calls.append(done)
        if len(calls) > 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        document.analyse(cancel)
    assert [d.code for d in errors(document.analyse())] == ["operand-type"]


def test_edits_leave_nothing_behind():
    document = analysed(SAMPLE)
    part, at = document.parts[0], SAMPLE.index("%m = arith.addi") + 1

    def held():
        context = part.verifier.context
        tables = [
            part.names.definitions,
            part.names._irregular,
            context._watchers,
            context._watched,
            part.problems._found,
        ]
        return [sum(map(len, table.values())) for table in tables]

    before = held()
    for n in range(30):
        document.edit(at, at, f"v{n}")
        assert errors(document.analyse())
        document.edit(at, at + len(f"v{n}"), "")
        document.analyse()
    assert held() == before
