"""Reasons, long chains and edits. The verdicts themselves are in scopes.mlir."""

import pytest
from support import analysed, errors, module_of

from mlir_lsp.dialects.affine.reasons import Cause, Role
from mlir_lsp.dialects.affine.validity import Validity
from mlir_lsp.verify.places import Places


def in_loop(*lines, header="affine.for %i = 0 to 8"):
    body = "".join(f"    {line}\n" for line in lines)
    return f"func.func @f(%A: memref<?xindex>, %n: index) {{\n  {header} {{\n{body}  }}\n  return\n}}\n"


def load(subscript):
    return f"affine.load %A[{subscript}] : memref<?xindex>"


def underlined(text):
    return [text[error.span.start : error.span.end] for error in errors(analysed(text))]


def chain(length, first):
    return [f"%v0 = {first}", *(f"%v{n + 1} = arith.addi %v{n}, %v{n} : index" for n in range(length))]


def test_the_error_underlines_the_operand_and_its_notes_lead_to_the_cause():
    text = in_loop(f"%raw = {load('%i')}", "%next = affine.apply affine_map<(d0) -> (d0)>(%raw)", load("%i + %next"))
    (error,) = errors(analysed(text))
    assert underlined(text) == ["%next"]
    assert [note.span.start for note in error.notes] == [text.index("%next"), text.index("%raw")]
    assert "'affine.load'" in error.notes[-1].message


def test_a_swapped_keyword_is_underlined():
    assert underlined(in_loop(header="affine.for %i = min affine_map<() -> (0, 1)>() to 8")) == ["min"]


def test_plain_ir_gives_the_chain():
    module = module_of(in_loop("%sum = arith.addi %n, %i : index", "%twice = arith.addi %sum, %sum : index"))
    *_, twice = (op for op in module.op.walk() if op.name == "arith.addi")
    variable = twice.parent.arguments[0]
    assert Validity().dimension(variable, twice) is True
    assert [(link.value.name, link.role, link.cause) for link in Validity().dimension(twice.result, twice).chain()] == [
        ("%twice", Role.DIMENSION, Cause.NOT_AFFINE),
        ("%sum", Role.SYMBOL, Cause.OPERAND),
        ("%i", Role.SYMBOL, Cause.INDUCTION),
    ]


def test_a_long_chain_is_followed_to_its_start():
    (error,) = errors(analysed(in_loop(*chain(3000, "arith.addi %i, %n : index"), load("%v3000"))))
    assert "%v3000 is computed" in error.message
    assert "in the end, %i is an induction variable" in error.message
    assert len(error.notes) < 10


def test_a_value_that_is_used_twice_at_each_step_is_judged_once():
    assert not errors(analysed(in_loop(*chain(200, "arith.addi %n, %n : index"), load("symbol(%v200)"))))


def test_a_cycle_is_only_a_dominance_error():
    text = in_loop("%a = arith.addi %b, %n : index", "%b = arith.addi %a, %n : index", load("%b"))
    assert [error.code for error in errors(analysed(text))] == ["dominance"]


@pytest.mark.parametrize(
    "text",
    [
        in_loop("%v = other.index %i", load("%v")),
        in_loop("%v = arith.addi %i,", load("%v")),
        in_loop("%v = arith.addi %missing, %i : index", load("%v")),
        in_loop(load("symbol(%i)"), header="other.loop %i"),
        in_loop("other.scope {", f"  {load('symbol(%i)')}", "}"),
    ],
)
def test_what_cannot_be_read_is_not_blamed(text):
    assert not [error for error in errors(analysed(text)) if error.code.startswith("affine-")]


_CONDITIONAL = [
    "%v = affine.if affine_set<() : (0 == 0)>() -> index {",
    "  affine.yield %n : index",
    "} else {",
    "  %w = arith.addi %n, %n : index",
    "  affine.yield %w : index",
    "}",
]


@pytest.mark.parametrize(
    ("text", "valid", "invalid"),
    [
        (in_loop(*chain(5, "arith.muli %n, %n : index"), load("%v5")), "muli %n", "muli %i"),
        (in_loop(load("%i")), "affine.for %i = 0 to 8", "scf.for %i = %n to %n step %n"),
        (in_loop("%c = arith.constant 2 : index", "%v = arith.divui %n, %c : index", load("%v")), "t 2", "t 0"),
        (in_loop(*_CONDITIONAL, load("%v")), "arith.addi %n, %n : index", load("0")),
    ],
)
def test_an_edit_to_what_a_verdict_rests_on_changes_it(text, valid, invalid):
    document, start = analysed(text), text.index(valid)
    assert not errors(document)
    document.edit(start, start + len(valid), invalid)
    assert [error.code for error in errors(document.analyse())] == ["affine-dimension"]
    document.edit(start, start + len(invalid), valid)
    assert not errors(document.analyse())


def test_facts_go_with_their_last_user():
    text = in_loop(*chain(5, "arith.muli %n, %n : index"), load("%v5"))
    document, start = analysed(text), text.index(load("%v5"))
    context = document.parts[0].verifier.context
    assert context.facts
    document.edit(start, start + len(load("%v5")), "")
    assert document.analyse().parts[0].verifier.context is context
    assert not context.facts


def test_each_written_subscript_is_one_use():
    text = in_loop(load("%i + %i"))
    (part,) = analysed(text).parts
    op = next(op for op in part.root.walk() if op.name == "affine.load")
    assert [name for name, _ in Places(part).layout(op).uses] == ["%A", "%i", "%i"]
