"""The dlti dialect. An entry has a `key`, which is a Type or a str, and a `value`. The rest hold `entries`."""

from mlir_lsp.dialects.shared.parameters import Parameters, parses_parameters
from mlir_lsp.ir.attributes import Attribute, DialectAttr
from mlir_lsp.ir.base import Unknown
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Why
from mlir_lsp.ir.types import Type, dialect_name
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.dialects import has_trait
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter
from mlir_lsp.verify.dialect_attributes import attribute_rule

ENTRY = "dlti.dl_entry"
#: These may be empty, and may have types as keys.
_MAPS = ("#dlti.dl_spec", "#dlti.map")
_TARGETS = ("#dlti.target_device_spec", "#dlti.target_system_spec")
#: An op may have these, each under its own name.
_ON_OPS = ("dlti.dl_spec", "dlti.map", "dlti.target_system_spec")


def _entry(key: Type | str, value: Attribute) -> DialectAttr:
    return DialectAttr(ENTRY, (("key", key), ("value", value)))


def _optional_key(p: LiteralParser) -> Type | str | None:
    return p.optional_type() or p.optional_string()


def _key_text(p: LiteralPrinter, entry: DialectAttr) -> str:
    key = entry.get("key")
    return p.string(key) if isinstance(key, str) else p.type(key)


@parses_parameters(f"#{ENTRY}")
def _parse_entry(p: LiteralParser) -> Parameters:
    key = _optional_key(p)
    if key is None:
        p.expected("a type or a quoted string", Why.EXPECTED_TYPE)
    p.expect(",")
    return {"key": key, "value": p.attribute()}


@hooks.printer(f"#{ENTRY}")
def _print_entry(p: LiteralPrinter, entry: DialectAttr) -> str:
    return f"<{_key_text(p, entry)}, {p.attribute(entry.get('value'))}>"


@hooks.parser(*_MAPS, *_TARGETS)
def _parse_entries(p: LiteralParser, head: hooks.Head) -> DialectAttr:
    def entry() -> Attribute:
        if (key := _optional_key(p)) is not None:
            p.expect("=")
            return _entry(key, p.attribute())
        start, found = p.pos, p.attribute()
        if isinstance(found, DialectAttr) and found.name == ENTRY:
            return found
        if not dialect_name(found) or has_trait(p.registry, found, "DataLayoutEntryInterface") is False:
            message = f"invalid kind of attribute specified: expected key = value or #{ENTRY}"
            p.fail(message, start, code="invalid-attribute")
        raise Unreadable

    return DialectAttr(head.name, (("entries", tuple(p.delimited("<>", entry))),))


@hooks.printer(*_MAPS, *_TARGETS)
def _print_entries(p: LiteralPrinter, spec: DialectAttr) -> str:
    def pair(entry: DialectAttr) -> str:
        return f"{_key_text(p, entry)} = {p.attribute(entry.get('value'))}"

    return f"<{p.joined(spec.get('entries'), pair)}>"


@hooks.verifier(*_MAPS, *_TARGETS)
def _verify_entries(spec: DialectAttr) -> str | None:
    is_target, is_system = f"#{spec.name}" in _TARGETS, spec.name == "dlti.target_system_spec"
    if is_target and not spec.get("entries"):
        return "no DLTI entries provided"
    seen = set()
    for entry in spec.get("entries"):
        key, value = entry.get("key"), entry.get("value")
        if is_target and isinstance(key, Type):
            return f"type as DLTI key is not allowed in #{spec.name}: '{key}'"
        if key == "" and not is_system:
            return "empty string as DLTI key is not allowed"
        if key in seen:
            return f"repeated {'device ID' if is_system else 'DLTI key'}: '{key}'"
        if is_system and not _may_be_device(value):
            return f"value associated with key '{key}' is not a DLTI device spec"
        seen.add(key)
    return None


def _may_be_device(value: Attribute) -> bool:
    """Another dialect's attribute may implement the interface."""
    name = dialect_name(value)
    return name is not None and (name == "dlti.target_device_spec" or not name.startswith("dlti."))


@attribute_rule("dlti")
def _op_attribute(op: Operation, name: str, value: Attribute) -> str | None:
    if name not in _ON_OPS:
        return f"attribute '{name}' not supported by dialect: it has {', '.join(_ON_OPS)}"
    if dialect_name(value) != name and not isinstance(value, Unknown):
        return f"'{name}' is expected to be a #{name} attribute"
    return None
