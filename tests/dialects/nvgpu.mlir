!map = !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
!tile = !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>
!sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
func.func @valid(%i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>, %a: vector<4x2xf16>, %b: vector<2x2xf16>, %map: !map, %out: memref<64x64xf32, 3>) {
  %0 = nvgpu.device_async_copy %g[%i, %i], %s[%i, %i], 8 {bypassL1} : memref<64x64xf16> to memref<64x64xf16, 3>
  %1 = nvgpu.ldmatrix %s[%i, %i] {numTiles = 4 : i32, transpose = true} : memref<64x64xf16, 3> -> vector<4x2xf16>
  %2 = nvgpu.mma.sync (%a, %b, %b) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  nvgpu.tma.async.store %s to %map[%i, %i] : memref<64x64xf16, 3> -> !map
  %3 = nvgpu.warpgroup.generate.descriptor %s, %map : memref<64x64xf16, 3>, !map -> !tile
  %4 = nvgpu.warpgroup.mma.init.accumulator -> !sums
  %5 = nvgpu.warpgroup.mma %3, %3, %4 : !tile, !tile, !sums -> !sums
  nvgpu.warpgroup.mma.store %5, %out : !sums to memref<64x64xf32, 3>
  return
}

// -----

func.func @f(%i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>) {
  %0 = nvgpu.device_async_copy %s[%i, %i], %g[%i, %i], 8 : memref<64x64xf16, 3> to memref<64x64xf16> // error[invalid-op]: shared memory
  return
}

// -----

func.func @f(%i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>) {
  %0 = nvgpu.device_async_copy %g[%i, %i], %s[%i, %i], 4 {bypassL1} : memref<64x64xf16> to memref<64x64xf16, 3> // error[invalid-op]: 16 with bypassL1
  return
}

// -----

func.func @f(%i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>) {
  %0 = nvgpu.ldmatrix %s[%i, %i] {numTiles = 2 : i32, transpose = false} : memref<64x64xf16, 3> -> vector<4x2xf16> // error[invalid-op]: (2 x 2)
  return
}

// -----

func.func @f(%a: vector<4x2xf16>, %b: vector<2x2xf16>) {
  %0 = nvgpu.mma.sync (%a, %b, %b) {mmaShape = [16, 8, 8]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16> // error[invalid-op]: matrix A elements
  return
}

// -----

func.func @f(%i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>, %map: !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_32b, l2promo = none, oob = zero, interleave = none>) {
  nvgpu.tma.async.store %s to %map[%i, %i] : memref<64x64xf16, 3> -> !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_32b, l2promo = none, oob = zero, interleave = none> // error[invalid-op]: of 32 bytes
  return
}

// -----

func.func @f(%i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>, %map: !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>) {
  nvgpu.tma.async.store %s to %map[%i] : memref<64x64xf16, 3> -> !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none> // error[invalid-op]: number of coordinates
  return
}

// -----

func.func @f(%i: index) {
  %0 = nvgpu.warpgroup.mma.init.accumulator -> !nvgpu.warpgroup.accumulator<fragmented = vector<60x64xf32>> // error[invalid-op]: does not fit
  return
}

// -----

func.func @f(%t: !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>, %c: !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>) {
  %0 = nvgpu.warpgroup.mma %t, %t, %c : !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>> // error[invalid-op]: do not agree
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  %0 = nvgpu.rcp %v {rounding = approx} : vector<4xf32> // error[invalid-op]: ftz
  return
}
