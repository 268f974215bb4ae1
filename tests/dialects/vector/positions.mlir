func.func @valid(%v: vector<4x8xf32>, %row: vector<8xf32>, %s: vector<2x[4]xf32>, %i: index, %x: f32, %z: vector<f32>) {
  %0 = vector.extract %v[%i, -1] : f32 from vector<4x8xf32>
  %1 = vector.extract %row[7] : vector<1xf32> from vector<8xf32>
  %2 = vector.extract %s[1] : vector<[4]xf32> from vector<2x[4]xf32>
  %3 = vector.insert %row, %v [%i] : vector<8xf32> into vector<4x8xf32>
  %4 = vector.insert %x, %z [] : f32 into vector<f32>
  %5 = vector.shuffle %v, %v [7, -1, 0] : vector<4x8xf32>, vector<4x8xf32>
  %6 = vector.shuffle %z, %z [1, 0] : vector<f32>, vector<f32>
  %7 = vector.extract_strided_slice %v {offsets = [1], sizes = [3], strides = [1]} : vector<4x8xf32> to vector<3x8xf32>
  %8 = vector.insert_strided_slice %row, %v {offsets = [3, 0], strides = [1]} : vector<8xf32> into vector<4x8xf32>
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.extract %v[4] : vector<8xf32> from vector<4x8xf32> // error[invalid-op]: position attribute #1
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.extract %v[0, 0, 0] : f32 from vector<4x8xf32> // error[invalid-op]: no greater than vector rank
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.extract %v[0] : f32 from vector<4x8xf32> // error[result-type]: 'vector<8xf32>'
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.extract %v[0, 0] : vector<f32> from vector<4x8xf32> // error[invalid-op]: instead of a 0-d vector
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %i: index) {
  %0 = "vector.extract"(%v, %i) <{static_position = array<i64: 0, 0>}> : (vector<4x8xf32>, index) -> f32 // error[arity]: dynamic and static
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %x: f32) {
  %0 = vector.insert %x, %v [0] : f32 into vector<4x8xf32> // error[invalid-op]: takes 'vector<8xf32>'
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %w: vector<4x2xf32>) {
  %0 = vector.shuffle %v, %w [0] : vector<4x8xf32>, vector<4x2xf32> // error[invalid-op]: dimension mismatch
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.shuffle %v, %v [0, 8] : vector<4x8xf32>, vector<4x8xf32> // error[invalid-op]: mask index #2 out of range
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.shuffle %v, %v [] : vector<4x8xf32>, vector<4x8xf32> // error[invalid-op]: invalid mask length
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [2], sizes = [3], strides = [1]} : vector<4x8xf32> to vector<3x8xf32> // error[invalid-op]: sum(offsets, sizes)
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [2]} : vector<4x8xf32> to vector<2x8xf32> // error[invalid-op]: strides
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [0, 0], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32> // error[invalid-op]: of same size
  return
}

// -----

func.func @f(%v: vector<4x8xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2xf32> // error[result-type]: 'vector<2x8xf32>'
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  %0 = vector.extract_strided_slice %s {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32> // error[invalid-op]: cannot be cut
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<4xf32>) {
  %0 = vector.insert_strided_slice %r, %v {offsets = [0], strides = [1]} : vector<4xf32> into vector<4x8xf32> // error[invalid-op]: offsets of same size
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<4xf32>) {
  %0 = vector.insert_strided_slice %r, %v {offsets = [4, 0], strides = [1]} : vector<4xf32> into vector<4x8xf32> // error[invalid-op]: offsets dimension 0
  return
}

// -----

func.func @f(%v: vector<4x8xf32>, %r: vector<[8]xf32>) {
  %0 = vector.insert_strided_slice %r, %v {offsets = [0, 0], strides = [1]} : vector<[8]xf32> into vector<4x8xf32> // error[invalid-op]: scalable flags
  return
}
