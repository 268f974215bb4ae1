#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul indexing_maps = [#km, #kn, #mn] ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// -----

#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
#k = affine_map<(m, n, k) -> (k)>
func.func @f(%a: memref<?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul indexing_maps = [#k, #kn, #mn] ins(%a, %b : memref<?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// -----

#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.contract indexing_maps = [#km, #kn, #mn] ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// -----

#b_bmn = affine_map<(b, m, n, k) -> (b, m, n)>
#b_k = affine_map<(b, m, n, k) -> (k)>
#b_kn = affine_map<(b, m, n, k) -> (k, n)>
func.func @f(%a: memref<?xf32>, %b: memref<?x?xf32>, %c: memref<?x?x?xf32>) {
  linalg.batch_matmul indexing_maps = [#b_k, #b_kn, #b_bmn] ins(%a, %b : memref<?xf32>, memref<?x?xf32>) outs(%c : memref<?x?x?xf32>)
  return
}

// -----

#b_bmk = affine_map<(b, m, n, k) -> (b, m, k)>
#b_mn = affine_map<(b, m, n, k) -> (m, n)>
#b_bnk = affine_map<(b, m, n, k) -> (b, n, k)>
func.func @f(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %c: memref<?x?xf32>) {
  linalg.batch_reduce_matmul indexing_maps = [#b_bmk, #b_bnk, #b_mn] ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// -----

func.func @f(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<f32>) {
  "linalg.dot"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %p = arith.mulf %x, %y : f32
    %s = arith.addf %p, %z : f32
    linalg.yield %s : f32
  }) : (memref<?xf32>, memref<?xf32>, memref<f32>) -> ()
  return
}

// -----

func.func @f(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<f32>) {
  "linalg.dot"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> ({ // error[invalid-op]: add/mul op
  ^bb0(%x: f32, %y: f32, %z: f32):
    %p = arith.subf %x, %y : f32
    %s = arith.addf %p, %z : f32
    linalg.yield %s : f32
  }) : (memref<?xf32>, memref<?xf32>, memref<f32>) -> ()
  return
}

// -----

#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul indexing_maps = [#mn, #kn, #mn] ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>) // error[invalid-op]: unexpected dim expression
  return
}

// -----

#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
#m = affine_map<(m, n, k) -> (m)>
func.func @f(%a: memref<?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul indexing_maps = [#m, #kn, #mn] ins(%a, %b : memref<?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>) // error[invalid-op]: should be (d2)
  return
}

// -----

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul indexing_maps = [#mk, #kn] ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>) // error[invalid-op]: 3 affine maps
  return
}

// -----

#mk = affine_map<(m, n, k) -> (m, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul indexing_maps = [#mk, 1, #mn] ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>) // error[attribute-constraint]: expected affine map
  return
}

// -----

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul indexing_maps = [#mk, #kn, affine_map<(m, n, k) -> (m, m)>] ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>) // error[invalid-op]: projected permutation
  return
}

// -----

#b_bkn = affine_map<(b, m, n, k) -> (b, k, n)>
#b_bmn = affine_map<(b, m, n, k) -> (b, m, n)>
#b_mbk = affine_map<(b, m, n, k) -> (m, b, k)>
func.func @f(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %c: memref<?x?x?xf32>) {
  linalg.batch_matmul indexing_maps = [#b_mbk, #b_bkn, #b_bmn] ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%c : memref<?x?x?xf32>) // error[invalid-op]: invalid batch dimension
  return
}

// -----

#b_bkn = affine_map<(b, m, n, k) -> (b, k, n)>
#b_bmn = affine_map<(b, m, n, k) -> (b, m, n)>
#b_bm = affine_map<(b, m, n, k) -> (b, m)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?x?xf32>, %c: memref<?x?x?xf32>) {
  linalg.batch_matmul indexing_maps = [#b_bm, #b_bkn, #b_bmn] ins(%a, %b : memref<?x?xf32>, memref<?x?x?xf32>) outs(%c : memref<?x?x?xf32>) // error[invalid-op]: invalid broadcast
  return
}

// -----

#b_bkn = affine_map<(b, m, n, k) -> (b, k, n)>
#b_bmn = affine_map<(b, m, n, k) -> (b, m, n)>
#b_bmkk = affine_map<(b, m, n, k) -> (b, m, k, k)>
func.func @f(%a: memref<?x?x?x?xf32>, %b: memref<?x?x?xf32>, %c: memref<?x?x?xf32>) {
  linalg.batch_matmul indexing_maps = [#b_bmkk, #b_bkn, #b_bmn] ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?x?xf32>) outs(%c : memref<?x?x?xf32>) // error[invalid-op]: exceeds 3
  return
}

// -----

#b_bmk = affine_map<(b, m, n, k) -> (b, m, k)>
#b_bkn = affine_map<(b, m, n, k) -> (b, k, n)>
#b_mn = affine_map<(b, m, n, k) -> (m, n)>
func.func @f(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %c: memref<?x?xf32>) {
  linalg.batch_matmul indexing_maps = [#b_bmk, #b_bkn, #b_mn] ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%c : memref<?x?xf32>) // error[invalid-op]: expects 3 dims
  return
}

// -----

#b_bmk = affine_map<(b, m, n, k) -> (b, m, k)>
#b_bkn = affine_map<(b, m, n, k) -> (b, k, n)>
#b_bnm = affine_map<(b, m, n, k) -> (b, n, m)>
func.func @f(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %c: memref<?x?x?xf32>) {
  linalg.batch_matmul indexing_maps = [#b_bmk, #b_bkn, #b_bnm] ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%c : memref<?x?x?xf32>) // error[invalid-op]: invalid output map
  return
}

// -----

#mn = affine_map<(m, n, k) -> (m, n)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.contract indexing_maps = [#mn, #mn, #mn] ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>) // error[invalid-op]: index 2 not used
  return
}

// -----

#mk = affine_map<(m, n, k) -> (m, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.contract indexing_maps = [#mk, #mn, #mn] ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>) // error[invalid-op]: neither a contracting dim
  return
}

// -----

#id = affine_map<(i) -> (i)>
func.func @f(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
  linalg.contract indexing_maps = [#id, #id, #id] ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%c : memref<?xf32>) // error[invalid-op]: do not specify a contracting
  return
}

// -----

#id = affine_map<(i) -> (i)>
#mk = affine_map<(m, n, k) -> (m, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @f(%a: memref<?x?xf32>, %b: memref<?xf32>, %c: memref<?x?xf32>) {
  linalg.contract indexing_maps = [#mk, #id, #mn] ins(%a, %b : memref<?x?xf32>, memref<?xf32>) outs(%c : memref<?x?xf32>) // error[invalid-op]: iteration spaces
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  linalg.contract ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) // error[syntax]: indexing_maps
  return
}
