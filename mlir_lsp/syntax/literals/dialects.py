"""Reads what starts with `!` or `#`: aliases, and the types and attributes of dialects."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

from mlir_lsp.ir.attributes import OpaqueAttr
from mlir_lsp.ir.base import Opaque, Parametric, Unknown
from mlir_lsp.ir.definitions import ParametricDef
from mlir_lsp.ir.types import NoneType, OpaqueType, TensorType, Type, dialect_name
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import SUFFIX, ParseError, Unreadable, token
from mlir_lsp.syntax.literals import brackets, formats, hooks
from mlir_lsp.syntax.literals.hooks import Head
from mlir_lsp.syntax.literals.numbers import shortened

if TYPE_CHECKING:
    from mlir_lsp.syntax.literals.parser import LiteralParser

#: The last definition met for each name with its sigil, for `str(type)`, which has no registry.
definitions_met: dict[str, ParametricDef] = {}

_NOUNS = {"!": "type", "#": "attribute"}
#: Projects add their own ops, types and attributes to these.
EXTENSIBLE_DIALECTS = frozenset({"transform"})
_identifier = token(f"[!#]{SUFFIX}")
_alias_uses = re.compile(r"[#!][A-Za-z0-9_$\-]+(?![A-Za-z0-9_$.<\-])").findall
_is_namespace = re.compile(r"[a-zA-Z_][a-zA-Z_0-9$]*").fullmatch


def definition_of(registry: Registry, sigil: str, name: str) -> ParametricDef | None:
    """Returns the definition of a type or an attribute. This loads its dialect, and with it the dialect's hooks."""
    found = registry.type(name) if sigil == "!" else registry.attribute(name)
    if found:
        definitions_met[sigil + name] = found
    return found


def has_trait(registry: Registry, value: object, trait: str) -> bool | None:
    """Whether a dialect's type or attribute has a trait. None if we have no definition of it."""
    name = dialect_name(value)
    definition = definition_of(registry, "!" if isinstance(value, Type) else "#", name) if name else None
    return trait in definition.traits if definition else None


def may_gain_interfaces(registry: Registry, value: object) -> bool:
    """Whether a project's C++ may attach interfaces to this MLIR type, as some do to put `!llvm.ptr` in a memref."""
    dialect = registry.dialect((dialect_name(value) or "").partition(".")[0]) if registry.has_own_dialects else None
    return dialect is not None and not dialect.is_own


def encoding_problem(tensor: TensorType) -> str | None:
    encoding = tensor.encoding
    verify = hooks.encoding_verifier.get(f"#{encoding.name}") if isinstance(encoding, Parametric) else None
    return verify(tensor) if verify else None


def read(p: LiteralParser, sigil: str, type_: Type | None) -> Any:
    """Reads an alias, or a dialect's type (`sigil` is "!") or attribute ("#")."""
    start = p.pos
    found = p.match(_identifier) or p.fail(
        f"expected the name of a dialect's {_NOUNS[sigil]} or an alias after '{sigil}'"
    )
    dialect, dot, _ = found[1][1:].partition(".")
    has_brackets = p.pos == p.end and p.at("<")
    if not dot and not has_brackets:
        return p.alias(found[1]) or p.fail(
            f"undefined symbol alias id '{shortened(found[1])}'", start, code="undefined-alias"
        )
    if has_brackets:
        brackets.skip(p)
    body = start + len(dialect) + 2, p.end if dot else p.end - 1
    if sigil == "#" and p.accept(":"):
        type_ = p.nested(type(p).type)
    end = p.end
    if dialect == "builtin":
        p.fail(f"builtin {_NOUNS[sigil]}s are written without '{sigil}builtin'", start, code=f"unknown-{_NOUNS[sigil]}")
    if p.registry.dialect(dialect):
        p.seek(body[0])
        value = _read_body(p, sigil, dialect, start, body[1], type_)
        p.seek(end)
        if value is not None:
            return value
    elif _is_namespace(dialect):
        p.side_effects += 1
        p.saw_unknown_dialect(dialect, start, found.end(1))
    else:
        p.fail(f"invalid dialect namespace '{shortened(dialect)}'", start, found.end(1), f"invalid-{_NOUNS[sigil]}")
    return _opaque(p, sigil, dialect, p.text[body[0] : body[1]], type_)


def _read_body(p: LiteralParser, sigil: str, dialect: str, start: int, end: int, type_: Type | None) -> Any:
    """Reads what follows `dialect.`. Returns None if it has to stay opaque."""
    mnemonic = p.optional_keyword() if p.pos < end else None
    head = Head(f"{dialect}.{mnemonic or ''}", start, type_)
    mnemonic_end = p.end
    if mnemonic_end == end:
        # A name without brackets is all there is: what follows it belongs to something else.
        p.pos = len(p.text)
    try:
        value = p.nested(_after_mnemonic, sigil, head)
    except Unreadable:
        return None
    except ParseError as error:
        if mnemonic_end == end:
            p.seek(end)
            p.fail(error.complaint, start, end, error.code)
        raise
    if value is None:
        p.seek(mnemonic_end)
        _unknown_mnemonic(p, sigil, head, mnemonic_end)
    # MLIR ignores what a dialect leaves unread. So that nothing is lost if it is we who misread, we keep the text.
    return value if p.pos >= end else None


def _after_mnemonic(p: LiteralParser, sigil: str, head: Head) -> Any:
    """Reads the parameters, by a hook or by the format. Returns None if the dialect has no such mnemonic."""
    definition = definition_of(p.registry, sigil, head.name)
    if definition and not definition.uses_hooks:
        if definition.has_cpp_syntax:
            raise Unreadable
        return formats.read(p, sigil, definition, head)
    hook = hooks.parser.get(sigil + head.name)
    value: Any
    if hook is None and definition and not definition.has_cpp_syntax:
        value = formats.read(p, sigil, definition, head)
    else:
        hook = hook or hooks.parser.get(sigil + head.name.partition(".")[0])
        value = hook(p, head) if hook else None
        if value is None and (definition or (not hook and _may_be_unlisted(p.registry, sigil, head.name))):
            raise Unreadable
    verify = hooks.verifier.get(sigil + value.name) if isinstance(value, Parametric) else None
    if verify and (problem := verify(value)):
        p.fail(problem, head.start, code=f"invalid-{_NOUNS[sigil]}")
    return value


def _may_be_unlisted(registry: Registry, sigil: str, name: str) -> bool:
    dialect = registry.dialect(name.partition(".")[0])
    if dialect is None:
        return True
    has_cpp_syntax = dialect.has_cpp_types if sigil == "!" else dialect.has_cpp_attributes
    return has_cpp_syntax and dialect.name not in EXTENSIBLE_DIALECTS


def _unknown_mnemonic(p: LiteralParser, sigil: str, head: Head, end: int) -> None:
    dialect, _, mnemonic = head.name.partition(".")
    code = f"unknown-{_NOUNS[sigil]}"
    message = f"unknown {_NOUNS[sigil]} '{shortened(mnemonic)}' in dialect '{dialect}'"
    if dialect not in EXTENSIBLE_DIALECTS:
        p.fail(message, head.start, end, code)
    p.side_effects += 1
    p.warn(code, message, head.start, end)


def aliases_in(body: str) -> list[str]:
    """Returns the names in an opaque body that may be aliases. Printing that body needs their definitions too."""
    return _alias_uses(body) if "#" in body or "!" in body else []


def _opaque(p: LiteralParser, sigil: str, dialect: str, body: str, type_: Type | None) -> OpaqueType | OpaqueAttr:
    for key in aliases_in(body):
        p.alias(key)
    if sigil == "!":
        return OpaqueType(dialect, body)
    return OpaqueAttr(dialect, body, None if isinstance(type_, NoneType) else type_)


def wrong_kind(p: LiteralParser, noun: str, wanted: str, value: object, start: int) -> NoReturn:
    p.fail(f"invalid kind of {noun} specified: expected {wanted}, found '{value}'", start, code=f"invalid-{noun}")


def read_stripped(p: LiteralParser, sigil: str, name: str) -> Any:
    """Reads the type or attribute `name` where a format lets the text leave out its `dialect.mnemonic`."""
    start = p.pos
    before = p.end
    definition = definition_of(p.registry, sigil, name)
    has_no_syntax = definition and not definition.format and not definition.has_cpp_syntax
    if definition and has_no_syntax and not definition.uses_hooks and p.peek_keyword() == name.partition(".")[2]:
        # Its C++ class may inherit a `parse` method that takes the bare mnemonic.
        raise Unreadable
    if p.at(sigil) or has_no_syntax:
        value = p.type() if sigil == "!" else p.attribute()
        is_unlisted = definition is None and isinstance(value, Opaque | Parametric)
        if not isinstance(value, Unknown) and not is_unlisted and dialect_name(value) != name:
            wrong_kind(p, _NOUNS[sigil], sigil + name, value, start)
        return value
    with suppress(Unreadable):
        if found := p.nested(_after_mnemonic, sigil, Head(name, start, None)):
            return found
    p.pos = start
    p.end = before
    if not p.at("<"):
        raise Unreadable
    dialect, _, mnemonic = name.partition(".")
    return _opaque(p, sigil, dialect, mnemonic + p.skip_balanced(), None)
