"""Verifier rules: the checks that MLIR writes in C++, registered for an op ("scf.for") or a trait ("Elementwise").

A rule is a generator that yields the outcome of each of its checks:

    @rule("memref.transpose")
    def _transpose(op: Operation) -> Findings:
        yield check_same_space(op)
        if not op.attribute("permutation", AffineMap).is_permutation:
            yield "expected a permutation map"

The verifier stops at the first failure, so each check may rely on those before it. A rule runs only on an op that
fits its definition, and whose blocks end in terminators that fit theirs.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, ExpectedTypes, Problem, Reason
from mlir_lsp.ir.types import Type

if TYPE_CHECKING:
    from mlir_lsp.verify.context import Context

#: The outcome of one check. None passes. A string completes "'scf.for' op ...", with the rule's code, at the op's name.
#: A `problem(...)` gives its own place, code, notes and reason. A list reports several problems at once.
Finding = str | Problem | list[Problem] | None
Findings = Iterable[Finding]
Guard = Callable[[Operation], bool]
Rule = TypeVar("Rule", bound=Callable[[Operation], Findings])
ContextRule = TypeVar("ContextRule", bound=Callable[[Operation, "Context"], Findings])
Found = TypeVar("Found")


class Entry(NamedTuple):
    """A registered rule, with the diagnostic code of the strings that it yields."""

    check: Callable[..., Findings]
    code: str


RULES: dict[str, list[Entry]] = {}
CONTEXT_RULES: dict[str, list[Entry]] = {}
#: Ops whose rules read no more of their regions than the arguments' types and the terminators' names and types.
#: Two of them that are written alike, and end alike, then share a verdict.
OUTLINED: set[str] = set()


def _registrar(
    table: dict[str, list[Entry]], names: Iterable[str], code: str, when: Guard | None
) -> Callable[[Any], Any]:
    def register(check: Callable[..., Any]) -> Callable[..., Any]:
        entry = Entry((lambda op, *context: check(op, *context) if when(op) else ()) if when else check, code)
        for name in names:
            table.setdefault(name, []).append(entry)
        return check

    return register


def rule(*names: str, code: str = "invalid-op", when: Guard | None = None) -> Callable[[Rule], Rule]:
    """Registers a rule about the op's own types, attributes and regions. It skips an op for which `when` is false.

    Its verdict is shared by ops that are written alike, so it must not look at the op's parent, nor at which
    values its operands are or where they come from. An op's rules run in order, up to the first that fails.
    """
    return _registrar(RULES, names, code, when)


def context_rule(
    *names: str, code: str = "invalid-op", when: Guard | None = None
) -> Callable[[ContextRule], ContextRule]:
    """Registers a rule that looks beyond the op. It runs once the op's own rules hold.

    It must reach other ops through the Context, so that an edit to them rechecks this op. It may read their
    operands, types and attributes, but not the ops in their regions.
    """
    return _registrar(CONTEXT_RULES, names, code, when)


def problem(
    op: Operation,
    message: str,
    at: At | None = None,
    code: str = "invalid-op",
    notes: Iterable[tuple[At, str]] = (),
    wanted: Sequence[Type] | None = None,
    reason: Reason | None = None,
) -> Problem:
    """Returns a problem whose text is "'name' op " and then `message`. `wanted` has the right types, for a fix."""
    reason = reason if wanted is None else ExpectedTypes(tuple(wanted))
    return Problem(code, f"'{op.name}' op {message}", at or At(), tuple(notes), reason=reason)


def wrong_operand(op: Operation, index: int, message: str) -> Problem:
    """Returns a problem with the type of an operand."""
    return problem(op, message, At("operand", index), "operand-type")


def wrong_attribute(op: Operation, name: str, message: str) -> Problem:
    """Returns a problem with the value of an attribute."""
    return problem(op, message, At("attribute", name), "attribute-constraint")


def wrong_result(op: Operation, message: str, wanted: Type | None = None) -> Problem:
    """Returns a problem at the type of the op's one result. A fix may put `wanted` in its place."""
    return problem(op, message, At("type", op.result.type), "result-type", wanted=[wanted] if wanted else None)


def require(holds: object, message: str) -> str | None:
    """A check that fails with `message` unless `holds`. Use `if` where the message is costly, as it is always built."""
    return None if holds else message


def first_failure(findings: Iterable[Found | None]) -> Found | None:
    return next(filter(None, findings), None)


def run_rules(entries: Iterable[Entry], op: Operation, context: "Context | None" = None) -> list[Problem]:
    """Runs the rules in order, and returns the problems of the first check that fails."""
    for check, code in entries:
        for finding in check(op, context) if context else check(op):
            if finding:
                if isinstance(finding, str):
                    return [problem(op, finding, code=code)]
                return [finding] if isinstance(finding, Problem) else finding
    return []
