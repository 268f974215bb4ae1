// The custom dialect has no .td file, so its ops are written in generic form.
func.func @main() {
  %from = arith.constant 0 : index
  %to = arith.constant 10 : index
  %by = arith.constant 1 : index
  %value = arith.constant 7.5 : f64
  "custom.for"(%from, %to, %by) ({
  ^bb0(%i: index):
    "custom.printf"(%value) : (f64) -> ()
    "custom.yield"() : () -> ()
  }) : (index, index, index) -> ()
  return
}
