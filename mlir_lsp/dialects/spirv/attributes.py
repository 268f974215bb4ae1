"""SPIR-V's target and ABI attributes. Their syntax is checked, and they are kept as text."""

from typing import NoReturn

from mlir_lsp.dialects.spirv.words import read_word
from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import dialect_name
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.verify.dialect_attributes import AttributeRule, attribute_rule


@hooks.parser("#spirv.vce")
def _version_triple(p: LiteralParser, head: hooks.Head) -> NoReturn:
    p.expect("<")
    read_word(p, "version")
    for kind in ("capability", "ext"):
        p.expect(",")
        p.delimited("[]", lambda kind=kind: read_word(p, kind))  # type: ignore[misc]
    p.expect(">")
    raise Unreadable


@hooks.parser("#spirv.target_env")
def _target(p: LiteralParser, head: hooks.Head) -> NoReturn:
    p.expect("<")
    p.stripped_attribute("spirv.vce") if p.at("#") else p.expected("a #spirv.vce attribute")
    p.expect(",")
    if p.accept_keyword("api"):
        p.expect("=")
        read_word(p, "client_api")
        p.expect(",")
    if p.peek_keyword():
        read_word(p, "vendor")
        if p.accept(":") and read_word(p, "device_type") and p.accept(":"):
            p.integer()
        p.expect(",")
    p.stripped_attribute("spirv.resource_limits") if p.at("#") else p.expected("a #spirv.resource_limits attribute")
    p.expect(">")
    raise Unreadable


@hooks.parser("#spirv.interface_var_abi")
def _variable_abi(p: LiteralParser, head: hooks.Head) -> NoReturn:
    p.expect("<")
    for opener, noun in (("(", "descriptor set"), (",", "binding")):
        p.expect(opener)
        if p.optional_integer() is None:
            p.fail(f"missing {noun}: expected an integer")
    p.expect(")")
    if p.accept(","):
        read_word(p, "storage_class")
    p.expect(">")
    raise Unreadable


def _only(place: str, *allowed: str) -> AttributeRule:
    def check(op: Operation, name: str, value: Attribute) -> str | None:
        if name not in allowed:
            return f"found unsupported '{name}' attribute on {place}"
        return None if dialect_name(value) == name else f"'{name}' must be a #{name} attribute"

    return check


attribute_rule("spirv")(_only("operation", "spirv.entry_point_abi", "spirv.target_env"))
attribute_rule("spirv", "argument")(_only("region argument", "spirv.interface_var_abi", "spirv.decoration"))
attribute_rule("spirv", "result")(_only("region result", "spirv.interface_var_abi", "spirv.decoration"))
