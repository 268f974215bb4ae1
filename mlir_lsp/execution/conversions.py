"""Float conversions that LLVM's code calls where the CPU has no instruction, and that a system may lack."""

#: Rounding twice is exact when the first rounding is to odd: any lost bits set the lowest bit that is kept.
NARROWING = """
define internal float @to_odd(double %wide) {
  %near = fptrunc double %wide to float
  %back = fpext float %near to double
  %inexact = fcmp one double %back, %wide
  %size = call double @llvm.fabs(double %wide)
  %rounded_size = call double @llvm.fabs(double %back)
  %grew = fcmp ogt double %rounded_size, %size
  %step = zext i1 %grew to i32
  %bits = bitcast float %near to i32
  %truncated = sub i32 %bits, %step
  %sticky = zext i1 %inexact to i32
  %odd = or i32 %truncated, %sticky
  %result = bitcast i32 %odd to float
  ret float %result
}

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
}

define bfloat @__truncdfbf2(double %wide) {
  %odd = call float @to_odd(double %wide)
  %result = call bfloat @__truncsfbf2(float %odd)
  ret bfloat %result
}

define half @__truncdfhf2(double %wide) {
  %odd = call float @to_odd(double %wide)
  %result = fptrunc float %odd to half
  ret half %result
}
"""
NAMES = ("__truncsfbf2", "__truncdfbf2", "__truncdfhf2")
