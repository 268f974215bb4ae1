"""Kernels, and the ops that launch them."""

from mlir_lsp.dialects.gpu import layout
from mlir_lsp.dialects.gpu.literals import address_space
from mlir_lsp.dialects.shared import functions
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.attributes import UNIT, Attribute, DenseArrayAttr, SymbolRefAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, at_op, at_value
from mlir_lsp.ir.types import I32, FunctionType, MemRefType, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.dialect_attributes import attribute_rule
from mlir_lsp.verify.rules import Findings, context_rule, problem, require, rule

_AT_KERNEL = At("attribute", "kernel")
_KNOWN_SIZES = ("gpu.known_block_size", "gpu.known_grid_size", "gpu.known_cluster_size")

context_rule("gpu.return")(functions.check_return)


@attribute_rule("gpu")
def _discardable(op: Operation, name: str, value: Attribute) -> str | None:
    if name in _KNOWN_SIZES:
        if not isinstance(value, DenseArrayAttr) or value.element is not I32:
            return f"{name} must be a dense i32 array, such as array<i32: 32, 1, 1>"
        return None if len(value.values) == 3 else f"{name} must contain exactly 3 elements, for x, y and z"
    if name == layout.CONTAINER_MODULE and value is UNIT and op.name != "builtin.module":
        return f"expected '{name}' attribute to be attached to 'builtin.module'"
    return None


@rule("gpu.func")
def _function(op: Operation) -> Findings:
    signature = functions.function_type(op)
    if op.symbol_name is None:
        yield problem(op, "requires string attribute 'sym_name'", code="missing-attribute")
    if layout.is_kernel(op) and signature and signature.results:
        yield problem(op, "expected void return type for kernel function", At("type", signature.results[0]))
    yield require(op.regions[0].blocks, "expected body with at least one block")
    yield from _check_arguments(op)


@rule("gpu.launch")
def _launch(op: Operation) -> Findings:
    if len(layout.size_operands(op, layout.CLUSTERS)) not in (0, 3):
        yield problem(op, "cluster size must be all present: x, y and z", code="arity")
    if not op.regions[0].blocks:
        return
    for block in op.regions[0].blocks:
        last = block.ops[-1]
        if last.name != "gpu.terminator" and not last.successors:
            message = f"expected 'gpu.terminator' or a terminator with successors, but found '{last.name}'"
            yield Problem("terminator", message, at_op(last), ((At(), "in this 'gpu.launch'"),))
    yield from _check_arguments(op)


def _check_arguments(op: Operation) -> Findings:
    least, count = layout.leading_argument_count(op) + layout.workgroup_count(op), len(op.body.arguments)
    if count < least or layout.workgroup_count(op) < 0:
        message = f"unexpected number of region arguments: expected at least {counted(least, 'argument')}"
        yield problem(op, f"{message}, but found {count}", code="arity")
    for space, buffers in layout.attributions(op).items():
        for buffer in buffers:
            if not isinstance(buffer.type, MemRefType):
                wanted = "memref type"
            elif address_space(buffer.type) not in (None, space):
                wanted = f"memory space {space}"
            else:
                continue
            message = f"expected {wanted} in attribution, but got '{buffer.type}'"
            yield problem(op, message, at_value(buffer), notes=[(At(), f"in this '{op.name}'")])


@rule("gpu.launch_func", code="type-relation")
def _cluster_sizes(op: Operation) -> Findings:
    sizes = layout.size_operands(op, layout.CLUSTERS)
    if len(sizes) == 3 and len({size.type for size in sizes}) > 1:
        yield "expects types of the cluster dimensions must be the same"


@context_rule("gpu.launch_func")
def _launch_function(op: Operation, context: Context) -> Findings:
    module = context.enclosing("builtin.module").op
    if module and not _is_container(module):
        message = f"expected the closest surrounding module to have the '{layout.CONTAINER_MODULE}' attribute"
        cure = f"write 'module attributes {{{layout.CONTAINER_MODULE}}}'"
        yield problem(op, f"{message}: {cure}", code="wrong-parent")
    # MLIR follows the reference only from a launch that is directly in a function of the module.
    function = context.parent()
    module = function and context.parent(function)
    if module and _is_container(module):
        yield from _check_kernel(op, context, module)


def _is_container(op: Operation) -> bool:
    return op.name == "builtin.module" and op.attributes.get(layout.CONTAINER_MODULE) is UNIT


def _check_kernel(op: Operation, context: Context, module: Operation) -> Findings:
    reference = op.attribute("kernel", SymbolRefAttr)
    outer = SymbolRefAttr(reference.path[:1])
    container = context.lookup(outer, module)
    if container.missing:
        yield _undefined(op, f"kernel container '{outer}' is undefined: a kernel is named as @module::@kernel")
    if not container.op or container.op.name == "gpu.binary" or not container.op.definition.known:
        return
    if container.op.name != "gpu.module":
        yield _undefined(op, f"kernel module '{outer}' is undefined: it is not a 'gpu.module'", container.op)
    kernel, missing = context.lookup(reference, module)
    if missing:
        yield _undefined(op, f"kernel function '{reference}' is undefined")
    if not kernel or not kernel.definition.known:
        return
    if not is_function(kernel):
        yield _undefined(op, f"referenced kernel '{reference}' is not a function", kernel)
    if not layout.is_kernel(kernel):
        message = f"kernel function is missing the '{layout.KERNEL}' attribute"
        message += ": write 'kernel' before its body" * (kernel.name == "gpu.func")
        yield problem(op, message, _AT_KERNEL, notes=[(at_op(kernel), "declared here")])
    if kernel.name == "gpu.func" and (signature := functions.function_type(kernel)):
        yield from _check_kernel_operands(op, kernel, signature)


def _undefined(op: Operation, message: str, found: Operation | None = None) -> Problem:
    notes = [(at_op(found), f"it names this '{found.name}'")] if found else []
    return problem(op, message, _AT_KERNEL, "undefined-symbol", notes)


def _check_kernel_operands(op: Operation, kernel: Operation, signature: FunctionType) -> Findings:
    operands = op.operand_slice("kernelOperands")
    passed = op.operand_types[operands]
    notes = [(at_op(kernel), "declared here")]
    if len(passed) != len(signature.inputs):
        message = f"got {len(passed)} kernel operands but expected {len(signature.inputs)}"
        yield problem(op, message, None, "signature-mismatch", notes)
    for index, (got, wanted) in enumerate(zip(passed, signature.inputs, strict=True)):
        if not may_be_equal(got, wanted):
            message = f"type of function argument {index} does not match: got '{got}', but the kernel takes '{wanted}'"
            yield problem(op, message, At("operand", operands.start + index), "signature-mismatch", notes)
