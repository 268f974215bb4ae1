"""What MLIR's C++ classes, methods and functions mean, as terms. To understand one more, add a line here."""

from collections.abc import Callable
from functools import partial

from mlir_lsp.schema.terms import Term
from mlir_lsp.tablegen.ods.terms import all_of, any_of, apply, head, is_a, is_float, is_integer, is_type, negation

Meaning = Callable[..., Term]

I1: Term = ["make_integer", 1]

_SMALL_FLOATS = "4E2M1FN 6E2M3FN 6E3M2FN 8E3M4 8E4M3 8E4M3FN 8E4M3FNUZ 8E4M3B11FNUZ 8E5M2 8E5M2FNUZ 8E8M0FNU"
FLOATS = {
    "BFloat16Type": "bf16",
    "FloatTF32Type": "tf32",
    **{f"Float{name}Type": f"f{name}" for name in (16, 32, 64, 80, 128, *_SMALL_FLOATS.split())},
}
#: The floats that have methods such as `isF32` and `getF32Type`.
_NAMED_FLOATS = ("bf16", "f16", "tf32", "f32", "f64", "f80", "f128")

_KINDS = {
    "IndexType": "index",
    "FloatType": "float",
    "NoneType": "none",
    "ComplexType": "complex",
    "TupleType": "tuple",
    "FunctionType": "function",
    "VectorType": "vector",
    "FixedVectorType": "fixed_vector",
    "ScalableVectorType": "scalable_vector",
    "TensorType": "tensor",
    "RankedTensorType": "ranked_tensor",
    "UnrankedTensorType": "unranked_tensor",
    "BaseMemRefType": "any_memref",
    "MemRefType": "memref",
    "UnrankedMemRefType": "unranked_memref",
    "ShapedType": "shaped",
    "ValueSemantics": "value_container",
    "IntegerAttr": "integer_attr",
    "BoolAttr": "bool_attr",
    "FloatAttr": "float_attr",
    "StringAttr": "string_attr",
    "TypeAttr": "type_attr",
    "UnitAttr": "unit_attr",
    "ArrayAttr": "array_attr",
    "DictionaryAttr": "dictionary_attr",
    "SymbolRefAttr": "symbol_ref",
    "FlatSymbolRefAttr": "flat_symbol_ref",
    "DenseArrayAttr": "dense_array",
    "DenseElementsAttr": "dense_elements",
    "DenseIntElementsAttr": "dense_int_elements",
    "DenseFPElementsAttr": "dense_float_elements",
    "DenseResourceElementsAttr": "dense_resource",
    "ElementsAttr": "elements",
    "TypedAttr": "typed_attr",
    "AffineMapAttr": "affine_map",
    "IntegerSetAttr": "integer_set",
    "StridedLayoutAttr": "strided_layout",
    "MemRefLayoutAttrInterface": "layout",
    "DistinctAttr": "distinct",
    "LocationAttr": "location",
}

#: The element type of each class of dense array.
DENSE_ARRAYS = {
    "DenseBoolArrayAttr": "i1",
    **{f"Dense{name.upper()}ArrayAttr": name for name in ("i8", "i16", "i32", "i64", "f32", "f64")},
}

#: Interfaces and traits that no builtin type or attribute has, and that only a definition's own traits confer.
DECLARED_INTERFACES = {
    "TransformHandleTypeInterface",
    "TransformParamTypeInterface",
    "TransformValueHandleTypeInterface",
    "DeviceMappingAttrInterface",
    "DeviceMaskingAttrInterface",
    "PoisonAttrInterface",
    "OffloadingTranslationAttrTrait",
    "TargetAttrInterface",
    "PointerElementTypeInterface",
}


def _is_dense_array(value: Term, name: str) -> Term:
    element = apply("element", value)
    test = is_float(element, name) if name[0] == "f" else is_integer(element, "", int(name[1:]))
    return all_of(is_a(value, "dense_array"), test)


def _kind(kind: str) -> Meaning:
    return lambda value: is_a(value, kind)


def _float(name: str) -> Meaning:
    return lambda value: is_float(value, name)


def _function(name: str) -> Meaning:
    return lambda value: apply(name, value)


def _integer(signedness: str) -> Meaning:
    return lambda value, width=0: is_integer(value, signedness, width)


def _in_dialect(dialect: str) -> Meaning:
    return lambda value: apply("in_dialect", value, dialect)


#: `isa<Class>(value)`, by qualified name.
CLASSES: dict[str, Meaning] = {
    **{f"mlir::{name}": _kind(kind) for name, kind in _KINDS.items()},
    **{f"mlir::{name}": _float(float_) for name, float_ in FLOATS.items()},
    **{f"mlir::{name}": partial(_is_dense_array, name=element) for name, element in DENSE_ARRAYS.items()},
    "mlir::IntegerType": is_integer,
    "mlir::Type": lambda _value: True,
    "mlir::Attribute": lambda _value: True,
    "mlir::PtrLikeTypeInterface": lambda value: any_of(
        is_a(value, "any_memref"), is_type(value, "ptr.ptr"), all_of(is_a(value, "foreign"), None)
    ),
    "mlir::quant::QuantizedType": _in_dialect("quant"),
    "mlir::pdl::PDLType": _in_dialect("pdl"),
}


def _bits(view: str) -> Meaning:
    """A method of the APInt in an IntegerAttr."""
    return lambda number: apply(view, number[1]) if head(number) == "value" else None


def _compared(symbol: str, bound: int) -> Meaning:
    return lambda number: apply(symbol, _bits("signed")(number), bound)


def _clone(shaped: Term, element: Term) -> Term:
    return apply("with_element", shaped, element) if head(element).startswith("make_") else None


METHODS: dict[str, Meaning] = {
    "isInteger": _integer("any"),
    "isSignlessInteger": _integer(""),
    "isSignedInteger": _integer("s"),
    "isUnsignedInteger": _integer("u"),
    "isSignless": _integer(""),
    "isIndex": _kind("index"),
    "isFloat": _kind("float"),
    **{f"is{name.upper()}": _float(name) for name in _NAMED_FLOATS},
    "isIntOrIndex": lambda value: any_of(is_integer(value), is_a(value, "index")),
    "isIntOrFloat": lambda value: any_of(is_integer(value), is_a(value, "float")),
    "isIntOrIndexOrFloat": lambda value: any_of(is_integer(value), is_a(value, "index", "float")),
    "isSignlessIntOrIndex": lambda value: any_of(is_integer(value, ""), is_a(value, "index")),
    "isSignlessIntOrFloat": lambda value: any_of(is_integer(value, ""), is_a(value, "float")),
    "isSignlessIntOrIndexOrFloat": lambda value: any_of(is_integer(value, ""), is_a(value, "index", "float")),
    "getWidth": _function("width"),
    "getIntOrFloatBitWidth": _function("width"),
    # Shaped types.
    "hasRank": _kind("ranked"),
    "hasStaticShape": _kind("static"),
    "isScalable": _kind("scalable_vector"),
    "isStrided": _function("is_strided"),
    "getElementType": _function("element"),
    "getElementTypeBitWidth": lambda shaped: apply("width", apply("element", shaped)),
    "getShape": _function("shape"),
    "getRank": _function("rank"),
    "getNumElements": _function("count"),
    "getDimSize": lambda shaped, index: apply("item", apply("shape", shaped), index),
    "getScalableDims": _function("scalable"),
    "allDimsScalable": lambda vector: apply("all", apply("scalable", vector), ["self"]),
    "clone": _clone,
    "cloneWith": lambda shaped, shape, element: _clone(shaped, element) if shape == ["list"] else None,
    "setElementType": _clone,
    "setShape": lambda vector, shape: apply("make_vector", shape, apply("element", vector)),
    "setDim": lambda vector, index, size: apply("with_size", vector, index, size),
    "dropDim": lambda vector, index: apply("without_dimension", vector, index),
    "scaleElementBitwidth": lambda vector, factor: apply("widened", vector, factor),
    "getInputs": _function("inputs"),
    "getResults": _function("results"),
    "getNumInputs": lambda function: apply("size", apply("inputs", function)),
    "getNumResults": lambda function: apply("size", apply("results", function)),
    "getTypes": _function("members"),
    "getTypeID": _function("kind"),
    # Attributes.
    "getType": _function("type"),
    "getValue": _function("value"),
    "asArrayRef": _function("value"),
    "getInt": _function("signed"),
    "getSInt": _function("signed"),
    "getUInt": _function("unsigned"),
    "getSExtValue": _bits("signed"),
    "getZExtValue": _bits("unsigned"),
    "eq": lambda number, other: apply("==", _bits("unsigned")(number), other),
    "isNegative": _compared("<", 0),
    "isNonNegative": _compared(">=", 0),
    "isStrictlyPositive": _compared(">", 0),
    "isZero": _compared("==", 0),
    "isPowerOf2": lambda number: apply("power_of_two", _bits("unsigned")(number)),
    # Lists.
    "size": _function("size"),
    "empty": lambda items: apply("==", apply("size", items), 0),
    "front": lambda items: apply("item", items, 0),
    "back": lambda items: apply("item", items, -1),
    "drop_front": _function("drop_first"),
    "drop_back": _function("drop_last"),
}

#: Methods of `$_builder`.
BUILDERS: dict[str, Meaning] = {
    "getIntegerType": lambda width, *signed: apply("make_integer", width, *("s" if x else "u" for x in signed)),
    **{f"getI{width}Type": partial(apply, "make_integer", width) for width in (1, 2, 4, 8, 16, 32, 64)},
    **{f"get{name.upper()}Type": partial(apply, "make_float", name) for name in _NAMED_FLOATS},
    "getIndexType": lambda: ["make_index"],
    "getNoneType": lambda: ["make_none"],
}

#: `Class::get(...)`, without the context.
CONSTRUCTORS: dict[str, Meaning] = {
    **{f"mlir::{name}": partial(apply, "make_float", float_) for name, float_ in FLOATS.items()},
    "mlir::IntegerType": _function("make_integer"),
    "mlir::IndexType": lambda: ["make_index"],
    "mlir::NoneType": lambda: ["make_none"],
    "mlir::ComplexType": _function("make_complex"),
    "mlir::VectorType": lambda shape, element, *scalable: apply("make_vector", shape, element, *scalable),
}

_LLVM_FLOATS = ("bf16", "f16", "f32", "f64", "f80", "f128")


def _is_llvm_scalar(value: Term) -> Term:
    return any_of(is_integer(value, ""), is_float(value, *_LLVM_FLOATS))


def _is_flat_vector(value: Term) -> Term:
    return all_of(is_a(value, "vector"), apply("==", apply("rank", value), 1))


def _is_llvm_type(value: Term) -> Term:
    return any_of(
        _is_llvm_scalar(value), _is_flat_vector(value), apply("in_dialect", value, "llvm"), is_type(value, "ptr.ptr")
    )


def _is_llvm_vector(value: Term) -> Term:
    element = apply("element", value)
    return all_of(_is_flat_vector(value), any_of(_is_llvm_scalar(element), is_type(element, "llvm.ptr", "ptr.ptr")))


def _is_emitc_integer(value: Term) -> Term:
    return any_of(*(is_integer(value, "any", width) for width in (1, 8, 16, 32, 64)))


def _is_emitc_float(value: Term) -> Term:
    return is_float(value, "f16", "bf16", "f32", "f64")


def _is_emitc_index(value: Term) -> Term:
    opaque = is_type(value, "emitc.opaque", "emitc.size_t", "emitc.ssize_t", "emitc.ptrdiff_t")
    return any_of(_is_emitc_integer(value), is_a(value, "index"), opaque)


def _is_emitc_type(value: Term) -> Term:
    holder = any_of(is_type(value, "emitc.ptr", "emitc.array"), is_a(value, "tuple"))
    static_tensor = all_of(is_a(value, "tensor"), is_a(value, "static"))
    return any_of(_is_emitc_index(value), _is_emitc_float(value), all_of(any_of(holder, static_tensor), None))


def _llvm_struct(members: Term) -> Term:
    return apply("make_type", "llvm.struct", "body", members)


def _pdl_values_like(type_: Term) -> Term:
    value = ["make_type", "pdl.value"]
    return apply("if", is_type(type_, "pdl.range"), ["make_type", "pdl.range", "elementType", value], value)


#: By name without the `mlir::`, `llvm::` or `std::` before it.
FUNCTIONS: dict[str, Meaning] = {
    "getElementTypeOrSelf": _function("element_or_self"),
    "getI1SameShape": lambda type_: apply("shaped_like", type_, I1),
    "getUnaryOpResultType": lambda type_: apply("shaped_like", type_, I1),
    "getValAndBoolStructType": lambda type_: _llvm_struct(apply("list", type_, I1)),
    "getGetValueTypeOpValueType": _pdl_values_like,
    "LLVM::LLVMStructType::getLiteral": _llvm_struct,
    **dict.fromkeys(("VectorType", "VectorType::Builder", "ArrayRef", "static_cast"), lambda value: value),
    "SmallVector": lambda count, item: apply("repeat", count, item),
    "APInt": lambda width, number: number % (1 << width) if isinstance(number, int) and width in range(129) else None,
    "equal": lambda left, right: apply("==", left, right),
    "is_contained": lambda items, item: apply("in", item, items),
    "is_sorted": _function("sorted"),
    "isPowerOf2_32": _function("power_of_two"),
    "isPowerOf2_64": _function("power_of_two"),
    "hasNItems": lambda items, count: apply("==", apply("size", items), count),
    "hasNItemsOrMore": lambda items, count: apply(">=", apply("size", items), count),
    "hasNItemsOrLess": lambda items, count: apply("<=", apply("size", items), count),
    "LLVM::isCompatibleOuterType": _is_llvm_type,
    "LLVM::isCompatibleType": lambda value: all_of(_is_llvm_type(value), None),
    "LLVM::isCompatibleVectorType": _is_llvm_vector,
    "LLVM::isCompatibleFloatingPointType": lambda value: any_of(
        is_float(value, *_LLVM_FLOATS), is_type(value, "llvm.ppc_fp128")
    ),
    "LLVM::isLoadableType": lambda value: any_of(
        all_of(_is_llvm_type(value), negation(is_type(value, "llvm.void", "llvm.func"))),
        all_of(is_a(value, "foreign"), negation(apply("in_dialect", value, "llvm")), None),
    ),
    "LLVM::isScalableVectorType": _kind("scalable_vector"),
    "LLVM::getVectorNumElements": _function("count"),
    "emitc::isSupportedEmitCType": _is_emitc_type,
    "emitc::isSupportedIntegerType": _is_emitc_integer,
    "emitc::isSupportedFloatType": _is_emitc_float,
    "emitc::isIntegerIndexOrOpaqueType": _is_emitc_index,
    "smt::isAnySMTValueType": _in_dialect("smt"),
    "smt::isAnyNonFuncSMTValueType": lambda value: all_of(
        apply("in_dialect", value, "smt"), negation(is_type(value, "smt.func"))
    ),
    "sparse_tensor::getSparseTensorEncoding": _kind("sparse_tensor"),
    "tosa::isa_tosa_shape_type": lambda value: is_type(value, "tosa.shape"),
}
