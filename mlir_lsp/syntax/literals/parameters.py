"""The parser and the printer for each kind of parameter of a dialect's type or attribute, chosen by its C++ type."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from mlir_lsp.ir import affine, attributes, types
from mlir_lsp.ir.base import Opaque, Unknown
from mlir_lsp.ir.definitions import Parameter, ParametricDef
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.literals import dialects, elements, enums, hooks, numbers
from mlir_lsp.syntax.literals.classes import DENSE_ARRAYS, is_handwritten

if TYPE_CHECKING:
    from mlir_lsp.syntax.literals.parser import LiteralParser
    from mlir_lsp.syntax.literals.printer import LiteralPrinter


class Codec(NamedTuple):
    """The functions that read and write one kind of parameter."""

    read: Callable[[LiteralParser], Any]
    write: Callable[[LiteralPrinter, Any], str]
    #: The value that C++ gives such a parameter by default.
    zero: Any = None


_container = re.compile(r"(ArrayRef|SmallVector|vector|optional)<(.*?)(?:, *\d+)?>").fullmatch
_sized_integer = re.compile(r"u?int(\d+)_t").fullmatch
_INTEGER_WIDTHS = {"unsigned": 32, "unsigned int": 32, "int": 32, "size_t": 64, "long": 64, "APInt": 0}
#: Our class for each builtin C++ class.
_BUILTIN_TYPES: dict[str, Any] = {
    "Type": types.Type,
    "IntegerType": types.IntegerType,
    "FloatType": types.FloatType,
    "FunctionType": types.FunctionType,
    "VectorType": types.VectorType,
    "MemRefType": types.MemRefType,
    "RankedTensorType": types.TensorType,
}
_BUILTIN_ATTRIBUTES: dict[str, Any] = {
    **dict.fromkeys(("Attribute", "TypedAttr", "ElementsAttr"), attributes.Attribute),
    **dict.fromkeys(("IntegerAttr", "BoolAttr"), attributes.IntegerAttr),
    **dict.fromkeys(("SymbolRefAttr", "FlatSymbolRefAttr"), attributes.SymbolRefAttr),
    **dict.fromkeys(("DenseElementsAttr", "DenseIntElementsAttr"), attributes.DenseElementsAttr),
    **dict.fromkeys(("LocationAttr", "FusedLoc"), attributes.LocationAttr),
    "AffineMapAttr": affine.AffineMap,
    "ArrayAttr": attributes.ArrayAttr,
    "DictionaryAttr": attributes.DictionaryAttr,
    "DistinctAttr": attributes.DistinctAttr,
    "FloatAttr": attributes.FloatAttr,
    "StringAttr": attributes.StringAttr,
    "TypeAttr": attributes.TypeAttr,
    "UnitAttr": attributes.UnitAttr,
}


def codec(owner: ParametricDef, parameter: Parameter, is_qualified: bool = False) -> Codec:
    is_alone = len(owner.parameters) == 1
    for key in (f"{owner.name}:{parameter.name}", parameter.cpp):
        if (read := hooks.parameter_parser.get(key)) and (write := hooks.parameter_printer.get(key)):
            return Codec(read, write)
    if parameter.has_cpp_parser and not parameter.enum:
        return _UNREADABLE
    if (enum := parameter.enum) and is_alone and not _container(parameter.cpp):
        return Codec(lambda p: p.enum(enum), lambda _, value: enums.text(enum, value, may_quote_sets=False), 0)
    return _by_cpp(parameter.cpp, owner, parameter, is_qualified)


def default(parameter: Parameter, zero: Any) -> Any:
    """Returns the value of a parameter's C++ default, or None if we cannot tell."""
    text = (parameter.default or "").strip()
    if not parameter.optional or parameter.cpp.startswith("optional<"):
        return None
    if not text or re.fullmatch(r"[\w:<>, ]*(\(\)|\{\})", text):
        return zero
    return parameter.default_value


def _by_cpp(cpp: str, owner: ParametricDef, parameter: Parameter, is_qualified: bool) -> Codec:
    if wrapper := _container(cpp):
        item = _by_cpp(wrapper[2].strip(), owner, parameter, is_qualified)
        return item if wrapper[1] == "optional" else _list_of(item)
    if enum := parameter.enum:
        return Codec(lambda p: p.enum(enum), lambda printer, value: printer.enum(enum, value), 0)
    if cpp in _SIMPLE:
        return _SIMPLE[cpp]
    if (sized := _sized_integer(cpp)) or cpp in _INTEGER_WIDTHS:
        width = int(sized[1]) if sized else _INTEGER_WIDTHS[cpp]
        return Codec(lambda p: _integer(p, width), lambda _, value: numbers.integer_text(value), 0)
    if cpp in DENSE_ARRAYS:
        return _dense_array(DENSE_ARRAYS[cpp])
    if cpp in _BUILTIN_TYPES:
        return Codec(lambda p: _of_class(p, p.type, cpp, _BUILTIN_TYPES[cpp]), _write)
    if cpp in _BUILTIN_ATTRIBUTES:
        return Codec(lambda p: _of_class(p, p.attribute, cpp, _BUILTIN_ATTRIBUTES[cpp]), _write)
    if parameter.storage:
        return _stripped(parameter.storage, cpp.endswith("Type"), is_qualified)
    # A class that only C++ defines may have a short syntax of its own, so we take just the full one.
    if cpp.endswith(("Attr", "AttrInterface")):
        return Codec(lambda p: p.attribute() if p.at("#") else _unreadable(), _write)
    if cpp.endswith("Type") and not owner.uses_hooks and is_handwritten(cpp):
        return Codec(lambda p: p.type() if p.at("!") else _unreadable(), _write)
    if cpp.endswith(("Type", "TypeInterface")):
        return Codec(lambda p: p.optional_type() or _unreadable(), _write)
    return _UNREADABLE


def _unreadable(*_: object) -> NoReturn:
    raise Unreadable


def _write(printer: LiteralPrinter, value: types.Type | attributes.Attribute) -> str:
    return printer.type(value) if isinstance(value, types.Type) else printer.attribute(value)


def _list_of(item: Codec) -> Codec:
    return Codec(
        lambda p: tuple(p.separated(lambda: item.read(p))),
        lambda printer, values: printer.joined(values, lambda value: item.write(printer, value)),
        (),
    )


def _integer(p: LiteralParser, width: int) -> int:
    """Reads an integer that fits in `width` bits. A width of 0 means no limit."""
    start = p.pos
    if word := p.optional_keyword(("true", "false")):
        return int(word == "true")
    value = p.integer()
    if width and not -(1 << (width - 1)) <= value < 1 << width:
        p.fail(f"integer value too large: it must fit in {width} bits", start, code="invalid-attribute")
    return value


def _float(p: LiteralParser) -> attributes.Attribute:
    if p.peek() not in tuple("-0123456789"):
        p.expected("a floating point literal")
    return p.attribute(types.F64)


def _of_class(p: LiteralParser, read: Callable[[], Any], cpp: str, wanted: type) -> Any:
    start = p.pos
    value = read()
    # A dialect's type may implement the interface that FloatType is.
    if not isinstance(value, wanted | Unknown) and not (cpp == "FloatType" and isinstance(value, Opaque)):
        dialects.wrong_kind(p, "type" if isinstance(value, types.Type) else "attribute", cpp, value, start)
    return value


def _dense_array(element: types.Type) -> Codec:
    def read(p: LiteralParser) -> attributes.Attribute:
        if p.at("#"):
            return p.attribute()
        p.expect("[")
        values = () if p.at("]") else elements.array_values(p, element)
        p.expect("]")
        return attributes.DenseArrayAttr(element, values)

    return Codec(read, lambda printer, value: printer.stripped_attribute(value))


def list_of_arrays(width: int) -> Codec:
    """Returns the codec for `[0, 1], []`, for a class that C++ declares as a dense array of integers."""
    return _list_of(_dense_array(types.IntegerType(width)))


def _stripped(name: str, is_type: bool, is_qualified: bool) -> Codec:
    def read(p: LiteralParser) -> Any:
        means_type = is_type if p.registry.attribute(name) else p.registry.type(name)
        return p.stripped_type(name) if means_type else p.stripped_attribute(name)

    def write(printer: LiteralPrinter, value: Any) -> str:
        return printer.stripped_type(value) if isinstance(value, types.Type) else printer.stripped_attribute(value)

    return Codec(read, _write if is_qualified else write)


_UNREADABLE = Codec(_unreadable, lambda _, value: str(value))
_SIMPLE = {
    "bool": Codec(lambda p: int(bool(_integer(p, 8))), lambda _, value: "true" if value else "false", 0),
    "AffineMap": Codec(lambda p: p.affine_map(), lambda printer, value: printer.affine_map(value)),
    **dict.fromkeys(("StringRef", "string"), Codec(lambda p: p.string(), lambda w, value: w.string(value), "")),
    **dict.fromkeys(("APFloat", "double", "float"), Codec(_float, lambda w, value: w.attribute(value, True))),
}
