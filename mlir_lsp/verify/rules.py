"""Where dialects register the rules that MLIR writes in C++.

A rule is named for ops ("scf.for") or for a trait ("Elementwise"). It runs only on an op that fits its
definition, and whose blocks end in terminators that fit theirs, so it may take all that for granted.
It returns None if all is well; a string, which completes "'scf.for' op ..."; or one or more Problems.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem

if TYPE_CHECKING:
    from mlir_lsp.verify.context import Context

Finding = str | Problem | Iterable[Problem] | None
Rule = Callable[[Operation], Finding]
ContextRule = Callable[[Operation, "Context"], Finding]
Check = TypeVar("Check")


class Entry(NamedTuple, Generic[Check]):
    check: Check
    code: str


RULES: dict[str, list[Entry[Rule]]] = {}
CONTEXT_RULES: dict[str, list[Entry[ContextRule]]] = {}
#: Ops whose rules read no more of their regions than the arguments' types and the terminators' names and types.
#: Two of them that are written alike, and end alike, then share a verdict.
OUTLINED: set[str] = set()


def _registrar(table: dict[str, list[Entry[Check]]], names: Iterable[str], code: str) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        for name in names:
            table.setdefault(name, []).append(Entry(check, code))
        return check

    return register


def rule(*names: str, code: str = "invalid-op") -> Callable[[Rule], Rule]:
    """A rule about the op's own types, attributes, and what is in its regions.

    Its verdict is shared by ops that are written alike, so it must not look at the op's parent, nor at which
    values its operands are or where they come from. An op's rules run in order, up to the first that fails.
    """
    return _registrar(RULES, names, code)


def context_rule(*names: str, code: str = "invalid-op") -> Callable[[ContextRule], ContextRule]:
    """A rule that looks beyond the op. It runs once the op's own rules hold.

    It reaches other ops through the Context alone, which is how an edit to them brings it back, and reads
    their operands, types and attributes but not the ops in their regions.
    """
    return _registrar(CONTEXT_RULES, names, code)


def problem(
    op: Operation,
    message: str,
    at: At | None = None,
    code: str = "invalid-op",
    notes: Iterable[tuple[At, str]] = (),
    data: Any = None,
) -> Problem:
    """`message` completes "'name' op ..."."""
    return Problem(code, f"'{op.name}' op {message}", at or At(), tuple(notes), data=data)


def problems_from(op: Operation, finding: Finding, code: str) -> list[Problem]:
    if isinstance(finding, str):
        return [problem(op, finding, code=code)]
    return [finding] if isinstance(finding, Problem) else list(finding or ())
