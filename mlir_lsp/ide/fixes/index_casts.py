"""Converts an integer, a float or a tensor of one element where an index is needed."""

from collections.abc import Callable, Iterator

from mlir_lsp.document.advisers.indices import steps_to_index, wanted_as_index
from mlir_lsp.document.advisers.operand_kinds import is_unsigned
from mlir_lsp.ide.fixes.affine_fallback import fall_back
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ide.fixes.casts import conversion
from mlir_lsp.ide.fixes.moving import Hoisting
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import INDEX
from mlir_lsp.source.diagnostics import TextEdit


def _convert(site: Site, values: list[Value], name_of: Callable[[Value], str]) -> tuple[dict[Value, str], list[str]]:
    """Returns the name of each value's index, and the statements that make those."""
    names: dict[Value, str] = {}
    statements: list[str] = []
    for value in values:
        steps = steps_to_index(value.type, is_unsigned(value, site.op))
        made, names[value], _ = conversion(site, name_of(value), value.type, steps)
        statements += made
    return names, statements


@fixes("type-mismatch")
def _cast_to_index(site: Site) -> Iterator[Fix]:
    """Converts all the op's operands that need it."""
    op, culprit = site.op, wanted_as_index(site.problem, site.op)
    if culprit is None or not (steps := steps_to_index(culprit.type, is_unsigned(culprit, op))):
        return
    layout, start = site.places.layout(op), site.places.start(op)
    misfits = {
        span: operand.target
        for operand, span in zip(op.operands, layout.operands, strict=False)
        if operand.type is INDEX and operand.target and steps_to_index(operand.target.type)
    }
    values = list(dict.fromkeys(misfits.values()))
    # A value may be written several times in subscripts, and yet be one operand.
    repeats = [(span, value) for name, span in layout.uses for value in values if name == value.name]
    misfits.update((span, value) for span, value in repeats if span not in layout.operands)
    uses = {span.shifted(start): value for span, value in misfits.items()}
    title = f"Convert {culprit.name} to index with {', '.join(name for name, _ in steps)}"

    def replacements(names: dict[Value, str]) -> list[TextEdit]:
        return [TextEdit(span, names[value]) for span, value in uses.items()]

    hoisting = Hoisting(site)
    if op.definition.dialect == "affine" and hoisting.take(values):
        names, statements = _convert(site, values, hoisting.name_of)
        yield Fix(title, [*hoisting.edits(*statements, leave=uses), *replacements(names)])
        return
    names, statements = _convert(site, values, lambda value: str(value.name))
    if fix := fall_back(site, names, statements, f"{title}, and use"):
        yield fix
    else:
        yield Fix(title, [site.insert_before(op, *statements), *replacements(names)])
