"""Advice on arithmetic written as in other languages: `%i-1`, `/` and `%`, and sums where an op takes a value."""

import re
from typing import NamedTuple

from mlir_lsp.document.advice import Advice, Suggestion, advises, head_of, underlined
from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, Undefined, Why
from mlir_lsp.syntax.cursor import VALUE
from mlir_lsp.syntax.literals.affine import FOREIGN_OPERATOR
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.store import Holder

_AFFINE_SPELLINGS = {"/": "floordiv", "div": "floordiv", "%": "mod", "rem": "mod"}
_ARITH_OPS = {"+": "addi addf", "-": "subi subf", "*": "muli mulf", "/": "divsi divf", "%": "remsi remf"}
#: The ops that take their arithmetic in a map or a set. The other affine ops take it in their subscripts.
_WITH_MAPS = ("affine.for", "affine.if", "affine.apply", "affine.min", "affine.max")
_values = re.compile(VALUE)
_difference = re.compile(r"(%[\w$.]+)((?:-\w+)*-?)").fullmatch
_remainder = re.compile(r"(?<=[\w)] )%(\d+)\b").match
_foreign_operators = re.compile(rf"(?<=[\w)]) *({FOREIGN_OPERATOR}) *({VALUE})?")
_code = re.compile(r'(?s).*?(?="|//|$)').match
_brackets = re.compile(r"(?<=[\w\]]) *\[([^\[\]]*)\]").finditer
_has_operator = re.compile(r"[\w)] *(?:[-+*/]|%[ (%]|(?:floordiv|ceildiv|mod)\b)|\w%|-[%(]").search
_infix = re.compile(rf"(?P<left>{VALUE}) *(?P<operator>[-+*/]|%(?= )) *[%\d(]").finditer
_division_as_comment = re.compile(r"\[[^\]/]*// *[\w%(][^\]]*\] *:").search


class Statement(NamedTuple):
    """An op's text up to its first region, string or comment, and where in that a problem starts."""

    op: Operation
    text: str
    at: int
    part: Part

    @property
    def has_affine_subscripts(self) -> bool:
        return self.op.definition.dialect == "affine" and self.op.name not in _WITH_MAPS

    def as_difference(self, name: str) -> str | None:
        """Returns `%i - 1` for the name `%i-1`, if only `%i` is defined."""
        found = _difference(name)
        if not found or self.part.names.find(name, self.op)[0] or not self.part.names.find(found[1], self.op)[0]:
            return None
        # In `%i-n`, the second name has lost its `%` too.
        terms = [term if term.isdigit() or not term else f"%{term}" for term in found[2].split("-")[1:]]
        if not all(self.part.names.find(term, self.op)[0] for term in terms if term.startswith("%")):
            return None
        return " - ".join([found[1], *terms])

    @property
    def may_be_misspelt(self) -> bool:
        """Whether a name such as `%i-1` may also be a slip for `%i_1`, or has a word after its `-`."""
        names = filter(self.as_difference, _values.findall(self.text))
        return any(
            re.search(r"-\d*[^\d-]", name) or self.part.names.find(name.replace("-", "_"), self.op)[0] for name in names
        )

    def spaced(self, text: str) -> str:
        return _values.sub(lambda name: self.as_difference(name[0]) or name[0], text)

    def rewritten(self, text: str, is_safe: bool) -> tuple[Suggestion, ...]:
        """Returns a suggestion that turns the statement into `text`, and replaces only the words that differ."""
        old = self.text.split(" ")
        new = text.split(" ")
        start = 0
        end = len(self.text)
        while min(len(old), len(new)) > 1 and old[0] == new[0]:
            start += len(old.pop(0)) + 1
            del new[0]
        while min(len(old), len(new)) > 1 and old[-1] == new[-1]:
            end -= len(old.pop()) + 1
            del new[-1]
        return (Suggestion(" ".join(new), At("range", (start, end)), is_safe),)

    def computed_subscripts(self) -> list[re.Match[str]]:
        """Returns each `[...]` of an op that takes only values there, if the problem is arithmetic in one of them."""
        groups = list(_brackets(self.text)) if self.op.definition.dialect != "affine" else []
        culprit = next((group for group in groups if group.start(1) <= self.at <= group.end(1)), None)
        return groups if culprit and "%" in culprit[1] and _has_operator(_values.sub(self._plain, culprit[1])) else []

    def _plain(self, name: re.Match[str]) -> str:
        return "v - " if self.as_difference(name[0]) else "v"


def statement_of(problem: Problem, node: Holder, part: Part) -> Statement | None:
    if not isinstance(node, Operation) or (head := head_of(node)) is None:
        return None
    places = Places(part)
    start = places.start(node)
    code = _code(places.text(head.shifted(start)))
    return Statement(node, code[0], places.resolve(problem.at, node).start - start, part) if code else None


def _affine_operator(found: re.Match[str]) -> str:
    # A divisor cannot be a dimension.
    divisor = f"symbol({found[2]})" if found[2] else ""
    return f" {_AFFINE_SPELLINGS[found[1]]} {divisor}" if found[1] in _AFFINE_SPELLINGS else found[0]


@advises("syntax")
def _foreign_operator(problem: Problem, node: Holder, part: Part) -> Advice | None:
    if problem.reason is not Why.FOREIGN_AFFINE_OPERATOR:
        return None
    advice = {
        "floordiv": "division is written 'floordiv', or 'ceildiv' to round up",
        "mod": "a remainder is written 'mod', and is never negative",
        None: "it has only +, -, *, 'floordiv', 'ceildiv' and 'mod'",
    }[_AFFINE_SPELLINGS.get(underlined(problem, node, part))]
    statement = statement_of(problem, node, part)
    if statement is None:
        return Advice(advice)
    # Earlier text is left alone, as the op's own syntax may have words such as `rem`.
    first = max(0, len(statement.text[: statement.at].rstrip()) - 1)
    text = statement.text[:first] + _foreign_operators.sub(_affine_operator, statement.text[first:])
    # Other languages round towards zero, so the two differ below zero.
    return Advice(advice, (), statement.rewritten(statement.spaced(text), is_safe=False))


@advises("syntax")
def _floor_division_of_python(problem: Problem, node: Holder, part: Part) -> Advice | None:
    if not isinstance(node, Operation) or node.definition.dialect != "affine" or head_of(node) is None:
        return None
    line = part.buffer.slice(node.start, min(part.buffer.line_end(node.start), node.start + 500))
    return Advice("'//' starts a comment, and division is written 'floordiv'") if _division_as_comment(line) else None


@advises("undefined-value", "syntax")
def _minus_in_a_name(problem: Problem, node: Holder, part: Part) -> Advice | None:
    if not (statement := statement_of(problem, node, part)):
        return None
    name = problem.reason.name if isinstance(problem.reason, Undefined) else ""
    if problem.code == "syntax":
        # As in `%i-%j`, where the name is `%i-`.
        before = statement.text[: statement.at].rstrip()
        name = before[before.rfind("%") :] if before.endswith("-") else ""
    if not (difference := statement.as_difference(name)):
        return None
    cause = f"a name may hold '-', so '{name}' is read as one name"
    if not statement.has_affine_subscripts:
        return Advice(f"{cause}; and {_where_to_compute(statement, '-')}")
    is_safe = not statement.may_be_misspelt
    if problem.code == "syntax":
        fix = statement.rewritten(re.sub("- +", "- ", statement.spaced(statement.text)), is_safe)
        return Advice(f"{cause}: to subtract, put a space before the '-'", (), fix)
    return Advice(f"{cause}: to subtract, write '{difference}'", (), (Suggestion(difference, None, is_safe),))


@advises("syntax")
def _remainder_read_as_a_name(problem: Problem, node: Holder, part: Part) -> Advice | None:
    """Explains `%i %2`, unless there is a value `%2` and so a comma may be missing."""
    statement = statement_of(problem, node, part)
    found = _remainder(statement.text, statement.at) if statement else None
    if not statement or not found or "[" not in statement.text[: found.start()]:
        return None
    if part.names.find(found[0], statement.op)[0]:
        return None
    cause = f"'{found[0]}' is read as a value's name"
    if not statement.has_affine_subscripts:
        return Advice(f"{cause}; and {_where_to_compute(statement, '%')}")
    text = f"{statement.text[: found.start()]}mod {statement.text[found.start(1) :]}"
    return Advice(f"{cause}: a remainder is written 'mod'", (), statement.rewritten(text, is_safe=False))


@advises("syntax")
def _arithmetic_for_a_value(problem: Problem, node: Holder, part: Part) -> Advice | None:
    statement = statement_of(problem, node, part)
    if statement is None or statement.has_affine_subscripts:
        return None
    for found in _infix(statement.text):
        # With no op's name, as in `%sum = %a + %b`, the error is at the first value.
        if statement.at == found.start("operator") or (statement.at == found.start() and not statement.op.name):
            return Advice(_where_to_compute(statement, found["operator"]))
    for group in statement.computed_subscripts():
        if group.start(1) <= statement.at <= group.end(1):
            operator = re.search(r"[-+*/]", group[1])
            return Advice(_where_to_compute(statement, operator[0] if operator else "+"))
    return None


def _where_to_compute(statement: Statement, operator: str) -> str:
    name = statement.op.name
    integer, floating = _ARITH_OPS[operator].split()
    if name in _WITH_MAPS:
        return f"'{name}' takes plain values, so do the arithmetic in its {'set' if name == 'affine.if' else 'map'}"
    if not statement.computed_subscripts():
        return f"MLIR has no '{operator}' between values: use 'arith.{integer}', or 'arith.{floating}' for floats"
    advice = f"each subscript of '{name}' is one value, so compute it first with an op such as 'arith.{integer}'"
    affine = {"memref": "affine.", "vector": "affine.vector_"}.get(statement.op.definition.dialect)
    if affine and name.endswith((".load", ".store")):
        advice += f"; '{affine}{name.partition('.')[2]}' takes affine expressions of loop counters and symbols"
    return advice
