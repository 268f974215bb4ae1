func.func @valid(%h: vector<4xf16>, %c: vector<4xf32>, %i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>, %w: i32, %o: memref<8xf32, strided<[1], offset: ?>>, %wide: vector<8xf16>, %sums: vector<8xf32>) {
  %0 = amdgpu.mfma 16x16x16 %h * %h + %c {abid = 1 : i32, cbsz = 1 : i32} blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  %1 = amdgpu.wmma 16x16x16 %wide * %wide + %sums : vector<8xf16>, vector<8xf16>, vector<8xf32>
  %2 = amdgpu.fat_raw_buffer_cast %o resetOffset : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
  %3 = amdgpu.raw_buffer_load %g[%w, %w] : memref<64x64xf16>, i32, i32 -> f16
  %4 = amdgpu.transpose_load %s[%i, %i] : memref<64x64xf16, 3> -> vector<4xf16>
  %5 = amdgpu.dpp %w %w row_shl(3 : i32) : i32
  amdgpu.gather_to_lds %g[%i, %i], %s[%i, %i] : vector<2xf16>, memref<64x64xf16>, memref<64x64xf16, 3>
  return
}

// -----

func.func @f(%h: vector<4xf16>, %c: vector<4xf32>) {
  %0 = amdgpu.mfma 16x16 %h * %h + %c blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32> // error[syntax]: 3 dimensions
  return
}

// -----

func.func @f(%h: vector<4xf16>, %c: vector<4xf32>) {
  %0 = amdgpu.mfma 16x16x4 %h * %h + %c blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32> // error[invalid-op]: expected 1 source values
  return
}

// -----

func.func @f(%h: vector<4xf16>, %c: vector<4xf32>) {
  %0 = amdgpu.mfma 16x16x16 %h * %h + %c {abid = 1 : i32} blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32> // error[invalid-op]: below 2 ** cbsz
  return
}

// -----

func.func @f(%h: vector<4xf16>, %c: vector<4xf32>) {
  %0 = amdgpu.wmma 16x16x16 %h * %h + %c {clamp} : vector<4xf16>, vector<4xf16>, vector<4xf32> // error[invalid-op]: clamp
  return
}

// -----

func.func @f(%o: memref<8xf32, strided<[1], offset: ?>>) {
  %0 = amdgpu.fat_raw_buffer_cast %o : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32, #amdgpu.address_space<fat_raw_buffer>> // error[result-type]: offset: ?
  return
}

// -----

func.func @f(%i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>, %w: i32) {
  %0 = amdgpu.raw_buffer_load %s[%w, %w] : memref<64x64xf16, 3>, i32, i32 -> f16 // error[invalid-op]: must be global
  return
}

// -----

func.func @f(%i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>) {
  %0 = amdgpu.transpose_load %s[%i, %i] : memref<64x64xf16, 3> -> vector<8xf16> // error[invalid-op]: number of elements
  return
}

// -----

func.func @f(%i: index, %s: memref<64x64xf16, 3>, %g: memref<64x64xf16>) {
  amdgpu.gather_to_lds %g[%i, %i], %s[%i, %i] : vector<4xf16>, memref<64x64xf16>, memref<64x64xf16, 3> // error[invalid-op]: but it is 64
  return
}

// -----

func.func @f(%w: i32) {
  %0 = amdgpu.dpp %w %w row_shl(16 : i32) : i32 // error[invalid-op]: between 1 and 15
  return
}

// -----

func.func @f(%w: i32) {
  %0 = amdgpu.permlane_swap %w 8 : i32 // error[invalid-op]: 16 or 32
  return
}
