"""Rules for MLIR's native traits, most of which relate an op's types."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from mlir_lsp.ir import types as t
from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import OpaqueType, RankedType, ShapedType, Type, VectorType, element_or_self, may_be_equal
from mlir_lsp.verify.rules import Findings, require, rule

_TENSORS = (t.TensorType, t.UnrankedTensorType)


def is_foreign(type_: Type) -> bool:
    """Whether this is a dialect's type. For all we know, such a type may be shaped or implement any interface."""
    return isinstance(type_, OpaqueType | t.DialectType)


def compatible_sizes(sizes: Sequence[int | None]) -> bool:
    return len(set(sizes) - {None}) <= 1


def compatible_shapes(types: Sequence[Type]) -> bool:
    """Whether the types are all scalars, or all shaped with ranks and static sizes that agree."""
    types = [type_ for type_ in types if not is_foreign(type_)]
    shaped = [type_ for type_ in types if isinstance(type_, ShapedType)]
    if shaped and len(shaped) < len(types):
        return False
    if len({isinstance(type_, VectorType) and bool(type_.scalable) for type_ in shaped}) > 1:
        return False
    shapes = [type_.shape for type_ in shaped if isinstance(type_, RankedType)]
    return len(set(map(len, shapes))) <= 1 and all(map(compatible_sizes, zip(*shapes, strict=True)))


def same_elements(types: Sequence[Type]) -> bool:
    if any(isinstance(type_, ShapedType) for type_ in types):
        types = [type_ for type_ in types if not is_foreign(type_)]
    return all(may_be_equal(element_or_self(types[0]), element_or_self(other)) for other in types[1:])


def _compatible_types(types: Sequence[Type]) -> bool:
    if len(set(types)) <= 1:
        return True
    encodings = {type_.encoding for type_ in types if isinstance(type_, t.TensorType)}
    return same_elements(types) and compatible_shapes(types) and (len(encodings) <= 1 or None not in encodings)


def _same_types(types: Sequence[Type]) -> bool:
    return all(may_be_equal(types[0], other) for other in types[1:])


def _same_ranks(types: Sequence[Type]) -> bool:
    return len({type_.rank for type_ in types if isinstance(type_, RankedType)}) <= 1


def _all(test: Callable[[Type], bool]) -> Callable[[Sequence[Type]], bool]:
    return lambda types: all(is_foreign(type_) or test(element_or_self(type_)) for type_ in types)


def _is_integer(type_: Type) -> bool:
    return type_ is t.INDEX or (isinstance(type_, t.IntegerType) and not type_.signedness)


_FOR_ALL = "for all operands and results"
#: For each trait: whether it covers the operands, whether it covers the results, its test, and what it requires.
_TYPE_TRAITS: dict[str, tuple[bool, bool, Callable[[Sequence[Type]], bool], str]] = {
    "SameOperandsAndResultType": (True, True, _compatible_types, f"the same type {_FOR_ALL}"),
    "SameTypeOperands": (True, False, _same_types, "all operands to have the same type"),
    "SameOperandsShape": (True, False, compatible_shapes, "the same shape for all operands"),
    "SameOperandsAndResultShape": (True, True, compatible_shapes, f"the same shape {_FOR_ALL}"),
    "SameOperandsElementType": (True, False, same_elements, "the same element type for all operands"),
    "SameOperandsAndResultElementType": (True, True, same_elements, f"the same element type {_FOR_ALL}"),
    "SameOperandsAndResultRank": (True, True, _same_ranks, "operands and results to have matching ranks"),
    "OperandsAreFloatLike": (True, False, _all(lambda e: isinstance(e, t.FloatType)), "a float type"),
    "OperandsAreSignlessIntegerLike": (True, False, _all(_is_integer), "an integer or index type"),
    "ResultsAreBoolLike": (False, True, _all(lambda e: e is t.I1), "a bool result type"),
    "ResultsAreFloatLike": (False, True, _all(lambda e: isinstance(e, t.FloatType)), "a floating point type"),
    "ResultsAreSignlessIntegerLike": (False, True, _all(_is_integer), "an integer or index type"),
}


def _register(trait: str, operands: bool, results: bool, test: Callable[[Sequence[Type]], bool], needs: str) -> None:
    @rule(trait, code="type-relation")
    def check(op: Operation) -> Findings:
        if not test((op.operand_types if operands else ()) + (op.result_types if results else ())):
            yield f"requires {needs}"


for _trait, _entry in _TYPE_TRAITS.items():
    _register(_trait, *_entry)


@rule("Elementwise", code="type-relation")
def elementwise(op: Operation) -> Findings:
    operands = [type_ for type_ in op.operand_types if isinstance(type_, (VectorType, *_TENSORS))]
    results = [type_ for type_ in op.result_types if isinstance(type_, (VectorType, *_TENSORS))]
    if (not operands and not results) or any(map(is_foreign, op.operand_types + op.result_types)):
        return
    yield require(operands, "if a result is non-scalar, then at least one operand must be non-scalar")
    if not results or len(results) != len(op.results):
        yield "if an operand is non-scalar, then all results must be non-scalar"
    shaped = operands + results
    if len(set(map(type, shaped))) > 1 or not compatible_shapes(shaped):
        yield "all non-scalar operands/results must have the same shape and base type"


@rule("ResultsBroadcastableShape", code="type-relation")
def broadcastable(op: Operation) -> Findings:
    everything = op.operand_types + op.result_types
    if any(isinstance(x, VectorType) for x in everything) and any(isinstance(x, _TENSORS) for x in everything):
        yield "cannot broadcast vector with tensor"
    shapes = [type_.shape[::-1] for type_ in op.operand_types if isinstance(type_, RankedType)]
    wanted: list[int | None] = []
    for sizes in zip_longest(*shapes, fillvalue=1):
        large = set(sizes) - {1, None}
        yield require(len(large) <= 1, "operands don't have broadcast-compatible shapes")
        wanted.insert(0, large.pop() if large else None if None in sizes else 1)
    for result in op.result_types if shapes else ():
        if isinstance(result, RankedType):
            tail = result.shape[max(0, result.rank - len(wanted)) :]
            if len(tail) != len(wanted) or not all(map(compatible_sizes, zip(tail, wanted, strict=True))):
                yield f"result type '{result}' is not broadcast compatible with the operands' shapes"


@rule("NoRegionArguments")
def no_region_arguments(op: Operation) -> Findings:
    if any(region.blocks and region.blocks[0].arguments for region in op.regions):
        yield "region should have no arguments"


@rule("SymbolTable", code="arity")
def one_block(op: Operation) -> Findings:
    whole = len(op.regions) == 1 and len(op.regions[0].blocks) == 1
    yield require(whole, "is a symbol table, so it must have exactly one region with one block")


@rule("SymbolOpInterface")
def visibility(op: Operation) -> Findings:
    found = op.attributes.get("sym_visibility")
    if found is None or (op.name == "builtin.module" and op.symbol_name is None):
        return
    if not isinstance(found, StringAttr) or found.value not in ("public", "private", "nested"):
        yield f'visibility expected to be one of ["public", "private", "nested"], but got {found}'
