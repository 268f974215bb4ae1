// RUN: mlir-lsp opt %s --reconcile-unrealized-casts | filecheck %s

// CHECK-LABEL: @round_trip
// CHECK-NEXT: return %a, %b
func.func @round_trip(%a: i32, %b: i8) -> (i32, i8) {
  %one = builtin.unrealized_conversion_cast %a, %b : i32, i8 to i64
  %two = builtin.unrealized_conversion_cast %one : i64 to f64
  %c, %d = builtin.unrealized_conversion_cast %two : f64 to i32, i8
  return %c, %d : i32, i8
}

// CHECK-LABEL: @swapped
// CHECK-NEXT: %x, %y = builtin.unrealized_conversion_cast
// CHECK-NEXT: %back = builtin.unrealized_conversion_cast %y, %x
func.func @swapped(%a: i64) -> i64 {
  %x, %y = builtin.unrealized_conversion_cast %a : i64 to i32, i32
  %back = builtin.unrealized_conversion_cast %y, %x : i32, i32 to i64
  return %back : i64
}
