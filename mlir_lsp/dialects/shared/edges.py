"""Checks the values that flow into an op's regions, between them, and out to its results."""

from collections.abc import Sequence

from mlir_lsp.ir.operation import IMPLICIT, Operation, Region, Value
from mlir_lsp.ir.problems import At, Problem, at_op
from mlir_lsp.ir.types import may_be_equal
from mlir_lsp.verify.definition import counted, quoted
from mlir_lsp.verify.rules import Findings, problem


def terminator_of(region: Region) -> Operation:
    return region.blocks[0].ops[-1]


def check_terminator(op: Operation, region: Region, name: str, what: str = "its region") -> Problem | None:
    last = terminator_of(region)
    if last.name == name:
        return None
    message = f"expects {what} to terminate with '{name}', but found '{last.name}'"
    return problem(op, message, at_op(last), "terminator", [(At(), f"in this '{op.name}'")])


def check_edge(op: Operation, source: Operation, passed: slice, wanted: Sequence[Value], target: str) -> Problem | None:
    """Checks the operands that `source` (`op` or one of its terminators) passes to `target` ("the results")."""
    values = source.operands[passed]
    if len(values) != len(wanted):
        message = f"passes {counted(len(values), 'value')} to {target}, which must get {len(wanted)}"
        return _edge_problem(op, source, message, None, wanted)
    for index, value in enumerate(values):
        receiver = wanted[index]
        if value.type is not receiver.type and not may_be_equal(value.type, receiver.type):
            message = f"passes '{value.type}' as value #{index} to {target}, which must get '{receiver.type}'"
            return _edge_problem(op, source, message, (passed.start or 0) + index, wanted)
    return None


def _edge_problem(
    op: Operation, source: Operation, message: str, operand: int | None, wanted: Sequence[Value]
) -> Problem:
    types = tuple(value.type for value in wanted)
    headline = f"{'count' if operand is None else 'types'} mismatch along control flow edge"
    if source.source is IMPLICIT:
        message = f"{headline}: the implicit '{source.name}' {message}; write one with values of {quoted(types)}"
        return problem(op, message, None, "signature-mismatch", wanted=types)
    at = at_op(source) if operand is None else At("operand", operand, source)
    notes = [] if source is op else [(At(), f"this '{op.name}' expects {quoted(types)}")]
    return problem(op, f"{headline}: '{source.name}' {message}", at, "signature-mismatch", notes, types)


def check_yield(op: Operation, region: Region, name: str) -> Problem | None:
    """Checks that a single-block region ends in the op `name`, whose operands match the op's results."""
    return check_terminator(op, region, name) or check_edge(
        op, terminator_of(region), slice(None), op.results, "the results"
    )


def check_branches(op: Operation, name: str) -> Findings:
    """Checks the `then` and `else` regions of a conditional, which end in the op `name`."""
    then, otherwise = op.regions
    if op.results and not otherwise.blocks:
        yield "must have an else block if defining values"
    yield check_yield(op, then, name)
    if otherwise.blocks:
        yield check_yield(op, otherwise, name)


def check_loop_carried(op: Operation, first_init: int, name: str) -> Findings:
    """Checks that the inits, iter_args, yielded values and results of a loop with one induction variable agree."""
    carried = op.body.arguments[1:]
    if op.results or carried or len(op.operands) > first_init:
        yield check_edge(op, op, slice(first_init, None), op.results, "the results")
        yield check_edge(op, op, slice(first_init, None), carried, "the region's iter_args")
    yield check_yield(op, op.regions[0], name)
