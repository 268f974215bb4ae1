"""The rules of structured ops, and of the ops that belong in their bodies."""

from mlir_lsp.dialects.linalg import bodies, contractions
from mlir_lsp.dialects.linalg.convolutions import why_not_convolution
from mlir_lsp.dialects.linalg.indexing import MEMOIZED_MAPS, STRUCTURED, input_count, nest_of, scalar_of, window_steps
from mlir_lsp.dialects.linalg.named import MATMULS, NAMED
from mlir_lsp.dialects.linalg.rearranging import REARRANGING, check_rearranging
from mlir_lsp.dialects.linalg.reporting import blame
from mlir_lsp.dialects.linalg.shapes import check_shapes
from mlir_lsp.dialects.shared.accessors import lacks
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, at_op, at_value
from mlir_lsp.ir.types import (
    MemRefType,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    may_be_equal,
)
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.dialect_attributes import attribute_rule
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule

_WITH_STATED_MAPS = frozenset((*MATMULS, "linalg.contract"))
_UNRANKED = frozenset((UnrankedTensorType, UnrankedMemRefType))


@rule(*STRUCTURED)
def _structured(op: Operation) -> Findings:
    kinds = {type(value.type) for value in op.operands}
    if not kinds.isdisjoint(_UNRANKED):
        index = next(index for index, type_ in enumerate(op.operand_types) if type(type_) in _UNRANKED)
        yield blame(op, f"operand #{index} must be ranked, but got '{op.operands[index].type}'", index, "operand-type")
    if kinds and (TensorType in kinds) == (MemRefType in kinds):
        found = "both tensors and memrefs" if TensorType in kinds else "no tensor or memref"
        yield problem(op, f"expected to have pure tensor or buffer semantics, but has {found}", code="operand-type")
    yield from _check_outline(op)
    yield from check_shapes(op, nest_of(op))
    yield from _check_body(op)


def _check_outline(op: Operation) -> Findings:
    """What must hold before the op can be said to have loops and maps."""
    name = op.definition.name
    if name == "linalg.generic":
        return
    if name in REARRANGING:
        yield from check_rearranging(op)
        return
    if name == "linalg.elementwise" and op.regions and op.operands:
        # In generic form the body alone says what is computed, whatever the kind.
        return
    given, wanted = input_count(op), bodies.recipe(op).inputs
    if given != wanted or len(op.operands) != wanted + 1:
        found = f"{counted(given, 'input')} and {counted(len(op.operands) - given, 'output')}"
        message = f"expected op with {counted(wanted, 'input')} and 1 output, but got {found}"
        yield blame(op, message, len(op.operands) - 1, "arity") if op.operands else problem(op, message, code="arity")
    if name == "linalg.fill":
        yield from _check_fill(op)
    elif name in _WITH_STATED_MAPS:
        maps = op.attributes.get("indexing_maps")
        if isinstance(maps, ArrayAttr) and (fault := contractions.why_not_contraction(name, maps.items)):
            yield blame(op, fault, "indexing_maps")
    elif MEMOIZED_MAPS in op.attributes:
        yield from _check_memoized_maps(op)
    else:
        for steps in ("strides", "dilations"):
            if steps in op.definition.attributes and 0 in window_steps(op, steps):
                yield blame(op, f"unexpected loop dimension for convolution op: {steps} cannot be 0", steps)


def _check_memoized_maps(op: Operation) -> Findings:
    if op.name not in NAMED or not NAMED[op.name].pattern:
        return
    nest, fault = nest_of(op), None
    if len(nest.maps) != len(op.operands) or not all(isinstance(map_, AffineMap) for map_ in nest.maps):
        fault = f"'{MEMOIZED_MAPS}' must hold an affine map for each operand"
    elif op.has_trait("ConvolutionOpInterface"):
        fault = why_not_convolution(nest)
    elif op.has_trait("ContractionOpInterface"):
        fault = contractions.why_not_projections(nest.maps)
    if fault:
        yield blame(op, fault, MEMOIZED_MAPS)


def _check_fill(op: Operation) -> Findings:
    value, element = op.operands[0].type, scalar_of(op.operands[1].type)
    if scalar_of(value) is not value:
        yield blame(op, f"expected op with scalar input, but got '{value}'", 0, "operand-type")
    if not may_be_equal(value, element):
        message = f"expected fill value type ('{value}') to match output element type ('{element}')"
        yield blame(op, message, 0, "type-relation")


def _check_body(op: Operation) -> Findings:
    if not op.regions:
        if op.definition.name == "linalg.reduce" and len(op.operands) != 2:
            yield "needs its body written out, since one op yields a value for one output only"
        if fault := bodies.why_no_body(op, bodies.recipe(op)):
            yield problem(op, f"cannot build its body: {fault}", code="type-relation")
        return
    if not op.regions[0].blocks:
        yield problem(op, "expects to have 1 region with 1 block", code="arity")
    block = op.body
    if len(block.arguments) != len(op.operands):
        message = f"expected as many region arguments as the number of input/output operands ({len(op.operands)})"
        yield problem(op, f"{message}, but got {len(block.arguments)}", code="signature-mismatch")
    for index, (argument, operand) in enumerate(zip(block.arguments, op.operands, strict=True)):
        wanted = scalar_of(operand.type)
        if argument.type is not wanted and not may_be_equal(argument.type, wanted):
            message = f"expected type of bb argument #{index} ('{argument.type}') to match element or self type of"
            message += f" the corresponding operand ('{wanted}')"
            yield problem(op, message, at_value(argument), "signature-mismatch", [(At(), f"in this '{op.name}'")])
    if "ContractionOpInterface" in op.definition.traits and not contractions.is_multiply_add(block):
        yield "expected add/mul op in the body: it must yield its last argument plus the product of the other two"


@attribute_rule("linalg")
def _prefixed_attribute(_op: Operation, name: str, _value: Attribute) -> str | None:
    return None if name == MEMOIZED_MAPS else f"attribute '{name}' not supported by the linalg dialect"


def _misplaced(op: Operation, parent: Operation | None) -> Problem | None:
    if parent is None or not lacks(parent, "LinalgOp"):
        return None
    return problem(op, f"expected parent op with LinalgOp interface, but is in '{parent.name}'", code="wrong-parent")


@context_rule("linalg.yield")
def _yield(op: Operation, context: Context) -> Findings:
    parent = context.parent()
    if parent is None or parent.definition.name not in STRUCTURED:
        yield _misplaced(op, parent)
        return
    outputs = parent.operands[input_count(parent) :]
    if len(op.operands) != len(outputs):
        message = f"expected number of yield values ({len(op.operands)}) to match the number of inits / outs operands"
        yield _against(op, parent, f"{message} of the enclosing '{parent.name}' ({len(outputs)})", At())
    for index, (value, output) in enumerate(zip(op.operands, outputs, strict=True)):
        wanted = scalar_of(output.type)
        if value.type is not wanted and not may_be_equal(value.type, wanted):
            message = f"type of yield operand {index + 1} ('{value.type}') doesn't match the element type of the"
            yield _against(op, parent, f"{message} enclosing {parent.name} op ('{wanted}')", At("operand", index))


def _against(op: Operation, parent: Operation, message: str, at: At) -> Problem:
    return problem(op, message, at, "signature-mismatch", [(at_op(parent), "the enclosing op is here")])


@context_rule("linalg.index")
def _index(op: Operation, context: Context) -> Findings:
    parent = context.parent()
    if parent is None or parent.name not in STRUCTURED:
        yield _misplaced(op, parent)
    elif not any(_check_outline(parent)):
        dim = op.attribute("dim", IntegerAttr).value
        loops = len(nest_of(parent).iterators)
        if dim >= loops:
            message = f"expected dim ({dim}) to be lower than the number of loops ({loops})"
            yield f"{message} of the enclosing '{parent.name}'"
