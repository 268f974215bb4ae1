"""Mends a `%value` in an attribute or in an aliased map, where only compile-time data may stand."""

import re
from collections.abc import Iterator

from mlir_lsp.dialects.affine.validity import Validity
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ide.fixes.trial import has_room_for
from mlir_lsp.interfaces.constants import constant_of
from mlir_lsp.ir.attributes import FloatAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.syntax.cursor import SUFFIX
from mlir_lsp.syntax.directives import ALIAS, alias_name

_INPUTS = r"\((?P<dims>[^()]*)\)(?:\s*\[(?P<symbols>[^\]]*)\])?"
_declaration = re.compile(rf"affine_(?:map|set)\s*<\s*{_INPUTS}").search
_application = re.compile(rf"\s*{_INPUTS}").match
_value = re.compile(rf"%{SUFFIX}")


@fixes("value-in-attribute", "value-in-map", "affine-bound")
def _write_the_constant(site: Site) -> Iterator[Fix]:
    name = site.text(site.span)
    value = site.part.names.find(name, site.op)[0]
    constant = constant_of(value) if value else None
    if not isinstance(constant, IntegerAttr | FloatAttr):
        return
    number = str(constant).partition(" : ")[0]
    before = site.text(Span(max(0, site.span.start - 20), site.span.start))
    after = site.document.buffer.line_after(site.span.end)
    needs_type = before.rstrip().endswith("=") and not after.lstrip().startswith(":")
    yield Fix(f"Write the constant {number} for {name}", [TextEdit(site.span, str(constant) if needs_type else number)])


def _appended(inputs: re.Match[str], base: int, items: list[str]) -> TextEdit:
    at, text = inputs.end(), ", ".join(items)
    if inputs["symbols"] is None:
        text = f"[{text}]"
    else:
        at, text = at - 1, f", {text}" if inputs["symbols"].strip() else text
    return TextEdit(Span(at, at).shifted(base), text)


@fixes("value-in-map")
def _add_symbols_to_alias(site: Site) -> Iterator[Fix]:
    """Only if every use of the alias can pass the values."""
    alias = alias_name(site.op) if site.op.definition is ALIAS else None
    start, end = site.places.span(site.op)
    text = site.text(Span(start, end))
    if alias is None or (declaration := _declaration(text)) is None:
        return
    names = list(dict.fromkeys(_value.findall(text)))
    taken = set(re.findall(r"\w+", text))
    symbols = dict(zip(names, (s for n in range(len(taken) + len(names)) if (s := f"s{n}") not in taken), strict=False))
    edits = [_appended(declaration, start, list(symbols.values()))]
    edits += [TextEdit(Span(*found.span()).shifted(start), symbols[found[0]]) for found in _value.finditer(text)]
    ends = (site.part.start + at + len(alias) for at in site.part.buffer.find_all(alias))
    mentions = [end for end in ends if not re.match(r"[\w$.\-]", site.text(Span(end, end + 1)))]
    if not has_room_for(site, (site.places.node_at(end - 1) for end in mentions)):
        return
    for after in mentions:
        user = site.places.node_at(after - 1)
        if not isinstance(user, Operation) or user is site.op:
            continue
        values = [site.part.names.find(name, user)[0] for name in names]
        application = _application(site.document.buffer.line_after(after))
        if application is None or not all(value and Validity().symbol(value, user) is True for value in values):
            return
        edits.append(_appended(application, after, names))
    yield Fix(f"Give {alias} a symbol for {', '.join(names)}, and pass it at each use", edits)
