"""The shape dialect."""

from mlir_lsp.dialects.shared import functions
from mlir_lsp.dialects.shared.demands import Demands, all_equal, argument_types, demands, is_a, last_op
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX, DialectType, TensorType
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser

parses("shape.func")(functions.parse_function)
prints("shape.func")(functions.print_function)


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
    draft.regions.append(p.region())
    p.ensure_terminator(draft.regions[0], "shape.assuming_yield")
    p.attr_dict()


@demands("shape", "add mul div get_extent num_elements rank broadcast shape_of")
def _propagates_errors(op: Operation) -> Demands:
    wanted = "shape.shape" if op.name in ("shape.broadcast", "shape.shape_of") else "shape.size"
    if any(is_a(type_, "shape.size", "shape.shape", "shape.value_shape") for type_ in op.operand_types):
        yield is_a(op.result.type, wanted), f"has operands that can hold error values, so its result must be !{wanted}"


@demands("shape", "assuming_all cstr_broadcastable")
def _enough_operands(op: Operation) -> Demands:
    least = 1 if op.name == "shape.assuming_all" else 2
    yield len(op.operands) >= least, f"has {len(op.operands)} operands, but needs at least {least}"


@parses("shape.function_library")
def _parse_library(p: OpParser, draft: Draft) -> None:
    draft.attributes["sym_name"] = StringAttr(p.symbol_name())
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


@demands("shape", "reduce")
def _reduce(op: Operation) -> Demands:
    shape, *carried = op.operand_types
    extent = DialectType("shape.size") if is_a(shape, "shape.shape") else INDEX
    yield all_equal("the body's arguments", argument_types(op.regions[0]), [INDEX, extent, *carried])
    if (last := last_op(op.regions[0])) and last.name == "shape.yield":
        yield all_equal("what the body yields", last.operand_types, op.result_types)
