"""Rules for recipes, loops and data constructs."""

from mlir_lsp.dialects.acc.clauses import any_device
from mlir_lsp.dialects.shared import atomics
from mlir_lsp.dialects.shared.accessors import argument_types, held_type, items, named
from mlir_lsp.dialects.shared.expectations import all_equal, has_readable_types
from mlir_lsp.ir.attributes import DenseArrayAttr, DialectAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule

atomics.add_rules("acc")

_PARALLELISM = {
    "gang": "gangOperandsDeviceType",
    "worker": "workerNumOperandsDeviceType",
    "vector": "vectorOperandsDeviceType",
}


@rule("acc.private.recipe", "acc.firstprivate.recipe", "acc.reduction.recipe", when=has_readable_types)
def _recipe(op: Operation) -> Findings:
    for region, field in zip(op.regions, op.definition.regions, strict=True):
        name = field.name.removesuffix("Region")
        yield require(region.blocks or name == "destroy", f"expects non-empty {name} region")
        if region.blocks and (name != "destroy" or op.name != "acc.reduction.recipe"):
            wanted = [held_type(op)] * (2 if name in ("copy", "combiner") else 1)
            found = argument_types(region)[: len(wanted)]
            # Only the first argument of a copy is held to the type.
            compared = 1 if name == "copy" and len(found) == 2 else 2
            yield all_equal(f"the first arguments of the {name} region", found[:compared], wanted[:compared])


@context_rule(*named("acc", "init shutdown set"), code="wrong-parent")
def _on_host(op: Operation, context: Context) -> Findings:
    if found := context.enclosing(*named("acc", "parallel kernels serial loop")).op:
        yield f"cannot be nested in a compute operation such as '{found.name}'"


@rule("acc.enter_data", "acc.exit_data", "acc.update", when=has_readable_types)
def _has_data(op: Operation) -> Findings:
    yield require(op.operand_group("dataClauseOperands"), "at least one operand must be present in dataOperands")


@rule("acc.enter_data", "acc.exit_data", "acc.wait", when=has_readable_types)
def _asynchrony(op: Operation) -> Findings:
    waits = op.operand_group("waitOperands")
    is_twice = "async" in op.attributes and op.operand_group("asyncOperand")
    yield require(not is_twice, "async attribute cannot appear with asyncOperand")
    if op.name != "acc.wait" and waits and "wait" in op.attributes:
        yield "wait attribute cannot appear with waitOperands"
    yield require(waits or not op.operand_group("waitDevnum"), "wait_devnum cannot appear without waitOperands")


@rule("acc.parallel", "acc.kernels", "acc.serial", "acc.data", "acc.update", when=has_readable_types)
def _asynchrony_by_device(op: Operation) -> Findings:
    for clause in ("async", "wait"):
        both = set(items(op, f"{clause}Only")) & set(items(op, f"{clause}OperandsDeviceType"))
        yield require(not both, f"{clause} attribute cannot appear with {clause} operands for the same device type")


@rule("acc.parallel", "acc.kernels", when=has_readable_types)
def _gang_counts(op: Operation) -> Findings:
    if sizes := op.optional_attribute("numGangsSegments", DenseArrayAttr):
        yield require(all(size <= 3 for size in sizes.values), "num_gangs expects a maximum of 3 values per segment")


@context_rule(*named("acc", "parallel kernels serial data enter_data update host_data"))
def _data_operands(op: Operation, context: Context) -> Findings:
    for value in op.operand_group("dataClauseOperands"):
        owner = context.owner(value)
        if isinstance(owner, Operation) and (owner.definition.dialect == "acc" or not owner.is_read):
            continue
        if owner is not None:
            yield "expect data entry/exit operation or acc.getdeviceptr as defining op of each data operand"


@rule("acc.loop", when=has_readable_types)
def _loop(op: Operation) -> Findings:
    for name in _PARALLELISM:
        devices = items(op, name)
        yield require(len(set(devices)) == len(devices), f"duplicate device_type found in {name} attribute")
    modes = [device for name in ("auto_", "independent", "seq") for device in items(op, name)]
    if all(isinstance(device, DialectAttr) for device in modes):
        if len(set(modes)) != len(modes):
            yield "only one of auto, independent, seq can be present at the same time"
        yield require(any_device() in modes, "at least one of auto, independent, seq must be present")
    for name, with_operands in _PARALLELISM.items():
        shared = set(items(op, "seq")) & {*items(op, name), *items(op, with_operands)}
        yield require(not shared, f"gang, worker or vector cannot appear with seq, but it has {name}")
    yield require(op.regions[0].blocks, "expected non-empty body")
