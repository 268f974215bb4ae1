"""Rewrites the ops of an older TOSA whose new operands follow from what is written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mlir_lsp.document.advisers.old_tosa import old_form
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ir.types import FloatType, TensorType
from mlir_lsp.source.diagnostics import Span, TextEdit

_TITLE = "Rewrite as TOSA 1.0 spells it"
_SHAPES = {"tosa.reshape": ("new_shape",), "tosa.tile": ("multiples",), "tosa.slice": ("start", "size")}
_WITH_ZERO_POINTS = ("tosa.matmul", "tosa.negate", "tosa.avg_pool2d")
_NUMBERS = r"(?:array<i64:?|\[)([-\d, ]*)[>\]]"
_end_of_operand_types = re.compile(r"\)\s*->").search
_empty_dictionary = re.compile(r" *(?:<\{ *\}>|\{ *\})")


class _Operand(NamedTuple):
    wish: str
    op: str
    type: str
    #: A pattern for the attribute that it replaces.
    replaces: str | None = None


def _constant(wish: str, number: str, element: str, replaces: str | None = None) -> _Operand:
    type_ = f"tensor<1x{element}>"
    return _Operand(wish, f'"tosa.const"() <{{values = dense<{number}> : {type_}}}> : () -> {type_}', type_, replaces)


def _new_operands(site: Site, text: str) -> Iterator[_Operand]:
    op = site.op
    if op.name == "tosa.mul" and (shift := re.search(r"\bshift = (\d+)(?: : i\d+)?", text)):
        yield _constant("shift", shift[1], "i8", shift.re.pattern)
    for name in _SHAPES.get(op.name, ()):
        if found := re.search(rf"\b{name} = {_NUMBERS}", text):
            sizes = re.findall(r"-?\d+", found[1])
            values = f"dense<{f'[{found[1].strip()}]' if sizes else ''}> : tensor<{len(sizes)}xindex>"
            type_ = f"!tosa.shape<{len(sizes)}>"
            yield _Operand(name, f"tosa.const_shape {{values = {values}}} : () -> {type_}", type_, found.re.pattern)
    first = op.operand_types[0]
    # Only integers are quantised.
    if op.name in _WITH_ZERO_POINTS and isinstance(first, TensorType) and isinstance(first.element, FloatType):
        yield from [_constant("zero_point", "0.0", str(first.element))] * 2


@fixes("arity")
def _add_operands(site: Site) -> Iterator[Fix]:
    op = site.op
    if not old_form(op, site.part):
        return
    start, end = site.places.span(op)
    rest = Span(start + site.places.layout(op).operands[-1].end, end)
    text = site.text(rest)
    operands = list(_new_operands(site, text))
    if not operands or "//" in text or not (types_end := _end_of_operand_types(text)):
        return
    names = {operand: site.fresh_name(operand.wish) for operand in dict.fromkeys(operands)}
    before, after = text[: types_end.start()], text[types_end.start() :]
    for entry in filter(None, (operand.replaces for operand in operands)):
        before = re.sub(rf"{entry}\s*,\s*|(?:,\s*)?{entry}", "", before, count=1)
    values = "".join(f", {names[operand]}" for operand in operands)
    types = "".join(f", {operand.type}" for operand in operands)
    constants = site.insert_before(op, *(f"{name} = {operand.op}" for operand, name in names.items()))
    yield Fix(_TITLE, [constants, TextEdit(rest, values + _empty_dictionary.sub("", before) + types + after)], True)


@fixes("missing-attribute")
def _rename_value(site: Site) -> Iterator[Fix]:
    start, end = site.places.span(site.op)
    found = re.search(r"[{,]\s*(value) =", site.text(Span(start, min(end, start + 400))))
    if found and old_form(site.op, site.part):
        yield Fix(_TITLE, [TextEdit(Span(*found.span(1)).shifted(start), "values")], True)
