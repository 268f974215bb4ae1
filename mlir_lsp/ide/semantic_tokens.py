"""What each name on a line is. This depends only on the line and the dialects, so an edit recolours only its lines.

Comments, strings and numbers are left to the editor's grammar.
"""

import re
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from mlir_lsp.ide.forms import form_of
from mlir_lsp.ide.token_kinds import ATTRIBUTE, BLOCK, CASE, DIALECT, FIELD, KEYWORD, OP, SYMBOL, TYPE, VALUE
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX
from mlir_lsp.syntax.formats.elements import dialect_storage
from mlir_lsp.syntax.recovery import RESULTS_AND_NAME

#: The rest of a longer line is data.
LONGEST_LINE = 10_000

_SIGILS = {"%": VALUE, "^": BLOCK, "@": SYMBOL, "#": ATTRIBUTE, "!": TYPE}
_SCALAR = r"(?:[su]?i[0-9]+|b?f[0-9]+(?:E[0-9]\w*)?|tf32|index|none)\b"
_scan = re.compile(
    rf'//.*|(?P<name>[%^#!]{SUFFIX}(?:#[0-9]+)?|@(?:{BARE_NAME}|{STRING}))|"(?P<generic>{BARE_NAME})"(?=\()|{STRING}'
    rf"|(?P<type>{_SCALAR}|(?:memref|tensor|vector|complex|tuple)(?=<))|0x[0-9A-Fa-f]+(?![0-9A-Za-z])|[0-9?*\]]+x"
    rf"|[0-9][0-9.]*(?:[eE][-+]?[0-9]+)?|(?P<word>{BARE_NAME})"
).finditer
_results = re.compile(rf"[ \t]*(?:{RESULTS_AND_NAME})?").match
_is_assigned = re.compile(r"[ \t]*=(?!=)").match
_LONGEST_USUAL = 500
_ONE_DIGIT = str.maketrans("123456789", "0" * 9)
#: Where a digit may change a colour: in a word, as of `tosa.conv2d`, and in what may be a hexadecimal number.
_telling_numbers = re.compile(r"(?<![\w%#^@$.])(?:[A-Za-z_][A-Za-z_$.]*[0-9][\w$.]*|0x)").finditer


class Colour(NamedTuple):
    start: int
    end: int
    #: An index into `token_kinds.KINDS`.
    kind: int
    is_declaration: bool = False


def lines_and_looks(text: str) -> Iterator[tuple[str, Hashable]]:
    """Lines that differ only in numbers have one look, and the same colours. Most lines of a large file do."""
    for line, masked in zip(text.split("\n"), text.translate(_ONE_DIGIT).split("\n"), strict=True):
        yield line, (masked, _telling_parts(masked)(line)) if len(line) <= _LONGEST_USUAL else line


@lru_cache(maxsize=4096)
def _telling_parts(masked: str) -> Callable[[str], Hashable]:
    return itemgetter(slice(0), *(slice(*found.span()) for found in _telling_numbers(masked)))


def colours(line: str, registry: Registry) -> Iterator[Colour]:
    line = line[:LONGEST_LINE]
    head = _results(line)[0]  # type: ignore[index]
    indent = len(head) - len(head.lstrip())
    op_start = len(head) - (len(head) > indent)
    op: OpDef | None = None
    names_symbol = False
    for found in _scan(line):
        group = found.lastgroup
        if group is None:
            continue
        (start, end), text = found.span(group), found[group]
        if group == "type":
            yield Colour(start, end, TYPE)
        elif group == "name":
            kind = _SIGILS[text[0]]
            if kind == VALUE:
                is_new = start < op_start or line.startswith(": ", end) or bool(_is_assigned(line, end))
            elif kind == SYMBOL:
                is_new, names_symbol = names_symbol, False
            else:
                is_new = start == indent and (kind == BLOCK or bool(_is_assigned(line, end)))
            yield Colour(start, end, kind, is_new)
        elif _is_assigned(line, end):
            yield Colour(start, end, FIELD)
        elif group == "generic" or _is_op(text, start == op_start, op_start > indent, registry):
            dialect, dot, _ = text.partition(".")
            op = registry.op(text) if dot else _bare_op(text, registry)
            names_symbol = group != "generic" and op is not None and "sym_name" in op.attributes
            if dot:
                yield Colour(start, start + len(dialect) + 1, DIALECT)
                start += len(dialect) + 1
            if start < end:
                yield Colour(start, end, OP)
        elif op and (known := _vocabulary(op, registry).get(text)):
            yield Colour(start, end, known)


def _bare_op(word: str, registry: Registry) -> OpDef | None:
    return registry.op(f"func.{word}") or registry.op(f"builtin.{word}")


def _is_op(word: str, is_first: bool, has_results: bool, registry: Registry) -> bool:
    if "." in word:
        return is_first or registry.op(word) is not None
    return is_first and (has_results or _bare_op(word, registry) is not None)


def _vocabulary(op: OpDef, registry: Registry) -> dict[str, int]:
    """The op's keywords, attribute names and enum cases."""
    if "vocabulary" not in op.compiled:
        words = dict.fromkeys(op.attributes, FIELD)
        for field in op.attributes.values():
            holder = registry.attribute(dialect_storage(field.constraint.storage) or "")
            for enum in filter(None, (field.constraint.enum, *(p.enum for p in (holder.parameters if holder else ())))):
                words |= dict.fromkeys(enum.cases, CASE)
        words |= {piece.name: KEYWORD for piece in form_of(op) or () if piece.kind == "literal"}
        op.compiled["vocabulary"] = words
    found: dict[str, int] = op.compiled["vocabulary"]
    return found
