"""Undoes outlining: afterwards there is no gpu.module, and all that needs to know its thread is in a gpu.launch."""

from collections.abc import Sequence

from mlir_lsp.conversions.lower_affine import lower_affine
from mlir_lsp.dialects.gpu import layout
from mlir_lsp.interfaces.calls import callee_name, defines_function, is_function, symbols_in
from mlir_lsp.ir.attributes import IntegerAttr, SymbolRefAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.gpu.kernels import ARGUMENT_OPS, replace_exits
from mlir_lsp.transforms.reachability import free_name, rename_symbols, symbols_used

NEEDS_A_THREAD = {
    *(name for name, _ in ARGUMENT_OPS),
    *("gpu.global_id", "gpu.cluster_dim", "gpu.cluster_block_id"),
    *("gpu.barrier", "gpu.all_reduce", "gpu.dynamic_shared_memory"),
}


def bring_to_host(rewriter: Rewriter, root: Operation) -> None:
    for module in [op for op in root.walk() if op.name == "builtin.module"]:
        devices = [op for op in module.body.ops if op.name == "gpu.module"]
        taken = symbols_in(module)
        # Outlining copies what a kernel calls, and leaves the original behind.
        originals = [taken[name] for device in devices for name in symbols_in(device) if name in taken]
        shared = [op for device in devices for op in _make_names_unique(rewriter, device, taken)]
        calls = [op for op in module.walk() if op.name == "gpu.launch_func" and _module_of(op) is module]
        launched = {name for call in calls for name in symbols_used(call)}
        if idle := next((device for device in devices if device.symbol_name not in launched), None):
            message = f"nothing launches a kernel of @{idle.symbol_name}, so it has no form on the CPU"
            raise PassError(message, idle.origin)
        Patterns({"gpu.launch_func": _as_launch}).apply_once(rewriter, calls)
        for op in shared:
            rewriter.at_end(module.body).move(op)
        rewriter.erase(*devices)
        rewriter.set_attributes(module, {layout.CONTAINER_MODULE: None})
        _inline_thread_aware_calls(rewriter, module, [*shared, *originals])


def _module_of(op: Operation) -> Operation | None:
    return next((outer for outer in op.ancestors() if outer.name == "builtin.module"), None)


def _make_names_unique(rewriter: Rewriter, device: Operation, taken: dict[str, Operation]) -> list[Operation]:
    """Renames and returns the symbols that move to the host's module, without declarations that it already has."""
    own = symbols_in(device)
    names = {}
    moving = []
    for name, op in own.items():
        is_declared_in_host = name in taken and is_function(op) and not defines_function(op)
        if op.name == "gpu.func" or layout.is_kernel(op) or is_declared_in_host:
            continue
        names[name] = free_name(name, {*taken, *own} - ({name} - taken.keys()))
        taken[names[name]] = op
        moving.append(op)
    rename_symbols(rewriter, device, names)
    return moving


def _as_launch(rewriter: Rewriter, call: Operation) -> Sequence[Value]:
    reference = call.attribute("kernel", SymbolRefAttr)
    kernel = _module_of(call)
    for name in reference.path:
        kernel = symbols_in(kernel).get(name) if kernel and kernel.has_trait("SymbolTable") else None
    if kernel is None or kernel.name != "gpu.func":
        raise PassError(f"'{call.name}' cannot run on the CPU: {reference} is not a gpu.func", call.origin)
    passed = call.operand_group("kernelOperands")
    if tuple(value.type for value in passed) != kernel.body.argument_types[: layout.leading_argument_count(kernel)]:
        raise PassError(f"the arguments of '{call.name}' are not those that {reference} takes", call.origin)
    region = _copy_of_body(rewriter, kernel, "gpu.terminator")
    rewriter.replace_arguments(region.blocks[0], passed)
    for index in range(layout.leading_argument_count(call)):
        rewriter.add_argument(region.blocks[0], INDEX, index=index)
    operands = {group.name: call.operand_group(group.name) for group in rewriter.definition("gpu.launch").operands}
    for name in [name for name in operands if name[-1] in "XYZ"]:
        operands[name] = [rewriter.cast_to("arith.index_cast", size, INDEX) for size in operands[name]]
    attributes = {layout.WORKGROUP_COUNT: IntegerAttr(layout.workgroup_count(kernel))}
    return rewriter.create("gpu.launch", operands, call.result_types, attributes, [region]).results


def _copy_of_body(rewriter: Rewriter, function: Operation, terminator: str) -> Region:
    """Copies a function's body with `terminator` for each return. Affine ops lose their scope, so they are lowered."""
    with rewriter.insertion_guard():
        copy = rewriter.at_end(Block()).clone(function)
        lower_affine(rewriter, copy)
        replace_exits(rewriter, copy.regions[0], terminator)
    return rewriter.take_region(copy)


def _inline_thread_aware_calls(rewriter: Rewriter, module: Operation, for_kernels: Sequence[Operation]) -> None:
    aware = _thread_aware_functions(module)
    launches = [op for op in module.walk() if op.name == "gpu.launch" and _module_of(op) is module]
    pending: list[tuple[Operation, tuple[str, ...]]] = [(op, ()) for launch in launches for op in launch.walk()]
    spent = {op for op in for_kernels if op.symbol_name in aware}
    while pending:
        call, callers = pending.pop()
        if call.name != "func.call" or (name := callee_name(call)) not in aware:
            continue
        if name in callers:
            raise PassError(f"@{name} cannot run on the CPU: it is recursive, and uses its thread", call.origin)
        region = _copy_of_body(rewriter.at(call), aware[name], "scf.yield")
        rewriter.replace_arguments(region.blocks[0], call.operands)
        inlined = rewriter.create("scf.execute_region", (), call.result_types, regions=[region])
        rewriter.replace(call, inlined.results)
        pending += ((op, (*callers, name)) for op in inlined.walk())
        spent.add(aware[name])
    used = {name for top in module.body.ops if top not in spent for op in top.walk() for name in symbols_used(op)}
    # If the host calls one, all stay, and the op that needs a thread is then refused.
    if used.isdisjoint(function.symbol_name for function in spent):
        rewriter.erase(*spent)


def _thread_aware_functions(module: Operation) -> dict[str, Operation]:
    """Returns the functions that ask for the thread of their caller, or call one that does."""
    bodies = {
        name: [op for op in function.walk() if all(outer.name != "gpu.launch" for outer in op.ancestors())]
        for name, function in symbols_in(module).items()
        if function.name == "func.func"
    }
    aware: dict[str, Operation] = {}
    while found := {
        name: ops[0]
        for name, ops in bodies.items()
        if name not in aware and any(op.name in NEEDS_A_THREAD or aware.keys() & symbols_used(op) for op in ops)
    }:
        aware |= found
    return aware
