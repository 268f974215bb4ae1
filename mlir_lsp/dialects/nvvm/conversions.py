"""Rules for conversions between floating-point formats."""

from mlir_lsp.dialects.shared.hardware import Settings, one_of, settings_rule
from mlir_lsp.verify.rules import Finding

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


@settings_rule(*_NARROW)
def _narrow_format(s: Settings) -> Finding:
    name = "dstTy" if "dstTy" in s.op.attributes else "srcType"
    return one_of("the narrow type", s.word(name), _NARROW[s.op.name])


@settings_rule("nvvm.convert.f32x2.to.f8x2", "nvvm.convert.bf16x2.to.f8x2")
def _rounding_to_f8(s: Settings) -> Finding:
    when = f"for conversions to {s.word('dstTy')}"
    if s.word("dstTy") in _F8:
        return one_of("rnd", s.word("rnd"), ("rn",), when) or one_of("sat", s.word("sat"), ("satfinite",), when)
    if "relu" in s.op.definition.attributes and s.number("relu"):
        return f"relu not supported {when}"
    return one_of("rnd", s.word("rnd"), ("rz", "rp"), when)


@settings_rule("nvvm.convert.float.to.tf32")
def _rounding_to_tf32(s: Settings) -> Finding:
    if s.word("rnd") == "rna" and s.number("relu"):
        return "relu not supported with rna rounding mode"
    return one_of("rnd", s.word("rnd"), ("rn", "rz", "rna"))
