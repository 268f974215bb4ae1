"""Writes the right ops for a conversion: in place of a wrong cast, or before a use that wants another type."""

from collections.abc import Iterator, Sequence

from mlir_lsp.document.advisers.operand_kinds import TESTS, cast_steps, described, is_unsigned, steps_meant_by
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ir.problems import At, ExpectedTypes
from mlir_lsp.ir.types import INDEX, FloatType, TensorType, Type, element_or_self
from mlir_lsp.source.diagnostics import Span, TextEdit


def _zero(site: Site, type_: Type) -> tuple[str, str]:
    """Returns a name for the type's zero, and the statement that defines it."""
    element = element_or_self(type_)
    number = "0.0" if isinstance(element, FloatType) else "0"
    name = site.fresh_name("zero")
    return name, f"{name} = arith.constant {number if element is type_ else f'dense<{number}>'} : {type_}"


def conversion(site: Site, name: str, type_: Type, steps: Sequence[tuple[str, Type]]) -> tuple[list[str], str, Type]:
    """Returns the statements that make these steps, and the name and type of the last result."""
    statements, stem = [], name
    for cast, target in steps:
        result = site.fresh_name(f"{stem}_{element_or_self(target)}")
        if cast in TESTS:
            zero, definition = _zero(site, type_)
            statements += [definition, f"{result} = {cast} {TESTS[cast]}, {name}, {zero} : {type_}"]
        elif cast == "tensor.extract" and isinstance(type_, TensorType):
            indices = [site.fresh_name("c0")] * type_.rank if type_.rank else []
            statements += [f"{zero} = arith.constant 0 : index" for zero in indices[:1]]
            statements.append(f"{result} = {cast} {name}[{', '.join(indices)}] : {type_}")
        else:
            statements.append(f"{result} = {cast} {name} : {type_} to {target}")
        name, type_ = result, target
    return statements, name, type_


@fixes("operand-type", "result-type", "type-relation")
def _right_cast(site: Site) -> Iterator[Fix]:
    """The last step takes the op's place, and keeps its attributes and its location."""
    op = site.op
    if not (steps := steps_meant_by(op)):
        return
    statements, name, type_ = conversion(site, op.operand_names[0], op.operands[0].type, steps[:-1])
    layout, start = site.places.layout(op), site.places.start(op)
    source = next((span for found, span in layout.types if found is op.operands[0].type), None)
    if source is None:
        return
    cast = steps[-1][0]
    if cast in TESTS:
        zero, definition = _zero(site, type_)
        statements.append(definition)
        name = f"{TESTS[cast]}, {name}, {zero}"
    edits = [TextEdit(layout.name, cast), TextEdit(layout.operands[0], name)]
    if cast in TESTS:
        edits.append(TextEdit(Span(source.end, max(span.end for _, span in layout.types)), ""))
    elif steps[:-1]:
        edits.append(TextEdit(source, str(type_)))
    edits = [TextEdit(span.shifted(start), text) for span, text in edits]
    yield Fix(f"Convert with {described(steps)}", [site.insert_before(op, *statements), *edits])


@fixes("type-mismatch", "signature-mismatch")
def _convert_operand(site: Site) -> Iterator[Fix]:
    op, at = site.op, site.problem.at
    if at.part != "operand" or at.node not in (None, op) or not (value := op.operands[at.key].target):
        return
    wanted, edits = op.operands[at.key].type, []
    if site.problem.code == "signature-mismatch":
        reason = site.problem.reason
        spans = [span for type_, span in site.places.layout(op).types if type_ is value.type]
        if not isinstance(reason, ExpectedTypes) or len(reason.types) != len(op.operands) or not spans:
            return
        wanted = reason.types[at.key]
        nth = op.operand_types[: at.key].count(value.type)
        edits.append(TextEdit(spans[min(nth, len(spans) - 1)].shifted(site.places.start(op)), str(wanted)))
    elif wanted is INDEX:
        return  # Where such a cast may stand depends on the affine scopes around it.
    if steps := cast_steps(value.type, wanted, is_unsigned(value, op)):
        old = op.operand_names[at.key]
        statements, name, _ = conversion(site, old, value.type, steps)
        alike = [n for n, other in enumerate(op.operands) if other.target is value and other.type is wanted]
        uses = dict.fromkeys([site.span, *(site.locate(At("operand", index)) for index in alike)])
        edits += [site.insert_before(op, *statements), *(TextEdit(use, name) for use in uses)]
        yield Fix(f"Convert {old} with {described(steps)}", edits)
