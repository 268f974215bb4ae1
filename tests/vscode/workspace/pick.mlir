func.func @pick(%row: memref<3xf32>, %i: index) -> f32 {
  vector.print %i : index
  %x = memref.load %row[%i] : memref<3xf32>
  return %x : f32
}
