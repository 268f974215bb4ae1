"""The bodies that the syntax leaves out. The editor checks one for each mix of element types; copies get their own."""

from functools import cache, lru_cache, partial

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.dialects.linalg.contractions import is_multiply_add
from mlir_lsp.dialects.linalg.indexing import scalar_of
from mlir_lsp.dialects.linalg.named import ELEMENTWISE, FORMULAS, NAMED, Formula, Named
from mlir_lsp.dialects.linalg.scalars import Scalars, Unbuildable
from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DialectAttr, DictionaryAttr, StringAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import Type, may_be_equal
from mlir_lsp.syntax.hooks import implies_regions
from mlir_lsp.verify.definition import check_definition
from mlir_lsp.verify.rules import run_rules
from mlir_lsp.verify.verifier import plan_for

#: Holds the `{ arith.addf }` of a map or a reduce, as its name and attributes, until the body is built.
PAYLOAD = "{payload}"
WITH_PAYLOAD = ("linalg.map", "linalg.reduce")

_UNSIGNED = DialectAttr("linalg.type_fn", (("value", 1),))


def payload(name: str, attributes: dict[str, Attribute]) -> Attribute:
    return ArrayAttr((StringAttr(name), DictionaryAttr.of(attributes)))


def payload_operands(op_name: str, arguments: list[Value]) -> list[Value]:
    """A reduce's payload takes the accumulator first; a map's does without."""
    return arguments[-1:] + arguments[:-1] if op_name == "linalg.reduce" else arguments[:-1]


def recipe(op: Operation) -> Named:
    """For an op that has no body, or could do without."""
    name = op.definition.name
    if name == "linalg.elementwise":
        return _elementwise_kinds()[op.attribute("kind", DialectAttr).get("value")]
    if name in WITH_PAYLOAD:
        return Named(len(op.operands) - 1, _payload_formula(name, op.attribute(PAYLOAD, ArrayAttr)))
    return NAMED.get(name) or FORMULAS[name]


@cache
def _elementwise_kinds() -> dict[int, Named]:
    return {case.get("value"): ELEMENTWISE[name] for name, case in enum_cases("linalg.elementwise_kind").items()}


@lru_cache(maxsize=256)
def _payload_formula(op_name: str, held: ArrayAttr) -> Formula:
    name, attributes = held.items
    assert isinstance(name, StringAttr) and isinstance(attributes, DictionaryAttr)
    return partial(_apply_payload, op_name, name, attributes)


def _apply_payload(op_name: str, name: StringAttr, attributes: DictionaryAttr, s: Scalars, *arguments: Value) -> Value:
    result = s.emit(name.value, arguments[-1].type, *payload_operands(op_name, list(arguments)))
    s.block.ops[-1].attributes.update(attributes.entries)
    return result


def _ingredients(op: Operation, named: Named) -> tuple[Formula, tuple[Type, ...], bool]:
    is_unsigned = op.attributes.get("cast") is _UNSIGNED if named.is_unsigned is None else named.is_unsigned
    return named.formula, tuple([scalar_of(value.type) for value in op.operands]), is_unsigned


def _build(formula: Formula, types: tuple[Type, ...], is_unsigned: bool) -> Block:
    block = Block(types)
    result = formula(Scalars(block, is_unsigned), *block.arguments)
    terminator = bundled_registry().op("linalg.yield")
    assert terminator is not None
    block.append(Operation.create(terminator, [result]))
    return block


def implied_body(op: Operation) -> Block:
    """Raises Unbuildable if the element types allow none."""
    return _build(*_ingredients(op, recipe(op)))


def why_no_body(op: Operation, named: Named) -> str | None:
    return _why_invalid(*_ingredients(op, named), "ContractionOpInterface" in op.definition.traits)


@lru_cache(maxsize=1024)
def _why_invalid(formula: Formula, types: tuple[Type, ...], is_unsigned: bool, is_contraction: bool) -> str | None:
    try:
        block = _build(formula, types, is_unsigned)
    except Unbuildable as error:
        return str(error)
    *steps, terminator = block.ops
    for step in steps:
        if found := check_definition(step) or run_rules(plan_for(step.definition).rules, step):
            return found[0].message
    given = terminator.operands[0].type
    if not may_be_equal(given, types[-1]):
        return f"type of yield operand 1 ('{given}') doesn't match the element type of the output ('{types[-1]}')"
    if is_contraction and not is_multiply_add(block):
        return f"expected add/mul op in the body, but the inputs need more than a plain cast to become '{types[-1]}'"
    return None


@implies_regions(*NAMED, *FORMULAS, *WITH_PAYLOAD, "linalg.elementwise")
def _add_body(op: Operation) -> None:
    if not op.regions:
        op.regions = [Region([implied_body(op)])]
        op.regions[0].parent = op
        op.attributes.pop(PAYLOAD, None)
