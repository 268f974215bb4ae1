// RUN: mlir-lsp opt %s --expand-strided-metadata | filecheck %s

// CHECK-LABEL: @static_row
// CHECK-NEXT: %base, {{.*}} = memref.extract_strided_metadata %a
// CHECK-NEXT: %row = memref.reinterpret_cast %base to offset: [17], sizes: [3], strides: [2]
// CHECK-NEXT: return %row
func.func @static_row(%a: memref<4x8xf32>) -> memref<3xf32, strided<[2], offset: 17>> {
  %row = memref.subview %a[2, 1] [1, 3] [1, 2] : memref<4x8xf32> to memref<3xf32, strided<[2], offset: 17>>
  return %row : memref<3xf32, strided<[2], offset: 17>>
}

// A view that only feeds another goes away.
// CHECK-LABEL: @chain
// CHECK-NEXT: memref.extract_strided_metadata %a
// CHECK-NEXT: %[[AT:.*]] = arith.addi %i, %j
// CHECK-NEXT: %inner = memref.reinterpret_cast %base to offset: [%[[AT]]], sizes: [2], strides: [1]
// CHECK-NEXT: return %inner
func.func @chain(%a: memref<16xf32>, %i: index, %j: index) -> memref<2xf32, strided<[1], offset: ?>> {
  %outer = memref.subview %a[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  %inner = memref.subview %outer[%j] [2] [1]
    : memref<8xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  return %inner : memref<2xf32, strided<[1], offset: ?>>
}

// CHECK-LABEL: @expand
// CHECK: memref.reinterpret_cast %base to offset: [0], sizes: [%m, %n], strides: [%n, 1]
func.func @expand(%a: memref<?xf32>, %m: index, %n: index) -> memref<?x?xf32> {
  %b = memref.expand_shape %a [[0, 1]] output_shape [%m, %n] : memref<?xf32> into memref<?x?xf32>
  return %b : memref<?x?xf32>
}

// CHECK-LABEL: @collapse
// CHECK: %[[SIZE:.*]] = arith.muli %size0, %c4
// CHECK: memref.reinterpret_cast %base to offset: [0], sizes: [%[[SIZE]]], strides: [1]
func.func @collapse(%a: memref<?x4xf32>) -> memref<?xf32> {
  %b = memref.collapse_shape %a [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  return %b : memref<?xf32>
}

// CHECK-LABEL: @metadata_of_a_view
// CHECK-NOT: memref.reinterpret_cast
// CHECK: return %i
func.func @metadata_of_a_view(%a: memref<16xf32>, %i: index) -> index {
  %view = memref.subview %a[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  %parts:4 = memref.extract_strided_metadata %view
    : memref<8xf32, strided<[1], offset: ?>> -> memref<f32>, index, index, index
  return %parts#1 : index
}

// Either dimension of size 1 could go by its stride, but only the last by the shape.
// CHECK-LABEL: @dropped_dimension
// CHECK: sizes: [1, 4], strides: [%stride0, %stride1]
func.func @dropped_dimension(%a: memref<?x?x?xf32, strided<[?, ?, ?]>>) -> memref<1x4xf32, strided<[?, ?]>> {
  %view = memref.subview %a[0, 0, 0] [1, 4, 1] [1, 1, 1]
    : memref<?x?x?xf32, strided<[?, ?, ?]>> to memref<1x4xf32, strided<[?, ?]>>
  return %view : memref<1x4xf32, strided<[?, ?]>>
}
