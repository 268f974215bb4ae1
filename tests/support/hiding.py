"""Hides a program's constants from LLVM, which would otherwise fold the ops that a test means to run."""

import re

#: The clock is never this late, but no compiler can know that.
_ZERO = """
func.func private @rtclock() -> f64
func.func private @hidden_zero() -> i256 attributes {no_inline} {
  %now = func.call @rtclock() : () -> f64
  %seconds = arith.fptoui %now : f64 to i64
  %far = arith.constant 50 : i64
  %zero = arith.shrui %seconds, %far : i64
  %wide = arith.extui %zero : i64 to i256
  return %wide : i256
}
"""
_CONSTANT = re.compile(
    r"(?P<name>%[a-zA-Z_]\w*) = (?P<op>arith\.constant [^:\n]+ : "
    r"(?P<type>(?P<vector>vector<(\d+x)*)?(?P<element>i\d+|index|b?f16|f32|f64)(?(vector)>|\b)))"
)


def with_hidden_constants(text, indices=True):
    """Each scalar or vector constant gets a zero subtracted that is known only at run time. Lines stay in place.

    Without `indices`, scalars of type index stay constants, as affine ops need.
    """

    def hidden(found):
        name, type_, element = found["name"], found["type"], found["element"]
        if type_ == "index" and not indices:
            return found[0]
        is_float = "f" in element
        cast = "index_cast" if element == "index" else "trunci"
        steps = [f"{name}.plain = {found['op']}", f"{name}.wide = func.call @hidden_zero() : () -> i256"]
        if is_float:
            steps.append(f"{name}.small = arith.trunci {name}.wide : i256 to i32")
            steps.append(f"{name}.zero = arith.sitofp {name}.small : i32 to {element}")
        else:
            steps.append(f"{name}.zero = arith.{cast} {name}.wide : i256 to {element}")
        zero = f"{name}.zeros" if found["vector"] else f"{name}.zero"
        if found["vector"]:
            steps.append(f"{zero} = vector.broadcast {name}.zero : {element} to {type_}")
        return " ".join([*steps, f"{name} = arith.sub{'f' if is_float else 'i'} {name}.plain, {zero} : {type_}"])

    return _CONSTANT.sub(hidden, text) + _ZERO
