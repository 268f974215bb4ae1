"""The shape dialect."""

from mlir_lsp.dialects.shared import functions, structured
from mlir_lsp.dialects.shared.accessors import argument_types, is_a, last_op, named
from mlir_lsp.dialects.shared.expectations import all_equal, has_readable_types
from mlir_lsp.ir import dense
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX, DialectType, TensorType
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import parses
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.verify.rules import Findings, require, rule

functions.add_syntax("shape.func")


@parses("shape.const_shape")
def _parse_constant(p: OpParser, draft: Draft) -> None:
    p.attr_dict()
    sizes = p.delimited("[]", p.integer)
    draft.attributes["shape"] = dense.from_values(TensorType(INDEX, (len(sizes),)), sizes)
    draft.result_types.append(p.colon_type())


@parses("shape.assuming")
def _parse_assuming(p: OpParser, draft: Draft) -> None:
    draft.add_operand(p.operand(), DialectType("shape.witness"))
    draft.result_types += p.optional_arrow_types()
    structured.parse_body(p, draft)
    p.attr_dict()


@rule(*named("shape", "add mul div get_extent num_elements rank broadcast shape_of"), when=has_readable_types)
def _propagates_errors(op: Operation) -> Findings:
    wanted = "shape.shape" if op.name in ("shape.broadcast", "shape.shape_of") else "shape.size"
    may_hold_errors = any(is_a(type_, "shape.size", "shape.shape", "shape.value_shape") for type_ in op.operand_types)
    if may_hold_errors and not is_a(op.result.type, wanted):
        yield f"has operands that can hold error values, so its result must be !{wanted}"


@rule("shape.assuming_all", "shape.cstr_broadcastable", when=has_readable_types)
def _enough_operands(op: Operation) -> Findings:
    least = 1 if op.name == "shape.assuming_all" else 2
    yield require(len(op.operands) >= least, f"has {len(op.operands)} operands, but needs at least {least}")


@parses("shape.function_library")
def _parse_library(p: OpParser, draft: Draft) -> None:
    p.symbol_definition()
    p.attr_dict_with_keyword()
    draft.regions.append(p.region())
    p.expect_keyword("mapping")
    draft.attributes["mapping"] = p.attribute()


@parses("shape.reduce")
def _parse_reduce(p: OpParser, draft: Draft) -> None:
    uses, shape = p.operands("()"), p.colon_type()
    draft.result_types += p.optional_arrow_types()
    draft.add_operands(uses, [shape, *draft.result_types])
    draft.regions.append(p.region())
    p.attr_dict()


@rule("shape.reduce", when=has_readable_types)
def _reduce(op: Operation) -> Findings:
    shape, *carried = op.operand_types
    extent = DialectType("shape.size") if is_a(shape, "shape.shape") else INDEX
    yield all_equal("the body's arguments", argument_types(op.regions[0]), [INDEX, extent, *carried])
    if (last := last_op(op.regions[0])) and last.name == "shape.yield":
        yield all_equal("what the body yields", last.operand_types, op.result_types)
