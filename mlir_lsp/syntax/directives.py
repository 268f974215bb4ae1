"""The top-level statements that are not ops: alias definitions and `{-# #-}` sections."""

import re
from collections.abc import Callable

from mlir_lsp.ir.attributes import UNKNOWN_ATTR, Attribute, StringAttr, TypeAttr
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import Type
from mlir_lsp.syntax.cursor import SUFFIX, Unreadable, token
from mlir_lsp.syntax.op_parser import OpParser

ALIAS = OpDef("alias", known=False)
METADATA = OpDef("metadata", known=False)

_alias_name = token(rf"[#!]{SUFFIX}")
_BLOB = re.compile(r"0x[0-9a-fA-F]{8}").match


def alias_name(op: Operation) -> str | None:
    """Returns the alias that a statement defines, with its `#` or `!`, if it defines one."""
    name = op.attributes.get("name") if op.definition is ALIAS else None
    return name.value if isinstance(name, StringAttr) else None


def alias_value(op: Operation) -> Type | Attribute:
    """Returns the value of an alias definition, or UNKNOWN_ATTR if the definition is broken."""
    value = op.attributes.get("value", UNKNOWN_ATTR)
    return value.value if isinstance(value, TypeAttr) and (alias_name(op) or "")[0] == "!" else value


class Aliases(dict[str, Type | Attribute]):
    """The aliases defined so far in the text being parsed. `earlier` looks up those defined above that text."""

    def __init__(self, earlier: Callable[[str], Type | Attribute | None] = lambda _: None) -> None:
        self.earlier = earlier

    def find(self, name: str) -> Type | Attribute | None:
        return self.earlier(name) or super().get(name)

    def get(self, name: str) -> Type | Attribute | None:  # type: ignore[override]
        """Like `find`, but raises Unreadable for a broken alias, so that its users get no errors of their own."""
        found = self.find(name)
        if found is UNKNOWN_ATTR:
            raise Unreadable
        return found


def parse_alias(parser: OpParser, aliases: Aliases) -> None:
    draft = parser.draft
    name = (parser.match(_alias_name) or parser.expected("an alias's name"))[1]
    draft.name_end = parser.end
    if "." in name:
        parser.fail("an alias's name cannot contain a '.': such names are reserved for dialects", draft.start)
    if aliases.find(name) is not None:
        parser.fail(f"redefinition of alias '{name}'", draft.start, code="redefined-alias")
    draft.attributes["name"] = StringAttr(name)
    parser.expect("=", "in an alias definition")
    draft.attributes["value"] = TypeAttr(parser.type()) if name[0] == "!" else parser.attribute()


def parse_metadata(parser: OpParser) -> dict[str, str]:
    """Parses a `{-# #-}` section. Returns the builtin dialect's blobs by key; a later one replaces an earlier."""
    blobs: dict[str, str] = {}

    def section() -> None:
        start = parser.pos
        key = parser.keyword()
        if key not in ("dialect_resources", "external_resources"):
            parser.fail(f"unknown key '{key}' in file metadata dictionary", start)
        parser.expect(":")
        parser.delimited("{}", lambda: owner(key == "dialect_resources"))

    def owner(is_dialect: bool) -> None:
        name = parser.keyword()
        if is_dialect and name != "builtin" and parser.registry.knows(name):
            parser.fail(f"dialect '{name}' has no resources", parser.end - len(name), code="invalid-attribute")
        parser.expect(":")
        parser.delimited("{}", lambda: entry(is_dialect and name == "builtin"))

    def entry(is_blob: bool) -> None:
        key = parser.optional_string() if parser.at('"') else parser.keyword()
        parser.expect(":")
        start = parser.pos
        if is_blob:
            blob = blobs[key or ""] = parser.optional_string() or ""
            alignment = int.from_bytes(bytes.fromhex(blob[2:10]), "little") if _BLOB(blob) else 3
            if len(blob) % 2 or alignment & (alignment - 1):
                message = f"expected a hex string blob for key '{key}', led by a power-of-two alignment in 4 bytes"
                parser.fail(message, start, start + 1, "invalid-attribute")
        elif not parser.optional_keyword(("true", "false")):
            parser.string()

    parser.expect("{-#")
    parser.draft.name_end = parser.end
    if not parser.accept("#-}"):
        parser.separated(section)
        parser.expect("#-}")
    return blobs
