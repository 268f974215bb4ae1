"""Named sequences, and the ops that call them."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.functions import Resolution, check_passed, find_symbol, function_type
from mlir_lsp.dialects.transform.handles import (
    CONSUMED,
    OPERATIONS,
    READ_ONLY,
    consumers_in,
    first_of_other_kind,
    is_marked,
    may_be,
)
from mlir_lsp.dialects.transform.sequences import WITH_NAMED_SEQUENCE
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, SymbolRefAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, at_op
from mlir_lsp.ir.types import FunctionType, Type
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, require

_SEQUENCE = "transform.named_sequence"


def _signature(sequence: Operation) -> FunctionType:
    return function_type(sequence) or FunctionType((), ())


def _about(op: Operation, sequence: Operation, message: str) -> Problem:
    notes = [] if op is sequence else [(at_op(sequence), "declared here")]
    return problem(op, message, code="signature-mismatch", notes=notes)


def _all_marked(op: Operation, sequence: Operation) -> Findings:
    for index in range(len(_signature(sequence).inputs)):
        if not is_marked(sequence, index, CONSUMED) and not is_marked(sequence, index, READ_ONLY):
            message = "must provide consumed/readonly status for arguments of external or called ops: mark argument"
            message += f" #{index} of @{sequence.symbol_name} {{{READ_ONLY}}} or {{{CONSUMED}}}"
            yield _about(op, sequence, message)


def _same_kinds(
    op: Operation, sequence: Operation, these: Sequence[Type], those: Sequence[Type], what: str
) -> Findings:
    if len(these) != len(those):
        yield _about(op, sequence, f"mismatching number of {what}: {len(these)} vs {len(those)}")
    if (index := first_of_other_kind(these, those)) is not None:
        message = f"mismatching type interfaces for {what} at #{index}: '{these[index]}' vs '{those[index]}'"
        yield _about(op, sequence, message)


def _includes_itself(sequence: Operation, context: Context) -> bool:
    seen, pending = set(), [sequence]
    while pending:
        for inner in pending.pop().walk():
            target = inner.optional_attribute("target", SymbolRefAttr) if inner.name == "transform.include" else None
            callee = context.lookup(target).op if target and len(target.path) == 1 else None
            if callee is sequence:
                return True
            if callee and callee not in seen:
                context.watch(callee)
                seen.add(callee)
                pending.append(callee)
    return False


@context_rule(_SEQUENCE)
def _named_sequence(op: Operation, context: Context) -> Findings:
    table = context.enclosing("SymbolTable").op
    if table and WITH_NAMED_SEQUENCE not in table.attributes:
        yield f"expects the parent symbol table to have the '{WITH_NAMED_SEQUENCE}' attribute"
    if outer := context.enclosing("TransformOpInterface").op:
        notes = [(at_op(outer), "it is within this one")]
        yield problem(op, "cannot be defined inside another transform op", code="wrong-parent", notes=notes)
    signature = _signature(op)
    for index in range(len(signature.inputs)):
        if is_marked(op, index, CONSUMED) and is_marked(op, index, READ_ONLY):
            yield f"argument #{index} cannot be both readonly and consumed"
    if not op.regions[0].blocks:
        yield from _all_marked(op, op)
        return
    yield require(op.body.ops, "expected a non-empty body block")
    last = op.body.ops[-1]
    if last.name == "transform.yield":
        mismatch = check_passed(last, last.operand_types, signature.results, f"@{op.symbol_name} returns", op)
        yield mismatch and mismatch._replace(at=mismatch.at._replace(node=last))
    elif last.definition.known or last.definition.dialect != "transform":
        notes = [(at_op(last), "it ends here")]
        yield problem(op, "expected 'transform.yield' as terminator", code="terminator", notes=notes)
    consumers = consumers_in(op.body, context)
    for index, argument in enumerate(op.body.arguments):
        if argument in consumers and is_marked(op, index, READ_ONLY):
            message = f"argument #{index} is consumed in the body but is not marked as such: use {{{CONSUMED}}}"
            yield problem(op, message, notes=[(at_op(consumers[argument]), "consumed here")])
    if _includes_itself(op, context):
        yield f"recursion not allowed in named sequences: @{op.symbol_name} ends up including itself"


@context_rule("transform.include")
def _include(op: Operation, context: Context) -> Findings:
    callee = yield from find_symbol(op, context, "target", _SEQUENCE, noun="named transform sequence")
    if callee is None:
        return
    signature = _signature(callee)
    yield check_passed(op, op.operand_types, signature.inputs, f"@{callee.symbol_name} takes", callee)
    yield from _same_kinds(op, callee, op.result_types, signature.results, "results and callee results")
    yield from _all_marked(op, callee)


def _find(op: Operation, context: Context, reference: Attribute, role: str) -> Resolution:
    if not isinstance(reference, SymbolRefAttr):
        return None
    found, missing = context.lookup(reference)
    if found and found.has_trait("TransformOpInterface") and function_type(found):
        return found
    if missing or (found and found.definition.known):
        yield problem(op, f"unresolved {role} symbol {reference}", At("text", str(reference)), "undefined-symbol")
    return None


@context_rule("transform.collect_matching")
def _collect_matching(op: Operation, context: Context) -> Findings:
    matcher = yield from _find(op, context, op.attributes["matcher"], "matcher")
    if matcher is None:
        return
    signature = _signature(matcher)
    if len(signature.inputs) != 1 or not may_be(signature.inputs[0], OPERATIONS):
        yield _about(op, matcher, "expected the matcher to take one operation handle argument")
    if not is_marked(matcher, 0, READ_ONLY):
        yield _about(op, matcher, "expected the matcher argument to be marked readonly")
    yield from _same_kinds(op, matcher, signature.results, op.result_types, "matcher results and op results")


@context_rule("transform.foreach_match", code="arity")
def _foreach_match(op: Operation, context: Context) -> Findings:
    matchers, actions = (op.attribute(name, ArrayAttr).items for name in ("matchers", "actions"))
    if len(matchers) != len(actions):
        yield f"expected the same number of matchers and actions, got {len(matchers)} and {len(actions)}"
    yield require(matchers, "expected at least one match/action pair")
    for matcher_name, action_name in zip(matchers, actions, strict=True):
        matcher = yield from _find(op, context, matcher_name, "matcher")
        action = yield from _find(op, context, action_name, "action")
        if matcher and action:
            yield from _pair(op, matcher, action)


def _pair(op: Operation, matcher: Operation, action: Operation) -> Findings:
    yield from _all_marked(op, matcher)
    yield from _all_marked(op, action)
    matching, acting = _signature(matcher), _signature(action)
    yield from _same_kinds(op, matcher, op.operand_types, matching.inputs, "operands and matcher arguments")
    for index in range(len(op.operands)):
        if is_marked(matcher, index, CONSUMED):
            yield _about(op, matcher, f"does not expect matcher symbol to consume its operand #{index}")
    yield from _same_kinds(op, action, matching.results, acting.inputs, "matcher results and action arguments")
    yield from _same_kinds(op, action, acting.results, op.result_types[1:], "action results and extra op results")
