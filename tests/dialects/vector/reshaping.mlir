func.func @valid(%v: vector<4x8xf32>, %u: vector<1xf32>, %m: memref<4x8xf32>, %i: vector<2xindex>) {
  %0 = vector.broadcast %u : vector<1xf32> to vector<3x[4]xf32>
  %1 = vector.shape_cast %v : vector<4x8xf32> to vector<2x16xf32>
  %2 = vector.bitcast %v : vector<4x8xf32> to vector<4x16xi16>
  %3 = vector.bitcast %i : vector<2xindex> to vector<4xi32>
  %4 = vector.transpose %v, [1, 0] : vector<4x8xf32> to vector<8x4xf32>
  %5 = vector.type_cast %m : memref<4x8xf32> to memref<4xvector<8xf32>>
  return
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
  func.func @narrow_index(%i: vector<2xindex>) {
    %0 = vector.bitcast %i : vector<2xindex> to vector<2xi32>
    return
  }
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.broadcast %v : vector<4x8xf32> to vector<8xf32> // error[type-relation]: source rank higher
  return
}

// -----

func.func @f(%u: vector<[1]xf32>) {
  %0 = vector.broadcast %u : vector<[1]xf32> to vector<[4]xf32> // error[type-relation]: ([1] vs. [4])
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.shape_cast %v : vector<4x8xf32> to vector<30xf32> // error[type-relation]: number of elements
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.shape_cast %v : vector<4x8xf32> to vector<[32]xf32> // error[type-relation]: scalable dims
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.shape_cast %v : vector<4x8xf32> to vector<32xi32> // error[result-type]: element types
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.bitcast %v : vector<4x8xf32> to vector<8x8xi16> // error[type-relation]: mismatch at: 0
  return
}

// -----

func.func @f(%i: vector<2xindex>) {
  %0 = vector.bitcast %i : vector<2xindex> to vector<2xi32> // error[type-relation]: 128 and 64
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.transpose %v, [0] : vector<4x8xf32> to vector<4x8xf32> // error[invalid-op]: length mismatch
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.transpose %v, [0, 2] : vector<4x8xf32> to vector<4x8xf32> // error[invalid-op]: out of range
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.transpose %v, [0, 0] : vector<4x8xf32> to vector<4x8xf32> // error[invalid-op]: duplicate
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.transpose %v, [1, 0] : vector<4x8xf32> to vector<4x8xf32> // error[result-type]: 'vector<8x4xf32>'
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>) {
  %0 = vector.type_cast %m : memref<4xf32, strided<[2]>> to memref<vector<4xf32>> // error[type-relation]: identity layout
  return
}

// -----

func.func @f(%m: memref<4xf32, 1>) {
  %0 = vector.type_cast %m : memref<4xf32, 1> to memref<vector<4xf32>> // error[type-relation]: memory space
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = vector.type_cast %m : memref<4xf32> to memref<vector<4xi32>> // error[type-relation]: scalar type
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = vector.type_cast %m : memref<4xf32> to memref<vector<2xf32>> // error[type-relation]: shapes to be equal
  return
}
