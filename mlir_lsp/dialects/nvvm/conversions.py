"""Rules for conversions between floating-point formats."""

from mlir_lsp.dialects.shared.accessors import held_type, number
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import is_fully_readable, one_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.verify.rules import Findings, rule

_F4, _F6, _F8, _SCALE = ("f4E2M1FN",), ("f6E2M3FN", "f6E3M2FN"), ("f8E4M3FN", "f8E5M2"), ("f8E8M0FNU",)
#: The formats that each conversion's narrow side may have.
_NARROW = {
    f"nvvm.convert.{name}": formats
    for formats, names in (
        (_F4, ("f32x2.to.f4x2", "f32x4.to.f4x4", "f4x2.to.f16x2")),
        (_F6, ("f32x2.to.f6x2", "f32x4.to.f6x4", "f6x2.to.f16x2")),
        (_F8, ("f16x2.to.f8x2", "f32x4.to.f8x4", "f8x2.to.f16x2")),
        (_SCALE, ("bf16x2.to.f8x2", "f8x2.to.bf16x2")),
        (_F8 + _SCALE, ("f32x2.to.f8x2",)),
    )
    for name in names
}


@rule(*_NARROW, when=is_fully_readable)
def _narrow_format(op: Operation) -> Findings:
    name = "dstTy" if "dstTy" in op.attributes else "srcType"
    yield one_of("the narrow type", str(held_type(op, name)), _NARROW[op.name])


@rule("nvvm.convert.f32x2.to.f8x2", "nvvm.convert.bf16x2.to.f8x2", when=is_fully_readable)
def _rounding_to_f8(op: Operation) -> Findings:
    when = f"for conversions to {held_type(op, 'dstTy')}"
    if str(held_type(op, "dstTy")) in _F8:
        yield one_of("rnd", case_of(op, "rnd"), ("rn",), when)
        yield one_of("sat", case_of(op, "sat"), ("satfinite",), when)
    elif "relu" in op.definition.attributes and number(op, "relu"):
        yield f"relu not supported {when}"
    else:
        yield one_of("rnd", case_of(op, "rnd"), ("rz", "rp"), when)


@rule("nvvm.convert.float.to.tf32", when=is_fully_readable)
def _rounding_to_tf32(op: Operation) -> Findings:
    if case_of(op, "rnd") == "rna" and number(op, "relu"):
        yield "relu not supported with rna rounding mode"
    yield one_of("rnd", case_of(op, "rnd"), ("rn", "rz", "rna"))
