func.func @valid(%m: memref<?x?xf32>, %i: index, %k: vector<8xi1>, %r: vector<8xf32>, %x: f32) {
  %0 = vector.create_mask %i, %i : vector<4x[8]xi1>
  %1 = vector.constant_mask [2, 8] : vector<4x[8]xi1>
  %2 = vector.mask %k { vector.reduction <add>, %r : vector<8xf32> into f32 } : vector<8xi1> -> f32
  %3 = vector.mask %k, %r { vector.transfer_read %m[%i, %i], %x : memref<?x?xf32>, vector<8xf32> } : vector<8xi1> -> vector<8xf32>
  %4 = vector.mask %k {
    %sum = vector.reduction <add>, %r : vector<8xf32> into f32
    vector.yield %sum : f32
  } : vector<8xi1> -> f32
  %5 = vector.mask %k { vector.yield %r : vector<8xf32> } : vector<8xi1> -> vector<8xf32>
  vector.mask %k { vector.transfer_write %r, %m[%i, %i] : vector<8xf32>, memref<?x?xf32> } : vector<8xi1>
  vector.mask %k {} : vector<8xi1>
  return
}

// -----

func.func @f(%i: index) {
  %0 = vector.create_mask %i : vector<4x8xi1> // error[arity]: an operand for each
  return
}

// -----

func.func @f(%i: index) {
  %0 = vector.constant_mask [2] : vector<i1> // error[invalid-op]: 0-D vectors
  return
}

// -----

func.func @f(%i: index) {
  %0 = vector.constant_mask [5] : vector<4xi1> // error[invalid-op]: out of bounds
  return
}

// -----

func.func @f(%i: index) {
  %0 = vector.constant_mask [2] : vector<[4]xi1> // error[invalid-op]: 'none set' or 'all set'
  return
}

// -----

func.func @f(%i: index) {
  %0 = vector.constant_mask [2, 0] : vector<4x4xi1> // error[invalid-op]: to be zeros
  return
}

// -----

func.func @f(%k: vector<8xi1>, %r: vector<8xf32>) {
  vector.mask %k, %r {} : vector<8xi1> // error[arity]: expects a result
  return
}

// -----

func.func @f(%k: vector<8xi1>, %r: vector<8xf32>) {
  vector.mask %k { vector.reduction <add>, %r : vector<8xf32> into f32 } : vector<8xi1> // error[signature-mismatch]: number of results
  return
}

// -----

func.func @f(%k: vector<8xi1>, %r: vector<8xf32>) {
  vector.mask %k { %a = vector.reduction <add>, %r : vector<8xf32> into f32 %b = vector.reduction <add>, %r : vector<8xf32> into f32 } : vector<8xi1> // error[invalid-op]: only one operation
  return
}

// -----

func.func @f(%k: vector<8xi1>, %r: vector<8xf32>) {
  %0 = vector.mask %k { arith.negf %r : vector<8xf32> } : vector<8xi1> -> vector<8xf32> // error[invalid-op]: MaskableOpInterface
  return
}

// -----

func.func @f(%k: vector<8xi1>, %r: vector<8xf32>) {
  %0 = vector.mask %k { vector.reduction <add>, %r : vector<8xf32> into f32 } : vector<8xi1> -> f16 // error[result-type]: 'f32'
  return
}

// -----

func.func @f(%k: vector<8xi1>, %r: vector<8xf32>, %x: f32) {
  %0 = vector.mask %k { vector.reduction <add>, %r : vector<8xf32> into f32 vector.yield %x : f32 } : vector<8xi1> -> f32 // error[invalid-op]: all the results
  return
}

// -----

func.func @f(%k: vector<4xi1>, %r: vector<8xf32>) {
  %0 = vector.mask %k { vector.reduction <add>, %r : vector<8xf32> into f32 } : vector<4xi1> -> f32 // error[operand-type]: 'vector<8xi1>' mask
  return
}

// -----

func.func @f(%k: vector<8xi1>, %r: vector<8xf32>, %x: f32) {
  %0 = vector.mask %k, %x { vector.reduction <add>, %r : vector<8xf32> into f32 } : vector<8xi1> -> f32 // error[invalid-op]: passthru
  return
}
