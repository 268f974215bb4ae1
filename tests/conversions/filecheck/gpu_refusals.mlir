// RUN: not mlir-lsp opt %s --convert-gpu-to-cpu 2>&1 | filecheck %s
// RUN: not mlir-lsp opt %s --gpu-kernel-outlining 2>&1 | filecheck %s --check-prefix=GLOBAL

// GLOBAL: error[pass-refused]: cannot outline this gpu.launch: a function that it calls uses @count
memref.global "private" @count : memref<i32>

func.func @note(%x: i32) {
  %count = memref.get_global @count : memref<i32>
  memref.store %x, %count[] : memref<i32>
  return
}

func.func @f(%n: index, %x: i32) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    // CHECK: gpu_refusals.mlir:16:5: error[pass-failed]: 'gpu.shuffle' cannot run on the CPU
    %other, %valid = gpu.shuffle xor %x, %x, %x : i32
    func.call @note(%other) : (i32) -> ()
    gpu.terminator
  }
  return
}
