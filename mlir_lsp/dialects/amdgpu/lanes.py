"""Ops that move values between lanes, or pack them."""

from mlir_lsp.dialects.shared.hardware import Settings, one_of, settings_rule
from mlir_lsp.ir.attributes import UNIT, ArrayAttr, IntegerAttr
from mlir_lsp.ir.types import bit_width


@settings_rule("amdgpu.packed_trunc_2xfp8", "amdgpu.packed_stoch_round_fp8", "amdgpu.packed_scaled_trunc")
def _pack(s: Settings) -> str | None:
    existing = s.op.optional_operand("existing")
    if existing and existing.type is not s.op.result.type:
        return f"existing values must have same type as result, but got '{existing.type}' and '{s.op.result.type}'"
    return None


@settings_rule("amdgpu.permlane_swap")
def _swap(s: Settings) -> str | None:
    return one_of("row_length", s.number("row_length"), (16, 32))


@settings_rule("amdgpu.dpp")
def _data_parallel_permutation(s: Settings) -> str | None:
    kind, argument = s.word("kind"), s.op.attributes.get("permArgument")
    if (bit_width(s.op.result.type) or 0) > 64:
        return "integer and floating point types larger than 64 bits are not supported"
    if kind == "quad_perm":
        lanes = argument.items if isinstance(argument, ArrayAttr) else ()
        if len(lanes) != 4 or not all(isinstance(lane, IntegerAttr) and lane.value in range(4) for lane in lanes):
            return "quad_perm attribute must have exactly 4 elements, each in the range [0, 3]"
    elif kind in ("row_shl", "row_shr", "row_ror"):
        if argument is None or isinstance(argument, IntegerAttr):
            return one_of(f"the distance of {kind}", argument and argument.value, range(1, 16))
    elif argument not in (None, UNIT):
        return f"expected no argument for {kind}"
    return None
