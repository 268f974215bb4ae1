"""The rules of the affine ops, other than which values are dimensions and symbols."""

from collections.abc import Callable

from mlir_lsp.dialects.affine.loop_syntax import reduction_kinds
from mlir_lsp.dialects.affine.operands import input_count
from mlir_lsp.dialects.shared.accessors import memref_type
from mlir_lsp.dialects.shared.edges import check_branches, check_loop_carried, check_yield
from mlir_lsp.ir import dense
from mlir_lsp.ir.affine import AffineMap, IntegerSet
from mlir_lsp.ir.attributes import DYNAMIC, ArrayAttr, DenseArrayAttr, DenseElementsAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import INDEX, FloatType, IntegerType, Type, VectorType, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.rules import OUTLINED, Findings, context_rule, problem, require, rule
from mlir_lsp.verify.traits import is_foreign

_YIELD = "affine.yield"
_YIELD_PARENTS = ("affine.for", "affine.if", "affine.parallel")


def _check_inputs(op: Operation, form: AffineMap | IntegerSet, count: int, noun: str) -> Problem | None:
    if count == input_count(form):
        return None
    takes = f"{counted(form.dims, 'dimension')} and {counted(form.symbols, 'symbol')}"
    message = f"operand count and {noun} dimension and symbol count must match: it takes {takes}, but gets {count}"
    return problem(op, message, code="arity")


@rule("affine.apply", "affine.min", "affine.max")
def _applied_map(op: Operation) -> Findings:
    map_ = op.attribute("map", AffineMap)
    if op.name == "affine.apply" and len(map_.results) != 1:
        yield f"mapping must produce one value, not {len(map_.results)}"
    yield require(map_.results, "affine map expect at least one result")
    yield _check_inputs(op, map_, len(op.operands), "affine map")


@rule("affine.load", "affine.vector_load", "affine.store", "affine.vector_store", "affine.prefetch")
def _subscripts(op: Operation) -> Findings:
    place = op.operand_slice("memref").start
    map_ = op.attribute("map", AffineMap)
    memref = memref_type(op.operands[place])
    if len(map_.results) != memref.rank:
        counts = f"'{memref}' has rank {memref.rank}, but gets {counted(len(map_.results), 'subscript')}"
        yield problem(op, f"affine map num results must equal memref rank: {counts}", At("operand", place), "arity")
    yield _check_inputs(op, map_, len(op.operands) - place - 1, "affine map")


@rule("affine.load", "affine.store", code="type-relation")
def _element_is_moved(op: Operation) -> Findings:
    memref = memref_type(op.operand("memref"))
    moved = (op.results or op.operands)[0].type
    if may_be_equal(memref.element, moved):
        return
    types = f"'{memref.element}', not '{moved}'"
    if op.results:
        message = f"result type must match element type of memref: {types}"
        yield problem(op, message, At("type", moved), "type-relation", wanted=(memref.element,))
    message = f"value to store must have the same type as memref element type: {types}"
    yield problem(op, message, At("operand", 0), "type-relation")


@rule("affine.vector_load", "affine.vector_store")
def _vector_is_moved(op: Operation) -> Findings:
    element = memref_type(op.operand("memref")).element
    vector = (op.results or op.operands)[0].type
    assert isinstance(vector, VectorType)
    if not may_be_equal(element, vector.element):
        message = f"requires memref and vector types of the same elemental type: '{element}', not '{vector.element}'"
        yield problem(op, message, At("type", vector), "type-relation")


@rule("affine.delinearize_index", "affine.linearize_index")
def _basis(op: Operation) -> Findings:
    basis, splits = op.attribute("static_basis", DenseArrayAttr).values, op.name == "affine.delinearize_index"
    indices = len(op.results if splits else op.operand_group("multi_index"))
    if indices - len(basis) not in (0, 1):
        wanted = (
            "return an index for each basis element and up to one extra index"
            if splits
            else "be passed a basis element for each index except possibly the first"
        )
        yield problem(op, f"should {wanted}: the basis has {len(basis)}, for {indices} indices", code="arity")
    if basis.count(DYNAMIC) != len(op.operand_group("dynamic_basis")):
        yield "mismatch between dynamic and static basis: each dynamic entry needs one operand"
    if splits and any(DYNAMIC < size <= 0 for size in basis):
        yield problem(op, "no basis element may be statically non-positive", At("attribute", "static_basis"))


OUTLINED.update(("affine.for", "affine.if"))


@rule("affine.for")
def _for(op: Operation) -> Findings:
    arguments = op.body.arguments
    if not arguments or arguments[0].type is not INDEX:
        yield "expected body to have a single index argument for the induction variable"
    for side, name in (("lower", "lowerBoundMap"), ("upper", "upperBoundMap")):
        if not op.attribute(name, AffineMap).results:
            yield f"expected {side} bound map to have at least one result"
    first_init = sum(op.attribute(OPERAND_SEGMENTS, DenseArrayAttr).values[:2]) if op.operands else 0
    yield from check_loop_carried(op, first_init, _YIELD)


@rule("affine.if")
def _if(op: Operation) -> Findings:
    yield _check_inputs(op, op.attribute("condition", IntegerSet), len(op.operands), "condition integer set")
    yield from check_branches(op, _YIELD)


def _integers(signedness: str | None) -> Callable[[Type], bool]:
    return lambda type_: isinstance(type_, IntegerType) and signedness in (None, type_.signedness)


#: For each kind of reduction, what it takes. MLIR has no type for the other kinds.
_REDUCIBLE: list[tuple[tuple[str, ...], str, Callable[[Type], bool]]] = [
    (("assign",), "any type", lambda _: True),
    (("addf", "mulf", "maximumf", "minimumf"), "a float", lambda t: isinstance(t, FloatType) or is_foreign(t)),
    (("addi", "muli", "andi", "ori"), "an integer", _integers(None)),
    (("maxs", "mins"), "a signed integer such as si32", _integers("s")),
    (("maxu", "minu"), "an unsigned integer such as ui32", _integers("u")),
]


def _check_reductions(op: Operation) -> Findings:
    kinds = reduction_kinds(op)
    if len(op.attribute("reductions", ArrayAttr).items) != len(op.results):
        yield f"a reduction must be specified for each output: it has {counted(len(op.results), 'result')}"
    if len(kinds) != len(op.results) or not all(kinds):
        yield "invalid reduction attribute"
    for kind, result in zip(kinds, op.result_types, strict=True):
        takes, test = next(((takes, test) for these, takes, test in _REDUCIBLE if kind in these), ("", None))
        if test is None or not test(result):
            why = f"takes {takes}, not '{result}'" if test else "is not supported here"
            yield f'result type cannot match reduction attribute: "{kind}" {why}'


@rule("affine.parallel")
def _parallel(op: Operation) -> Findings:
    groups = {side: op.attribute(f"{side}BoundsGroups", DenseElementsAttr) for side in ("lower", "upper")}
    lower, upper = (sizes.type.count for sizes in groups.values())
    variables, steps = len(op.body.arguments), len(op.attribute("steps", ArrayAttr).items)
    if not variables == lower == upper == steps:
        message = (
            f"the number of region arguments ({variables}) and the number of map groups for lower ({lower}) "
            f"and upper bound ({upper}), and the number of steps ({steps}) must all match"
        )
        yield problem(op, message, code="arity")
    for side, attribute in groups.items():
        sizes = dense.elements(attribute)
        if any(size <= 0 for size in sizes):
            yield f"expected {side} bound map to have at least one result"
        if sum(sizes) != len(op.attribute(f"{side}BoundsMap", AffineMap).results):
            yield f"expected {side} bounds map to have {sum(sizes)} results"
    yield from _check_reductions(op)
    yield check_yield(op, op.regions[0], _YIELD)


@context_rule(_YIELD, code="wrong-parent")
def _yield_has_its_parent(op: Operation, context: Context) -> Findings:
    parent = op.parent_op
    if parent is not None and parent.name not in _YIELD_PARENTS and context.parent() is not None:
        yield f"only terminates affine.if/for/parallel regions, but it is in '{parent.name}'"
