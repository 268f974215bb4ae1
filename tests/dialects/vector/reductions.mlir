#matvec = {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
func.func @valid(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>, %x: f32, %s: vector<[2]xf32>, %k: vector<4x8xi1>) {
  %0 = vector.contract #matvec %v, %r, %c : vector<4x8xf32>, vector<8xf32> into vector<4xf32>
  %1 = vector.mask %k { vector.contract #matvec %v, %r, %c {kind = #vector.kind<maxnumf>} : vector<4x8xf32>, vector<8xf32> into vector<4xf32> } : vector<4x8xi1> -> vector<4xf32>
  %2 = vector.outerproduct %c, %r, %v {kind = #vector.kind<mul>} : vector<4xf32>, vector<8xf32>
  %3 = vector.outerproduct %c, %s : vector<4xf32>, vector<[2]xf32>
  %4 = vector.outerproduct %c, %x : vector<4xf32>, f32
  %5 = vector.reduction <add>, %r, %x : vector<8xf32> into f32
  %6 = vector.multi_reduction <mul>, %v, %r [0] : vector<4x8xf32> to vector<8xf32>
  %7:2 = vector.scan <add>, %v, %c {inclusive = true, reduction_dim = 1} : vector<4x8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>) {
  %0 = vector.contract {} %v, %r, %c : vector<4x8xf32>, vector<8xf32> into vector<4xf32> // error[missing-attribute]: iterator_types
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "window"]} %v, %r, %c : vector<4x8xf32>, vector<8xf32> into vector<4xf32> // error[attribute-constraint]: unexpected iterator_type
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>], iterator_types = ["parallel", "reduction"]} %v, %r, %c : vector<4x8xf32>, vector<8xf32> into vector<4xf32> // error[invalid-op]: an indexing map for each
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %v, %r, %c : vector<4x8xf32>, vector<8xf32> into vector<4xf32> // error[invalid-op]: projected permutation
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %v, %r, %c : vector<4x8xf32>, vector<8xf32> into vector<4xf32> // error[invalid-op]: 2 number of outputs
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "parallel"]} %v, %r, %c : vector<4x8xf32>, vector<8xf32> into vector<4xf32> // error[invalid-op]: at least one contracting
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %v, %r, %c : vector<4x8xf32>, vector<8xf32> into vector<4xf32> // error[invalid-op]: invalid contracting dimension
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %v, %r, %r : vector<4x8xf32>, vector<8xf32> into vector<8xf32> // error[result-type]: 'vector<4xf32>'
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>, %c: vector<4xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %v, %r, %c {kind = #vector.kind<xor>} : vector<4x8xf32>, vector<8xf32> into vector<4xf32> // error[invalid-op]: unsupported contraction type
  return
}

// -----

func.func @f(%r: vector<8xf32>) {
  %0 = vector.outerproduct %r : vector<8xf32>, vector<8xf32> // error[arity]: at least 2 operands
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>) {
  %0 = vector.outerproduct %r, %v : vector<8xf32>, vector<4x8xf32> // error[operand-type]: 1-d vector for operand #2
  return
}

// -----

func.func @f(%s: vector<[2]xf32>, %r: vector<8xf32>) {
  %0 = vector.outerproduct %s, %r : vector<[2]xf32>, vector<8xf32> // error[invalid-op]: scalable
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.reduction <add>, %v : vector<4x8xf32> into f32 // error[invalid-op]: reduction rank: 2
  return
}

// -----

func.func @f(%r: vector<8xf32>) {
  %0 = vector.reduction <and>, %r : vector<8xf32> into f32 // error[invalid-op]: for kind 'and'
  return
}

// -----

func.func @f(%r: vector<8xf32>) {
  %0 = vector.reduction <add>, %r : vector<8xf32> into vector<8xf32> // error[result-type]: gives a scalar
  return
}

// -----

func.func @f(%r: vector<8xf32>, %h: f16) {
  %0 = "vector.reduction"(%r, %h) <{kind = #vector.kind<add>}> : (vector<8xf32>, f16) -> f32 // error[type-relation]: same type
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>) {
  %0 = vector.multi_reduction <add>, %v, %r [1] : vector<4x8xf32> to vector<8xf32> // error[result-type]: expected 'vector<4xf32>'
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>) {
  %0:2 = vector.scan <add>, %v, %r {inclusive = true, reduction_dim = 2} : vector<4x8xf32>, vector<8xf32> // error[invalid-op]: less than 2
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<8xf32>) {
  %0:2 = vector.scan <add>, %v, %r {inclusive = true, reduction_dim = 1} : vector<4x8xf32>, vector<8xf32> // error[invalid-op]: initial value shapes
  return
}
