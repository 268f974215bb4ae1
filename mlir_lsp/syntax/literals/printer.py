"""Writes types and attributes as text that MLIR reads back as the very same thing."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from mlir_lsp.ir import attributes as a
from mlir_lsp.ir import dense
from mlir_lsp.ir import types as t
from mlir_lsp.ir.affine import AffineExpr, AffineMap, IntegerSet
from mlir_lsp.ir.base import Attribute, Type
from mlir_lsp.ir.definitions import EnumDef, ParametricDef
from mlir_lsp.ir.interning import Interned
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import Cursor, ParseError, Unreadable
from mlir_lsp.syntax.literals import affine, brackets, dialects, enums, formats, hooks, locations, numbers, strings

T = TypeVar("T")

_mnemonic = re.compile(r"[A-Za-z][A-Za-z0-9_.]*").match
#: More numbers than this are written as hex.
_LONGEST_LIST = 100


class LiteralPrinter:
    """Returns the text of types and attributes."""

    #: How many items of a list, or characters of a string, are written.
    limit: int | None = None

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        #: The types and attributes to write as an alias, such as "#map".
        self.aliases: dict[Type | Attribute, str] = {}
        #: Aliases that the opaque text written so far names, and which the output must therefore define.
        self.aliases_in_text: set[str] = set()
        self._plain_types: dict[Type, str] = {}

    def joined(self, items: Sequence[T], write: Callable[[T], str]) -> str:
        return ", ".join([write(item) for item in items[: self.limit]])

    def string(self, value: str) -> str:
        return strings.quoted(value[: self.limit])

    def symbol(self, name: str) -> str:
        return "@" + strings.keyword_or_string(name[: self.limit])

    def enum(self, definition: EnumDef, value: int) -> str:
        """Returns an enum value as an op's format writes it: a keyword if it can be, else a string."""
        return enums.text(definition, value)

    def type(self, type_: Type) -> str:
        text = self.aliases.get(type_) or self._plain_types.get(type_)
        if text is None:
            text = self._type(type_)
            # A type with a name in it may be recursive, so its text depends on the type around it.
            if '"' not in text and "#" not in text:
                self._plain_types[type_] = text
        return text

    def result_types(self, results: Sequence[Type]) -> str:
        """Returns the text that follows `->`."""
        text = self.joined(results, self.type)
        return text if len(results) == 1 and not isinstance(results[0], t.FunctionType) else f"({text})"

    def _type(self, type_: Type) -> str:
        match type_:
            case t.IntegerType():
                return f"{type_.signedness}i{type_.width}"
            case t.FloatType():
                return type_.name
            case t.ShapedType():
                return self._shaped(type_)
            case t.FunctionType():
                return f"({self.joined(type_.inputs, self.type)}) -> {self.result_types(type_.results)}"
            case t.ComplexType():
                return f"complex<{self.type(type_.element)}>"
            case t.TupleType():
                return f"tuple<{self.joined(type_.members, self.type)}>"
            case t.DialectType() | t.OpaqueType():
                return self._qualified("!", type_)
        return "index" if type_ is t.INDEX else "none" if isinstance(type_, t.NoneType) else "<<unknown type>>"

    def _shaped(self, type_: t.ShapedType) -> str:
        sizes = [_size(size) for size in type_.shape[: self.limit]] if isinstance(type_, t.RankedType) else ["*"]
        container = "tensor"
        if isinstance(type_, t.VectorType):
            container = "vector"
            sizes = [f"[{size}]" if index in type_.scalable else size for index, size in enumerate(sizes)]
        parts = ["x".join([*sizes, self.type(type_.element)])]
        if isinstance(type_, t.TensorType) and type_.encoding:
            parts.append(self.attribute(type_.encoding))
        if isinstance(type_, t.MemRefType | t.UnrankedMemRefType):
            container = "memref"
            layout = type_.layout if isinstance(type_, t.MemRefType) else None
            parts += [self._item(part) for part in (layout, type_.space) if part]
        return f"{container}<{', '.join(parts)}>"

    def attribute(self, attribute: Attribute, elide_type: bool = False) -> str:
        if alias := self.aliases.get(attribute):
            return alias
        text, type_ = self._attribute(attribute)
        return text if type_ is None or elide_type else f"{text} : {self.type(type_)}"

    def _item(self, attribute: Attribute) -> str:
        """Returns an attribute's text, without the type if a bare number has that type anyway."""
        is_default = isinstance(attribute, a.IntegerAttr) and attribute.type is t.I64
        if isinstance(attribute, a.FloatAttr) and attribute.type is t.F64:
            is_default = "." in numbers.float_text(attribute.bits, t.F64)
        return self.attribute(attribute, is_default)

    def _attribute(self, attribute: Attribute) -> tuple[str, Type | None]:
        """Returns an attribute's text, and the type to write after it, if any."""
        match attribute:
            case a.IntegerAttr(value, type_):
                return (_scalar(value, type_), None) if type_ is t.I1 else (numbers.integer_text(value), type_)
            case a.FloatAttr(bits, float_type):
                return numbers.float_text(bits, float_type), float_type
            case a.StringAttr():
                return self.string(attribute.value), attribute.type
            case a.DenseElementsAttr():
                return f"dense<{self._elements(attribute)}>", attribute.type
            case a.SparseElementsAttr(shaped, indices, values):
                inside = f"{self._indices(indices)}, {self._elements(values)}" if values.type.count else ""
                return f"sparse<{inside}>", shaped
            case a.DenseResourceAttr(shaped, key):
                return f"dense_resource<{strings.keyword_or_string(key)}>", shaped
            case a.OpaqueAttr("builtin", body, own_type):
                return body[: self.limit], own_type
            case a.OpaqueAttr():
                return self._qualified("#", attribute), attribute.type
            case a.DialectAttr():
                definition = self.definition("#", attribute.name)
                own = [each.name for each in definition.parameters if each.is_self_type] if definition else []
                return self._qualified("#", attribute), attribute.get(own[0]) if own else None
        return self._untyped(attribute), None

    def _untyped(self, attribute: Attribute) -> str:
        match attribute:
            case a.ArrayAttr(items):
                return f"[{self.joined(items, self._item)}]"
            case a.TypeAttr(type_):
                return self.type(type_)
            case a.SymbolRefAttr(path):
                return "::".join(map(self.symbol, path[: self.limit]))
            case a.DictionaryAttr(entries):
                return self.dictionary(dict(entries[: self.limit]))
            case AffineMap():
                return f"affine_map<{self.affine_map(attribute)}>"
            case IntegerSet():
                return f"affine_set<{self.integer_set(attribute)}>"
            case a.DenseArrayAttr(element, values):
                return f"array<{self.type(element)}{': ' if values else ''}{self._array_values(attribute)}>"
            case a.StridedLayoutAttr(strides, offset):
                return f"strided<[{self.joined(strides, _size)}]{'' if offset == 0 else f', offset: {_size(offset)}'}>"
            case a.DistinctAttr(identifier, referenced):
                return f"distinct[{identifier}]<{'' if referenced is a.UNIT else self.attribute(referenced)}>"
            case a.LocationAttr():
                return self.location(attribute)
        return "unit" if attribute is a.UNIT else "<<unknown attribute>>"

    def dictionary(self, entries: Mapping[str, Attribute]) -> str:
        """Returns `{name = value, ...}`, sorted by name."""
        items = [
            strings.keyword_or_string(name) + ("" if value is a.UNIT else f" = {self.attribute(value)}")
            for name, value in sorted(entries.items())
        ]
        return f"{{{', '.join(items)}}}"

    def _array_values(self, array: a.DenseArrayAttr) -> str:
        return self.joined(array.values, lambda value: _scalar(value, array.element))

    def _elements(self, attribute: a.DenseElementsAttr) -> str:
        data = attribute.data
        element = attribute.type.element
        if isinstance(data, str):
            return f'"{data[: self.limit]}"'
        if len(data) > _LONGEST_LIST and not self.limit and not isinstance(data[0], str):
            return f'"0x{dense.to_bytes(attribute).hex().upper()}"'
        items = [_scalar(value, element) for value in data[: self.limit]]
        return "".join(items) if len(data) <= 1 else _nested_list(items, attribute.type.shape)

    def _indices(self, indices: a.DenseElementsAttr) -> str:
        """Returns a sparse attribute's indices as a full list, as neither hex nor a splat tells their count."""
        if not indices.type.count:
            return f"[{self.joined(range(indices.type.shape[0] or 0), lambda _: '[]')}]"
        return _nested_list([str(index) for index in dense.elements(indices)[: self.limit]], indices.type.shape)

    def location(self, location: a.LocationAttr) -> str:
        return f"loc({self.inner_location(location)})"

    def inner_location(self, location: a.LocationAttr) -> str:
        return self.aliases.get(location) or locations.text(self, location)

    def affine_expr(self, expr: AffineExpr, name_of: Callable[[AffineExpr], str] | None = None) -> str:
        return affine.expr_text(expr, name_of, self.limit)

    def affine_map(self, map_: AffineMap) -> str:
        return f"{self._identifiers(map_)} -> ({self.joined(map_.results, self.affine_expr)})"

    def integer_set(self, set_: IntegerSet) -> str:
        def constraint(pair: tuple[AffineExpr, bool]) -> str:
            return f"{self.affine_expr(pair[0])} {'==' if pair[1] else '>='} 0"

        return f"{self._identifiers(set_)} : ({self.joined(set_.constraints, constraint)})"

    def _identifiers(self, owner: AffineMap | IntegerSet) -> str:
        symbols = f"[{self.joined(range(owner.symbols), 's{}'.format)}]" if owner.symbols else ""
        return f"({self.joined(range(owner.dims), 'd{}'.format)}){symbols}"

    def stripped_attribute(self, attribute: Attribute) -> str:
        """Returns the text without `#dialect.mnemonic`, if it reads back so. A dense array is just `[1, 2]`."""
        if isinstance(attribute, a.DenseArrayAttr):
            return f"[{self._array_values(attribute)}]"
        if isinstance(attribute, a.OpaqueAttr) and (short := self._stripped_opaque(attribute)):
            return short
        return self._stripped("#", attribute) or self.attribute(attribute)

    def _stripped_opaque(self, attribute: a.OpaqueAttr) -> str:
        """Returns an opaque attribute's stripped form, or "". Its full form would take a following `: type`."""
        mnemonic, opening, rest = attribute.body.partition("<")
        if attribute.type or attribute in self.aliases or not self.definition("#", f"{attribute.dialect}.{mnemonic}"):
            return ""
        if not self._can_follow_a_dot(attribute.body):
            return ""
        self.aliases_in_text.update(dialects.aliases_in(rest[: self.limit]))
        return opening + rest

    def stripped_type(self, type_: Type) -> str:
        has_short_form = isinstance(type_, t.DialectType) and self.definition("!", type_.name)
        return (has_short_form and self._stripped("!", type_)) or self.type(type_)

    def _stripped(self, sigil: str, value: Type | Attribute) -> str:
        if value in self.aliases or not isinstance(value, t.DialectType | a.DialectAttr):
            return ""
        text = self._after_mnemonic(sigil, value).lstrip()
        # A leading sigil would be taken for the full form.
        return "" if text.startswith(sigil) else text

    def definition(self, sigil: str, name: str) -> ParametricDef | None:
        return dialects.definition_of(self.registry, sigil, name)

    def _qualified(self, sigil: str, value: t.DialectType | a.DialectAttr | t.OpaqueType | a.OpaqueAttr) -> str:
        if isinstance(value, t.OpaqueType | a.OpaqueAttr):
            dialect = value.dialect
            body = value.body
            self.aliases_in_text.update(dialects.aliases_in(body[: self.limit]))
        else:
            dialect, _, mnemonic = value.name.partition(".")
            body = mnemonic + self._after_mnemonic(sigil, value)
        return f"{sigil}{dialect}.{body}" if self._can_follow_a_dot(body) else f"{sigil}{dialect}<{body}>"

    def _can_follow_a_dot(self, body: str) -> bool:
        found = _mnemonic(body)
        if not found or found.end() == len(body):
            return bool(found)
        if body[found.end()] != "<" or body[-1] != ">":
            return False
        cursor = Cursor(body, found.end())
        with suppress(ParseError):
            return bool(self.limit) or brackets.skip(cursor) == len(body)
        return False

    def _after_mnemonic(self, sigil: str, value: t.DialectType | a.DialectAttr) -> str:
        definition = self.definition(sigil, value.name)
        hook = None if definition and not definition.uses_hooks else hooks.printer.get(sigil + value.name)
        if hook is None and definition and not definition.has_cpp_syntax:
            return formats.text(self, definition, value)
        hook = hook or hooks.printer.get(sigil + value.name.partition(".")[0])
        if hook:
            return hook(self, value)
        return f"<{self._parameter(tuple(held for _, held in value.parameters))}>" if value.parameters else ""

    def _parameter(self, value: Any) -> str:
        """Returns the text of a parameter of a type or attribute whose definition is not at hand."""
        if isinstance(value, tuple):
            return self.joined(value, self._parameter)
        if isinstance(value, Type | Attribute):
            return self.type(value) if isinstance(value, Type) else self.attribute(value)
        return self.string(value) if isinstance(value, str) else str(value)


def _nested_list(items: list[str], shape: t.Shape) -> str:
    for size in reversed(shape):
        step = size or 1
        items = [f"[{', '.join(items[at : at + step])}]" for at in range(0, len(items), step)]
    return items[0]


def _size(size: int | None) -> str:
    return "?" if size is None else str(size)


def _scalar(value: Any, type_: Type) -> str:
    """Returns the text of one stored element."""
    if isinstance(type_, t.FloatType):
        return numbers.float_text(value, type_)
    if isinstance(value, str):
        return strings.quoted(value)
    if isinstance(type_, t.ComplexType):
        return f"({_scalar(value[0], type_.element)},{_scalar(value[1], type_.element)})"
    if isinstance(type_, t.IntegerType) and type_.width == 1:
        return "true" if value else "false"
    return numbers.integer_text(value)


class _Speller(LiteralPrinter):
    """The printer behind `str(type)`. It writes only the start of a large type or attribute, at a bounded cost."""

    LENGTH = 200
    CUT = "\0"
    limit = LENGTH

    def __init__(self) -> None:
        super().__init__(Registry({}))
        self.parts_left = 64

    def has_room(self) -> bool:
        self.parts_left -= 1
        return self.parts_left >= 0

    def definition(self, sigil: str, name: str) -> ParametricDef | None:
        return dialects.definitions_met.get(sigil + name)

    def type(self, type_: Type) -> str:
        return self._type(type_) if self.has_room() else self.CUT

    def attribute(self, attribute: Attribute, elide_type: bool = False) -> str:
        return super().attribute(attribute, elide_type) if self.has_room() else self.CUT

    def inner_location(self, location: a.LocationAttr) -> str:
        return super().inner_location(location) if self.has_room() else self.CUT

    def _stripped(self, sigil: str, value: Type | Attribute) -> str:
        return super()._stripped(sigil, value) if self.has_room() else self.CUT


def _spell(value: Interned) -> str:
    speller = _Speller()
    try:
        if isinstance(value, AffineExpr):
            text = speller.affine_expr(value)
        elif isinstance(value, Type | Attribute):
            text = speller.type(value) if isinstance(value, Type) else speller.attribute(value)
        else:
            text = type(value).__name__
    except Unreadable:
        text = t.dialect_name(value) or type(value).__name__
    start = text[: speller.LENGTH].partition(speller.CUT)[0]
    return text if start == text else start + "..."


Interned.spell = _spell
