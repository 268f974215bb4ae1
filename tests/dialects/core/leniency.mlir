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

// -----

// A module with no name is no symbol.
module attributes {sym_visibility = "internal"} {
}

// -----

"func.func"() <{sym_name = "blank", sym_visibility = "private", function_type = (i8) -> (), arg_attrs = [{}]}> ({
}) : () -> ()

// -----

// On an op without segments, the old name is an attribute like any other.
func.func @no_segments() {
  %0 = "arith.constant"() <{value = 1 : i8}> {operand_segment_sizes = array<i32: 0>} : () -> i8
  return
}

// -----

// The memoized maps stand in for the strides.
func.func @memoized(%in: memref<1x4x1xf32>, %window: memref<2xf32>, %out: memref<1x3x1xf32>) {
  "linalg.pooling_nwc_sum"(%in, %window, %out) <{operandSegmentSizes = array<i32: 2, 1>, strides = dense<0> : tensor<1xi64>}> ({
  ^bb0(%a: f32, %w: f32, %sum: f32):
    %0 = arith.addf %sum, %a : f32
    linalg.yield %0 : f32
  }) {linalg.memoized_indexing_maps = [affine_map<(n, w, c, k) -> (n, w + k, c)>, affine_map<(n, w, c, k) -> (k)>,
                                       affine_map<(n, w, c, k) -> (n, w, c)>]}
    : (memref<1x4x1xf32>, memref<2xf32>, memref<1x3x1xf32>) -> ()
  return
}
