"""Rules for the directives that act on a construct around them."""

from mlir_lsp.dialects.shared.accessors import integer
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require

#: For each kind of cancellation, the op directly around it.
_CANCELLED_IN = {"parallel": "omp.parallel", "loop": "omp.loop_nest", "sections": "omp.section"}


@context_rule("omp.ordered", "omp.ordered.region", code="wrong-parent")
def _ordered(op: Operation, context: Context) -> Findings:
    nest, is_region = context.enclosing("omp.loop_nest"), bool(op.regions)
    yield require(is_region or not nest.missing, "must be nested inside of a loop")
    wrapper = context.parent(nest.op) if nest.op else None
    if wrapper is None or wrapper.name == "omp.simd":
        return
    yield require(wrapper.name == "omp.wsloop", "must be nested inside of a worksharing, simd or worksharing simd loop")
    depth = integer(wrapper, "ordered")
    yield require(depth is not None, "the enclosing worksharing-loop region must have an ordered clause")
    verb = "must not have" if is_region else "must have"
    yield require(is_region == (depth == 0), f"the enclosing loop's ordered clause {verb} a parameter present")
    if not is_region and integer(op, "doacross_num_loops") != depth:
        yield f"needs {depth} variables in its depend clause, one for each loop"


@context_rule("omp.cancel", "omp.cancellation_point", code="wrong-parent")
def _cancelled(op: Operation, context: Context) -> Findings:
    kind, parent = case_of(op, "cancel_directive"), context.parent()
    if kind not in _CANCELLED_IN or parent is None or parent.definition.dialect != "omp":
        return
    if parent.name != _CANCELLED_IN[kind]:
        yield f"must appear inside an '{_CANCELLED_IN[kind]}' to cancel a {kind} construct"
    if op.name == "omp.cancel" and kind != "parallel" and (construct := context.parent(parent)):
        for clause in ("nowait", "ordered"):
            if clause in construct.attributes:
                yield f"a construct that is canceled must not have the {clause} clause"


@context_rule("omp.scan", code="wrong-parent")
def _scanned(op: Operation, context: Context) -> Findings:
    loops = [context.enclosing(name) for name in ("omp.wsloop", "omp.simd")]
    may_scan = any(case_of(loop.op, "reduction_mod") == "inscan" if loop.op else not loop.missing for loop in loops)
    if not may_scan:
        yield "needs to be enclosed within a worksharing loop or simd construct with the inscan reduction modifier"
