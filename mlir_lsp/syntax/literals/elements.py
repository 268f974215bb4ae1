"""Reads `dense`, `sparse`, `dense_resource` and `array`."""

from __future__ import annotations

import binascii
import re
from bisect import bisect_right
from itertools import islice
from typing import TYPE_CHECKING, Any, NoReturn

from mlir_lsp.ir import dense, floats
from mlir_lsp.ir.attributes import (
    UNKNOWN_ATTR,
    Attribute,
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceAttr,
    OpaqueAttr,
    SparseElementsAttr,
    wrap_integer,
)
from mlir_lsp.ir.base import Opaque, Parametric
from mlir_lsp.ir.types import (
    I64,
    UNKNOWN,
    ComplexType,
    FloatType,
    IntegerType,
    RankedType,
    ShapedType,
    TensorType,
    Type,
    bit_width,
    element_or_self,
)
from mlir_lsp.syntax.cursor import token
from mlir_lsp.syntax.literals import dialects, numbers
from mlir_lsp.syntax.literals.numbers import NUMBER, BadNumber

if TYPE_CHECKING:
    from mlir_lsp.syntax.literals.parser import LiteralParser

_CODE = "invalid-attribute"
_BOOLEANS = ("true", "false")
#: A run of numbers. Its length is bounded, as the regex engine keeps a record of each repetition.
_numbers = token(rf"-?{NUMBER}(?:,[ \t\r\n]*-?{NUMBER}){{0,200}}")
_each_number = re.compile(rf"-?{NUMBER}").finditer
#: Fewer numbers than this are quicker to convert one by one.
_BULK = 4


class _Literal:
    """The values between `<` and `>`. They stay text until the type that follows says what they mean."""

    def __init__(self, p: LiteralParser) -> None:
        self.p = p
        self.start = self.end = p.pos
        #: Numbers and booleans as written. A string is its value after a `"`.
        self.texts: list[str] = []
        #: For each run of texts that was read in one go: the index of its first, and its span.
        self.runs: list[tuple[int, int, int]] = []
        #: The shape of the nested lists. It is empty for a splat.
        self.shape: tuple[int, ...] = ()
        #: The literal's value if it is one string, which may be hex data.
        self.string: str | None = None

    def read(self, allow_hex: bool = True) -> _Literal:
        p = self.p
        if allow_hex and p.at('"'):
            self.string = p.string()
        elif p.at("["):
            self.shape = self._list(p)
        else:
            self.element(p)
        self.end = p.end
        return self

    def element(self, p: LiteralParser) -> None:
        start = p.pos
        text = numbers.optional_number(p) or p.optional_keyword(_BOOLEANS)
        if text is None and p.accept("("):
            p.nested(self.element)
            p.expect(",", "between complex elements")
            p.nested(self.element)
            p.expect(")", "after complex elements")
            return
        if text is None:
            numbers.refuse_value(p, "an element", "build the tensor with 'tensor.splat' or 'tensor.from_elements'")
            text = '"' + p.string() if p.at('"') else p.expected("an element: a number, a boolean or a string")
        self.runs.append((len(self.texts), start, p.end))
        self.texts.append(text)

    def some_elements(self) -> int:
        """Reads at least one element, and many at once if they are numbers. Returns how many."""
        found = self.p.match(_numbers)
        if not found:
            self.element(self.p)
            return 1
        texts = found[1].replace(",", " ").split()
        self.runs.append((len(self.texts), *found.span(1)))
        self.texts += texts
        return len(texts)

    def _list(self, p: LiteralParser) -> tuple[int, ...]:
        p.expect("[")
        size = 0
        inner = None
        while not p.at("]") if inner is None else p.accept(","):
            start = p.pos
            shape, count = (p.nested(self._list), 1) if p.at("[") else ((), self.some_elements())
            if inner is not None and shape != inner:
                problem = f"this has shape {list(shape)}, and those before it {list(inner)}"
                p.fail(f"ranks are not consistent between elements of a tensor literal: {problem}", start, code=_CODE)
            size = size + count
            inner = shape
        if not p.accept("]"):
            p.expected("',' or ']'", ",")
        return (size, *(inner or ()))

    def fail(self, message: str) -> NoReturn:
        self.p.fail(message, self.start, max(self.end, self.start + 1), _CODE)

    def fail_at(self, index: int, problem: BadNumber) -> NoReturn:
        first, start, end = self.runs[bisect_right(self.runs, index, key=lambda run: run[0]) - 1]
        if self.texts[index][0] != '"':
            found = next(islice(_each_number(self.p.text, start, end), index - first, None), None)
            start, end = found.span() if found else (start, end)
        self.p.fail(str(problem), start, end, _CODE, problem.reason)

    def values(self, element: Type) -> list[Any] | tuple[Any, ...]:
        if len(self.texts) >= _BULK and (quick := _in_bulk(self.texts, element)):
            return quick
        values: list[Any] = []
        try:
            for text in self.texts:
                values.append(stored_value(text, element))
        except BadNumber as problem:
            self.fail_at(len(values), problem)
        return values

    def attribute(self, type_: RankedType) -> DenseElementsAttr:
        element = type_.element
        scalar = element.element if isinstance(element, ComplexType) else element
        if self.string is not None:
            return DenseElementsAttr(type_, (self.string,)) if bit_width(scalar) is None else self._hex(type_)
        if self.shape and self.shape != type_.shape:
            shapes = f"({list(self.shape)}) does not match type ({list(type_.shape)})"
            self.fail(f"inferred shape of elements literal {shapes}")
        parts = 1 if scalar is element else 2
        found = len(self.texts)
        if found != parts or self.shape:
            wanted = parts * (type_.count or 0)
            if found != wanted:
                hint = "; a complex number is written (real, imaginary)" if parts == 2 else ""
                self.fail(f"parsed {found} elements, but type '{type_}' expected {wanted}{hint}")
        values = self.values(scalar)
        return dense.from_stored(type_, values if parts == 1 else list(zip(values[::2], values[1::2], strict=True)))

    def _hex(self, type_: RankedType) -> DenseElementsAttr:
        text = self.string or ""
        if not _is_hex(text):
            self.fail("expected string containing hex digits starting with `0x`, two for each byte")
        if not dense.fits_hex(type_, text):
            self.fail(f"elements hex data size is invalid for provided type '{type_}': {len(text) // 2 - 1} bytes")
        return dense.from_hex(type_, text)


def _is_hex(text: str) -> bool:
    try:
        # In pieces that stay in the processor's cache.
        for at in range(2, len(text), 1 << 16):
            binascii.a2b_hex(text[at : at + (1 << 16)])
    except ValueError:
        return False
    return text.startswith("0x")


def _in_bulk(texts: list[str], element: Type) -> list[int] | tuple[int, ...] | None:
    """Converts plain decimals that are plainly in range. Anything else is left to `stored_value`."""
    try:
        if isinstance(element, FloatType):
            is_plain = "".join(texts).count(".") == len(texts)
            return floats.all_to_bits(list(map(float, texts)), element) if is_plain else None
        values = list(map(int, texts))
    except ValueError:
        return None
    if bit_width(element) is None or "-0" in "".join(texts):
        return None
    return values if all(wrap_integer(end, element) == end for end in (min(values), max(values))) else None


def stored_value(text: str, element: Type) -> int | str:
    """Converts one element's text to the form in which `ir.dense` stores it."""
    is_string = text[0] == '"'
    if isinstance(element, FloatType):
        if is_string or text in _BOOLEANS:
            raise BadNumber(f"expected floating point literal for '{element}'")
        return numbers.float_bits(text, element)
    width = bit_width(element)
    if width is None:
        if not is_string:
            raise BadNumber(f"expected string token, since '{element}' is no number, got {numbers.shortened(text)}")
        return text[1:]
    if is_string or "." in text:
        raise BadNumber(
            f"expected integer elements for '{element}', but parsed {'a string' if is_string else 'floating-point'}"
        )
    if text in _BOOLEANS:
        if width != 1:
            raise BadNumber(f"expected i1 type for 'true' or 'false' values, found '{element}'")
        return wrap_integer(int(text == "true"), element)
    if text[0] == "-" and isinstance(element, IntegerType) and element.signedness == "u":
        raise BadNumber(f"expected unsigned integer elements for '{element}', but parsed negative value")
    return numbers.integer_value(text, element)


def _open(p: LiteralParser, word: str) -> None:
    p.seek(p.pos + len(word))
    p.expect("<", f"after '{word}'")


def _shaped_type(p: LiteralParser, type_: Type | None, start: int, must_be_static: bool = True) -> Any:
    """Reads the closing `>` and the literal's type, unless that is given, and returns the type.

    If the type is opaque or unknown, it returns the finished attribute instead.
    """
    p.expect(">", "to close the elements")
    literal = start, p.end
    if type_ is None:
        p.expect(":", "and the type of the elements")
        start = p.pos
        type_ = p.type()
    element = element_or_self(type_)
    if element is UNKNOWN or (isinstance(element, ComplexType) and element.element is UNKNOWN):
        return UNKNOWN_ATTR
    if isinstance(element, Opaque | Parametric):
        is_container = element is type_ and dialects.has_trait(p.registry, type_, "ShapedType") is not False
        if is_container or (element is not type_ and dialects.has_trait(p.registry, element, "FloatType")):
            return OpaqueAttr("builtin", p.text[literal[0] : literal[1]], type_)
    if not isinstance(type_, ShapedType):
        p.fail(f"elements literal must be a shaped type, not '{type_}'", start, code=_CODE)
    if must_be_static and not (isinstance(type_, RankedType) and type_.is_static):
        p.fail(f"elements literal type must have static shape, unlike '{type_}'", start, code=_CODE)
    return type_


def dense_elements(p: LiteralParser, type_: Type | None) -> Attribute:
    start = p.pos
    _open(p, "dense")
    literal = _Literal(p) if p.at(">") else _Literal(p).read()
    shaped = _shaped_type(p, type_, start)
    return shaped if isinstance(shaped, Attribute) else literal.attribute(shaped)


def resource(p: LiteralParser, type_: Type | None) -> Attribute:
    start = p.pos
    _open(p, "dense_resource")
    key = p.string() if p.at('"') else p.optional_keyword() or p.expected("the key of a resource")
    shaped = _shaped_type(p, type_, start, must_be_static=False)
    return shaped if isinstance(shaped, Attribute) else DenseResourceAttr(shaped, key)


def sparse(p: LiteralParser, type_: Type | None) -> Attribute:
    start = p.pos
    _open(p, "sparse")
    is_empty = p.at(">")
    indices = values = _Literal(p)
    if not is_empty:
        indices.read(allow_hex=False)
        p.expect(",", "between the indices and the values")
        values = _Literal(p).read()
    shaped = _shaped_type(p, type_, start)
    if isinstance(shaped, Attribute):
        return shaped
    index_shape = indices.shape or (0 if is_empty else 1, shaped.rank)
    value_shape = values.shape or index_shape[:1]
    made = SparseElementsAttr(
        shaped,
        indices.attribute(TensorType(I64, index_shape)),
        values.attribute(TensorType(shaped.element, value_shape)),
    )
    if problem := _sparse_problem(made):
        p.fail(problem, start, code=_CODE)
    return made


def _sparse_problem(attribute: SparseElementsAttr) -> str | None:
    shape = attribute.type.shape
    rank = attribute.type.rank
    index_shape = attribute.indices.type.shape
    value_shape = attribute.values.type.shape
    if len(value_shape) != 1:
        return "expected 1-d tensor for sparse element values"
    if (index_shape[1:] or (1,)) != (rank,) or index_shape[0] != value_shape[0]:
        return (
            f"expected one index into shape {list(shape)} for each value, but the indices have shape "
            f"{list(index_shape)} and the values {list(value_shape)}"
        )
    flat = dense.elements(attribute.indices)
    for number in range(len(flat) // rank if rank else 0):
        index = flat[number * rank : (number + 1) * rank]
        if not all(0 <= at < (size or 0) for at, size in zip(index, shape, strict=True)):
            return f"sparse index #{number} is not contained within the value shape: {index} in '{attribute.type}'"
    return None


def array(p: LiteralParser) -> Attribute:
    _open(p, "array")
    start = p.pos
    element = p.type()
    if element is not UNKNOWN:
        if not isinstance(element, IntegerType | FloatType):
            p.fail(f"expected integer or float type, got '{element}'", start, code=_CODE)
        if element.width != 1 and element.width % 8:
            p.fail(f"element type bitwidth must be a multiple of 8, unlike that of '{element}'", start, code=_CODE)
    if p.accept(">"):
        return DenseArrayAttr(element, ())
    p.expect(":", "after dense array type")
    values = array_values(p, element)
    p.expect(">", "to close an array attribute")
    return UNKNOWN_ATTR if element is UNKNOWN else DenseArrayAttr(element, values)


def array_values(p: LiteralParser, element: Type) -> tuple[int, ...]:
    """Reads one or more elements of a dense array, with commas between."""
    literal = _Literal(p)
    p.separated(lambda: p.expected("a number") if p.at("(") else literal.some_elements())
    if not isinstance(element, IntegerType):
        return () if element is UNKNOWN else tuple(literal.values(element))
    for index, text in enumerate(literal.texts if element.width == 1 else ()):
        if text not in _BOOLEANS:
            literal.fail_at(index, BadNumber("expected 'true' or 'false' values for i1 type"))
    if element.signedness == "u":
        # Here, unlike elsewhere, MLIR lets an unsigned type take negative numbers.
        return tuple(wrap_integer(value, element) for value in literal.values(IntegerType(element.width)))
    return tuple(literal.values(element))
