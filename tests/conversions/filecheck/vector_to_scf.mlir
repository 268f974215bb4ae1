// RUN: mlir-lsp opt %s --convert-vector-to-scf | filecheck %s
// RUN: mlir-lsp opt %s --convert-vector-to-scf=full-unroll | filecheck %s --check-prefix=UNROLLED

// UNROLLED-NOT: memref.alloca

// The buffer stands outside the loop, and the write reads on from it.
// CHECK-LABEL: func.func @copy
// CHECK-NEXT:    %[[BUFFER:.*]] = memref.alloca() : memref<8xvector<4xf32>>
// CHECK:         scf.if
// CHECK-NEXT:      vector.transfer_read {{.*}} : memref<?x?xf32>, vector<4xf32>
// CHECK:         memref.load %[[BUFFER]][%{{.*}}]
// CHECK-NEXT:    vector.transfer_write {{.*}} {in_bounds = [true]} : vector<4xf32>, memref<8x4xf32>
func.func @copy(%from: memref<?x?xf32>, %to: memref<8x4xf32>, %n: index, %pad: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %v = vector.transfer_read %from[%i, %c0], %pad : memref<?x?xf32>, vector<8x4xf32>
    vector.transfer_write %v, %to[%c0, %c0] : vector<8x4xf32>, memref<8x4xf32>
  }
  return
}

// CHECK-LABEL: func.func @column
// CHECK:         scf.for
// CHECK:           memref.load
// CHECK:         vector.broadcast {{.*}} : vector<3xf32> to vector<2x3xf32>
// CHECK-NEXT:    vector.transpose
func.func @column(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<3x2xf32> {
  %v = vector.transfer_read %m[%i, %i], %pad {permutation_map = affine_map<(i, j) -> (i, 0)>, in_bounds = [false, true]}
    : memref<?x?xf32>, vector<3x2xf32>
  return %v : vector<3x2xf32>
}

// Threads must not share a buffer.
// CHECK-LABEL: func.func @parallel
// CHECK-NOT:     memref.alloca
// CHECK:         return
func.func @parallel(%m: memref<?x?xf32>, %v: vector<5x2xf32>) {
  scf.forall (%i) in (4) {
    vector.transfer_write %v, %m[%i, %i] : vector<5x2xf32>, memref<?x?xf32>
  }
  return
}

// CHECK-LABEL: func.func @print
// CHECK:         arith.extsi {{.*}} : vector<3xi4> to vector<3xi8>
// CHECK:         vector.print punctuation{{ ?}}<comma>
// CHECK:         vector.print {{.*}} : i8 punctuation{{ ?}}<no_punctuation>
// CHECK:         vector.print punctuation{{ ?}}<close>
func.func @print(%v: vector<3xi4>) {
  vector.print %v : vector<3xi4>
  return
}
