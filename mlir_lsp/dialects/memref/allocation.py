"""Rules for the ops that allocate buffers, or state facts about them."""

from mlir_lsp.dialects.memref.view_types import memref
from mlir_lsp.dialects.memref.views import check_identity_layouts, check_same_element, check_same_space
from mlir_lsp.dialects.shared.functions import check_passed
from mlir_lsp.dialects.shared.sizes import check_dynamic_sizes
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.layouts import layout_map
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule, wrong_attribute, wrong_result


@rule("memref.alloc", "memref.alloca", code="arity")
def _alloc(op: Operation) -> Findings:
    result, symbols = memref(op.result.type), len(op.operand_group("symbolOperands"))
    yield check_dynamic_sizes(op, len(op.operands) - symbols)
    layout = layout_map(result) if result.layout or symbols else None
    wanted = symbols if layout is None else 0 if layout.is_identity else layout.symbols
    if symbols != wanted:
        yield f"symbol operand count does not equal memref symbol count: expected {wanted}, got {symbols}"


@context_rule("memref.alloca", code="wrong-parent")
def _alloca_has_scope(op: Operation, context: Context) -> Findings:
    if context.enclosing("AutomaticAllocationScope").missing:
        yield "requires an ancestor op with AutomaticAllocationScope trait, such as a function"


@context_rule("memref.alloca_scope.return", "memref.atomic_yield")
def _yields_parents_results(op: Operation, context: Context) -> Findings:
    if parent := context.parent():
        yield check_passed(op, op.operand_types, parent.result_types, f"its '{parent.name}' returns", parent)


@rule("memref.realloc")
def _realloc(op: Operation) -> Findings:
    yield check_identity_layouts(op) or check_same_space(op) or check_same_element(op)
    yield check_dynamic_sizes(op, len(op.operands) - 1)


@rule("memref.assume_alignment")
def _assume_alignment(op: Operation) -> Findings:
    source = op.operands[0].type
    if not may_be_equal(source, op.result.type):
        yield wrong_result(op, f"expected the result to have the operand's type '{source}'", source)
    alignment = op.attribute("alignment", IntegerAttr).value
    if alignment.bit_count() != 1:
        yield wrong_attribute(op, "alignment", f"alignment must be power of 2, but is {alignment}")


@rule("memref.distinct_objects", code="arity")
def _distinct_objects(op: Operation) -> Findings:
    yield require(op.operands, "expected at least one operand")
