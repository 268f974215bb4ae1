func.func @on_device(%device: i32, %length: i16, %n: index) {
  %0 = omp.target_allocmem %device : i32, f32
  %1 = omp.target_allocmem %device : i32, f32(%length : i16), %n, %n {uniq_name = "grid"}
  return
}
