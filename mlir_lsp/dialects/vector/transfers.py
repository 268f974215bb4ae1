"""The rules and effects of `vector.transfer_read` and `vector.transfer_write`."""

from mlir_lsp.dialects.shared.destinations import MEMREFS
from mlir_lsp.dialects.vector import transfer_maps
from mlir_lsp.dialects.vector.memory import base_type, check_base
from mlir_lsp.dialects.vector.shapes import at_operand
from mlir_lsp.dialects.vector.widths import row_bits
from mlir_lsp.interfaces.effects import Effect, has_effects
from mlir_lsp.ir.affine import ZERO
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import ComplexType, RankedType, VectorType, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule

_TRANSFERS = ("vector.transfer_read", "vector.transfer_write")


@has_effects(*_TRANSFERS)
def _accesses_base(op: Operation) -> list[Effect]:
    base = op.operand("base")
    return [Effect(op.name.removeprefix("vector.transfer_"), base)] if isinstance(base.type, MEMREFS) else []


@rule(*_TRANSFERS)
def _transfer(op: Operation) -> Findings:
    if "masked" in op.attributes:
        yield problem(op, "masked attribute has been removed: use in_bounds instead", At("attribute", "masked"))
    yield from check_base(op)
    yield from check_map(op)
    map_ = transfer_maps.permutation_map(op)
    if mask := op.optional_operand("mask"):
        if isinstance(base_type(op).element, VectorType):
            yield problem(op, "does not support masks with vector element type", at_operand(op, "mask"))
        inferred = transfer_maps.mask_type(transfer_maps.moved_vector(op), map_)
        if not may_be_equal(mask.type, inferred):
            message = f"inferred mask type ('{inferred}') and mask operand type ('{mask.type}') don't match"
            yield problem(op, message, at_operand(op, "mask"), "type-relation")
    if (given := len(transfer_maps.in_bounds(op))) != len(map_.results):
        message = "expects the in_bounds attr of same rank as permutation_map results"
        yield problem(op, f"{message}: {len(map_.results)}, not {given}", At("attribute", "in_bounds"))


def check_map(op: Operation) -> Findings:
    base, vector, map_ = base_type(op), transfer_maps.moved_vector(op), transfer_maps.permutation_map(op)
    rank, at = transfer_maps.transfer_rank(base, vector), At("attribute", "permutation_map")
    if rank < 0:
        yield problem(op, "requires source vector element and vector result ranks to match", At("type", vector))
    if len(map_.results) != rank:
        wanted = f"result dims of the same rank as the vector type: {rank}, not {len(map_.results)}"
        yield problem(op, f"requires a permutation_map with {wanted}", at)
    if map_.symbols:
        yield problem(op, "requires permutation_map without symbols", at)
    if map_.dims != base.rank:
        wanted = f"input dims of the same rank as the source type: {base.rank}, not {map_.dims}"
        yield problem(op, f"requires a permutation_map with {wanted}", at)
    if transfer_maps.is_store(op) and ZERO in map_.results:
        yield problem(op, "should not have broadcast dimensions", at)
    if fault := transfer_maps.map_fault(map_):
        yield problem(op, fault, at)


@rule("vector.transfer_read")
def _padding(op: Operation) -> Findings:
    element, padding, at = base_type(op).element, op.operand("padding").type, at_operand(op, "padding")
    if not may_be_equal(element, padding):
        message = f"requires source element type and padding type to match, but got '{element}' and '{padding}'"
        yield problem(op, message, at, "type-relation")
    if isinstance(padding, ComplexType | RankedType) and not isinstance(padding, VectorType):
        yield problem(op, f"requires valid padding vector elemental type, but got '{padding}'", at, "operand-type")


@context_rule(*_TRANSFERS)
def _rows_hold_whole_elements(op: Operation, context: Context) -> Findings:
    element, vector = base_type(op).element, transfer_maps.moved_vector(op)
    if element is vector.element:
        return
    row, unit = row_bits(vector, context), row_bits(element, context)
    if row and unit and row % unit != 0:
        message = f"requires the bitwidth of the minor 1-D vector ({row}) to be an integral multiple of the bitwidth"
        noun = "minor 1-D vector of the source" if isinstance(element, VectorType) else "source element type"
        yield problem(op, f"{message} of the {noun} ({unit})", At("type", vector), "type-relation")
