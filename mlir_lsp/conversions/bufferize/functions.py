"""Function boundaries: the order in which functions are bufferized, and what each promises its callers."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from mlir_lsp.conversions.bufferize.analysis import Analysis, has_fixed_layout, tensor_positions
from mlir_lsp.conversions.bufferize.buffers import Convention, Returned, one_of
from mlir_lsp.conversions.bufferize.liveness import exits
from mlir_lsp.conversions.bufferize.options import DYNAMIC, IDENTITY
from mlir_lsp.dialects.memref.view_types import any_layout_type, dense_type
from mlir_lsp.dialects.shared.destinations import TENSORS
from mlir_lsp.dialects.shared.functions import function_type
from mlir_lsp.interfaces.calls import nearest_symbol_table
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.attributes import FALSE, ArrayAttr, Attribute, DictionaryAttr, StringAttr, SymbolRefAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FunctionType, Type
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.transforms.tensor_ops import touches_tensors


def callees_of(ops: Sequence[Operation]) -> dict[Operation, Operation]:
    """Returns the callee of each call on tensors. No other op may refer to it, since its type is about to change."""
    functions = {(op.parent_op, op.symbol_name): op for op in ops if op.name == "func.func" and touches_tensors(op)}
    found = {}
    for op in ops:
        reference = op.optional_attribute("value" if op.name == "func.constant" else "callee", SymbolRefAttr)
        if reference and (function := functions.get((nearest_symbol_table(op), reference.path[0]))):
            if op.name != "func.call":
                raise PassError(f"'{op.name}' of a function on tensors cannot be bufferized", op.origin)
            found[op] = function
    return found


def callees_first(
    functions: Sequence[Operation], callees: Mapping[Operation, Operation]
) -> tuple[list[Operation], set[Operation]]:
    """Orders callees before callers. Also returns the functions that break cycles, whose callers come first."""
    graph = {function: [callees[op] for op in function.walk() if op in callees] for function in functions}
    recursive: set[Operation] = set()
    while True:
        edges = {caller: [callee for callee in called if callee not in recursive] for caller, called in graph.items()}
        try:
            return list(TopologicalSorter(edges).static_order()), recursive
        except CycleError as error:
            recursive.add(error.args[1][0])


def _argument_attribute(function: Operation, index: int, name: str) -> Attribute | None:
    listed = function.optional_attribute("arg_attrs", ArrayAttr)
    attributes = listed and listed.items[index]
    return attributes.get(f"bufferization.{name}") if isinstance(attributes, DictionaryAttr) else None


def declared_convention(function: Operation, layout: str) -> Convention:
    """Returns the convention that is assumed without a body: arguments are only read, and results are new buffers."""
    signature = function_type(function)
    assert signature is not None

    def memref_for(type_: Type, is_dense: bool) -> Type:
        return (dense_type if is_dense else any_layout_type)(type_) if isinstance(type_, TENSORS) else type_

    inputs = [memref_for(type_, layout == IDENTITY) for type_ in signature.inputs]
    tensors = [index for index, type_ in enumerate(signature.inputs) if isinstance(type_, TENSORS)]
    for index in tensors:
        if isinstance(stated := _argument_attribute(function, index, "buffer_layout"), AffineMap):
            # Dynamic strides cover any other layout that a caller may have.
            inputs[index] = memref_for(signature.inputs[index], stated.is_identity)
    results = tuple(memref_for(type_, layout != DYNAMIC) for type_ in signature.results)
    convention = Convention(FunctionType(tuple(inputs), results))
    convention.results = {i: Returned(True) for i, type_ in enumerate(signature.results) if isinstance(type_, TENSORS)}
    if not function.regions[0].blocks:
        if convention.results:
            message = f"@{function.symbol_name} cannot be bufferized: it returns a tensor, and has no body"
            raise PassError(message, function.origin)
        harmless = StringAttr("read"), StringAttr("none")
        convention.written = {i for i in tensors if _argument_attribute(function, i, "access") not in harmless}
    return convention


def analyse_function(
    analysis: Analysis, function: Operation, convention: Convention, layout: str, is_recursive: bool
) -> None:
    """Analyses the body and refines the convention, unless the function is recursive and callers rely on it."""
    arguments = function.body.arguments
    ends = exits(function)
    positions = {}
    for index in tensor_positions(arguments):
        is_writable = not is_recursive and _argument_attribute(function, index, "writable") is not FALSE
        analysis.allocate(arguments[index], has_fixed_layout(convention.signature.inputs[index]), False, is_writable)
        positions[analysis.allocations[-1]] = index
    analysis.visit_regions(function, claim=True)
    allows_views = layout != IDENTITY and not is_recursive
    for index in convention.results if ends else ():
        buffer = one_of(analysis.buffer(end.operands[index]) for end in ends)
        is_borrowed = all(allocation in positions for allocation in buffer.allocations)
        if is_borrowed and not is_recursive and (allows_views or buffer.is_dense):
            viewed = tuple(positions[allocation] for allocation in buffer.allocations)
            convention.results[index] = Returned(False, viewed, buffer is analysis.buffers[arguments[viewed[0]]])
            continue
        for end in ends:
            analysis.hand_over(end, [index], allows_views)
        convention.results[index] = Returned(all(analysis.buffer(end.operands[index]).is_dense for end in ends))
    convention.written = {index for allocation, index in positions.items() if allocation.is_written}
    convention.escaping = {index for allocation, index in positions.items() if allocation.has_escaped}
    convention.needing_adjoining_rows = {index for each, index in positions.items() if each.needs_adjoining_rows}
    if is_recursive and convention.escaping:
        message = f"@{function.symbol_name} cannot be bufferized: it is recursive, and gives away an argument's buffer"
        raise PassError(message, function.origin)
