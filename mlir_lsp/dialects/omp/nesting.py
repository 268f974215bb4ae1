"""Rules for the directives that act on a construct around them."""

from mlir_lsp.dialects.shared.demands import Demands, first_unmet, integer
from mlir_lsp.dialects.shared.enums import enum_word
from mlir_lsp.ir.operation import Operation
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Finding, context_rule

#: For each kind of cancellation, the op directly around it.
_CANCELLED_IN = {"parallel": "omp.parallel", "loop": "omp.loop_nest", "sections": "omp.section"}


def _ordered(op: Operation, context: Context) -> Demands:
    nest, is_region = context.enclosing("omp.loop_nest"), bool(op.regions)
    yield is_region or not nest.missing, "must be nested inside of a loop"
    wrapper = context.parent(nest.op) if nest.op else None
    if wrapper is None or wrapper.name == "omp.simd":
        return
    yield wrapper.name == "omp.wsloop", "must be nested inside of a worksharing, simd or worksharing simd loop"
    depth = integer(wrapper, "ordered")
    yield depth is not None, "the enclosing worksharing-loop region must have an ordered clause"
    verb = "must not have" if is_region else "must have"
    yield is_region == (depth == 0), f"the enclosing loop's ordered clause {verb} a parameter present"
    if not is_region:
        yield (
            integer(op, "doacross_num_loops") == depth,
            f"needs {depth} variables in its depend clause, one for each loop",
        )


def _cancelled(op: Operation, context: Context) -> Demands:
    kind, parent = enum_word(op, "cancel_directive"), context.parent()
    if kind not in _CANCELLED_IN or parent is None or parent.definition.dialect != "omp":
        return
    yield (
        parent.name == _CANCELLED_IN[kind],
        f"must appear inside an '{_CANCELLED_IN[kind]}' to cancel a {kind} construct",
    )
    if op.name == "omp.cancel" and kind != "parallel" and (construct := context.parent(parent)):
        for clause in ("nowait", "ordered"):
            yield clause not in construct.attributes, f"a construct that is canceled must not have the {clause} clause"


def _scanned(op: Operation, context: Context) -> Demands:
    loops = [context.enclosing(name) for name in ("omp.wsloop", "omp.simd")]
    may_scan = any(enum_word(loop.op, "reduction_mod") == "inscan" if loop.op else not loop.missing for loop in loops)
    yield (
        may_scan,
        "needs to be enclosed within a worksharing loop or simd construct with the inscan reduction modifier",
    )


_DEMANDS = {
    "omp.ordered": _ordered,
    "omp.ordered.region": _ordered,
    "omp.cancel": _cancelled,
    "omp.cancellation_point": _cancelled,
    "omp.scan": _scanned,
}


@context_rule(*_DEMANDS, code="wrong-parent")
def _nesting(op: Operation, context: Context) -> Finding:
    return first_unmet(_DEMANDS[op.name](op, context))
