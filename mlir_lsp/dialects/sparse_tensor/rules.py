"""Rules for the ops that compute with regions, and for those that reach into a tensor's storage."""

from mlir_lsp.dialects.shared.demands import Demands, all_equal, argument_types, demands, equal, integer, last_op, part
from mlir_lsp.dialects.shared.enums import enum_word
from mlir_lsp.dialects.sparse_tensor.encoding import encoding_of, level_formats
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I1, IntegerType, TensorType, Type, element_or_self

#: For each region, the operands whose types its arguments have.
_FORMULAS = {"binary": ((0, 1), (0,), (1,)), "unary": ((0,), ()), "reduce": ((0, 0),), "select": ((0,),)}


@demands("sparse_tensor", " ".join(_FORMULAS))
def _formulas(op: Operation) -> Demands:
    kind = op.name.partition(".")[2]
    for region, field, inputs in zip(op.regions, op.definition.regions, _FORMULAS[kind], strict=True):
        if last := last_op(region):
            wanted = [op.operands[index].type for index in inputs]
            yield all_equal(f"the arguments of '{field.name}'", argument_types(region), wanted)
            yield last.name == "sparse_tensor.yield", f"'{field.name}' must end with sparse_tensor.yield"
            results = [I1] if kind == "select" else op.result_types
            yield all_equal(f"what '{field.name}' yields", last.operand_types, results)


@demands("sparse_tensor", "convert")
def _convert(op: Operation) -> Demands:
    source, result = op.operands[0].type, op.result.type
    if isinstance(source, TensorType) and isinstance(result, TensorType):
        yield source.rank == result.rank, "has a conversion mismatch in rank"
        for index, (before, after) in enumerate(zip(source.shape, result.shape, strict=True)):
            yield after in (None, before), f"has a conversion mismatch in dimension {index}"


def _stored_as(array: Type, width: int) -> bool:
    element = element_or_self(array)
    return isinstance(element, IntegerType) and element.width == width if width else str(element) == "index"


@demands("sparse_tensor", "positions coordinates")
def _level_array(op: Operation) -> Demands:
    if encoding := encoding_of(op.operands[0].type):
        level, count = integer(op, "level") or 0, len(level_formats(encoding))
        yield 0 <= level < count, f"requested level is out of bounds: {level} is not below {count}"
        kind = op.name.partition(".")[2]
        width = encoding.get("posWidth" if kind == "positions" else "crdWidth")
        yield (
            _stored_as(op.result.type, width),
            f"unexpected type for {kind}: expected {f'i{width}' if width else 'index'}",
        )


@demands("sparse_tensor", "values")
def _values(op: Operation) -> Demands:
    yield equal("element", element_or_self(op.result.type), element_or_self(op.operands[0].type))


@demands("sparse_tensor", "slice.offset slice.stride")
def _slice_dimension(op: Operation) -> Demands:
    source, dimension = op.operands[0].type, integer(op, "dim") or 0
    if isinstance(source, TensorType):
        yield 0 <= dimension < source.rank, f"requested dimension out of bound: {dimension} is not below {source.rank}"


@demands("sparse_tensor", "compress")
def _compress(op: Operation) -> Demands:
    if encoding := encoding_of(op.operand("tensor").type):
        wanted, given = len(level_formats(encoding)) - 1, len(op.operand_group("lvlCoords"))
        yield given == wanted, f"has an incorrect number of coordinates: expected {wanted}, but found {given}"


@demands("sparse_tensor", "crd_translate")
def _translate(op: Operation) -> Demands:
    if layout := part(op.attributes["encoder"], "dimToLvl"):
        ranks = layout.dims, len(layout.results)
        inputs, results = ranks if enum_word(op, "direction") == "dim_to_lvl" else ranks[::-1]
        message = f"Coordinate rank mismatch with encoding: expected {inputs} operands and {results} results"
        yield (len(op.operands), len(op.results)) == (inputs, results), message


@demands("sparse_tensor", "storage_specifier.get storage_specifier.set")
def _specifier_field(op: Operation) -> Demands:
    kind, level = enum_word(op, "specifierKind"), integer(op, "level")
    if kind == "val_mem_sz":
        yield level is None, "redundant level argument for querying value memory size"
    elif kind and (levels := part(part(op.operands[0].type, "encoding"), "lvlTypes")):
        is_slice = part(part(op.operands[0].type, "encoding"), "dimSlices")
        yield is_slice or kind not in ("dim_offset", "dim_stride"), "requested slice data on non-slice tensor"
        yield level is not None, "missing level argument"
        assert level is not None
        yield 0 <= level < len(levels), f"requested level is out of bounds: {level} is not below {len(levels)}"
        yield (
            kind != "pos_mem_sz" or levels[level][0] != "singleton",
            "requested position memory size on a singleton level",
        )


@demands("sparse_tensor", "concatenate")
def _concatenate(op: Operation) -> Demands:
    result, along = op.result.type, integer(op, "dimension") or 0
    inputs = [type_ for type_ in op.operand_types if isinstance(type_, TensorType)]
    yield len(inputs) > 1, "needs at least two tensors to concatenate"
    assert isinstance(result, TensorType)
    yield 0 <= along < result.rank, f"concat-dimension is out of bounds: {along} is not below {result.rank}"
    for index, type_ in enumerate(inputs):
        yield None not in type_.shape, f"input tensor #{index} has dynamic shape"
        yield type_.rank == result.rank, f"input tensor #{index} has a different rank from the result"
    total = sum(type_.shape[along] or 0 for type_ in inputs)
    yield result.shape[along] in (None, total), f"the concatenation dimension of the result should be the sum, {total}"
    for axis, size in enumerate(result.shape):
        sizes = {size, *(type_.shape[axis] for type_ in inputs)} - {None}
        yield axis == along or len(sizes) == 1, f"dimension {axis} should be equal in all inputs and the result"


@demands("sparse_tensor", "sort")
def _sort(op: Operation) -> Demands:
    order = op.attribute("perm_map", AffineMap)
    yield order.is_permutation, f"expected a permutation map, got {order}"
