"""Ops that branch to blocks: what they pass to each, their weights, and the cases of a switch."""

from collections.abc import Sequence
from typing import NamedTuple

from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import DenseArrayAttr, DenseElementsAttr
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.problems import At, Problem, at_op, at_value
from mlir_lsp.ir.types import IntegerType, Type, VectorType, may_be_equal
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.rules import Findings, problem, rule

#: For each branch op, the operand groups that it passes to its successors, in their order.
_FORWARDED: dict[str, Sequence[str]] = {}


def forwards(op_name: str, *groups: str) -> None:
    """Declares and checks the successor operands of an op. A variadic-of-variadic group serves several successors."""
    _FORWARDED[op_name] = groups
    rule(op_name)(_successors_fit)


def successor_operands(op: Operation) -> list[slice]:
    """Returns, for each successor of an op declared with `forwards`, the operands that become its arguments."""
    slices = []
    for name in _FORWARDED[op.name]:
        whole = op.operand_slice(name)
        segments = next(group.segments for group in op.definition.operands if group.name == name)
        start = whole.start
        for size in op.attribute(segments, DenseArrayAttr).values if segments else [whole.stop - start]:
            slices.append(slice(start, start + size))
            start += size
    return slices


def _successors_fit(op: Operation) -> Findings:
    slices = successor_operands(op)
    if len(slices) < len(op.successors):
        message = f"has {counted(len(op.successors), 'successor')}, but operand groups for only {len(slices)}"
        yield problem(op, message, code="arity")
    yield [found for index in range(len(op.successors)) if (found := _check_successor(op, index, slices[index]))]


def _check_successor(op: Operation, index: int, passed: slice) -> Problem | None:
    """Checks that the operands `passed` match the arguments of a successor."""
    block = op.successors[index]
    values = op.operands[passed]
    label = block.label or "the block"
    wanted = block.argument_types
    if len(values) != len(block.arguments):
        message = f"branch has {len(values)} operands for successor #{index}, but target block has {len(wanted)}"
        notes = [(at_op(block), f"{label} takes {counted(len(block.arguments), 'argument')}")]
        return problem(op, message, At("successor", index), "signature-mismatch", notes, wanted)
    for place, (value, argument) in enumerate(zip(values, block.arguments, strict=True)):
        if not may_be_equal(value.type, argument.type):
            message = (
                f"type mismatch for bb argument #{place} of successor #{index}: "
                f"it passes '{value.type}', but {label} takes '{argument.type}'"
            )
            notes = [(at_value(argument), "declared here")]
            return problem(op, message, At("operand", passed.start + place), "signature-mismatch", notes, wanted)
    return None


def check_weights(op: Operation) -> Findings:
    weights = op.optional_attribute("branch_weights", DenseArrayAttr)
    if weights is None or not weights.values:
        return
    if len(weights.values) != len(op.successors):
        counts = f"{len(weights.values)} vs {len(op.successors)}"
        message = f"expects number of branch weights to match number of successors: {counts}"
        yield problem(op, message, At("attribute", "branch_weights"))
    if not any(weights.values):
        yield problem(op, "branch weights cannot all be zero", At("attribute", "branch_weights"))


def check_case_values(op: Operation) -> Findings:
    """Checks the case values of a switch on its first operand, whose first successor is the default."""
    values = op.optional_attribute("case_values", DenseElementsAttr)
    cases = len(op.successors) - 1
    flag = op.operands[0].type
    if values and not may_be_equal(values.type.element, flag):
        message = f"'flag' type ('{flag}') should match case value type ('{values.type.element}')"
        yield problem(op, message, At("operand", 0), "type-relation")
    count = values.type.count if values else 0
    if count != cases:
        yield f"number of case values ({count}) should match number of case destinations ({cases})"


class Destination(NamedTuple):
    label: Use
    operands: list[Use]
    types: list[Type]


class Cases(NamedTuple):
    """The cases of a switch, in the order of a `custom<SwitchOpCases>` directive's last arguments."""

    values: DenseElementsAttr | None
    labels: list[Use]
    operands: list[list[Use]]
    types: list[list[Type]]


def parse_destination(p: OpParser) -> Destination:
    """Parses `^label` or `^label(%a, %b : i32, i32)`."""
    label = p.successor()
    return Destination(label, *p.typed_operands()) if p.at("(") else Destination(label, [], [])


def parse_case(p: OpParser) -> tuple[int, Destination]:
    """Parses `42: ^label(...)`."""
    value = parse_case_value(p)
    p.expect(":", "after the case's value")
    return value, parse_destination(p)


def parse_case_value(p: OpParser) -> int:
    return p.integer64("integer value too large: a case's value must fit in 64 bits")


def gather_cases(p: OpParser, flag: Type, cases: Sequence[tuple[int, Destination]]) -> Cases:
    values = None
    if cases:
        if not isinstance(flag, IntegerType):
            p.fail_op(f"switches on an integer, not on '{flag}'", "operand-type")
        values = dense.from_values(VectorType(flag, (len(cases),)), [value for value, _ in cases])
    targets = [target for _, target in cases]
    return Cases(values, [t.label for t in targets], [t.operands for t in targets], [t.types for t in targets])


def destination_text(p: Printer, block: Block, values: Sequence[Value]) -> str:
    passed = f"({p.typed_values(values)})" if values else ""
    return p.reference(block) + passed


def case_texts(p: Printer, op: Operation) -> list[str]:
    """Returns each `42: ^label(...)` of a switch that was declared with `forwards` and passes `check_case_values`."""
    values = op.optional_attribute("case_values", DenseElementsAttr)
    cases = zip(dense.elements(values) if values else (), op.successors[1:], successor_operands(op)[1:], strict=False)
    return [f"{value}: {destination_text(p, block, op.operands[passed])}" for value, block, passed in cases]
