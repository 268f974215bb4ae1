func.func @packed(%a: vector<8x16xf16>, %b: vector<8x16x2xf16>) {
  %0 = xegpu.dpas %a, %b : vector<8x16xf16>, vector<8x16x2xf16> -> vector<8x16xf32>
  return
}
// -----
func.func @f(%a: vector<8x16xf16>) {
  %0 = xegpu.dpas %a, %a : vector<8x16xf16>, vector<8x16xf16> -> vector<8x16xf32> // error[invalid-op]: K-dimension mismatch
  return
}
