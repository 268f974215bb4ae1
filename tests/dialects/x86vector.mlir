func.func @f(%k: vector<8xi1>, %a: vector<8xi64>) {
  %0 = x86vector.avx512.mask.compress %k, %a, %a : vector<8xi64>, vector<8xi64>
  return
}
// -----
func.func @f(%k: vector<8xi1>, %a: vector<8xi64>) {
  %0 = x86vector.avx512.mask.compress %k, %a, %a {constant_src = dense<0> : vector<8xi64>} : vector<8xi64>, vector<8xi64> // error[invalid-op]: cannot use both
  %1 = x86vector.avx512.mask.compress %k, %a {constant_src = dense<0> : vector<8xi32>} : vector<8xi64> // error[invalid-op]: same type
  return
}
