"""From an op's custom form to the generic one, and back."""

import re
from collections.abc import Iterator
from functools import partial

from mlir_lsp.ide.excerpts import Excerpt, excerpts_of
from mlir_lsp.ide.refactorings.base import Reading, Refactoring, compare
from mlir_lsp.ide.rewriting.changes import Changes
from mlir_lsp.ide.rewriting.printer import KeepingPrinter
from mlir_lsp.ide.rewriting.snapshot import Snapshot
from mlir_lsp.ide.tokens import TOKEN
from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.source.diagnostics import Span, TextEdit, apply_edits
from mlir_lsp.source.faults import Checkpoint, Refused, share_of
from mlir_lsp.syntax.printer import has_custom_form
from mlir_lsp.verify.places import Places

_generic_ops = re.compile(r'"(\w+\.[\w.]+)"\(').findall
_is_generic = re.compile(r'(?:%[^="]*=\s*)?"').match
#: How much of an op's text is looked at in listing.
_GLANCE = 100_000


def conversions(places: Places, op: Operation | Block, _: Span) -> Iterator[Refactoring]:
    if isinstance(op, Block) or not op.is_read:
        return
    start, end = places.span(op)
    text = places.text(Span(start, min(end, start + _GLANCE)))
    is_generic, is_nest = bool(_is_generic(text)), any(block.ops for region in op.regions for block in region.blocks)

    def conversion(generic: bool, deep: bool) -> Refactoring:
        title = f"Write this {op.name}{' and all in it' if deep else ''} in {'generic' if generic else 'custom'} form"
        return Refactoring(title, "rewrite", partial(_convert, places, op, generic, deep))

    if not is_generic or has_custom_form(op.definition):
        yield conversion(not is_generic, deep=False)
    if is_nest and not is_generic:
        yield conversion(generic=True, deep=True)
    if is_nest and any(map(has_custom_form, filter(None, map(places.part.registry.op, set(_generic_ops(text)))))):
        yield conversion(generic=False, deep=True)


def _convert(places: Places, target: Operation, generic: bool, deep: bool, checkpoint: Checkpoint) -> list[TextEdit]:
    part, span = places.part, places.span(target)
    for node, problem in part.errors():
        # A custom form can only show an op that is valid.
        if node is target or (deep and node.is_within(target)):
            raise Refused(f"first fix the error: {problem.message}")
    for excerpt in excerpts_of(part, [target], (), share_of(checkpoint, 0, 0.4)):
        reading, place = Reading(excerpt.part), excerpt.inner(span)
        copy = next((op for op in reading.module.op.walk() if op.origin == place and op.name == target.name), None)
        if copy is not None:
            edits = _reprint(excerpt, reading.module, copy, generic, deep)
            if (found := excerpt.outer_edits(edits)) is not None:
                compare(reading, excerpt.read(edits, share_of(checkpoint, 0.6, 1)))
                return found
    raise Refused("this op cannot be told from the text around it")


def _reprint(excerpt: Excerpt, module: Module, copy: Operation, generic: bool, deep: bool) -> list[TextEdit]:
    part, before = excerpt.part, Snapshot(module, excerpt.text)

    def must_change(op: Operation) -> bool:
        place = before.ops[op].span
        if not place:
            return generic
        was_generic = bool(_is_generic(before.text, *place))
        return op.is_read and was_generic != generic and (generic or has_custom_form(op.definition))

    chosen = set(filter(must_change, _readable(copy) if deep else [copy]))
    changes = Changes(before, excerpt.may_clash, copy)
    for op in chosen:
        changes.kept.pop(op, None)
        changes.untouched.difference_update([op, *op.ancestors()])
    printer = _FormPrinter(part.registry, changes, module.directives)
    printer.in_generic_form = chosen if generic else set()
    edits = printer.edits()
    if _locations(apply_edits(before.text, edits)) < _locations(before.text):
        raise Refused("the locations of its arguments would be lost")
    if not generic and not edits:
        raise Refused("only the generic form can say all that this says")
    return edits


def _readable(op: Operation) -> Iterator[Operation]:
    """What is in an op that was not read stays as it is."""
    if op.is_read:
        yield op
        for inner in (inner for region in op.regions for block in region.blocks for inner in block.ops):
            yield from _readable(inner)


def _locations(text: str) -> int:
    """`loc([%op])` is no location, but the syntax of an op."""
    tokens = TOKEN.finditer(text) if "loc(" in text else ()
    return sum(bool(token["location"]) and text[token.end()] != "[" for token in tokens)


class _FormPrinter(KeepingPrinter):
    in_generic_form: set[Operation]

    def _custom_form(self, op: Operation, before_result: bool) -> bool:
        return op not in self.in_generic_form and super()._custom_form(op, before_result)
