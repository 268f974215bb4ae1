func.func @f(%f: f32, %v: vector<4xf32>, %ws: vector<4xi32>) {
  %0 = math.fma %v, %v, %v fastmath<nnan,contract> : vector<4xf32>
  %1 = math.fpowi %v, %ws : vector<4xf32>, vector<4xi32>
  %2 = math.isnan %v : vector<4xf32>
  %3, %4 = math.sincos %f : f32
  %5 = math.clampf %f to [%f, %f] : f32
  return
}

// -----

func.func @f(%w: i32) {
  %0 = math.sqrt %w : i32 // error[operand-type]
  return
}

// -----

func.func @f(%w: i32, %v: vector<4xf32>) {
  %0 = math.fpowi %v, %w : vector<4xf32>, i32 // error[type-relation]: same shape
  return
}
