"""The entry points for reading types and attributes. The syntax of each kind is in a module beside this one."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from mlir_lsp.ir.affine import AffineExpr, AffineMap
from mlir_lsp.ir.attributes import Attribute, LocationAttr
from mlir_lsp.ir.definitions import EnumDef
from mlir_lsp.ir.types import FunctionType, Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import Cursor, token
from mlir_lsp.syntax.literals import affine, attributes, brackets, dialects, enums, locations, types
from mlir_lsp.syntax.literals import printer as _printer  # noqa: F401  (messages spell types through it)
from mlir_lsp.syntax.literals.numbers import NUMBER

T = TypeVar("T")

MAX_DEPTH = 256

# These only guess how far a type or an attribute reaches. Text is memoised when parsing it ended at the same place.
_FLAT = r"[^<>\n]{0,400}"
_ARROW = "(?<=-)>"
_CLOSE = "(?<!-)>"
_ANGLES = rf"<{_FLAT}(?:{_CLOSE}|(?:(?:{_ARROW}|<{_FLAT}(?:{_ARROW}{_FLAT}|){_CLOSE}){_FLAT}){{1,8}}{_CLOSE})"
_type_text = token(rf"[a-z][\w$.]*(?:{_ANGLES}|)|![\w$.\-]+(?:{_ANGLES}|(?![\w$.<\-]))")
_attribute_text = token(
    rf"(?P<dense>dense<)?(?P<number>-?{NUMBER})(?(dense)>) : (?P<type>[a-z][\w$.]*(?:<[\w?]+>|))"
    rf"|(?:affine_map|affine_set|array){_ANGLES}|#[\w$.]+{_ANGLES}(?!\s*[:/])|\[[^\[\]\n]{{0,200}}\]"
)
_dictionary_text = token(r"\{[^{}\n]{0,1000}\}")


class LiteralParser(Cursor):
    """Parses types and attributes, which this package calls literals. It caches them by their text."""

    #: A subclass that must see every nested type and attribute turns this off.
    memoise = True

    def __init__(
        self, text: str, registry: Registry, aliases: Mapping[str, Type | Attribute] | None = None, pos: int = 0
    ) -> None:
        super().__init__(text, pos)
        self.registry = registry
        self.aliases: Mapping[str, Type | Attribute] = {} if aliases is None else aliases
        #: What each `distinct[n]` met so far refers to.
        self.distinct: dict[int, Attribute] = {}
        #: Counts effects that the cache could not repeat, such as warnings. Text that has any is not cached.
        self.side_effects = 0
        self._literal_depth = 0
        self._types: dict[str, Type] = {}
        self._constants: dict[str, Attribute] = {}
        #: For each cached text, its value and the aliases that it used.
        self._memo: dict[str, tuple[Any, dict[str, Type | Attribute | None]]] = {}
        self._aliases_used: dict[str, Type | Attribute | None] = {}

    def saw_unknown_dialect(self, dialect: str, start: int, end: int) -> None:
        """Called for each type and attribute of a dialect that the registry lacks."""

    def warn(self, code: str, message: str, start: int, end: int) -> None:
        """Called for what is suspect but may be valid."""

    def type(self) -> Type:
        found = _type_text(self.text, self.pos)
        if found is None or not self.memoise:
            return types.read(self)
        known = self._types.get(found[1]) or self.plain_type(found[1])
        if known is None:
            return self._memoised(found, types.read)
        self.end = found.end(1)
        self.pos = found.end()
        return known

    def plain_type(self, text: str) -> Type | None:
        """Returns the type for a text that was parsed before, or for a number type or a shape of one."""
        known = self._types.get(text)
        if known is None and (known := types.plain(text)):
            self._types[text] = known
        return known

    def optional_type(self) -> Type | None:
        return self.type() if types.starts(self) else None

    def type_list(self) -> list[Type]:
        return self.separated(self.type)

    def function_type(self) -> FunctionType:
        start = self.pos
        if self.at("("):
            return self.nested(types.function)
        found = self.type()
        if not isinstance(found, FunctionType):
            self.fail(f"expected a function type such as '(i32) -> i32', found '{found}'", start, code="invalid-type")
        return found

    def result_types(self) -> list[Type]:
        """Parses the types that follow `->`."""
        return self.delimited("()", self.type) if self.at("(") else [self.type()]

    def dimensions(self, allow_dynamic: bool = True, trailing_x: bool = True) -> list[int | None]:
        """Parses a list of sizes such as `4x?x` or, without `trailing_x`, `4x?`."""
        return types.dimensions(self, allow_dynamic, trailing_x)

    def attribute(self, type: Type | None = None) -> Attribute:
        """Parses an attribute. If `type` is given, the text has no `: type` of its own."""
        found = _attribute_text(self.text, self.pos) if type is None and self.memoise else None
        if found is None:
            return attributes.read(self, type)
        if found["number"] is None:
            return self._memoised(found, attributes.read)
        known = self._constants.get(found[1])
        if known is None:
            plain_type = self.plain_type(found["type"])
            if plain_type is not None:
                known = attributes.plain(found["number"], plain_type, is_dense=bool(found["dense"]))
            if known is None:
                return attributes.read(self)
            self._constants[found[1]] = known
        self.end = found.end(1)
        self.pos = found.end()
        return known

    def optional_attribute(self, type: Type | None = None) -> Attribute | None:
        return self.attribute(type) if attributes.starts(self) else None

    def dictionary(self) -> dict[str, Attribute]:
        if self.memoise and (found := _dictionary_text(self.text, self.pos)):
            return self._memoised(found, attributes.dictionary).copy()
        return attributes.dictionary(self)

    def location(self) -> LocationAttr:
        """Parses the `loc(...)` after an op or an argument. It may name an alias that is defined further down."""
        return locations.read(self, allow_forward=True)

    def affine_map(self) -> AffineMap:
        return affine.read_map(self)

    def affine_expr(self, leaf: Callable[[], AffineExpr | None]) -> AffineExpr:
        """Parses an affine expression. `leaf` reads a dimension or a symbol, or returns None if there is none."""
        return affine.read_expr(self, leaf)

    def enum(self, definition: EnumDef) -> int:
        return enums.read(self, definition)

    def optional_enum(self, definition: EnumDef) -> int | None:
        return enums.read(self, definition) if enums.starts(self, definition) else None

    def stripped_attribute(self, name: str) -> Attribute:
        """Parses the dialect attribute `name`, with or without its `#dialect.mnemonic`. May raise Unreadable."""
        found: Attribute = dialects.read_stripped(self, "#", name)
        return found

    def stripped_type(self, name: str) -> Type:
        found: Type = dialects.read_stripped(self, "!", name)
        return found

    def skip_balanced(self) -> str:
        """Steps over the bracketed group that opens here, and returns its text."""
        if self.peek() not in brackets.CLOSERS:
            self.expected("'<', '(', '[' or '{'")
        start = self.pos
        brackets.skip(self)
        return self.text[start : self.end]

    def alias(self, key: str) -> Type | Attribute | None:
        found = self._aliases_used[key] = self.aliases.get(key)
        return found

    def nested(self, read: Callable[..., T], *arguments: Any) -> T:
        """Calls `read(self, *arguments)`, one level deeper."""
        if self._literal_depth >= MAX_DEPTH:
            self.fail(f"this is nested more than {MAX_DEPTH} levels deep", code="too-deep")
        self._literal_depth += 1
        try:
            return read(self, *arguments)
        finally:
            self._literal_depth -= 1

    def _memoised(self, found: re.Match[str], read: Callable[["LiteralParser"], T]) -> T:
        """Calls `read`, unless the text that `found` matched is cached and its aliases have not changed."""
        value: T
        if known := self._memo.get(found[1]):
            value, used = known
            # Asking again lets the alias table see who depends on it, and notices one that changed.
            for key, was in used.items():
                if self.alias(key) is not was:
                    break
            else:
                self.end = found.end(1)
                self.pos = found.end()
                return value
        side_effects = self.side_effects
        outer = self._aliases_used
        used = self._aliases_used = {}
        try:
            value = read(self)
        finally:
            outer.update(used)
            self._aliases_used = outer
        if self.side_effects == side_effects and self.end == found.end(1):
            if isinstance(value, Type) and not used:
                self._types[found[1]] = value
            else:
                self._memo[found[1]] = value, used
        return value


def parse_type(text: str, registry: Registry) -> Type:
    return _whole(text, registry, LiteralParser.type)


def parse_attribute(text: str, registry: Registry) -> Attribute:
    return _whole(text, registry, LiteralParser.attribute)


def _whole(text: str, registry: Registry, read: Callable[[LiteralParser], T]) -> T:
    parser = LiteralParser(text, registry)
    value = read(parser)
    if parser.peek():
        parser.expected("the end of the text")
    return value
