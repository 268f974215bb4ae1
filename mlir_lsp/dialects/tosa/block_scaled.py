"""Ops on tensors that have one scale for each block of their last dimension."""

from mlir_lsp.dialects.shared.sizes import agree, shapes_agree
from mlir_lsp.dialects.tosa.tensors import element, named_sizes, shape
from mlir_lsp.ir.attributes import DialectAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import may_be_equal
from mlir_lsp.verify.rules import Findings, rule
from mlir_lsp.verify.traits import compatible_shapes


def _blocks(op: Operation, size: int | None, scales: int | None) -> Findings:
    block = op.attribute("block_size", DialectAttr).get("value")
    if size is not None:
        if size % block:
            yield f"expect the last dimension of the data ({size}) to be a multiple of block_size ({block})"
        if not agree(scales, size // block):
            yield f"expect the last dimension of the scales to be {size} / {block} = {size // block}, got {scales}"


@rule("tosa.cast_from_block_scaled", "tosa.cast_to_block_scaled", code="type-relation")
def _cast(op: Operation) -> Findings:
    source, result = op.operands[0], op.result
    data, scale = op.operands if len(op.operands) == 2 else op.results
    if not compatible_shapes((source.type, result.type)):
        yield f"require compatible shapes for input_data ('{source.type}') and output_data ('{result.type}')"
    if given := shape(source):
        yield from _blocks(op, given[-1], None)
    if (sizes := shape(data)) and (scales := shape(scale)):
        if not shapes_agree(sizes[:-1], scales[:-1]):
            yield f"require compatible shapes for '{data.type}' and '{scale.type}' except for the last dimension"
        yield from _blocks(op, sizes[-1], scales[-1])


@rule("tosa.matmul_t_block_scaled", code="type-relation")
def _matmul(op: Operation) -> Findings:
    a, b = element(op.operand("a_data")), element(op.operand("b_data"))
    if not may_be_equal(a, b):
        yield f"expect a_data and b_data to have same element type, got '{a}' and '{b}'"
    found: dict[str, int] = {}
    yield from named_sizes(op, ("NHC", "NHS", "DWC", "DWS", "NHW"), found)
    batches = (shape(op.operands[0]) or (None,))[0]
    if found.get("D") != 1 and not agree(found.get("D"), batches):
        yield f"expect B matrix batch size to be broadcast compatible with A, got D={found['D']} vs N={batches}"
    yield from _blocks(op, found.get("C"), found.get("S"))
