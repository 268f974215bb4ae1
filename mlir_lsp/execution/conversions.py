"""LLVM IR for the f16 and bf16 conversion routines that compiled code calls. Older compiler runtimes lack some."""

#: The wider floats: the letters for each in a routine's name, and its type.
_WIDE = {"df": "double", "xf": "x86_fp80", "tf": "fp128"}

_FLOAT_TO_BF16 = """
define bfloat @__truncsfbf2(float %wide) {
  %bits = bitcast float %wide to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %bias = add i32 %odd, 32767
  %biased = add i32 %bits, %bias
  %rounded = lshr i32 %biased, 16
  %quiet = or i32 %high, 64
  %is_nan = fcmp uno float %wide, %wide
  %chosen = select i1 %is_nan, i32 %quiet, i32 %rounded
  %narrow = trunc i32 %chosen to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}"""


def _narrowing(name: str, wide: str, narrow: str) -> str:
    """Returns a routine that narrows a wide float by way of f32.

    Rounding twice is exact, as the first rounding is to odd: any lost bit sets the lowest bit that is kept.
    """
    return f"""
define {narrow} @{name}({wide} %wide) {{
  %near = fptrunc {wide} %wide to float
  %back = fpext float %near to {wide}
  %inexact = fcmp one {wide} %back, %wide
  %size = call {wide} @llvm.fabs({wide} %wide)
  %rounded_size = call {wide} @llvm.fabs({wide} %back)
  %grew = fcmp ogt {wide} %rounded_size, %size
  %step = zext i1 %grew to i32
  %bits = bitcast float %near to i32
  %truncated = sub i32 %bits, %step
  %sticky = zext i1 %inexact to i32
  %odd = or i32 %truncated, %sticky
  %float = bitcast i32 %odd to float
  %result = fptrunc float %float to {narrow}
  ret {narrow} %result
}}"""


def _through_float(name: str, source: str, first: str, second: str, target: str) -> str:
    """Returns a routine of two casts by way of f32. The fence keeps LLVM from joining them into a recursive call."""
    return f"""
define {target} @{name}({source} %source) {{
  %float = {first} {source} %source to float
  %kept = call float @llvm.arithmetic.fence(float %float)
  %result = {second} float %kept to {target}
  ret {target} %result
}}"""


def _all_routines() -> dict[str, str]:
    casts = {
        "__extendhfxf2": ("half", "fpext", "fpext", "x86_fp80"),
        "__extendhftf2": ("half", "fpext", "fpext", "fp128"),
        "__fixhfti": ("half", "fpext", "fptosi", "i128"),
        "__fixunshfti": ("half", "fpext", "fptoui", "i128"),
        "__floattihf": ("i128", "sitofp", "fptrunc", "half"),
        "__floatuntihf": ("i128", "uitofp", "fptrunc", "half"),
    }
    routines = {name: _through_float(name, *steps) for name, steps in casts.items()}
    for letters, wide in _WIDE.items():
        for name, narrow in ((f"__trunc{letters}hf2", "half"), (f"__trunc{letters}bf2", "bfloat")):
            routines[name] = _narrowing(name, wide, narrow)
    return routines


_ROUTINES = _all_routines()


def routines_called_by(code: bytes) -> str:
    """Returns the definitions that an object file needs, which may be none."""
    needed = "".join(text for name, text in _ROUTINES.items() if name.encode() in code)
    return _FLOAT_TO_BF16 + needed if needed or b"__truncsfbf2" in code else ""
