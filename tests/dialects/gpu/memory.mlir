func.func @valid(%n: index, %m: memref<16x8xf16>, %b: !gpu.mma_matrix<8x4xf16, "BOp">, %c: !gpu.mma_matrix<16x4xf16, "COp">, %h: !gpu.sparse.spmat_handle) {
  %0, %token = gpu.alloc async (%n) : memref<?x8xf16>
  gpu.memcpy [%token] %0, %m : memref<?x8xf16>, memref<16x8xf16>
  %1 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
  %a = gpu.subgroup_mma_load_matrix %m[%n, %n] {leadDimension = 8 : index} : memref<16x8xf16> -> !gpu.mma_matrix<16x8xf16, "AOp">
  %2 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<8x4xf16, "BOp"> -> !gpu.mma_matrix<16x4xf16, "COp">
  gpu.subgroup_mma_store_matrix %2, %m[%n, %n] {leadDimension = 8 : index} : !gpu.mma_matrix<16x4xf16, "COp">, memref<16x8xf16>
  gpu.destroy_sp_mat %h
  return
}

// -----

func.func private @f(!gpu.token) // error[unknown-type]: 'token'

// -----

func.func private @f(!gpu.mma_matrix<2x2xf16, "DOp">) // error[invalid-type]: AOp, BOp or COp

// -----

func.func private @f(!gpu.mma_matrix<2xf16, "AOp">) // error[invalid-type]: two dimensions

// -----

func.func private @f(!gpu.mma_matrix<2x2xi8, "AOp">) // error[invalid-type]: elements must be

// -----

func.func @f(%n: index) {
  %0 = gpu.alloc () : memref<?xf32> // error[arity]: dimension operand count
  return
}

// -----

func.func @f(%n: index) {
  %0 = gpu.alloc () : memref<4xf32, strided<[?]>> // error[arity]: symbol operand count
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xi32>) {
  gpu.memcpy %a, %b : memref<4xf32>, memref<4xi32> // error[type-relation]: element type
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<5xf32>) {
  gpu.memcpy %a, %b : memref<4xf32>, memref<5xf32> // error[type-relation]: shape
  return
}

// -----

func.func @f(%n: index) {
  %0 = gpu.dynamic_shared_memory : memref<?xi8> // error[result-type]: address space
  return
}

// -----

func.func @f(%n: index) {
  %0 = gpu.dynamic_shared_memory : memref<4xi8, #gpu.address_space<workgroup>> // error[result-type]: memref<?xi8
  return
}

// -----

func.func @f(%n: index, %m: memref<64xf16, strided<[2]>>) {
  %0 = gpu.subgroup_mma_load_matrix %m[%n] {leadDimension = 8 : index} : memref<64xf16, strided<[2]>> -> !gpu.mma_matrix<16x8xf16, "AOp"> // error[operand-type]: unit stride
  return
}

// -----

func.func @f(%n: index, %m: memref<64xf16>, %a: !gpu.mma_matrix<16x8xf16, "AOp">) {
  gpu.subgroup_mma_store_matrix %a, %m[%n] {leadDimension = 8 : index} : !gpu.mma_matrix<16x8xf16, "AOp">, memref<64xf16> // error[operand-type]: 'COp'
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x8xf16, "AOp">, %b: !gpu.mma_matrix<8x4xf16, "BOp">, %c: !gpu.mma_matrix<16x4xf16, "COp">) {
  %0 = gpu.subgroup_mma_compute %b, %a, %c : !gpu.mma_matrix<8x4xf16, "BOp">, !gpu.mma_matrix<16x8xf16, "AOp"> -> !gpu.mma_matrix<16x4xf16, "COp"> // error[type-relation]: in the order
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x8xf16, "AOp">, %b: !gpu.mma_matrix<8x4xf16, "BOp">, %c: !gpu.mma_matrix<4x4xf16, "COp">) {
  %0 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<8x4xf16, "BOp"> -> !gpu.mma_matrix<4x4xf16, "COp"> // error[type-relation]: matmul constraints
  return
}
