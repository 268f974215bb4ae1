"""Ops that run other transform ops, and the dialect's own attributes."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.accessors import lacks
from mlir_lsp.dialects.transform.handles import (
    CONSUMED,
    OPERATIONS,
    READ_ONLY,
    consumed_operands,
    may_be,
    possible_kinds,
)
from mlir_lsp.ir.attributes import UNIT, Attribute, StringAttr
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.problems import At, Problem, at_op
from mlir_lsp.ir.types import Type, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import same_types
from mlir_lsp.verify.dialect_attributes import attribute_rule
from mlir_lsp.verify.rules import Findings, context_rule, problem, require, rule

WITH_NAMED_SEQUENCE = "transform.with_named_sequence"
_TOP_LEVEL = "PossibleTopLevelTransformOpTrait"
_UNIT_ATTRIBUTES = (CONSUMED, READ_ONLY, "transform.silence_tracking_failures")


@attribute_rule("transform")
def _attribute(op: Operation, name: str, value: Attribute) -> str | None:
    if name == WITH_NAMED_SEQUENCE:
        return f"'{name}' can only be attached to operations with symbol tables" if lacks(op, "SymbolTable") else None
    if name == "transform.target_tag":
        return None if isinstance(value, StringAttr) else f"'{name}' attribute must be a string"
    return f"'{name}' must be a unit attribute" if name in _UNIT_ATTRIBUTES and value is not UNIT else None


def _listed(types: Sequence[Type]) -> str:
    return f"({', '.join(map(str, types))})"


def check_yield(op: Operation, block: Block, wanted: Sequence[Type]) -> Problem | None:
    if not block.ops or same_types((last := block.ops[-1]).operand_types, wanted):
        return None
    message = "expects the types of the terminator operands to match the types of the result"
    message += f": {_listed(last.operand_types)} vs {_listed(wanted)}"
    return problem(op, message, code="signature-mismatch", notes=[(at_op(last), "the terminator")])


def check_children(op: Operation, children: Sequence[Operation], interface: str) -> Problem | None:
    stray = next((child for child in children if lacks(child, interface)), None)
    if stray is None:
        return None
    return problem(op, f"expected children ops to implement {interface}", notes=[(at_op(stray), "this one does not")])


@rule(_TOP_LEVEL, code="signature-mismatch")
def _entry_block(op: Operation) -> Findings:
    yield require(op.regions, "expects at least one region")
    yield require(len(op.regions[0].blocks) == 1, "expects a single-block region")
    yield require(op.body.arguments, "expects the entry block to have at least one argument")
    root, *others = op.body.argument_types
    if not may_be(root, OPERATIONS):
        yield f"expects the first entry block argument to be of type implementing {OPERATIONS}, not '{root}'"
    if op.operands and not may_be_equal(root, op.operands[0].type):
        yield f"expects the type of the block argument ('{root}') to match the type of the operand"
    for type_ in others:
        if not possible_kinds(type_):
            yield f"expects trailing entry block arguments to be handles or parameters, not '{type_}'"


@context_rule(_TOP_LEVEL, code="arity")
def _nested(op: Operation, context: Context) -> Findings:
    if len(op.operands) != len(op.body.arguments) and (outer := context.enclosing(_TOP_LEVEL).op):
        notes = [(at_op(outer), "it is nested in this one")]
        yield problem(op, "expects operands to be provided for a nested op", code="arity", notes=notes)


@rule("transform.sequence")
def _sequence(op: Operation) -> Findings:
    if op.operands and not op.operand_group("root"):
        yield "does not expect extra operands when used as top-level"
    yield check_children(op, op.body.ops[:-1], "TransformOpInterface")
    yield check_yield(op, op.body, op.result_types)


@context_rule("transform.sequence")
def _consumed_once(op: Operation, context: Context) -> Findings:
    first: dict[Value, At] = {}
    _, *within = op.walk()
    for user in within:
        # Whatever is not a transform, such as a yield, might consume.
        consumed = user.operands if lacks(user, "TransformOpInterface") else consumed_operands(user, context)
        for position, value in enumerate(user.operands):
            if value not in consumed or value.block is not op.body:
                continue
            here = At("operand", position, user)
            if value in first:
                owner, noun = (value.defining_op, "result") if value.defining_op else (op, "block argument")
                message = f"{noun} #{value.index} has more than one potential consumer"
                yield problem(owner, message, at_op(owner), notes=[(first[value], "used here"), (here, "and here")])
            first[value] = here


@rule("transform.alternatives")
def _alternatives(op: Operation) -> Findings:
    yield from (check_yield(op, block, op.result_types) for region in op.regions for block in region.blocks)


@rule("transform.foreach", code="signature-mismatch")
def _foreach(op: Operation) -> Findings:
    if not same_types(op.operand_types, op.body.argument_types):
        types = f"{_listed(op.operand_types)} vs {_listed(op.body.argument_types)}"
        yield f"expects targets and the body's block arguments to have the same types: {types}"
    yield check_yield(op, op.body, op.result_types)


@context_rule("transform.with_pdl_patterns")
def _with_patterns(op: Operation, context: Context) -> Findings:
    others = [child for child in op.body.ops if child.name != "pdl.pattern"]
    if stray := next((child for child in others if lacks(child, _TOP_LEVEL)), None):
        message = "expects only pattern and top-level transform ops in its body"
        yield problem(op, message, notes=[(at_op(stray), "this is neither")])
    if len(known := [child for child in others if child.definition.known]) > 1:
        yield problem(op, "expects only one non-pattern op in its body", notes=[(at_op(known[1]), "a second one")])
    if outer := context.enclosing(op.name).op:
        yield problem(op, "cannot be nested", code="wrong-parent", notes=[(at_op(outer), "it is within this one")])
    yield require(others, "expects at least one non-pattern op")
