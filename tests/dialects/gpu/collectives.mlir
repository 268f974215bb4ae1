func.func @valid(%x: f32, %n: index, %lane: i32, %part: vector<2xf32>) {
  %0 = gpu.all_reduce maxnumf %x uniform {} : (f32) -> f32
  %1 = gpu.all_reduce %x {
  ^bb0(%a: f32, %b: f32):
    gpu.yield %a : f32
  } : (f32) -> f32
  %2 = gpu.subgroup_reduce add %part cluster(size = 4, stride = 2) : (vector<2xf32>) -> vector<2xf32>
  %3:2 = gpu.rotate %x, 3, 4 : f32
  %4 = gpu.subgroup_broadcast %x, specific_lane %lane : f32
  %5 = gpu.warp_execute_on_lane_0(%n)[32] args(%part : vector<2xf32>) -> (vector<2xf32>) {
  ^bb0(%whole: vector<64xf32>):
    gpu.yield %whole : vector<64xf32>
  }
  gpu.warp_execute_on_lane_0(%n)[32] {} {my.note}
  return
}

// -----

func.func @f(%x: f32) {
  %0 = gpu.all_reduce sum %x {} : (f32) -> f32 // error[syntax]: invalid op kind
  return
}

// -----

func.func @f(%x: f32) {
  %0 = gpu.all_reduce %x {} : (f32) -> f32 // error[invalid-op]: either an op attribute
  return
}

// -----

func.func @f(%x: f32) {
  %0 = gpu.all_reduce xor %x {} : (f32) -> f32 // error[invalid-op]: not compatible
  return
}

// -----

func.func @f(%x: f32) {
  %0 = gpu.all_reduce %x { ^bb0(%a: f32): gpu.yield %a : f32 } : (f32) -> f32 // error[arity]: two region arguments
  return
}

// -----

func.func @f(%x: f32) {
  %0 = gpu.all_reduce %x { ^bb0(%a: f32, %b: f32): gpu.yield } : (f32) -> f32 // error[signature-mismatch]: one gpu.yield operand
  return
}

// -----

func.func @f(%x: f32) {
  %0 = gpu.subgroup_reduce add %x cluster(size = 3) : (f32) -> f32 // error[invalid-op]: not a power of two
  return
}

// -----

func.func @f(%x: f32) {
  %0 = gpu.subgroup_reduce add %x {cluster_stride = 2 : i32} : (f32) -> f32 // error[invalid-op]: only be specified
  return
}

// -----

func.func @f(%x: f32) {
  %0:2 = gpu.rotate %x, 4, 4 : f32 // error[invalid-op]: [0, 4)
  return
}

// -----

func.func @f(%x: f32) {
  %0 = gpu.subgroup_broadcast %x, specific_lane : f32 // error[arity]: lane must be specified
  return
}

// -----

func.func @f(%n: index) {
  %0 = gpu.warp_execute_on_lane_0(%n)[32] -> (f32) {} // error[signature-mismatch]: same number of yield operands
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %0 = gpu.warp_execute_on_lane_0(%n)[32] -> (i32) { gpu.yield %x : f32 } // error[signature-mismatch]: expected vector type
  return
}

// -----

func.func @f(%n: index, %r: vector<8xf32>) {
  %0 = gpu.warp_execute_on_lane_0(%n)[32] -> (vector<3xf32>) { gpu.yield %r : vector<8xf32> } // error[signature-mismatch]: a multiple
  return
}

// -----

func.func @f(%n: index, %r: vector<8xf32>) {
  %0 = gpu.warp_execute_on_lane_0(%n)[32] -> (vector<1xf32>) { gpu.yield %r : vector<8xf32> } // error[signature-mismatch]: warp size = 32
  return
}

// -----

func.func @f(%a: f32) {
  %r:2 = gpu.rotate %a, 4, -2147483648 : f32
  return
}
