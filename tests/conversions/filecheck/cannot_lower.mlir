// RUN: not mlir-lsp opt %s --split-input-file --convert-scf-to-cf --lower-affine 2>&1 | filecheck %s

// CHECK: .mlir:6:5: error[pass-failed]: 'scf.if' becomes several blocks, but the 'affine.for' {{.*}} run lower-affine first
func.func @in_an_affine_loop(%c: i1) {
  affine.for %i = 0 to 4 {
    scf.if %c {
    }
  }
  return
}

// -----

// CHECK: .mlir:16:3: error[pass-failed]: 'mod 0' cannot be lowered: the divisor must be positive
func.func @by_zero(%i: index) -> index {
  %r = affine.apply affine_map<(d) -> (d mod 0)>(%i)
  return %r : index
}

// -----

// CHECK: .mlir:24:3: error[pass-failed]: 'scf.forall' with shared_outs cannot be lowered: bufferize it first
func.func @on_tensors(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
    }
  }
  return %r : tensor<4xf32>
}
