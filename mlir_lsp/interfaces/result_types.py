"""The result types that follow from an op's operands and attributes. The parser works from the same facts."""

from collections.abc import Sequence

from mlir_lsp.ir.attributes import type_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.formats.inference import plan_types
from mlir_lsp.syntax.hooks import infers

_PLAN = "result types"


def infer_result_types(op: Operation, registry: Registry) -> Sequence[Type]:
    """Returns the result types of an op that has no results yet. Optional and variadic results are left out.

    Raises KeyError, with the result's name, if the op's definition does not determine its type.
    """
    definition = op.definition
    required = [group.name for group in definition.results if group.arity == "one"]
    if not required:
        return ()
    if (infer := infers.get(definition.hook_key)) and (inferred := infer(op.operand_types, op.attributes)):
        return inferred
    types: dict[str, Sequence[Type]] = {
        **{name: [type_] for name, value in op.attributes.items() if (type_ := type_of(value))},
        **{group.name: [value.type for value in op.operand_group(group.name)] for group in definition.operands},
    }
    if _PLAN not in definition.compiled:
        definition.compiled[_PLAN] = plan_types(definition, {group.name for group in definition.operands}, registry)
    for name, rule in definition.compiled[_PLAN]:
        if isinstance(rule, Type):
            types[name] = [rule]
        elif (given := types.get(rule.source)) and (
            found := given if rule.same or not rule.derive else rule.derive(given)
        ):
            types[name] = found
    return [types[name][0] for name in required]
