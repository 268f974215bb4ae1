// As compilers print it: the locations are defined after their uses.
func.func @main() {
  %answer = arith.constant 42 : i32 loc(#here)
  vector.print %answer : i32 loc(#here) //> 42
  return
} loc(#here)
#here = loc("model.py":3:1)
