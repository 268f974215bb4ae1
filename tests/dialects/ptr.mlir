func.func @f(%p: !ptr.ptr<#ptr.generic_space>, %i: index, %v: vector<4xi32>, %m: memref<f32, #ptr.generic_space>) {
  %0 = ptr.ptr_add inbounds %p, %i : !ptr.ptr<#ptr.generic_space>, index
  %1 = ptr.ptr_add %p, %v : !ptr.ptr<#ptr.generic_space>, vector<4xi32>
  %2 = ptr.ptr_diff nuw | nsw %1, %1 : vector<4x!ptr.ptr<#ptr.generic_space>> -> vector<4xi64>
  %3 = ptr.load %0 atomic acquire alignment = 4 : !ptr.ptr<#ptr.generic_space> -> f32
  ptr.store %3, %0 : f32, !ptr.ptr<#ptr.generic_space>
  %4 = ptr.to_ptr %m : memref<f32, #ptr.generic_space> -> !ptr.ptr<#ptr.generic_space>
  return
}
// -----
func.func @f(%p: !ptr.ptr<#ptr.generic_space>, %m: memref<f32>) {
  %0 = ptr.load %p alignment = 6 : !ptr.ptr<#ptr.generic_space> -> f32 // error[invalid-op]: power of 2
  %1 = ptr.load %p atomic release alignment = 4 : !ptr.ptr<#ptr.generic_space> -> f32 // error[invalid-op]: unsupported ordering
  %2 = ptr.to_ptr %m : memref<f32> -> !ptr.ptr<#ptr.generic_space> // error[invalid-op]: same memory space
  %3 = ptr.from_ptr %p : !ptr.ptr<#ptr.generic_space> -> !ptr.ptr<#ptr.generic_space> // error[invalid-op]: cannot be of type
  %4 = ptr.ptr_diff %p, %p : !ptr.ptr<#ptr.generic_space> -> vector<2xi64> // error[invalid-op]: shaped like
  return
}
// -----
#spec = #ptr.spec<size = 30, abi = 32, preferred = 32> // error[invalid-attribute]: size entry must be divisible by 8
