"""Reads and writes encodings. All spellings of one encoding give the same attribute."""

from collections.abc import Mapping
from typing import Any

from mlir_lsp.dialects.shared.accessors import part
from mlir_lsp.dialects.sparse_tensor.encoding import ENCODING, Level
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Dim, Symbol
from mlir_lsp.ir.attributes import Attribute, DialectAttr, FloatAttr, IntegerAttr
from mlir_lsp.ir.base import Opaque, Unknown
from mlir_lsp.ir.types import DialectType, Type, dialect_name
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter

_SLICE = "sparse_tensor.slice"
_SLICE_FIELDS = ("offset", "size", "stride")
_WITH_PROPERTIES = ("compressed", "loose_compressed", "singleton")
_FORMATS = ("dense", "batch", "structured", *_WITH_PROPERTIES)
_PROPERTIES = ("nonunique", "nonordered", "soa")
_OPTIONS = {"posWidth": 0, "crdWidth": 0, "explicitVal": None, "implicitVal": None}


def _encoding(levels: tuple[Level, ...], layout: AffineMap, slices: tuple[Attribute, ...], **options: Any) -> Attribute:
    fields = {"lvlTypes": levels, "dimToLvl": layout, **_OPTIONS, **options, "dimSlices": slices}
    return DialectAttr(ENCODING, tuple(fields.items()))


def _slice(*values: int | None) -> Attribute:
    return DialectAttr(_SLICE, tuple(zip(_SLICE_FIELDS, values, strict=True)))


def _readable_attribute(p: LiteralParser) -> Attribute:
    found = p.attribute()
    if isinstance(found, Opaque | Unknown):
        raise Unreadable
    return found


@hooks.parser(f"#{_SLICE}")
def _parse_slice(p: LiteralParser, head: hooks.Head) -> Attribute:
    start, values = p.pos, p.delimited("()", lambda: None if p.accept("?") else p.integer())
    if len(values) != 3 or any(n is not None and n < least for n, least in zip(values, (0, 1, 1), strict=True)):
        p.fail(
            "expect an offset, a positive size and a positive stride for a slice, or ?", start, code="invalid-attribute"
        )
    return _slice(*values)


@hooks.printer(f"#{_SLICE}")
def _print_slice(p: LiteralPrinter, held: DialectAttr) -> str:
    return f"({', '.join('?' if value is None else str(value) for _, value in held.parameters)})"


def _level(p: LiteralParser) -> Level:
    start = p.pos
    format_ = p.optional_keyword(_FORMATS) or p.expected(f"valid level format ({', '.join(_FORMATS)})")
    sizes = p.delimited("[]", p.integer) if format_ == "structured" else []
    if format_ == "structured" and (len(sizes) != 2 or not 0 <= sizes[0] <= sizes[1]):
        p.fail("expected two structured sizes [n, m] with 0 <= n <= m", start, code="invalid-attribute")
    wanted = f"valid level property ({', '.join(_PROPERTIES)})"
    properties = p.optional_delimited("()", lambda: p.optional_keyword(_PROPERTIES) or p.expected(wanted))
    if properties and format_ not in _WITH_PROPERTIES:
        p.fail(f"invalid level type: a {format_} level has no properties", start, code="invalid-attribute")
    return format_, tuple(sizes), tuple(name for name in _PROPERTIES if name in properties)


class _MapReader:
    """`[symbols] {levels} (dimension = expression : slice, ...) -> (level = expression : format, ...)`"""

    def __init__(self, p: LiteralParser) -> None:
        self.p, self.taken = p, set[str]()
        self.symbols = {name: Symbol(i) for i, name in enumerate(p.optional_delimited("[]", self._new_name))}
        self.levels = {name: Dim(i) for i, name in enumerate(p.optional_delimited("{}", self._new_name))}
        self.dims: dict[str, AffineExpr] = {}

    def _new_name(self) -> str:
        start, name = self.p.pos, self.p.keyword()
        if name in self.taken:
            self.p.fail(f"redefinition of identifier '{name}'", start)
        self.taken.add(name)
        return name

    def _expression(self, names: Mapping[str, AffineExpr]) -> AffineExpr:
        def leaf() -> AffineExpr | None:
            start, name = self.p.pos, self.p.optional_keyword()
            if name is None:
                return None
            return (
                names.get(name)
                or self.symbols.get(name)
                or self.p.fail(f"use of undeclared identifier '{name}'", start)
            )

        return self.p.affine_expr(leaf)

    def _dimension(self) -> Attribute | None:
        p = self.p
        self.dims[self._new_name()] = Dim(len(self.dims))
        if p.accept("="):
            self._expression(self.levels)
        if not p.accept(":"):
            return None
        start, found = p.pos, _readable_attribute(p)
        return found if dialect_name(found) == _SLICE else p.fail(f"expected a #{_SLICE} attribute", start)

    def read(self) -> tuple[tuple[Level, ...], AffineMap, tuple[Attribute, ...]]:
        p, unbound = self.p, list(self.levels)

        def level() -> tuple[AffineExpr, Level]:
            if self.levels:
                if not unbound:
                    p.fail("Level-rank mismatch: this level was not declared")
                p.expect_keyword(unbound.pop(0), "(the next level that was declared)")
                p.expect("=")
            expression = self._expression(self.dims)
            p.expect(":")
            return expression, _level(p)

        slices = p.delimited("()", self._dimension)
        p.expect("->")
        start, levels = p.pos, p.delimited("()", level)
        if unbound:
            p.fail(f"Level-rank mismatch: '{unbound[0]}' is declared but not specified", start)
        layout = AffineMap(len(self.dims), len(self.symbols), tuple(expression for expression, _ in levels))
        filled = tuple(found or _slice(0, None, 1) for found in slices) if any(slices) else ()
        return tuple(found for _, found in levels), layout, filled


def _option(p: LiteralParser, key: str) -> Any:
    start, value = p.pos, _readable_attribute(p)
    if key.endswith("Width"):
        return (
            value.value if isinstance(value, IntegerAttr) else p.fail(f"expected an integral bitwidth for {key}", start)
        )
    is_number = isinstance(value, IntegerAttr | FloatAttr) or dialect_name(value) == "complex.number"
    return value if is_number else p.fail(f"expected a numeric value for {key}", start)


@hooks.parser(f"#{ENCODING}")
def _parse_encoding(p: LiteralParser, head: hooks.Head) -> Attribute:
    p.expect("<")
    p.expect("{")
    storage, options = None, {}
    while p.peek_keyword():
        start, key = p.pos, p.keyword()
        if key != "map" and key not in _OPTIONS:
            p.not_one_of(f"unexpected key: {key};", ["map", *_OPTIONS], start)
        p.expect("=")
        if key == "map":
            storage = _MapReader(p).read()
        else:
            options[key] = _option(p, key)
        if not p.accept(","):
            break
    p.expect("}")
    p.expect(">")
    return _encoding(*(storage or p.fail("an encoding needs a 'map'", head.start)), **options)


def _level_text(level: Level) -> str:
    format_, sizes, properties = level
    return format_ + (str(list(sizes)) if sizes else "") + (f"({', '.join(properties)})" if properties else "")


@hooks.printer(f"#{ENCODING}")
def _print_encoding(p: LiteralPrinter, held: DialectAttr) -> str:
    layout, slices = held.get("dimToLvl"), held.get("dimSlices")
    symbols = f"[{', '.join(f's{i}' for i in range(layout.symbols))}]" if layout.symbols else ""
    dims = (f"d{i} : {p.attribute(slices[i])}" if slices else f"d{i}" for i in range(layout.dims))
    pairs = zip(layout.results, held.get("lvlTypes"), strict=True)
    levels = (f"{p.affine_expr(expression)} : {_level_text(level)}" for expression, level in pairs)
    fields = [f"map = {symbols}({', '.join(dims)}) -> ({', '.join(levels)})"]
    for key in _OPTIONS:
        if value := held.get(key):
            fields.append(f"{key} = {value if isinstance(value, int) else p.attribute(value)}")
    return f"<{{ {', '.join(fields)} }}>"


@hooks.parser("!sparse_tensor.storage_specifier")
def _parse_specifier(p: LiteralParser, head: hooks.Head) -> Type:
    """It keeps only the parts of the encoding that decide which fields there are."""
    given = p.enclosed("<>", lambda: p.stripped_attribute(ENCODING))
    if not isinstance(given, DialectAttr):
        raise Unreadable
    levels = tuple((format_, sizes, ("soa",) * ("soa" in rest)) for format_, sizes, rest in given.get("lvlTypes"))
    kept = _encoding(levels, AffineMap.identity(len(levels)), part(given, "dimSlices"))
    return DialectType(head.name, (("encoding", kept),))
