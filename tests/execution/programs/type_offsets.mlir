func.func @main() {
  %a = ptr.type_offset f32 : index
  %b = ptr.type_offset complex<f64> : i32
  %c = ptr.type_offset i1 : index
  vector.print %a : index //> 4
  vector.print %b : i32 //> 16
  vector.print %c : index //> 1
  return
}
