"""Three-valued questions about one type or attribute: what kind it is, and whether it equals another."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from mlir_lsp.ir import attributes as a
from mlir_lsp.ir import types as t
from mlir_lsp.ir.affine import AffineMap, IntegerSet
from mlir_lsp.ir.definitions import Verdict
from mlir_lsp.ir.interning import Interned

UNKNOWNS = (t.UnknownType, a.UnknownAttr)
OPAQUE = (t.OpaqueType, a.OpaqueAttr)
#: What a dialect defines, and so may implement any interface.
FOREIGN = (t.DialectType, a.DialectAttr, *OPAQUE)

_ELEMENTS = (a.DenseElementsAttr, a.SparseElementsAttr, a.DenseResourceAttr)
_MNEMONIC = re.compile(r"\s*([A-Za-z_][\w.$]*)")


def all_hold(verdicts: Iterable[Verdict]) -> Verdict:
    result: Verdict = True
    for verdict in verdicts:
        if verdict is None:
            result = None
        elif not verdict:
            return False
    return result


def any_holds(verdicts: Iterable[Verdict]) -> Verdict:
    result: Verdict = False
    for verdict in verdicts:
        if verdict:
            return True
        if verdict is None:
            result = None
    return result


def _closed(*classes: type) -> Callable[[Any], Verdict]:
    return lambda value: isinstance(value, classes)


def _open(*classes: type) -> Callable[[Any], Verdict]:
    return lambda value: None if isinstance(value, FOREIGN) else isinstance(value, classes)


def _dense_of(*elements: type) -> Callable[[Any], Verdict]:
    return lambda value: isinstance(value, a.DenseElementsAttr) and isinstance(value.type.element, elements)


def _is_sparse(value: Any) -> Verdict:
    if not isinstance(value, t.TensorType) or value.encoding is None:
        return False
    return is_named(value.encoding, "sparse_tensor.encoding")


KINDS: dict[str, Callable[[Any], Verdict]] = {
    "index": _closed(t.IndexType),
    "float": _closed(t.FloatType),
    "none": _closed(t.NoneType),
    "complex": _closed(t.ComplexType),
    "tuple": _closed(t.TupleType),
    "function": _closed(t.FunctionType),
    "vector": _closed(t.VectorType),
    "fixed_vector": lambda value: isinstance(value, t.VectorType) and not value.scalable,
    "scalable_vector": lambda value: isinstance(value, t.VectorType) and bool(value.scalable),
    "tensor": _closed(t.TensorType, t.UnrankedTensorType),
    "ranked_tensor": _closed(t.TensorType),
    "unranked_tensor": _closed(t.UnrankedTensorType),
    "sparse_tensor": _is_sparse,
    "any_memref": _closed(t.MemRefType, t.UnrankedMemRefType),
    "memref": _closed(t.MemRefType),
    "unranked_memref": _closed(t.UnrankedMemRefType),
    "shaped": _open(t.ShapedType),
    "ranked": _open(t.RankedType),
    "static": lambda value: value.is_static if isinstance(value, t.RankedType) else _open()(value),
    "value_container": _open(t.VectorType, t.TensorType, t.UnrankedTensorType),
    "foreign": _closed(*FOREIGN),
    "integer_attr": _closed(a.IntegerAttr),
    "bool_attr": lambda value: isinstance(value, a.IntegerAttr) and value.type is t.I1,
    "float_attr": _closed(a.FloatAttr),
    "string_attr": _closed(a.StringAttr),
    "type_attr": _closed(a.TypeAttr),
    "unit_attr": _closed(a.UnitAttr),
    "array_attr": _closed(a.ArrayAttr),
    "dictionary_attr": _closed(a.DictionaryAttr),
    "symbol_ref": _closed(a.SymbolRefAttr),
    "flat_symbol_ref": lambda value: isinstance(value, a.SymbolRefAttr) and len(value.path) == 1,
    "dense_array": _closed(a.DenseArrayAttr),
    "dense_elements": _closed(a.DenseElementsAttr),
    "dense_int_elements": _dense_of(t.IntegerType, t.IndexType),
    "dense_float_elements": _dense_of(t.FloatType),
    "dense_resource": _closed(a.DenseResourceAttr),
    "elements": _open(*_ELEMENTS),
    "typed_attr": _open(a.IntegerAttr, a.FloatAttr, a.StringAttr, *_ELEMENTS),
    "affine_map": _closed(AffineMap),
    "integer_set": _closed(IntegerSet),
    "strided_layout": _closed(a.StridedLayoutAttr),
    "layout": _open(AffineMap, a.StridedLayoutAttr),
    "distinct": _closed(a.DistinctAttr),
    "location": _open(a.LocationAttr),
}


def dialect_of(value: Any) -> str:
    if isinstance(value, OPAQUE):
        return value.dialect
    return value.name.partition(".")[0] if isinstance(value, t.DialectType | a.DialectAttr) else "builtin"


def is_named(value: Any, name: str) -> Verdict:
    """Whether it is the dialect type or attribute "dialect.mnemonic"."""
    if isinstance(value, UNKNOWNS):
        return None
    if dialect_of(value) != name.partition(".")[0]:
        return False
    found = _name_of(value)
    return None if found is None else found == name


def _name_of(value: Any) -> str | None:
    if isinstance(value, OPAQUE):
        mnemonic = _MNEMONIC.match(value.body)
        return f"{value.dialect}.{mnemonic[1]}" if mnemonic else None
    return value.name if isinstance(value, t.DialectType | a.DialectAttr) else None


def same(left: Any, right: Any) -> Verdict:
    """Equality, which is unknown where it rests on a part that we could not read."""
    if isinstance(left, UNKNOWNS) or isinstance(right, UNKNOWNS):
        return None
    if left is right:
        return True
    if isinstance(left, OPAQUE) or isinstance(right, OPAQUE):
        # Two spellings may denote one type.
        names = _name_of(left), _name_of(right)
        return None if dialect_of(left) == dialect_of(right) and (None in names or names[0] == names[1]) else False
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and all_hold(map(same, left, right))
    if isinstance(left, Interned) and type(left) is type(right):
        return all_hold(same(getattr(left, field), getattr(right, field)) for field in type(left).fields)
    # A parameter may be held bare or in an attribute.
    return None if isinstance(left, Interned) != isinstance(right, Interned) else bool(left == right)
