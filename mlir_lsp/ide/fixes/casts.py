"""The right ops for a conversion: in place of a wrong cast, or before a use that wants another type."""

from collections.abc import Iterator, Sequence

from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import INDEX, Type
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.workspace.advisers.operand_kinds import cast_steps, described, steps_meant_by


def _statements(site: Site, name: str, type_: Type, steps: Sequence[tuple[str, Type]]) -> tuple[list[str], str, Type]:
    """With the name and the type of the last one's result."""
    statements, stem = [], name
    for cast, target in steps:
        result = site.fresh_name(f"{stem}_{getattr(target, 'element', target)}")
        statements.append(f"{result} = {cast} {name} : {type_} to {target}")
        name, type_ = result, target
    return statements, name, type_


@fixes("operand-type", "result-type", "type-relation")
def _right_cast(site: Site) -> Iterator[Fix]:
    op = site.op
    if not (steps := steps_meant_by(op)):
        return
    statements, name, type_ = _statements(site, op.operand_names[0], op.operands[0].type, steps[:-1])
    layout, start = site.places.layout(op), site.places.start(op)
    end = max(span.end for _, span in layout.types) if layout.types else op.length
    text = f"{steps[-1][0]} {name} : {type_} to {op.result.type}"
    edits = [TextEdit(Span(layout.name.start, end).shifted(start), text)]
    yield Fix(f"Convert with {described(steps)}", [site.insert_before(op, *statements), *edits])


@fixes("type-mismatch", "signature-mismatch")
def _convert_operand(site: Site) -> Iterator[Fix]:
    op, at = site.op, site.problem.at
    if at.part != "operand" or at.node not in (None, op) or not (value := op.operands[at.key].target):
        return
    wanted, edits = op.operands[at.key].type, []
    if site.problem.code == "signature-mismatch":
        data, written = site.problem.data, site.places.layout(op).types
        spans = [span for type_, span in written if type_ is value.type]
        if not isinstance(data, tuple) or len(data) != len(op.operands) or not spans:
            return
        wanted, nth = data[at.key], op.operand_types[: at.key].count(value.type)
        edits.append(TextEdit(spans[min(nth, len(spans) - 1)].shifted(site.places.start(op)), str(wanted)))
    elif wanted is INDEX:
        return  # Where such a cast may stand depends on the affine scopes around it.
    if steps := cast_steps(value.type, wanted):
        old = op.operand_names[at.key]
        statements, name, _ = _statements(site, old, value.type, steps)
        alike = [n for n, other in enumerate(op.operands) if other.target is value and other.type is wanted]
        uses = dict.fromkeys([site.span, *(site.locate(At("operand", index)) for index in alike)])
        edits += [site.insert_before(op, *statements), *(TextEdit(use, name) for use in uses)]
        yield Fix(f"Convert {old} with {described(steps)}", edits)
