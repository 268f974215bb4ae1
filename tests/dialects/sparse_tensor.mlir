#csr = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed(nonordered, nonunique)), crdWidth = 0 }>
#respelled = #sparse_tensor.encoding<{ map = {a, b} (x = a, y = b) -> (a = x : dense, b = y : compressed(nonunique, nonordered)) }>
#narrow = #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed), posWidth = 8, explicitVal = 1.0 : f32, implicitVal = -0.0 : f32 }>
#blocks = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4]) }>
#slice = #sparse_tensor.encoding<{ map = (i : #sparse_tensor<slice(1, ?, 2)>, j) -> (i : compressed(nonunique), j : singleton(soa)) }>
#scaled = #sparse_tensor.encoding<{ map = [c](i) -> (i * c : loose_compressed) }>
func.func private @layouts(tensor<4x4xf32, #narrow>, tensor<4x4xf32, #blocks>, tensor<4x4xf32, #slice>, tensor<4xf32, #scaled>)
func.func @same_encoding(%t: tensor<4x4xf32, #csr>) -> tensor<4x4xf32, #respelled> {
  %0 = sparse_tensor.positions %t {level = 1 : index} : tensor<4x4xf32, #csr> to memref<?xindex>
  return %t : tensor<4x4xf32, #respelled>
}
func.func @same_fields(%s: !sparse_tensor.storage_specifier<#csr>) -> !sparse_tensor.storage_specifier<#narrow> {
  return %s : !sparse_tensor.storage_specifier<#narrow>
}
func.func @walk(%t: tensor<4x4xf32, #csr>, %x: index) {
  %space = sparse_tensor.extract_iteration_space %t lvls = 0 to 2 : tensor<4x4xf32, #csr> -> !sparse_tensor.iter_space<#csr, lvls = 0 to 2>
  sparse_tensor.iterate %it in %space : !sparse_tensor.iter_space<#csr, lvls = 0 to 2> {
  }
  %last = sparse_tensor.iterate %it in %space at(_, %j) iter_args(%a = %x) : !sparse_tensor.iter_space<#csr, lvls = 0 to 2> -> index {
    sparse_tensor.yield %j : index
  }
  return
}
// -----
func.func @f(%t: tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>) {
  %0 = sparse_tensor.values %t : tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>> to memref<?xf64> // error[invalid-op]: element type mismatch
  return
}
// -----
func.func @f(%t: tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>) {
  %0 = sparse_tensor.extract_iteration_space %t lvls = 1 : tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>> -> !sparse_tensor.iter_space<#sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>, lvls = 1> // error[invalid-op]: parent iterator
  return
}
// -----
func.func @f(%t: tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>) {
  %0 = sparse_tensor.extract_iteration_space %t lvls = 1 to 0 : tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>> -> !sparse_tensor.iter_space<#sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>, lvls = 0> // error[syntax]: larger level upper bound
  return
}
// -----
func.func @f(%r: !sparse_tensor.iter_space<#sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>, lvls = 0>) {
  sparse_tensor.iterate %it in %r at(_, %j) : !sparse_tensor.iter_space<#sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>, lvls = 0> { // error[invalid-op]: coordinates
  }
  return
}
// -----
func.func @f(%m: memref<?xindex>, %x: index) {
  sparse_tensor.sort quick_sort %x, %m {perm_map = affine_map<(i, j) -> (j, j)>} : memref<?xindex> // error[invalid-op]: permutation
  return
}
// -----
func.func @f(%d: tensor<4xf32>) {
  %0 = sparse_tensor.convert %d : tensor<4xf32> to tensor<5xf32> // error[invalid-op]: dimension 0
  return
}
// -----
func.func @f(%t: tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>) {
  %0 = sparse_tensor.positions %t {level = 1 : index} : tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>> to memref<?xindex> // error[invalid-op]: out of bounds
  return
}
// -----
func.func @f(%t: tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>) {
  %0 = sparse_tensor.coordinates %t {level = 0 : index} : tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>> to memref<?xi32> // error[invalid-op]: unexpected type for coordinates
  return
}
// -----
#e = #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>
func.func @f(%x: index) {
  %0:2 = sparse_tensor.crd_translate dim_to_lvl [%x] as #e : index, index // error[invalid-op]: rank mismatch
  return
}
// -----
func.func @f(%s: !sparse_tensor.storage_specifier<#sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>) {
  %0 = sparse_tensor.storage_specifier.get %s lvl_sz : !sparse_tensor.storage_specifier<#sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>> // error[invalid-op]: missing level
  return
}
// -----
func.func @f(%s: !sparse_tensor.storage_specifier<#sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>) {
  %0 = sparse_tensor.storage_specifier.get %s dim_offset at 0 : !sparse_tensor.storage_specifier<#sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>> // error[invalid-op]: non-slice
  return
}
// -----
func.func @f(%d: tensor<4xf32>) {
  %0 = sparse_tensor.concatenate %d, %d {dimension = 0 : index} : tensor<4xf32>, tensor<4xf32> to tensor<9xf32> // error[invalid-op]: the sum
  return
}
// -----
func.func @f(%f: f32) {
  %0 = sparse_tensor.select %f : f32 { // error[invalid-op]: yields
  ^bb0(%a: f32):
    sparse_tensor.yield %a : f32
  }
  return
}
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : dense) }>>) // error[invalid-type]: dimension-rank mismatch
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, k : dense) }>>) // error[syntax]: undeclared identifier
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i, i) -> (i : dense, i : dense) }>>) // error[syntax]: redefinition
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : thin) }>>) // error[syntax]: level format
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense(nonunique), j : dense) }>>) // error[invalid-attribute]: no properties
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : singleton) }>>) // error[invalid-attribute]: before singleton
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : batch) }>>) // error[invalid-attribute]: leading levels
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed(soa)) }>>) // error[invalid-attribute]: SoA is only
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i + j : dense, j : dense) }>>) // error[invalid-attribute]: failed to infer
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : structured[2, 4], j : dense) }>>) // error[invalid-attribute]: last level
// -----
func.func private @f(tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i floordiv 2 : dense, i mod 2 : structured[2, 4]) }>>) // error[invalid-attribute]: block structure
// -----
func.func private @f(tensor<4x4xf32, #sparse_tensor.encoding<{ map = {a, b} (i, j) -> (b = i : dense, a = j : dense) }>>) // error[syntax]: next level
// -----
func.func private @f(tensor<4xf32, #sparse_tensor.encoding<{ map = (i : #sparse_tensor<slice(0, 0, 1)>) -> (i : dense) }>>) // error[invalid-attribute]: positive size
// -----
func.func private @f(tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : dense), posWidth = 7 }>>) // error[invalid-attribute]: position bitwidth
// -----
func.func private @f(tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : dense), width = 8 }>>) // error[syntax]: unexpected key
// -----
func.func private @f(tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : dense), implicitVal = 1.0 : f32 }>>) // error[invalid-type]: must be zero
// -----
func.func private @f(tensor<4xf32, #sparse_tensor.encoding<{ map = (i) -> (i : dense), explicitVal = 1 : i32 }>>) // error[invalid-type]: explicit value type
