"""Reads builtin types."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.attributes import Attribute, DictionaryAttr, IntegerAttr, StridedLayoutAttr, StringAttr
from mlir_lsp.ir.base import Opaque, Parametric, Unknown
from mlir_lsp.ir.floats import FORMATS
from mlir_lsp.ir.problems import Why
from mlir_lsp.ir.types import (
    INDEX,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    MemRefType,
    NoneType,
    TensorType,
    TupleType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from mlir_lsp.syntax.cursor import token
from mlir_lsp.syntax.literals import dialects, numbers

if TYPE_CHECKING:
    from mlir_lsp.syntax.literals.parser import LiteralParser

MAX_WIDTH = 2**24 - 1

_NUMBERS: dict[str, Type] = {
    "index": INDEX,
    **{name: FloatType(name) for name in FORMATS},
    **{f"{sign}i{width}": IntegerType(width, sign) for sign in ("", "s", "u") for width in (1, 4, 8, 16, 32, 64)},
}
_integer_type = re.compile(r"([su]?)i([0-9]+)").fullmatch
_plain_shaped = re.compile(r"(tensor|memref|vector)<((?:(?:[0-9]{1,18}|\?)x)*)(?![0-9]{1,18}x)(\w+)>").fullmatch
_size = token(r"[0-9]+(?![0-9.])")

_ANY_DIALECTS = (Parametric, Opaque, Unknown)
_SCALARS = (IntegerType, FloatType, IndexType)
#: For each container: its builtin element classes, the same in words, and the interface that a dialect's type needs.
_ELEMENTS: dict[str, tuple[tuple[type, ...], str, str | None]] = {
    "complex": ((IntegerType, FloatType), "an integer or a float", "FloatType"),
    "vector": (_SCALARS, "an integer, index or float", "VectorElementTypeInterface"),
    "tensor": ((*_SCALARS, ComplexType, VectorType), "a number, a vector or a dialect's type", None),
    "memref": (
        (*_SCALARS, ComplexType, VectorType, MemRefType, UnrankedMemRefType),
        "a number, a vector or a memref",
        "MemRefElementTypeInterface",
    ),
}


def plain(text: str) -> Type | None:
    """A fast path for number types and shapes of them, such as `tensor<4x?xf32>`. Returns None for other text."""
    found = _plain_shaped(text)
    if not found:
        return _NUMBERS.get(text)
    container, sizes, name = found.groups()
    element = _NUMBERS.get(name)
    if element is None:
        return None
    shape: tuple[Any, ...] = tuple([None if size == "?" else int(size) for size in sizes.split("x")[:-1]])
    if container == "tensor":
        return TensorType(element, shape, None)
    if container == "memref":
        return MemRefType(element, shape, None, None)
    return VectorType(element, shape, ()) if all(shape) else None


def starts(p: LiteralParser) -> bool:
    word = p.peek_keyword()
    if word is None:
        return p.peek() in ("(", "!")
    return word in _NUMBERS or word in _CONTAINERS or word == "none" or bool(_integer_type(word))


def read(p: LiteralParser) -> Type:
    start = p.pos
    word = p.peek_keyword()
    if word in _CONTAINERS:
        return p.nested(_CONTAINERS[word])
    if p.at("("):
        return p.nested(function)
    if p.at("!"):
        found: Type = dialects.read(p, "!", None)
        return found
    if word is None or not starts(p):
        p.expected("a type", Why.EXPECTED_TYPE)
    p.seek(start + len(word))
    integer: Any = _integer_type(word)
    if not integer:
        return NoneType() if word == "none" else _NUMBERS[word]
    digits = integer[2].lstrip("0") or "0"
    if len(digits) > 8 or int(digits) > MAX_WIDTH:
        _invalid(p, f"integer bitwidth is limited to {MAX_WIDTH} bits", start)
    return IntegerType(int(digits), integer[1])


def function(p: LiteralParser) -> FunctionType:
    inputs = p.delimited("()", p.type)
    p.expect("->", "in function type")
    return FunctionType(tuple(inputs), tuple(p.result_types()))


def dimensions(p: LiteralParser, allow_dynamic: bool = True, trailing_x: bool = True) -> list[int | None]:
    sizes: list[int | None] = []
    while p.at("?") or _size(p.text, p.pos) or (sizes and not trailing_x):
        if p.at("?") and not allow_dynamic:
            _invalid(p, "expected static shape, found '?'", p.pos)
        sizes.append(None if p.accept("?") else _static_size(p))
        if not trailing_x and not p.at("x"):
            break
        p.expect("x", "in dimension list")
    if trailing_x:
        numbers.refuse_value(p, "a size", "write '?', and give the value to the op that allocates", "a type")
    return sizes


def _static_size(p: LiteralParser) -> int:
    found = p.match(_size) or p.expected("a dimension's size")
    digits = found[1].lstrip("0") or "0"
    if len(digits) > 19 or int(digits) > numbers.MAX_INT64:
        _invalid(p, f"invalid dimension: {numbers.shortened(digits)} does not fit in 63 bits", found.start())
    return int(digits)


def _invalid(p: LiteralParser, message: str, start: int) -> NoReturn:
    p.fail(message, start, code="invalid-type")


def _open(p: LiteralParser, container: str) -> None:
    p.seek(p.pos + len(container))
    p.expect("<", f"in {container} type")


def _shape(p: LiteralParser) -> tuple[int | None, ...] | None:
    """Reads the sizes of a tensor or a memref. Returns None if it is unranked."""
    if not p.accept("*"):
        return tuple(dimensions(p))
    p.expect("x", "in dimension list")
    return None


def _element(p: LiteralParser, container: str) -> Type:
    start = p.pos
    element = p.type()
    classes, words, interface = _ELEMENTS[container]
    if isinstance(element, _ANY_DIALECTS):
        is_valid = interface is None or dialects.has_trait(p.registry, element, interface) is not False
        is_valid = is_valid or dialects.may_gain_interfaces(p.registry, element)
    else:
        is_valid = isinstance(element, classes)
    if not is_valid:
        _invalid(p, f"invalid {container} element type '{element}': it must be {words}", start)
    return element


def _complex(p: LiteralParser) -> Type:
    _open(p, "complex")
    element = _element(p, "complex")
    p.expect(">", "in complex type")
    return ComplexType(element)


def _tuple(p: LiteralParser) -> Type:
    p.seek(p.pos + len("tuple"))
    return TupleType(tuple(p.delimited("<>", p.type)))


def _vector(p: LiteralParser) -> Type:
    _open(p, "vector")
    shape: list[int] = []
    scalable = []
    while (is_scalable := p.accept("[")) or _size(p.text, p.pos):
        start = p.pos
        size = _static_size(p)
        if not size:
            _invalid(p, "vector types must have positive constant sizes, but this one is 0", start)
        if is_scalable:
            scalable.append(len(shape))
            p.expect("]", "to close the scalable dimension")
        shape.append(size)
        p.expect("x", "in dimension list")
    if p.peek() in ("?", "*"):
        _invalid(p, f"vector types must have positive constant sizes, not '{p.peek()}'", p.pos)
    element = _element(p, "vector")
    p.expect(">", "in vector type")
    return VectorType(element, tuple(shape), tuple(scalable))


def _tensor(p: LiteralParser) -> Type:
    _open(p, "tensor")
    shape = _shape(p)
    element = _element(p, "tensor")
    has_comma = p.accept(",")
    start = p.pos
    encoding = p.optional_attribute() if has_comma else None
    if shape is None and encoding is not None:
        _invalid(p, "cannot apply encoding to unranked tensor", start)
    tensor = UnrankedTensorType(element) if shape is None else TensorType(element, shape, encoding)
    if isinstance(tensor, TensorType) and encoding and (problem := dialects.encoding_problem(tensor)):
        _invalid(p, problem, start)
    p.expect(">", "in tensor type")
    return tensor


def _memref(p: LiteralParser) -> Type:
    _open(p, "memref")
    shape = _shape(p)
    element = _element(p, "memref")
    layout = space = None
    while p.accept(","):
        start = p.pos
        attribute = p.attribute()
        if _is_layout(p, attribute):
            if shape is None:
                _invalid(p, "cannot have affine map or strided layout for unranked memref type", start)
            if space is not None:
                _invalid(p, "expected memory space to be last in memref type, after this layout", start)
            layout = _checked_layout(p, attribute, len(shape), start)
        elif space is not None:
            _invalid(p, "multiple memory spaces specified in memref type", start)
        elif not isinstance(attribute, (IntegerAttr, StringAttr, DictionaryAttr, *_ANY_DIALECTS)):
            words = "an integer, a string, a dictionary or a dialect's attribute"
            _invalid(p, f"unsupported memory space '{attribute}': it must be {words}", start)
        else:
            space = attribute
    if not p.accept(">"):
        p.expected("',' or '>' in memref type", ",")
    if isinstance(space, IntegerAttr) and space.value == 0:
        space = None
    return UnrankedMemRefType(element, space) if shape is None else MemRefType(element, shape, layout, space)


def _is_layout(p: LiteralParser, attribute: Attribute) -> bool:
    if not isinstance(attribute, _ANY_DIALECTS):
        return isinstance(attribute, AffineMap | StridedLayoutAttr)
    verdict = dialects.has_trait(p.registry, attribute, "MemRefLayoutAttrInterface")
    # An unknown attribute is taken for the layout only if another attribute follows it.
    return p.at(",") if verdict is None else verdict


def _checked_layout(p: LiteralParser, layout: Attribute, rank: int, start: int) -> Attribute | None:
    if isinstance(layout, StridedLayoutAttr) and len(layout.strides) != rank:
        _invalid(p, f"expected the number of strides to match the rank: {len(layout.strides)} != {rank}", start)
    if isinstance(layout, AffineMap):
        if layout.dims != rank:
            _invalid(p, f"memref layout mismatch between rank and affine map: {rank} != {layout.dims}", start)
        if layout.is_identity and not layout.symbols:
            return None
    return layout


_CONTAINERS: dict[str | None, Callable[[LiteralParser], Type]] = {
    "complex": _complex,
    "tuple": _tuple,
    "vector": _vector,
    "tensor": _tensor,
    "memref": _memref,
}
