// RUN: not mlir-lsp opt %s --split-input-file --convert-to-llvm=strict 2>&1 | filecheck %s

// CHECK: 'vector.type_cast' cannot be lowered: LLVM pads or packs the rows of a vector
func.func @padded(%m: memref<2x3xf32>) -> memref<vector<2x3xf32>> {
  %whole = vector.type_cast %m : memref<2x3xf32> to memref<vector<2x3xf32>>
  return %whole : memref<vector<2x3xf32>>
}

// -----

// CHECK: 'vector.step' cannot be lowered: 'vector<[4]xindex>' is scalable; run fix-vscale first
func.func @scalable() -> vector<[4]xindex> {
  %steps = vector.step : vector<[4]xindex>
  return %steps : vector<[4]xindex>
}

// -----

// CHECK: 'vector.reduction' cannot be lowered: LLVM cannot compute with 'f8E5M2'
func.func @small(%v: vector<4xf8E5M2>) -> f8E5M2 {
  %sum = vector.reduction <add>, %v : vector<4xf8E5M2> into f8E5M2
  return %sum : f8E5M2
}

// -----

// CHECK: 'vector.transfer_read' cannot be lowered: 'vector<4xi32>' is not made of the elements of 'memref<?xf32>'
func.func @bits(%m: memref<?xf32>, %i: index, %pad: f32) -> vector<4xi32> {
  %v = vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<4xi32>
  return %v : vector<4xi32>
}
