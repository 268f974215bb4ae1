"""Rules for recipes, loops and data constructs."""

from mlir_lsp.dialects.acc.clauses import any_device
from mlir_lsp.dialects.shared import atomics
from mlir_lsp.dialects.shared.demands import Demands, all_equal, argument_types, demands, held_type, items, named
from mlir_lsp.ir.attributes import DenseArrayAttr, DialectAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Finding, context_rule

atomics.add_rules("acc")

_PARALLELISM = {
    "gang": "gangOperandsDeviceType",
    "worker": "workerNumOperandsDeviceType",
    "vector": "vectorOperandsDeviceType",
}


@demands("acc", "private.recipe firstprivate.recipe reduction.recipe")
def _recipe(op: Operation) -> Demands:
    for region, field in zip(op.regions, op.definition.regions, strict=True):
        name = field.name.removesuffix("Region")
        yield region.blocks or name == "destroy", f"expects non-empty {name} region"
        if region.blocks and (name != "destroy" or op.name != "acc.reduction.recipe"):
            wanted = [held_type(op)] * (2 if name in ("copy", "combiner") else 1)
            found = argument_types(region)[: len(wanted)]
            # Only the first argument of a copy is held to the type.
            compared = 1 if name == "copy" and len(found) == 2 else 2
            yield all_equal(f"the first arguments of the {name} region", found[:compared], wanted[:compared])


@context_rule(*named("acc", "init shutdown set"), code="wrong-parent")
def _on_host(op: Operation, context: Context) -> Finding:
    found = context.enclosing(*named("acc", "parallel kernels serial loop")).op
    return f"cannot be nested in a compute operation such as '{found.name}'" if found else None


@demands("acc", "enter_data exit_data update")
def _has_data(op: Operation) -> Demands:
    yield op.operand_group("dataClauseOperands"), "at least one operand must be present in dataOperands"


@demands("acc", "enter_data exit_data wait")
def _asynchrony(op: Operation) -> Demands:
    waits = op.operand_group("waitOperands")
    is_twice = "async" in op.attributes and op.operand_group("asyncOperand")
    yield not is_twice, "async attribute cannot appear with asyncOperand"
    yield (
        op.name == "acc.wait" or not (waits and "wait" in op.attributes),
        "wait attribute cannot appear with waitOperands",
    )
    yield waits or not op.operand_group("waitDevnum"), "wait_devnum cannot appear without waitOperands"


@demands("acc", "parallel kernels serial data update")
def _asynchrony_by_device(op: Operation) -> Demands:
    for clause in ("async", "wait"):
        both = set(items(op, f"{clause}Only")) & set(items(op, f"{clause}OperandsDeviceType"))
        yield not both, f"{clause} attribute cannot appear with {clause} operands for the same device type"


@demands("acc", "parallel kernels")
def _gang_counts(op: Operation) -> Demands:
    if sizes := op.optional_attribute("numGangsSegments", DenseArrayAttr):
        yield all(size <= 3 for size in sizes.values), "num_gangs expects a maximum of 3 values per segment"


@context_rule(*named("acc", "parallel kernels serial data enter_data update host_data"))
def _data_operands(op: Operation, context: Context) -> Finding:
    for value in op.operand_group("dataClauseOperands"):
        owner = context.owner(value)
        if isinstance(owner, Operation) and (owner.definition.dialect == "acc" or not owner.is_read):
            continue
        if owner is not None:
            return "expect data entry/exit operation or acc.getdeviceptr as defining op of each data operand"
    return None


@demands("acc", "loop")
def _loop(op: Operation) -> Demands:
    for name in _PARALLELISM:
        devices = items(op, name)
        yield len(set(devices)) == len(devices), f"duplicate device_type found in {name} attribute"
    modes = [device for name in ("auto_", "independent", "seq") for device in items(op, name)]
    if all(isinstance(device, DialectAttr) for device in modes):
        yield len(set(modes)) == len(modes), "only one of auto, independent, seq can be present at the same time"
        yield any_device() in modes, "at least one of auto, independent, seq must be present"
    for name, with_operands in _PARALLELISM.items():
        shared = set(items(op, "seq")) & {*items(op, name), *items(op, with_operands)}
        yield not shared, f"gang, worker or vector cannot appear with seq, but it has {name}"
    yield op.regions[0].blocks, "expected non-empty body"
