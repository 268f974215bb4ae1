// RUN: not mlir-lsp opt %s --split-input-file --fix-vscale 2>&1 | filecheck %s

// CHECK: with a vscale of 1, 'vector<4xf32>' has no 'vector<4xf32>' at 4
func.func @beyond(%v: vector<[4]xf32>) -> vector<4xf32> {
  %part = vector.scalable.extract %v[4] : vector<4xf32> from vector<[4]xf32>
  return %part : vector<4xf32>
}

// -----

// CHECK: 'arm_sme.zero' cannot be lowered: it needs a machine with scalable vectors
func.func @tile() {
  %tile = arm_sme.zero : vector<[4]x[4]xi32>
  return
}

// -----

// CHECK:      func.func @fixed(%m: memref<2xvector<4xf32>>) -> (index, vector<2x4xf32>)
// CHECK-NEXT:   arith.constant 1 : index
// CHECK-NEXT:   arith.constant dense<{{.*}}> : vector<2x4xf32>
func.func @fixed(%m: memref<2xvector<[4]xf32>>) -> (index, vector<[2]x[4]xf32>) {
  %vscale = vector.vscale
  %ones = arith.constant dense<1.0> : vector<[2]x[4]xf32>
  return %vscale, %ones : index, vector<[2]x[4]xf32>
}
