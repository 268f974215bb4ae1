func.func @packed(%a: vector<8x16xf16>, %b: vector<8x16x2xf16>) {
  %0 = xegpu.dpas %a, %b : vector<8x16xf16>, vector<8x16x2xf16> -> vector<8x16xf32>
  return
}
// -----
func.func @f(%a: vector<8x16xf16>) {
  %0 = xegpu.dpas %a, %a : vector<8x16xf16>, vector<8x16xf16> -> vector<8x16xf32> // error[invalid-op]: K-dimension mismatch
  return
}
// -----
func.func private @f() attributes {a = #xegpu.layout<lane_layout = [1, 16], lane_data = [1]>} // error[invalid-attribute]: same rank
// -----
func.func private @f() attributes {a = #xegpu.layout<lane_layout = [1], sg_data = [1]>} // error[invalid-attribute]: being used with
