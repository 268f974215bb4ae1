"""Outlining: the body of each gpu.launch becomes a kernel in a gpu.module of its own."""

from mlir_lsp.analysis.loops import is_defined_within
from mlir_lsp.dialects.gpu import layout
from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.interfaces.calls import symbols_in
from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.ir.attributes import UNIT, Attribute, DenseArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import I32, INDEX, FunctionType
from mlir_lsp.rewrite.errors import PassError, Refusal
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.gpu.kernels import ARGUMENT_OPS, replace_exits
from mlir_lsp.transforms.reachability import free_name, reachable_symbols

_KNOWN_SIZES = {"known_grid_size": layout.BLOCKS, "known_block_size": layout.THREADS}
_GET_GLOBAL = ("memref.get_global", "llvm.mlir.addressof")


def _host(launch: Operation) -> tuple[Operation, Operation]:
    """Returns the module around the launch, and the top-level op of that module that holds it."""
    inner = launch
    for op in launch.ancestors():
        if op.name in ("gpu.launch", "gpu.module"):
            raise PassError("cannot outline this gpu.launch: a kernel cannot launch another", launch.origin)
        if op.name == "builtin.module":
            return op, inner
        inner = op
    raise PassError("cannot outline this gpu.launch: it is in no module", launch.origin)


def needed_symbols(launch: Operation) -> list[Operation]:
    """The symbols that the kernel's module needs a copy of. Raises PassError if the launch cannot be outlined.

    The globals that the kernel itself names are not among them, as they are passed to it.
    """
    users = [op for op in launch.walk() if op is not launch and op.name not in _GET_GLOBAL]
    needed = reachable_symbols(users, symbols_in(_host(launch)[0]))
    for symbol in needed:
        if symbol.name.endswith(".global") and "constant" not in symbol.attributes:
            message = f"a function that it calls uses @{symbol.symbol_name}, and would get a copy of that global"
            raise Refusal(f"cannot outline this gpu.launch: {message}; pass it as an argument", launch.origin)
    return needed


def outline(rewriter: Rewriter, launch: Operation) -> tuple[Operation, Operation]:
    """Replaces the launch. Returns the new gpu.module and the gpu.launch_func."""
    module, function = _host(launch)
    needed = needed_symbols(launch)
    rewriter.at(launch)
    for op in [op for op in launch.walk() if op.name in _GET_GLOBAL]:
        rewriter.move(op)
    wished = {part: launch.optional_attribute(part, SymbolRefAttr) for part in ("module", "function")}
    names = {
        part: wish.path[-1] if wish else f"{function.symbol_name or 'main'}_kernel" for part, wish in wished.items()
    }
    path = free_name(names["module"], symbols_in(module)), free_name(names["function"], {s.symbol_name for s in needed})
    used = dict.fromkeys(value for op in launch.walk() if op is not launch for value in op.operands)
    captured = [value for value in used if not is_defined_within(value, launch)]

    place = function
    while (following := rewriter.next_op(place)) and following.name == "gpu.module":
        place = following
    holder = Block()
    device = rewriter.after(place).create("gpu.module", (), (), {"sym_name": StringAttr(path[0])}, [Region([holder])])
    _create_kernel(rewriter.at_end(holder), launch, path[1], captured)
    for symbol in needed:
        rewriter.at_end(holder).clone(symbol)
    rewriter.set_attributes(module, {layout.CONTAINER_MODULE: UNIT})

    operands = {group.name: launch.operand_group(group.name) for group in launch.definition.operands}
    rewriter.set_attributes(launch, {layout.WORKGROUP_COUNT: None})
    operands["kernelOperands"] = captured
    kernel = {"kernel": SymbolRefAttr(path)}
    call = rewriter.at(launch).create_in_place_of(launch, "gpu.launch_func", operands, launch.result_types, kernel)
    rewriter.replace(launch, call.results)
    return device, call


def _create_kernel(rewriter: Rewriter, launch: Operation, name: str, captured: list[Value]) -> None:
    attributes: dict[str, Attribute] = {
        "sym_name": StringAttr(name),
        "function_type": TypeAttr(FunctionType(tuple(value.type for value in captured), ())),
        layout.KERNEL: UNIT,
        layout.WORKGROUP_COUNT: launch.attributes.get(layout.WORKGROUP_COUNT, IntegerAttr(0)),
    }
    for attribute, level in _KNOWN_SIZES.items():
        sizes = tuple(constant_integer(size) or 0 for size in layout.size_operands(launch, level))
        if all(0 < size < 2**31 for size in sizes):
            attributes[attribute] = DenseArrayAttr(I32, sizes)
    entry = launch.body
    kernel = rewriter.create("gpu.func", (), (), attributes, [rewriter.take_region(launch)])
    ids = entry.arguments[: layout.leading_argument_count(launch)]
    for index, outer in enumerate(captured):
        parameter = rewriter.add_argument(entry, outer.type, outer.name, index)
        rewriter.replace_uses(outer, parameter, lambda user: user.is_within(kernel))
    rewriter.at_start(entry)
    for argument, (op_name, axis) in zip(ids, ARGUMENT_OPS, strict=False):
        if argument.users:
            made = rewriter.value(op_name, (), INDEX, {"dimension": enum_cases("gpu.dim")[axis]})
            rewriter.replace_value(argument, made)
    rewriter.erase_arguments(entry, ids)
    replace_exits(rewriter, kernel.regions[0], "gpu.return")
