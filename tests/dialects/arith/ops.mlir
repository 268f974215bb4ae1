func.func @f(%I: memref<?xindex>, %w: i32, %f: f32, %b: i1, %v: vector<4xf32>, %mask: vector<4xi1>, %ws: vector<4xi32>) {
  %0 = arith.select %b, %v, %v {note} : vector<4xf32>
  %1 = arith.select %mask, %v, %v : vector<4xi1>, vector<4xf32>
  %2 = arith.constant dense<1> : vector<[4]xi32>
  %3 = arith.extsi %ws : vector<4xi32> to vector<4xi64>
  %4 = arith.truncf %f downward : f32 to bf16
  %5 = arith.bitcast %f : f32 to i32
  %6 = arith.index_cast %I : memref<?xindex> to memref<?xi32>
  %7 = arith.sitofp %w : i32 to f16
  return
}

// -----

func.func @f(%f: f32, %b: i1) {
  %0 = arith.select %b, %f : f32 // error[arity]: expected 3 operands
  return
}

// -----

func.func @f(%v: vector<4xf32>, %mask: vector<4xi1>) {
  %0 = arith.select %mask, %v, %v : vector<4xi1>, vector<4xf32>
  %1 = arith.constant dense<true> : vector<[4]xi1>
  %2 = arith.select %1, %v, %v : vector<[4]xi1>, vector<4xf32> // error[type-relation]: same shape
  return
}

// -----

func.func @f() {
  %0 = arith.constant 1 : ui32 // error[result-type]: write 'i32'
  return
}

// -----

func.func @f() {
  %0 = arith.constant "one" : i32 // error[attribute-constraint]: integer, float, or elements
  return
}

// -----

func.func @f() {
  %0 = arith.constant #complex.number<:f32 1.0, 0.0> : complex<f32> // error[attribute-constraint]: integer, float, or elements
  return
}

// -----

func.func @f() {
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi32> // error[attribute-constraint]: splat
  return
}

// -----

func.func @f(%w: i32) {
  %0 = arith.extui %w : i32 to i32 // error[type-relation]: must be wider
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %0 = arith.truncf %v : vector<4xf32> to vector<4xf64> // error[type-relation]: must be shorter
  return
}

// -----

func.func @f(%f: f32) {
  %0 = arith.bitcast %f : f32 to i64 // error[type-relation]: has 32 bits
  return
}

// -----

func.func @f(%w: i32) {
  %0 = arith.index_cast %w : i32 to i64 // error[type-relation]: exactly one
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  %0 = arith.fptosi %t : tensor<8xf32> to tensor<8xi32, "packed"> // error[type-relation]: encodings differ
  return
}
