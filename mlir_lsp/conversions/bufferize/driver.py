"""Bufferization: tensors become memrefs. A write is in place unless the old elements may still be needed."""

from mlir_lsp.conversions import tensor_to_linalg as from_tensor
from mlir_lsp.conversions.bufferize import functions
from mlir_lsp.conversions.bufferize.analysis import Analysis
from mlir_lsp.conversions.bufferize.buffers import Convention
from mlir_lsp.conversions.bufferize.constants import Constants
from mlir_lsp.conversions.bufferize.conversion import Conversion
from mlir_lsp.conversions.bufferize.freeing import FREE, free_buffers, prepare_branches
from mlir_lsp.conversions.bufferize.liveness import exits
from mlir_lsp.conversions.bufferize.memrefs import common_type, why_no_memref
from mlir_lsp.conversions.bufferize.options import IDENTITY, INFERRED, BufferizationOptions
from mlir_lsp.dialects.memref.view_types import any_layout_type, dense_type
from mlir_lsp.ir.attributes import IntegerAttr, TypeAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FunctionType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.linalg import packing, winograd
from mlir_lsp.transforms.linalg.building import payload
from mlir_lsp.transforms.tensor_ops import is_tensor, touches_tensors

_REWRITTEN_FIRST = Patterns({**from_tensor.PATTERNS, **packing.PATTERNS, **winograd.PATTERNS})


def bufferize(rewriter: Rewriter, root: Operation, options: BufferizationOptions) -> list[Operation]:
    _check_types(root)
    with rewriter.recording() as made:
        _bufferize(rewriter, root, options)
    for op in made if options.buffer_alignment else ():
        if op.name == "memref.alloc":
            rewriter.set_attributes(op, {"alignment": IntegerAttr(options.buffer_alignment)})
    return [op for op in made if op.parent]


def _bufferize(rewriter: Rewriter, root: Operation, options: BufferizationOptions) -> None:
    _REWRITTEN_FIRST.apply_once(rewriter, payload(root))
    if options.free_buffers:
        # The program's own deallocations would free these buffers a second time.
        rewriter.erase(*(op for op in payload(root) if op.name == FREE))
    for region in [region for op in payload(root) for region in op.regions if len(region.blocks) > 1]:
        if region.parent and any(map(touches_tensors, region.parent.walk())):
            prepare_branches(rewriter, region)
    bufferizer = _Bufferizer(rewriter, options)
    if options.bufferize_function_boundaries:
        bufferizer.functions(payload(root))
    bufferizer.within(root)


def _check_types(root: Operation) -> None:
    for op in payload(root):
        for tensor in filter(is_tensor, (*op.results, *op.block_arguments())):
            if reason := why_no_memref(tensor.type):
                raise PassError(f"the '{tensor.type}' of '{op.name}' cannot be bufferized: {reason}", op.origin)


class _Bufferizer:
    def __init__(self, rewriter: Rewriter, options: BufferizationOptions) -> None:
        self.rewriter = rewriter
        self.options = options
        self.constants = Constants(rewriter, options.buffer_alignment)
        self.callees: dict[Operation, Convention] = {}

    def functions(self, ops: list[Operation]) -> None:
        layout = self.options.function_boundary_type_conversion
        callees = functions.callees_of(ops)
        on_tensors = [op for op in ops if op.name == "func.func" and touches_tensors(op)]
        conventions = {function: functions.declared_convention(function, layout) for function in on_tensors}
        self.callees = {call: conventions[function] for call, function in callees.items()}
        ordered, recursive = functions.callees_first(on_tensors, callees)
        for function in ordered:
            if function.regions[0].blocks:
                self._function(function, conventions[function], function in recursive)
            self.rewriter.set_attributes(function, {"function_type": TypeAttr(conventions[function].signature)})

    def _function(self, function: Operation, convention: Convention, is_recursive: bool) -> None:
        analysis = Analysis(self.rewriter, function, self.callees, self.options)
        layout = self.options.function_boundary_type_conversion
        functions.analyse_function(analysis, function, convention, layout, is_recursive)
        conversion = self._conversion(analysis)
        inputs = convention.signature.inputs
        results = convention.signature.results
        for argument, type_ in zip(function.body.arguments, inputs, strict=True):
            self.rewriter.set_type(argument, type_)
        conversion.convert_regions(function)
        ends = exits(function)
        if layout == INFERRED and not is_recursive:
            results = tuple(
                common_type(type_, [end.operands[index] for end in ends]) if index in convention.results else type_
                for index, type_ in enumerate(results)
            )
        for end in ends:
            conversion.pass_as(end, results)
        convention.signature = FunctionType(inputs, results)

    def within(self, root: Operation) -> None:
        analysis = Analysis(self.rewriter, root, self.callees, self.options)
        analysis.visit_regions(root)
        self._conversion(analysis).convert_regions(root)

    def _conversion(self, analysis: Analysis) -> Conversion:
        if self.options.free_buffers:
            free_buffers(analysis)
        is_dense = self.options.unknown_type_conversion == IDENTITY
        return Conversion(analysis, self.constants, dense_type if is_dense else any_layout_type)
