// An optional attribute of the wrong class is lost where nothing tests it first.
llvm.func @features() attributes {target_features = "+a"}

// -----

func.func @beside_properties(%p: !llvm.ptr) {
  %0 = "llvm.load"(%p) <{}> {alignment = "wide"} : (!llvm.ptr) -> i32
  return
}

// -----

func.func @without_properties(%p: !llvm.ptr) {
  %0 = "llvm.load"(%p) {alignment = "wide"} : (!llvm.ptr) -> i32 // error[attribute-constraint]: alignment
  return
}

// -----

// A default that nothing fills in stays when it is written.
func.func @stated_default(%m: memref<f32>) {
  %0 = memref.load %m[] {nontemporal = false} : memref<f32>
  return
}

// -----

func.func @comment_after_result() {
  %0 = arith.constant 0 : i32 %one // the second on its line
    = arith.constant 1 : i32
  return
}

// -----

// The custom form has no spelling for an empty list of types.
func.func @empty_type_list(%allocator: i64) {
  "omp.allocate_dir"(%allocator) <{operandSegmentSizes = array<i32: 0, 1>}> : (i64) -> ()
  return
}

// -----

gpu.module @kernels {
  gpu.func @narrow_sizes() kernel attributes {known_block_size = array<i8: 4, 4>} {
    gpu.return
  }
}

// -----

// Unlike nvvm's, this target is never checked.
gpu.module @unchecked [#rocdl.target<O = 9, chip = "">] {
}

// -----

// Offsets with no static list beside them cannot be written in the custom form.
func.func @bare_offsets(%m: memref<32x32xf32>, %i: index) {
  %0 = "xegpu.create_nd_tdesc"(%m, %i, %i) <{operandSegmentSizes = array<i32: 1, 2, 0, 0>}>
    : (memref<32x32xf32>, index, index) -> !xegpu.tensor_desc<8x8xf32>
  return
}
