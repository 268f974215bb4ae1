"""Ops that move values between lanes, or pack them."""

from mlir_lsp.dialects.shared.accessors import number
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import is_fully_readable, one_of
from mlir_lsp.ir.attributes import UNIT, ArrayAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import bit_width
from mlir_lsp.verify.rules import Findings, rule


@rule(
    "amdgpu.packed_trunc_2xfp8", "amdgpu.packed_stoch_round_fp8", "amdgpu.packed_scaled_trunc", when=is_fully_readable
)
def _pack(op: Operation) -> Findings:
    existing = op.optional_operand("existing")
    if existing and existing.type is not op.result.type:
        yield f"existing values must have same type as result, but got '{existing.type}' and '{op.result.type}'"


@rule("amdgpu.permlane_swap", when=is_fully_readable)
def _swap(op: Operation) -> Findings:
    yield one_of("row_length", number(op, "row_length"), (16, 32))


@rule("amdgpu.dpp", when=is_fully_readable)
def _data_parallel_permutation(op: Operation) -> Findings:
    kind, argument = case_of(op, "kind"), op.attributes.get("permArgument")
    if (bit_width(op.result.type) or 0) > 64:
        yield "integer and floating point types larger than 64 bits are not supported"
    if kind == "quad_perm":
        lanes = argument.items if isinstance(argument, ArrayAttr) else ()
        if len(lanes) != 4 or not all(isinstance(lane, IntegerAttr) and lane.value in range(4) for lane in lanes):
            yield "quad_perm attribute must have exactly 4 elements, each in the range [0, 3]"
    elif kind in ("row_shl", "row_shr", "row_ror"):
        if argument is None or isinstance(argument, IntegerAttr):
            yield one_of(f"the distance of {kind}", argument and argument.value, range(1, 16))
    elif argument not in (None, UNIT):
        yield f"expected no argument for {kind}"
