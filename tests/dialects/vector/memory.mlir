func.func @valid(%m: memref<?x?xf32>, %i: index, %k: vector<8xi1>, %r: vector<8xf32>, %at: vector<8xi32>, %gaps: memref<8xf32, strided<[2]>>) {
  %0 = vector.load %m[%i, %i] : memref<?x?xf32>, vector<4x8xf32>
  %1 = vector.load %gaps[%i] : memref<8xf32, strided<[2]>>, vector<1xf32>
  vector.store %r, %m[%i, %i] : memref<?x?xf32>, vector<8xf32>
  %2 = vector.maskedload %m[%i, %i], %k, %r : memref<?x?xf32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
  %3 = vector.gather %m[%i, %i] [%at], %k, %r : memref<?x?xf32>, vector<8xi32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
  vector.scatter %m[%i, %i] [%at], %k, %r : memref<?x?xf32>, vector<8xi32>, vector<8xi1>, vector<8xf32>
  vector.compressstore %m[%i, %i], %k, %r : memref<?x?xf32>, vector<8xi1>, vector<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[2]>>, %i: index) {
  %0 = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<8xf32> // error[invalid-op]: unit stride
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index) {
  %0 = vector.load %m[%i, %i] : memref<?x?xf32>, vector<2x2x2xf32> // error[invalid-op]: lower rank
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index) {
  %0 = vector.load %m[%i, %i] : memref<?x?xf32>, vector<8xi32> // error[type-relation]: element type should match
  return
}

// -----

func.func @f(%m: memref<2xvector<8xf32>>, %i: index) {
  %0 = vector.load %m[%i] : memref<2xvector<8xf32>>, vector<4xf32> // error[type-relation]: vector types should match
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %k: vector<8xi1>, %r: vector<8xf32>) {
  vector.store %r, %m[%i] : memref<?x?xf32>, vector<8xf32> // error[arity]: requires 2 indices
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %k: vector<4xi1>, %r: vector<8xf32>) {
  vector.maskedstore %m[%i, %i], %k, %r : memref<?x?xf32>, vector<4xi1>, vector<8xf32> // error[type-relation]: mask shape
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %k: vector<8xi1>, %r: vector<8xf32>, %at: vector<4xi32>) {
  vector.scatter %m[%i, %i] [%at], %k, %r : memref<?x?xf32>, vector<4xi32>, vector<8xi1>, vector<8xf32> // error[type-relation]: indices shape
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %k: vector<8xi1>, %p: vector<8xi32>) {
  %0 = vector.expandload %m[%i, %i], %k, %p : memref<?x?xf32>, vector<8xi1>, vector<8xi32> into vector<8xf32> // error[type-relation]: pass_thru
  return
}
