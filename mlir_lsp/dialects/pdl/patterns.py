"""What `pdl.pattern` asks of its body. The rules that follow a value's uses are here, as the pattern sees them all."""

from collections.abc import Iterator

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem, at_op
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem

#: Ops that match something, unless they have the attribute that makes them a constant.
_BINDERS = {
    "pdl.attribute": "value",
    "pdl.operand": None,
    "pdl.operands": None,
    "pdl.operation": None,
    "pdl.type": "constantType",
    "pdl.types": "constantTypes",
}
_RESULTS = ("pdl.result", "pdl.results")
_MATCHED = ("pdl.operand", "pdl.operands", "pdl.operation")


def _users(op: Operation) -> Iterator[Operation]:
    return (user for result in op.results for user in result.users)


def _is_constant(op: Operation) -> bool:
    return _BINDERS.get(op.name) in op.attributes


def _is_bound(op: Operation) -> bool:
    return any(user.name not in _RESULTS or any(_users(user)) for user in _users(op))


def _component(start: Operation, rewrite: Operation) -> set[Operation]:
    found, pending = set(), [start]
    while pending:
        op = pending.pop()
        if op in found or op is rewrite or op.parent is not rewrite.parent:
            continue
        found.add(op)
        inputs = (
            op.operand_group("operandValues") if op.name == "pdl.operation" else op.operands * (op.name in _RESULTS)
        )
        pending += [*_users(op), *filter(None, (value.defining_op for value in inputs))]
    return found


def _check_result_types(op: Operation, rewrite: Operation) -> Problem | None:
    """An op that is created needs result types from somewhere."""
    name = op.optional_attribute("opName", StringAttr)
    # MLIR gives ops of dialects that it has not loaded the benefit of the doubt. Only builtin is always loaded.
    if not (name and name.value.startswith("builtin.") and bundled_registry().op(name.value)):
        return None
    if any(user.name == "pdl.replace" and op.result in user.operands[1:] for user in _users(op)):
        return None
    for index, value in enumerate(op.operand_group("typeValues")):
        source = value.defining_op
        if source is None or source.name not in ("pdl.type", "pdl.types") or _is_constant(source):
            continue
        if not any(user.name in _MATCHED and user.parent_op is not rewrite for user in _users(source)):
            message = "must have inferable or constrained result types when nested within `pdl.rewrite`"
            return problem(op, f"{message}: result type #{index} was not constrained", at_op(op))
    return None


@context_rule("pdl.pattern")
def _pattern(op: Operation, context: Context) -> Findings:
    _, *within = op.walk()
    if foreign := next((inner for inner in within if inner.is_read and inner.definition.dialect != "pdl"), None):
        notes = [(at_op(foreign), f"'{foreign.name}' is not one")]
        yield problem(op, "expected only `pdl` operations within the pattern body", notes=notes)
    if not within or not all(inner.definition.known and context.is_sound(inner) for inner in within):
        return
    # A value that is misspelt or has the wrong type is an error already, and would look unused.
    if any(value.owner is None for inner in within for value in inner.operands):
        return
    *matcher, rewrite = op.body.ops
    if rewrite.name != "pdl.rewrite":
        notes = [(at_op(rewrite), "it ends here")]
        yield problem(op, "expected body to terminate with `pdl.rewrite`", code="terminator", notes=notes)
    for inner in matcher:
        if inner.name in _BINDERS and not _is_constant(inner) and not _is_bound(inner):
            message = "expected a bindable user when defined in the matcher body of a `pdl.pattern`"
            yield problem(inner, message, at_op(inner))
    yield from (_check_result_types(inner, rewrite) for inner in rewrite.walk() if inner.name == "pdl.operation")
    if not any(inner.name == "pdl.operation" for inner in matcher):
        yield "the pattern must contain at least one `pdl.operation`"
    rewritten = [
        inner
        for inner in matcher
        if inner.name in _MATCHED + _RESULTS and any(rewrite in (user, user.parent_op) for user in _users(inner))
    ]
    connected = _component(rewritten[0], rewrite) if rewritten else set()
    if apart := next((inner for inner in rewritten if inner not in connected), None):
        notes = [(at_op(apart), "this one is not connected to the first")]
        yield problem(op, "the operations must form a connected component", notes=notes)
