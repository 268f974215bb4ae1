"""Makes an affine.for of the scf.for whose counter an affine op needs."""

from collections.abc import Iterator

from mlir_lsp.dialects.affine.reasons import Cause, NotAffine
from mlir_lsp.dialects.affine.validity import Validity
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import At
from mlir_lsp.source.diagnostics import Span, TextEdit


def _bound(value: Value, loop: Operation, validity: Validity) -> str | None:
    if (constant := constant_integer(value, validity)) is not None:
        return str(constant)
    if validity.symbol(value, loop) is True:
        return value.name
    return f"affine_map<(d0) -> (d0)>({value.name})" if validity.dimension(value, loop) is True else None


@fixes("affine-dimension")
def _make_loop_affine(site: Site) -> Iterator[Fix]:
    reason = site.problem.reason_as(NotAffine)
    loop, validity = reason.root.op, Validity()
    if reason.root.cause is not Cause.COUNTER or loop is None or loop.name != "scf.for" or loop.attributes:
        return
    lower, upper = (_bound(value, loop, validity) for value in loop.operands[:2])
    step, end = constant_integer(loop.operands[2], validity) or 0, loop.body.ops[-1]
    if lower is None or upper is None or step <= 0:
        return
    header = Span(site.locate(At("operand", 0, loop)).start, site.locate(At("operand", 2, loop)).end)
    edits = [
        TextEdit(site.places.name(loop), "affine.for"),
        TextEdit(header, f"{lower} to {upper}" + (f" step {step}" if step > 1 else "")),
        *([TextEdit(site.places.name(end), "affine.yield")] if end.length else []),
    ]
    yield Fix(f"Make the loop of {reason.root.value.name} an affine.for", edits)
