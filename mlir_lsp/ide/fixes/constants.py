"""Names the numbers that were written where an op takes values."""

import re
from collections.abc import Iterator, Sequence

from mlir_lsp.document.advice import head_of
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ide.fixes.user_text import code_of
from mlir_lsp.source.diagnostics import Span, TextEdit

_literals = re.compile(r"(?<![\w%.#$^@-])(?:-?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?|true|false)(?![\w.])").finditer
_scalar = re.compile(r"(?:\b|(?<=x))(index|i\d+|b?f\d+)\b").search


def _without_attributes(code: str) -> str:
    """Blanks out dictionaries, whose numbers are no operands."""
    return re.sub(r"\{[^{}]*\}", lambda found: " " * len(found[0]), code)


@fixes("syntax")
def _name_the_literals(site: Site) -> Iterator[Fix]:
    op, head = site.op, head_of(site.op)
    if head is None:
        return
    text = site.text(Span(site.span.start, site.places.start(op) + head.end))
    operands, _, types = _without_attributes(code_of(text)).partition(":")
    literals = list(_literals(operands))
    if not literals or literals[0].start():
        return
    # The types that the op states may be no guide, as in `tensor.dim %t, 0`. The trial tells.
    scalar = _scalar(types)
    for type_ in dict.fromkeys([scalar[1] if scalar else "index", "index"]):
        yield _named(site, operands, literals, type_)


def _named(site: Site, operands: str, literals: Sequence[re.Match[str]], likely_type: str) -> Fix:
    names: dict[str, str] = {}
    edits = []
    for literal in literals:
        text, after = literal[0], operands[literal.end() :]
        is_subscript = "]" in after.partition("[")[0]
        type_ = "index" if is_subscript else likely_type
        if text in ("true", "false"):
            value, wish = text, text
        else:
            value = f"{text}{'.0' * ('f' in type_ and '.' not in text)} : {type_}"
            wish = "cst" if "f" in type_ else f"c{text}" if type_ == "index" else f"c{text}_{type_}"
        if value not in names:
            names[value] = site.fresh_name(wish)
        edits.append(TextEdit(Span(*literal.span()).shifted(site.span.start), names[value]))
    statements = [f"{name} = arith.constant {value}" for value, name in names.items()]
    definitions = site.insert_before(site.op, *statements)
    return Fix("Name each literal with 'arith.constant'", [definitions, *edits], is_safe=True)
