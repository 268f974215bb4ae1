"""The functions that a term may apply. Each gets known arguments, and gives None where it has no answer."""

import operator
from collections.abc import Callable
from typing import Any

from mlir_lsp.ir import attributes as a
from mlir_lsp.ir import types as t
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.definitions import Verdict
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.schema import kinds

#: No op has this many operands, and a tensor's type may claim far more elements than fit in memory.
_LONGEST_LIST = 1 << 20


def _on(classes: Any, function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, where its first argument is of one of the classes."""
    return lambda first, *rest: function(first, *rest) if isinstance(first, classes) else None


def _numeric(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *numbers: function(*numbers) if all(isinstance(number, int) for number in numbers) else None


def _is_integer(value: Any, signedness: str, width: int) -> bool:
    return isinstance(value, t.IntegerType) and signedness in ("any", value.signedness) and width in (0, value.width)


def _parameter(value: Any, name: str, default: Any = None) -> Any:
    if not isinstance(value, t.DialectType | a.DialectAttr):
        return None
    wanted = name.replace("_", "").lower()
    return next((held for key, held in value.parameters if key.replace("_", "").lower() == wanted), default)


def _element(value: Any) -> Any:
    if isinstance(value, t.ShapedType | t.ComplexType | a.DenseArrayAttr):
        return value.element
    return _element(value.type) if isinstance(value, a.DenseElementsAttr) else _parameter(value, "elementType")


def _element_or_self(value: Any) -> Any:
    if isinstance(value, kinds.FOREIGN) and kinds.dialect_of(value) != "llvm":
        return None  # It may implement ShapedType.
    return t.element_or_self(value) if isinstance(value, t.Type) else None


def _shape(type_: t.RankedType) -> tuple[int, ...]:
    return tuple(a.DYNAMIC if size is None else size for size in type_.shape)


def _value(attribute: Any) -> Any:
    if isinstance(attribute, a.IntegerAttr | a.StringAttr | a.TypeAttr):
        return attribute.value
    if isinstance(attribute, a.ArrayAttr):
        return attribute.items
    if isinstance(attribute, a.DenseArrayAttr):
        return attribute.values if isinstance(attribute.element, t.IntegerType) else None
    return attribute if isinstance(attribute, AffineMap) else _parameter(attribute, "value")


def _size(value: Any) -> int | None:
    items = value.values if isinstance(value, a.DenseArrayAttr) else _items(value)
    return None if items is None else len(items)


def _items(value: Any) -> tuple[Any, ...] | None:
    items = value if isinstance(value, tuple) else _value(value)
    return items if isinstance(items, tuple) else None


def _item(items: tuple[Any, ...], index: Any) -> Any:
    return items[index] if isinstance(index, int) and -len(items) <= index < len(items) else None


def _bits(attribute: a.IntegerAttr, signed: bool) -> int:
    width = attribute.type.width if isinstance(attribute.type, t.IntegerType) else 64
    bits = attribute.value & ((1 << width) - 1)
    return bits - (1 << width) if signed and width and bits >> (width - 1) else bits


def _is_strided(type_: t.MemRefType) -> Verdict:
    return None if isinstance(type_.layout, kinds.FOREIGN) else strides_and_offset(type_) is not None


def _make_vector(shape: Any, element: Any, flags: Any = ()) -> t.Type | None:
    if not (isinstance(shape, tuple) and isinstance(element, t.Type) and isinstance(flags, tuple)):
        return None
    if not all(isinstance(size, int) and size > 0 for size in shape):
        return None
    return t.VectorType(element, shape, tuple(index for index, flag in enumerate(flags[: len(shape)]) if flag))


def _with_size(type_: t.VectorType, index: Any, size: Any) -> t.Type | None:
    if index not in range(type_.rank):
        return None
    return _make_vector((*type_.shape[:index], size, *type_.shape[index + 1 :]), type_.element, _scalable(type_))


def _without_dimension(type_: t.VectorType, index: Any) -> t.Type | None:
    if index not in range(type_.rank):
        return None
    shape, flags = ((*items[:index], *items[index + 1 :]) for items in (type_.shape, _scalable(type_)))
    return _make_vector(shape, type_.element, flags)


def _scalable(type_: t.VectorType) -> tuple[bool, ...]:
    return tuple(index in type_.scalable for index in range(type_.rank))


def _widened(type_: t.VectorType, factor: Any) -> t.Type | None:
    element = type_.element
    if not isinstance(element, t.IntegerType) or not isinstance(factor, int):
        return None
    return type_.with_element(t.IntegerType(element.width * factor, element.signedness))


def _make_type(name: str, *parameters: Any) -> t.Type:
    return t.DialectType(name, tuple(zip(parameters[::2], parameters[1::2], strict=True)))


def _divide(left: int, right: int) -> int | None:
    return left // right if left >= 0 and right > 0 else None


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "not": _numeric(operator.not_),
    "<": _numeric(operator.lt),
    "<=": _numeric(operator.le),
    ">": _numeric(operator.gt),
    ">=": _numeric(operator.ge),
    "+": _numeric(operator.add),
    "-": _numeric(operator.sub),
    "*": _numeric(operator.mul),
    "&": _numeric(operator.and_),
    "|": _numeric(operator.or_),
    "/": _numeric(_divide),
    "%": _numeric(lambda left, right: left % right if left >= 0 and right > 0 else None),
    "power_of_two": _numeric(lambda number: number > 0 and number.bit_count() == 1),
    # Kinds.
    "is": lambda value, kind: kinds.KINDS[kind](value),
    "is_integer": _is_integer,
    "is_float": lambda value, name: isinstance(value, t.FloatType) and value.name == name,
    "is_type": kinds.is_named,
    "is_attr": kinds.is_named,
    "in_dialect": lambda value, dialect: kinds.dialect_of(value) == dialect,
    "is_strided": _on(t.MemRefType, _is_strided),
    "same_kind": lambda left, right: None if isinstance(left, kinds.FOREIGN) else type(left) is type(right),
    # Parts of types and attributes.
    "element": _element,
    "element_or_self": _element_or_self,
    "shape": _on(t.RankedType, _shape),
    "rank": lambda type_: type_.rank if isinstance(type_, t.RankedType) else None,
    "count": _on(t.RankedType, lambda type_: type_.count),
    "scalable": _on(t.VectorType, _scalable),
    "width": _on((t.IntegerType, t.FloatType), lambda type_: type_.width),
    "inputs": _on(t.FunctionType, lambda type_: type_.inputs),
    "results": _on((t.FunctionType, AffineMap), lambda value: value.results),
    "members": _on(t.TupleType, lambda type_: type_.members),
    "parameter": _parameter,
    "type": lambda attribute: getattr(attribute, "type", None),
    "value": _value,
    "signed": _on(a.IntegerAttr, lambda attribute: _bits(attribute, signed=True)),
    "unsigned": _on(a.IntegerAttr, lambda attribute: _bits(attribute, signed=False)),
    # Lists.
    "list": lambda *items: items,
    "items": _items,
    "size": _size,
    "item": _on(tuple, _item),
    "drop_first": _on(tuple, lambda items: items[1:]),
    "drop_last": _on(tuple, lambda items: items[:-1]),
    "repeat": _on(int, lambda count, item: (item,) * count if count <= _LONGEST_LIST else None),
    "in": lambda item, items: kinds.any_holds(kinds.same(item, x) for x in items) if isinstance(items, tuple) else None,
    "sorted": _on(tuple, lambda items: kinds.all_hold(map(_numeric(operator.le), items, items[1:]))),
    # New types.
    "make_integer": _on(int, t.IntegerType),
    "make_float": t.FloatType,
    "make_index": t.IndexType,
    "make_none": t.NoneType,
    "make_complex": _on(t.Type, t.ComplexType),
    "make_vector": _make_vector,
    "make_type": _make_type,
    "with_element": _on(t.ShapedType, lambda type_, element: type_.with_element(element)),
    "shaped_like": _on(t.Type, t.shaped_like),
    "with_size": _on(t.VectorType, _with_size),
    "without_dimension": _on(t.VectorType, _without_dimension),
    "widened": _on(t.VectorType, _widened),
}
