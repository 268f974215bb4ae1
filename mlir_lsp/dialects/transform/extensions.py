"""Rules of single transform ops, from the core and from the smaller extensions."""

from mlir_lsp.dialects.shared.accessors import integers, is_a
from mlir_lsp.dialects.transform.handles import PARAMETERS, first_of_other_kind, may_be
from mlir_lsp.dialects.transform.sequences import check_yield
from mlir_lsp.dialects.transform.syntax import option_indices
from mlir_lsp.ir.attributes import TRUE, ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import I64, DialectType, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_attribute

_COPIES = ("memref.copy", "linalg.copy")
_MATERIALIZE = "bufferization.materialize_in_destination"
#: String attributes that name one of a few ops.
_CHOICES: dict[str, dict[str, tuple[str, ...]]] = {
    "transform.bufferization.one_shot_bufferize": {"memcpy_op": _COPIES},
    "transform.structured.bufferize_to_allocation": {
        "memcpy_op": (_MATERIALIZE, *_COPIES),
        "alloc_op": ("memref.alloc", "memref.alloca"),
    },
    "transform.structured.pad": {"copy_back_op": (_MATERIALIZE, "linalg.copy", "none")},
}


@rule(*_CHOICES)
def _choices(op: Operation) -> Findings:
    for name, choices in _CHOICES[op.name].items():
        if (chosen := op.optional_attribute(name, StringAttr)) and chosen.value not in choices:
            yield wrong_attribute(op, name, f"unsupported {name} {chosen}: expected one of {', '.join(choices)}")


@rule("ParamProducerTransformOpTrait", code="result-type")
def _parameter_producer(op: Operation) -> Findings:
    for type_ in op.result_types:
        if not may_be(type_, PARAMETERS):
            yield f"expects result types to implement {PARAMETERS}, which '{type_}' does not"


@rule("transform.num_associations", code="result-type")
def _num_associations(op: Operation) -> Findings:
    result = op.result.type
    is_typed = is_a(result, "transform.affine_map", "transform.param", "transform.type")
    if is_typed and result is not DialectType("transform.param", (("type", I64),)):
        yield f"expected the type of the parameter attribute ('i64') to match the parameter type, got '{result}'"


@rule("transform.split_handle")
def _split_handle(op: Operation) -> Findings:
    overflow = op.optional_attribute("overflow_result", IntegerAttr)
    if overflow and not 0 <= overflow.value < len(op.results):
        message = f"overflow_result is not a valid result index: {overflow.value}"
        yield problem(op, message, At("attribute", "overflow_result"))
    if (index := first_of_other_kind(op.operand_types * len(op.results), op.result_types)) is not None:
        message = "expects result types to implement the same transform interface as the operand type"
        yield problem(op, message, At("type", op.result_types[index]), "result-type")


@rule("transform.apply_registered_pass")
def _pass_options(op: Operation) -> Findings:
    options, count = op.optional_attribute("options", DictionaryAttr), len(op.operands) - 1
    used = [index for _, option in (options.entries if options else ()) for index in option_indices(option)]
    for position, index in enumerate(used):
        if not 0 <= index < count:
            yield f"dynamic option index {index} is out of bounds for the number of dynamic options: {count}"
        if index in used[:position]:
            yield f"dynamic option index {index} is already used in options"
    if len(used) < count:
        yield "a param operand does not have a corresponding param_operand attr in the options dict"


@rule("transform.affine.simplify_bounded_affine_ops", code="arity")
def _bounds(op: Operation) -> Findings:
    for side in ("lower", "upper"):
        if (got := len(integers(op, f"{side}_bounds"))) != len(op.operands) - 1:
            yield f"incorrect number of {side} bounds, expected {len(op.operands) - 1} but found {got}"


@rule("transform.bufferization.one_shot_bufferize")
def _one_shot_bufferize(op: Operation) -> Findings:
    for name in ("print_conflicts", "dump_alias_sets"):
        if op.attributes.get(name) is TRUE and op.attributes.get("test_analysis_only") is not TRUE:
            yield problem(op, f"'{name}' requires 'test_analysis_only'", At("attribute", name))


@rule("transform.gpu.map_forall_to_blocks", code="attribute-constraint")
def _grid(op: Operation) -> Findings:
    if (got := len(integers(op, "grid_dims"))) not in (0, 3):
        yield f"transform requires empty or size-3 grid_dims, got {got}"


@rule("transform.tune.knob", code="attribute-constraint")
def _knob(op: Operation) -> Findings:
    selected, options = op.attributes.get("selected"), op.optional_attribute("options", ArrayAttr)
    if selected and options and not any(may_be_equal(selected, option) for option in options.items):
        yield f"provided `selected` attribute is not an element of `options`: {selected}"


@rule("transform.tune.alternatives")
def _tuned_alternatives(op: Operation) -> Findings:
    yield from (check_yield(op, block, op.result_types) for region in op.regions for block in region.blocks)
    selected = op.optional_attribute("selected_region_attr", IntegerAttr)
    if selected and not 0 <= selected.value < len(op.regions):
        yield f"'selected_region' is {selected.value}, while op has only {len(op.regions)} regions"
