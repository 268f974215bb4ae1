// RUN: mlir-lsp opt %s --split-input-file --one-shot-bufferize="bufferize-function-boundaries free-buffers" | filecheck %s

// CHECK-LABEL: @in_place(%t: memref<4xf32, strided<[?], offset: ?>>
// CHECK-NEXT: memref.store %x, %t[%i]
// CHECK-NEXT: return %t
func.func @in_place(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %r = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @read_afterwards
// CHECK-NEXT: %r = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
// CHECK-NEXT: memref.copy %t, %r
// CHECK-NEXT: memref.store %x, %r[%i]
// CHECK-NEXT: memref.load %t[%i]
func.func @read_afterwards(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %r = tensor.insert %x into %t[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %r, %old : tensor<4xf32>, f32
}

// Elements that are about to be overwritten are not copied.
// CHECK-LABEL: @read_only
// CHECK-NEXT: %r = memref.alloc()
// CHECK-NEXT: linalg.fill ins(%x : f32) outs(%r :
func.func @read_only(%t: tensor<4xf32> {bufferization.writable = false}, %x: f32) -> tensor<4xf32> {
  %r = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @tiles
// CHECK-NOT: memref.{{alloc|copy}}
// CHECK: } {mine}
// CHECK-NOT: memref.{{alloc|copy}}
// CHECK: return
func.func @tiles(%t: tensor<8xf32>, %lo: index, %hi: index, %step: index) -> tensor<8xf32> {
  %r = scf.for %i = %lo to %hi step %step iter_args(%whole = %t) -> tensor<8xf32> {
    %tile = tensor.extract_slice %whole[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %new = linalg.exp ins(%tile : tensor<2xf32>) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %next = tensor.insert_slice %new into %whole[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  } {mine}
  return %r : tensor<8xf32>
}

// Threads do not share scratch space.
// CHECK-LABEL: @threads
// CHECK: scf.forall
// CHECK-NEXT: %part = memref.alloc()
// CHECK: memref.copy %part
// CHECK-NEXT: memref.dealloc %part
func.func @threads(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %scratch = tensor.empty() : tensor<1xf32>
  %r = scf.forall (%i) in (8) shared_outs(%o = %t) -> tensor<8xf32> {
    %part = linalg.fill ins(%x : f32) outs(%scratch : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %o[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @seen_as_a_memref
// CHECK: memref.load %[[M:.*]][%i]
// CHECK-NEXT: memref.dealloc %[[M]]
func.func @seen_as_a_memref(%x: f32, %i: index) -> f32 {
  %t = tensor.from_elements %x : tensor<1xf32>
  %m = bufferization.to_buffer %t : tensor<1xf32> to memref<1xf32>
  %r = memref.load %m[%i] : memref<1xf32>
  return %r : f32
}

// CHECK-LABEL: @freed_by_hand
// CHECK: memref.dealloc
// CHECK-NEXT: return
func.func @freed_by_hand(%x: f32) {
  %t = tensor.from_elements %x : tensor<1xf32>
  %m = bufferization.to_buffer %t : tensor<1xf32> to memref<1xf32>
  memref.dealloc %m : memref<1xf32>
  return
}

func.func private @printMemrefF32(memref<*xf32>)
func.func private @foreign(memref<1xf32>)

func.func @shows(%m: memref<1xf32>, %again: i1) {
  %u = memref.cast %m : memref<1xf32> to memref<*xf32>
  call @printMemrefF32(%u) : (memref<*xf32>) -> ()
  scf.if %again {
    %false = arith.constant false
    func.call @shows(%m, %false) : (memref<1xf32>, i1) -> ()
  }
  return
}

func.func @passes_on(%m: memref<1xf32>) {
  call @foreign(%m) : (memref<1xf32>) -> ()
  return
}

// CHECK-LABEL: @lent_to_calls
// CHECK: call @shows(%[[M:.*]], %again)
// CHECK-NEXT: memref.dealloc %[[M]]
// CHECK: call @passes_on
// CHECK-NEXT: return
func.func @lent_to_calls(%x: f32, %again: i1) {
  %t = tensor.from_elements %x : tensor<1xf32>
  %m = bufferization.to_buffer %t : tensor<1xf32> to memref<1xf32>
  call @shows(%m, %again) : (memref<1xf32>, i1) -> ()
  %u = tensor.from_elements %x : tensor<1xf32>
  %kept = bufferization.to_buffer %u : tensor<1xf32> to memref<1xf32>
  call @passes_on(%kept) : (memref<1xf32>) -> ()
  return
}

// CHECK-LABEL: @sizes_that_disagree
// CHECK: memref.expand_shape {{.*}} output_shape [2, 3]
func.func @sizes_that_disagree(%t: tensor<6xf32>) -> tensor<2x3xf32> {
  %r = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// -----

// CHECK: memref.global "private" constant @__constant_2xi32 : memref<2xi32> = dense<[1, 2]>
// CHECK-NEXT: func.func private @look
// CHECK-LABEL: @calls
// CHECK-NOT: memref.alloc
// CHECK: call @look
// CHECK: memref.copy
// CHECK: call @touch
// CHECK-NEXT: memref.dealloc
func.func private @look(tensor<2xi32> {bufferization.access = "read"})
func.func private @touch(tensor<2xi32>)
func.func @calls() {
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %b = arith.constant dense<[1, 2]> : tensor<2xi32>
  call @look(%a) : (tensor<2xi32>) -> ()
  call @touch(%b) : (tensor<2xi32>) -> ()
  return
}

// CHECK: @stated_layouts(memref<2xi32> {{.*}}, memref<2xi32, strided<[?], offset: ?>>
func.func private @stated_layouts(
  tensor<2xi32> {bufferization.buffer_layout = affine_map<(i) -> (i)>},
  tensor<2xi32> {bufferization.buffer_layout = affine_map<(i)[s] -> (i + s)>})
