func.func @f(%i: index, %f: f32, %a: tensor<4x8xf32>, %j: index, %at: tensor<3x1xindex>) {
  %0 = tensor.empty(%i) : tensor<?x8xf32>
  %1 = tensor.splat %f[%i] : tensor<?xf32>
  %2 = tensor.extract %a[%i, %j] : tensor<4x8xf32>
  %3 = tensor.insert %2 into %a[%i, %j] : tensor<4x8xf32>
  %4 = tensor.generate %i {
  ^bb0(%x: index):
    tensor.yield %f : f32
  } : tensor<?xf32>
  %5 = tensor.pad %a nofold low[1, %i] high[2, 0] {
  ^bb0(%x: index, %y: index):
    tensor.yield %f : f32
  } : tensor<4x8xf32> to tensor<7x12xf32>
  %6 = tensor.concat dim(0) %a, %0 : (tensor<4x8xf32>, tensor<?x8xf32>) -> tensor<9x?xf32>
  %7 = tensor.extract_slice %a[%i, 0] [1, 4] [1, 2] : tensor<4x8xf32> to tensor<4xf32>
  %8 = tensor.insert_slice %7 into %a[0, %j] [4, 1] [1, 1] : tensor<4xf32> into tensor<4x8xf32>
  %9 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x8xf32> into tensor<?xf32>
  %10 = tensor.expand_shape %9 [[0, 1]] output_shape [%i, 2] : tensor<?xf32> into tensor<?x2xf32>
  %11 = tensor.cast %a : tensor<4x8xf32> to tensor<*xf32>
  %12 = tensor.bitcast %a : tensor<4x8xf32> to tensor<?x8xi32>
  %13 = tensor.gather %a[%at] gather_dims([0]) : (tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<3x8xf32>
  %14 = tensor.scatter %13 into %a[%at] scatter_dims([0]) unique : (tensor<3x8xf32>, tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<4x8xf32>
  %15 = tensor.from_elements %i, %j : tensor<2xindex>
  %16 = tensor.reshape %a(%15) : (tensor<4x8xf32>, tensor<2xindex>) -> tensor<2x16xf32>
  %17 = scf.forall (%k) in (4) shared_outs(%out = %a) -> tensor<4x8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %7 into %out[%k, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x8xf32>
    }
  }
  return
}

// -----

func.func @lowest_dim(%a: tensor<2xf32>) {
  %r = tensor.concat dim(-9223372036854775808) %a, %a : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  return
}
