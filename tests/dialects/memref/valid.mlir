func.func @f(%i: index, %f: f32) {
  %0 = memref.alloc(%i) {alignment = 64} : memref<?x8xf32>
  %1 = memref.alloca()[%i] : memref<4xf32, strided<[1], offset: ?>>
  %2 = memref.alloc() : memref<4xf32>
  %3 = memref.realloc %2(%i) : memref<4xf32> to memref<?xf32>
  %4 = memref.assume_alignment %2, 16 : memref<4xf32>
  %5:2 = memref.distinct_objects %2, %3 : memref<4xf32>, memref<?xf32>
  %6 = memref.alloca_scope -> (f32) {
    memref.alloca_scope.return %f : f32
  } {note}
  memref.alloca_scope {
  }
  memref.dealloc %0 : memref<?x8xf32>
  return
}

// -----

func.func @f(%a: memref<4x8xf32>, %i: index, %j: index, %f: f32, %tag: memref<i32>) {
  %0 = memref.load %a[%i, %j] : memref<4x8xf32>
  memref.store %0, %a[%i, %j] : memref<4x8xf32>
  memref.prefetch %a[%i, %j], write, locality<2>, data : memref<4x8xf32>
  memref.prefetch %a[%i, %j], read, locality<0>, instr : memref<4x8xf32>
  %1 = memref.atomic_rmw addf %f, %a[%i, %j] : (f32, memref<4x8xf32>) -> f32
  %2 = memref.generic_atomic_rmw %a[%i, %j] : memref<4x8xf32> {
  ^bb0(%old: f32):
    %sum = arith.addf %old, %f : f32
    memref.atomic_yield %sum : f32
  } {note}
  memref.dma_start %a[%i, %j], %a[%j, %i], %i, %tag[] : memref<4x8xf32>, memref<4x8xf32>, memref<i32>
  memref.dma_start %a[%i, %j], %a[%j, %i], %i, %tag[], %i, %j : memref<4x8xf32>, memref<4x8xf32>, memref<i32>
  "memref.dma_start"(%tag, %tag, %i, %tag) {note} : (memref<i32>, memref<i32>, index, memref<i32>) -> ()
  memref.dma_wait %tag[], %i : memref<i32>
  return
}

// -----

func.func @f(%a: memref<4x8xf32>, %i: index, %bytes: memref<64xi8>, %j: index, %shape: memref<1xindex>) {
  %0 = memref.subview %a[1, 2] [2, %i] [1, 2] : memref<4x8xf32> to memref<2x?xf32, strided<[8, 2], offset: 10>>
  %1 = memref.subview %a[%i, 0] [1, 1] [1, 1] : memref<4x8xf32> to memref<1xf32, strided<[8], offset: ?>>
  %2 = memref.subview %a[0, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32>
  %3 = memref.transpose %a (x, y) -> (y, x) : memref<4x8xf32> to memref<8x4xf32, affine_map<(x, y) -> (x + y * 8)>>
  %4 = memref.reinterpret_cast %a to offset: [%i], sizes: [2], strides: [3] : memref<4x8xf32> to memref<?xf32, strided<[3], offset: ?>>
  %5 = memref.collapse_shape %a [[0, 1]] : memref<4x8xf32> into memref<32xf32>
  %6 = memref.expand_shape %0 [[0], [1, 2]] output_shape [2, %i, 3] : memref<2x?xf32, strided<[8, 2], offset: 10>> into memref<2x?x3xf32, strided<[8, 6, 2], offset: 10>>
  %7 = memref.cast %a : memref<4x8xf32> to memref<?x8xf32, strided<[?, 1], offset: ?>>
  %8 = memref.cast %a : memref<4x8xf32> to memref<*xf32>
  %9 = memref.memory_space_cast %8 : memref<*xf32> to memref<*xf32, 1>
  %10 = memref.view %bytes[%i][%j] : memref<64xi8> to memref<?xf32>
  %11 = memref.reshape %a(%shape) : (memref<4x8xf32>, memref<1xindex>) -> memref<?xf32>
  %12:6 = memref.extract_strided_metadata %a : memref<4x8xf32> -> memref<f32>, index, index, index, index, index
  return
}

// -----

memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 8}
memref.global @scratch : memref<2xf32> = uninitialized
memref.global @elsewhere : memref<f32>
func.func @f() {
  %0 = memref.get_global @table : memref<2xi32>
  return
}
