"""Rules for the ops that compute with regions, and for those that reach into a tensor's storage."""

from mlir_lsp.dialects.shared.accessors import argument_types, integer, last_op, named, part
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import all_equal, equal, has_readable_types
from mlir_lsp.dialects.sparse_tensor.encoding import encoding_of, level_formats
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I1, IntegerType, TensorType, Type, element_or_self
from mlir_lsp.verify.rules import Findings, require, rule

#: For each region, the operands whose types its arguments have.
_FORMULAS = {"binary": ((0, 1), (0,), (1,)), "unary": ((0,), ()), "reduce": ((0, 0),), "select": ((0,),)}


@rule(*named("sparse_tensor", " ".join(_FORMULAS)), when=has_readable_types)
def _formulas(op: Operation) -> Findings:
    kind = op.name.partition(".")[2]
    for region, field, inputs in zip(op.regions, op.definition.regions, _FORMULAS[kind], strict=True):
        if last := last_op(region):
            wanted = [op.operands[index].type for index in inputs]
            yield all_equal(f"the arguments of '{field.name}'", argument_types(region), wanted)
            yield require(last.name == "sparse_tensor.yield", f"'{field.name}' must end with sparse_tensor.yield")
            results = [I1] if kind == "select" else op.result_types
            yield all_equal(f"what '{field.name}' yields", last.operand_types, results)


@rule("sparse_tensor.convert", when=has_readable_types)
def _convert(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    if isinstance(source, TensorType) and isinstance(result, TensorType):
        yield require(source.rank == result.rank, "has a conversion mismatch in rank")
        for index, (before, after) in enumerate(zip(source.shape, result.shape, strict=True)):
            yield require(after in (None, before), f"has a conversion mismatch in dimension {index}")


def _stored_as(array: Type, width: int) -> bool:
    element = element_or_self(array)
    return isinstance(element, IntegerType) and element.width == width if width else str(element) == "index"


@rule("sparse_tensor.positions", "sparse_tensor.coordinates", when=has_readable_types)
def _level_array(op: Operation) -> Findings:
    if encoding := encoding_of(op.operands[0].type):
        level, count = integer(op, "level") or 0, len(level_formats(encoding))
        yield require(0 <= level < count, f"requested level is out of bounds: {level} is not below {count}")
        kind = op.name.partition(".")[2]
        width = encoding.get("posWidth" if kind == "positions" else "crdWidth")
        if not _stored_as(op.result.type, width):
            yield f"unexpected type for {kind}: expected {f'i{width}' if width else 'index'}"


@rule("sparse_tensor.values", when=has_readable_types)
def _values(op: Operation) -> Findings:
    yield equal("element", element_or_self(op.result.type), element_or_self(op.operands[0].type))


@rule("sparse_tensor.slice.offset", "sparse_tensor.slice.stride", when=has_readable_types)
def _slice_dimension(op: Operation) -> Findings:
    source, dimension = op.operands[0].type, integer(op, "dim") or 0
    if isinstance(source, TensorType) and not 0 <= dimension < source.rank:
        yield f"requested dimension out of bound: {dimension} is not below {source.rank}"


@rule("sparse_tensor.compress", when=has_readable_types)
def _compress(op: Operation) -> Findings:
    if encoding := encoding_of(op.operand("tensor").type):
        wanted, given = len(level_formats(encoding)) - 1, len(op.operand_group("lvlCoords"))
        yield require(given == wanted, f"has an incorrect number of coordinates: expected {wanted}, but found {given}")


@rule("sparse_tensor.crd_translate", when=has_readable_types)
def _translate(op: Operation) -> Findings:
    if layout := part(op.attributes["encoder"], "dimToLvl"):
        ranks = layout.dims, len(layout.results)
        inputs, results = ranks if case_of(op, "direction") == "dim_to_lvl" else ranks[::-1]
        message = f"Coordinate rank mismatch with encoding: expected {inputs} operands and {results} results"
        yield require((len(op.operands), len(op.results)) == (inputs, results), message)


@rule("sparse_tensor.storage_specifier.get", "sparse_tensor.storage_specifier.set", when=has_readable_types)
def _specifier_field(op: Operation) -> Findings:
    kind, level = case_of(op, "specifierKind"), integer(op, "level")
    if kind == "val_mem_sz":
        yield require(level is None, "redundant level argument for querying value memory size")
    elif kind and (levels := part(part(op.operands[0].type, "encoding"), "lvlTypes")):
        is_slice = part(part(op.operands[0].type, "encoding"), "dimSlices")
        yield require(is_slice or kind not in ("dim_offset", "dim_stride"), "requested slice data on non-slice tensor")
        yield require(level is not None, "missing level argument")
        assert level is not None
        yield require(0 <= level < len(levels), f"requested level is out of bounds: {level} is not below {len(levels)}")
        if kind == "pos_mem_sz" and levels[level][0] == "singleton":
            yield "requested position memory size on a singleton level"


@rule("sparse_tensor.concatenate", when=has_readable_types)
def _concatenate(op: Operation) -> Findings:
    result, along = op.result.type, integer(op, "dimension") or 0
    inputs = [type_ for type_ in op.operand_types if isinstance(type_, TensorType)]
    yield require(len(inputs) > 1, "needs at least two tensors to concatenate")
    assert isinstance(result, TensorType)
    yield require(0 <= along < result.rank, f"concat-dimension is out of bounds: {along} is not below {result.rank}")
    for index, type_ in enumerate(inputs):
        yield require(None not in type_.shape, f"input tensor #{index} has dynamic shape")
        yield require(type_.rank == result.rank, f"input tensor #{index} has a different rank from the result")
    total = sum(type_.shape[along] or 0 for type_ in inputs)
    if result.shape[along] not in (None, total):
        yield f"the concatenation dimension of the result should be the sum, {total}"
    for axis, size in enumerate(result.shape):
        sizes = {size, *(type_.shape[axis] for type_ in inputs)} - {None}
        if axis != along and len(sizes) != 1:
            yield f"dimension {axis} should be equal in all inputs and the result"


@rule("sparse_tensor.sort", when=has_readable_types)
def _sort(op: Operation) -> Findings:
    order = op.attribute("perm_map", AffineMap)
    yield require(order.is_permutation, f"expected a permutation map, got {order}")
