"""Reads and writes a dialect's type or attribute by its assembly format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from mlir_lsp.ir.attributes import DialectAttr
from mlir_lsp.ir.base import Attribute, Type, Unknown
from mlir_lsp.ir.definitions import FormatElement, Parameter, ParametricDef, TypeConstraint
from mlir_lsp.ir.types import DialectType, NoneType
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.literals import hooks, parameters

if TYPE_CHECKING:
    from mlir_lsp.syntax.literals.parser import LiteralParser
    from mlir_lsp.syntax.literals.printer import LiteralPrinter

_SPACING = ("", " ", "\n", "\\n")
#: No value starts with one of these.
_AFTER_A_VALUE = ("", ">", ",", ")", "]", "}", ":")


class _Field(NamedTuple):
    """A parameter, with its codecs for the stripped and the qualified form, and its default."""

    parameter: Parameter
    codec: parameters.Codec
    qualified: parameters.Codec
    default: Any


def _fields(definition: ParametricDef) -> dict[str, _Field]:
    fields: dict[str, _Field] | None = definition.compiled.get("fields")
    if fields is None:
        fields = {}
        for parameter in definition.parameters:
            plain, qualified = (parameters.codec(definition, parameter, flag) for flag in (False, True))
            fields[parameter.name] = _Field(parameter, plain, qualified, parameters.default(parameter, plain.zero))
        definition.compiled["fields"] = fields
    return fields


class _Walker:
    """What the reader and the writer of a format share. `values` holds the parameters that are not at their default."""

    def __init__(self, definition: ParametricDef, values: dict[str, Any]) -> None:
        self.definition = definition
        self.fields = _fields(definition)
        self.values = values

    def members(self, elements: Sequence[FormatElement]) -> Iterator[FormatElement]:
        """Yields the elements, with `params` expanded to one element for each parameter."""
        for element in elements:
            if element[0] == "params":
                yield from (("var", name) for name, field in self.fields.items() if not field.parameter.is_self_type)
            else:
                yield element

    def names(self, element: FormatElement) -> list[str]:
        """Returns the names of the parameters that an element sets."""
        match element:
            case "var", name:
                return [name]
            case "qualified", inner:
                return self.names(inner)
            case ("struct", inner) | ("custom", _, inner):
                return [name for member in self.members(inner) for name in self.names(member)]
            case ["params"]:
                return [name for _, name in self.members([element])]
        return []

    def is_written(self, name: str) -> bool:
        return any(name in self.names(element) for element in self.definition.format or ())

    def is_optional(self, element: FormatElement) -> bool:
        return all(self.fields[name].parameter.optional for name in self.names(element))

    def is_present(self, element: FormatElement) -> bool:
        return any(name in self.values for name in self.names(element))

    def argument(self, element: FormatElement) -> Any:
        if element[0] == "code":
            return element[1]
        name = self.names(element[1] if element[0] == "ref" else element)[0]
        return self.values.get(name, self.fields[name].default)

    def directive(self, table: hooks.Table[hooks.Hook], name: str) -> hooks.Hook:
        hook = table.for_dialect(self.definition.name.partition(".")[0], name)
        if hook is None:
            raise Unreadable
        return hook


class _Reader(_Walker):
    def __init__(self, p: LiteralParser, definition: ParametricDef, code: str) -> None:
        super().__init__(definition, {})
        self.p = p
        self.code = code

    def store(self, name: str, value: Any) -> None:
        if value is not None and value != self.fields[name].default:
            self.values[name] = value

    def read(self, element: FormatElement, may_be_absent: bool = False) -> bool:
        """Reads one element, and returns whether it was there."""
        p = self.p
        before = p.pos
        match element:
            case "literal", text:
                is_word = text[:1].isalpha() or text[:1] == "_"
                found = text in _SPACING or (p.accept_keyword(text) if is_word else p.accept(text))
                if not found and not may_be_absent:
                    p.expected(f"'{text}' in {self.definition.name}", text)
            case ("var", name) | ("qualified", ("var", name)):
                if not self.fields[name].parameter.optional or p.peek() not in _AFTER_A_VALUE:
                    self.parameter(self.fields[name])
            case ["params"] | ("qualified", ["params"]):
                self.params(list(self.members([["params"]])))
            case "struct", members:
                self.struct({self.names(member)[0]: member for member in self.members(members)})
            case "custom", name, arguments:
                given = [self.argument(argument) for argument in arguments if argument[0] in ("ref", "code")]
                results = self.directive(hooks.directive_parser, name)(p, *given)
                for parameter, value in zip(self.names(element), results or (), strict=False):
                    self.store(parameter, value)
            case "optional", then, otherwise, _:
                first, *rest = [item for item in then if item[0] != "literal" or item[1] not in _SPACING]
                for item in rest if self.read(first, may_be_absent=True) else otherwise:
                    self.read(item)
            case _:
                raise Unreadable
        return p.pos != before

    def parameter(self, field: _Field) -> None:
        start = self.p.pos
        value = field.codec.read(self.p)
        name = field.parameter.name
        constraint = field.parameter.constraint
        if constraint and isinstance(value, Type | Attribute) and not isinstance(value, Unknown):
            applies = isinstance(value, Type) == isinstance(constraint, TypeConstraint)
            if applies and constraint.test(value) is False:  # type: ignore[arg-type]
                message = f"'{name}' of {self.definition.name} must be {constraint.summary}, but is '{value}'"
                self.p.fail(message, start, code=self.code)
        self.store(name, value)

    def params(self, members: list[FormatElement]) -> None:
        needs_comma = False
        for index, member in enumerate(members):
            if needs_comma and not self.p.accept(","):
                if all(map(self.is_optional, members[index:])):
                    return
                self.p.expected(f"',' and then '{member[1]}' in {self.definition.name}")
            needs_comma = self.read(member)

    def struct(self, members: dict[str, FormatElement]) -> None:
        p = self.p
        left = dict(members)
        any_optional = any(map(self.is_optional, members.values()))
        if p.peek_keyword() is None and all(map(self.is_optional, members.values())):
            return
        while True:
            start = p.pos
            key = p.optional_keyword() or p.expected(f"a parameter name of {self.definition.name}")
            if key not in left:
                problem = "is given twice" if key in members else f"is not one of {', '.join(members)}"
                p.fail(f"duplicate or unknown struct parameter name: '{key[:60]}' {problem}", start, code=self.code)
            p.expect("=", f"after '{key}'")
            if not self.read(left.pop(key)):
                p.expected(f"a value for '{key}'")
            if not (left or any_optional) or not p.accept(","):
                break
        for key, member in left.items():
            if not self.is_optional(member):
                p.fail(f"{self.definition.name} is missing required parameter '{key}'", code=self.code)


def read(p: LiteralParser, sigil: str, definition: ParametricDef, head: hooks.Head) -> DialectType | DialectAttr:
    reader = _Reader(p, definition, "invalid-type" if sigil == "!" else "invalid-attribute")
    for parameter in definition.parameters:
        if not parameter.is_self_type:
            if definition.format is None:
                raise Unreadable
        elif head.type is None and not parameter.optional and not reader.is_written(parameter.name):
            p.fail(f"expected a trailing type, as in {sigil}{head.name}<...> : type", head.start, code=reader.code)
        elif not isinstance(head.type, NoneType):
            reader.store(parameter.name, head.type)
    for element in definition.format or ():
        reader.read(element)
    values = tuple((name, reader.values[name]) for name in reader.fields if name in reader.values)
    return DialectType(definition.name, values) if sigil == "!" else DialectAttr(definition.name, values)


class _Writer(_Walker):
    def __init__(self, printer: LiteralPrinter, definition: ParametricDef, values: dict[str, Any]) -> None:
        super().__init__(definition, values)
        self.printer = printer
        self.text = ""
        self.wants_space = True
        self.after_punctuation = False

    def write(self, element: FormatElement) -> None:
        match element:
            case "literal", text:
                self.literal(text)
            case "optional", then, otherwise, anchor:
                is_then = self.is_present(then[anchor]) if anchor >= 0 else not self.is_present(otherwise[-1 - anchor])
                for item in then if is_then else otherwise:
                    self.write(item)
            case _:
                if text := self.value(element):
                    self.text += (" " if self.wants_space or not self.after_punctuation else "") + text
                    self.wants_space = True
                    self.after_punctuation = False

    def literal(self, text: str) -> None:
        if text in _SPACING:
            self.text += " " if text else ""
            self.wants_space = False
            self.after_punctuation = self.after_punctuation or text != "\n"
            return
        is_tight = len(text) == 1 and text in (">)}]," if self.after_punctuation else "<>(){}[],")
        self.text += (" " if self.wants_space and not is_tight else "") + text
        self.wants_space = text not in ("<", "(", "{", "[")
        self.after_punctuation = not text[0].isalpha() and text[0] != "_"

    def value(self, element: FormatElement) -> str:
        match element:
            case ("var", name) | ("qualified", ("var", name)) if name in self.values:
                codec = self.fields[name].codec if element[0] == "var" else self.fields[name].qualified
                return codec.write(self.printer, self.values[name])
            case ["params"] | ("qualified", ["params"]):
                return ", ".join(filter(None, map(self.value, self.members([["params"]]))))
            case "struct", members:
                present = filter(self.is_present, self.members(members))
                return ", ".join(f"{self.names(member)[0]} = {self.value(member)}" for member in present)
            case "custom", name, arguments:
                return self.directive(hooks.directive_printer, name)(self.printer, *map(self.argument, arguments))
        return ""


def text(printer: LiteralPrinter, definition: ParametricDef, value: DialectType | DialectAttr) -> str:
    """Returns the text that follows the mnemonic."""
    writer = _Writer(printer, definition, dict(value.parameters))
    for element in definition.format or ():
        writer.write(element)
    return writer.text
