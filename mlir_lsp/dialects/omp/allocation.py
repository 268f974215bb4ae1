"""The syntax of omp.target_allocmem."""

from mlir_lsp.ir.attributes import TypeAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I64, INDEX
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer


@parses("omp.target_allocmem")
def _parse(p: OpParser, draft: Draft) -> None:
    draft.add_operand(p.operand(), p.colon_type())
    p.expect(",", "and the type to allocate")
    draft.attributes["in_type"] = TypeAttr(p.type())
    parameters, types = p.typed_operands() if p.at("(") else ([], [])
    draft.add_operands(parameters, types)
    shape = p.operands() if p.accept(",") else []
    draft.add_operands(shape, INDEX)
    draft.set_segments(1, len(parameters), len(shape))
    draft.result_types.append(I64)
    p.attr_dict()


@prints("omp.target_allocmem")
def _print(p: Printer, op: Operation) -> None:
    p.write(f" {p.value(op.operands[0])} : {p.type(op.operands[0].type)}, {p.attribute(op.attributes['in_type'])}")
    if parameters := op.operand_group("typeparams"):
        p.write(f"({p.typed_values(parameters)})")
    p.write(*(f", {p.value(size)}" for size in op.operand_group("shape")))
    p.attr_dict(op, ("in_type",))
