"""The shape dialect."""

from mlir_lsp.dialects.shared import functions
from mlir_lsp.dialects.shared.demands import Demands, demands, is_a
from mlir_lsp.ir import dense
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
