"""The messages that say why a loop cannot be transformed, and which attributes are lost when it is."""

from collections.abc import Sequence

from mlir_lsp.analysis.accesses import Access
from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.dependences import Dependence, carried_dependence
from mlir_lsp.ir.affine import AffineExpr, Dim, Symbol, input_place
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.rewrite.errors import Refusal
from mlir_lsp.rewrite.rewriter import Rewriter, discardable_attributes
from mlir_lsp.source.diagnostics import Note
from mlir_lsp.syntax.literals.affine import expr_text

_DOUBTS = {
    "effects": "the order of effects that are not plain loads and stores must be kept",
    "alias": "their memrefs may share memory",
    "layout": "the memref's layout may give one element several indices",
    "indices": "they cannot be shown to touch different elements",
    "effort": "their indices are too complex to compare",
}


def name_of(value: Value) -> str:
    return value.name or "%?"


def cannot(action: str, loop: Operation) -> str:
    """Returns the start of a refusal. `action` has `{}` for the loop."""
    return "cannot " + action.format(f"the loop over {name_of(loop.body.arguments[0])}")


def require_independent(action: str, loop: Operation, aliases: Aliases, closer_than: int | None = None) -> None:
    if found := carried_dependence(loop, closer_than, aliases):
        raise dependence_refusal(action, loop, found)


def require_nothing_carried(action: str, loop: Operation, cure: str = "") -> None:
    if loop.results:
        carried = ", ".join(map(name_of, loop.body.arguments[1:]))
        message = f"it carries {carried} from one iteration to the next in iter_args{cure}"
        raise Refusal(f"{cannot(action, loop)}: {message}", loop.origin)


def dependence_refusal(action: str, loop: Operation, found: Dependence) -> Refusal:
    earlier = _described(found.earlier)
    later = _described(found.later)
    if found.example:
        first, second = (_iteration(found.counters, values) for values in found.example)
        reason = f"{later} at {second} depends on {earlier} at {first}"
    else:
        other = "itself" if found.earlier.op is found.later.op else earlier
        reason = f"{later} may depend on {other} in an earlier iteration, as {_DOUBTS[found.doubt or 'indices']}"
    labelled = (found.earlier, "the earlier access"), (found.later, "the later access")
    notes = [Note(access.op.origin, label) for access, label in labelled if access.op.origin]
    return Refusal(f"{cannot(action, loop)}: {reason}", loop.origin, notes)


def _iteration(counters: Sequence[Value], values: Sequence[int]) -> str:
    return ", ".join(f"{name_of(counter)} = {value}" for counter, value in zip(counters, values, strict=True))


def _described(access: Access) -> str:
    if access.memref is None:
        return f"the {access.op.name}"
    subject = f"the {access.op.name} {'to' if access.is_write else 'of'} {name_of(access.memref)}"
    if access.indices is None:
        return subject
    map_, operands = access.indices

    def leaf_name(leaf: AffineExpr) -> str:
        assert isinstance(leaf, Dim | Symbol)
        return name_of(operands[input_place(leaf, map_.dims)])

    return f"{subject}[{', '.join(expr_text(result, leaf_name) for result in map_.results)}]"


def warn_of_attributes(rewriter: Rewriter, loop: Operation, fate: str, consequence: str = "is dropped") -> None:
    for name in discardable_attributes(loop):
        message = f"the loop over {name_of(loop.body.arguments[0])} {fate}; its attribute '{name}' {consequence}"
        rewriter.warn("lost-attribute", message, loop)
