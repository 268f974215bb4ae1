"""The bufferization dialect."""

from collections.abc import Mapping, Sequence

from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import I1, INDEX, Type
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import infers, parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer


@parses("bufferization.alloc_tensor")
def _parse_alloc_tensor(p: OpParser, draft: Draft) -> None:
    sizes, copy, hint = p.operands("()"), [], []
    if p.accept_keyword("copy"):
        p.expect("(")
        copy.append(p.operand())
        p.expect(")")
    if p.accept_keyword("size_hint"):
        p.expect("=")
        hint.append(p.operand())
    p.attr_dict()
    draft.result_types.append(p.colon_type())
    draft.add_operands(sizes, INDEX)
    draft.add_operands(copy, draft.result_types[0])
    draft.add_operands(hint, INDEX)
    draft.set_segments(len(sizes), len(copy), len(hint))


@prints("bufferization.alloc_tensor")
def _print_alloc_tensor(p: Printer, op: Operation) -> None:
    p.write(f"({p.values(op.operand_group('dynamic_sizes'))})")
    if copy := op.optional_operand("copy"):
        p.write(f" copy({p.value(copy)})")
    if hint := op.optional_operand("size_hint"):
        p.write(f" size_hint={p.value(hint)}")
    p.attr_dict(op)
    p.write(" : ", p.type(op.result.type))


@infers("bufferization.dealloc")
def _updated_conditions(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> Sequence[Type] | None:
    segments = attributes.get(OPERAND_SEGMENTS)
    return [I1] * segments.values[-1] if isinstance(segments, DenseArrayAttr) and segments.values else None
