"""Global buffers, and references to them."""

from mlir_lsp.dialects.shared.functions import find_symbol
from mlir_lsp.ir import attributes as a
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, at_op
from mlir_lsp.ir.types import MemRefType, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule

_ELEMENTS = (a.DenseElementsAttr, a.SparseElementsAttr, a.DenseResourceAttr)


def may_be_elements(value: a.Attribute) -> bool:
    return isinstance(value, (*_ELEMENTS, a.OpaqueAttr, a.UnknownAttr))


@rule("memref.global", code="attribute-constraint")
def _global(op: Operation) -> Findings:
    memref, value = op.attribute("type", a.TypeAttr).value, op.attributes.get("initial_value", a.UNIT)
    if not isinstance(memref, MemRefType) or not memref.is_static:
        message = f"type should be static shaped memref, but got '{memref}'"
        yield problem(op, message, At("type", memref), "invalid-type")
    elif value is not a.UNIT and not may_be_elements(value):
        yield f"initial value should be a unit or elements attribute, but got {value}"
    elif isinstance(value, _ELEMENTS) and not may_be_equal(value.type.element, memref.element):
        yield f"initial value element expected to be of type '{memref.element}', but was of type '{value.type.element}'"
    elif isinstance(value, _ELEMENTS) and value.type.shape != memref.shape:
        yield f"initial value shape expected to be {list(memref.shape)} but was {list(value.type.shape)}"


@context_rule("memref.get_global")
def _get_global(op: Operation, context: Context) -> Findings:
    found = yield from find_symbol(op, context, "name", "memref.global", noun="global memref")
    if found and not may_be_equal(stated := op.result.type, wanted := found.attribute("type", a.TypeAttr).value):
        message = f"result type '{stated}' does not match type '{wanted}' of the global memref @{found.symbol_name}"
        notes = [(at_op(found), "the global is defined here")]
        yield problem(op, message, At("type", stated), "result-type", notes, (wanted,))
