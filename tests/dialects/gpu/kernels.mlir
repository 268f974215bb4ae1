module attributes {gpu.container_module} {
  gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
    gpu.func @scale(%x: f32 {my.note}) workgroup(%w : memref<4xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64})
        private(%p : memref<f32, 5>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
      gpu.return
    }
    gpu.func @same(%x: f32) -> f32 {
      gpu.return %x : f32
    }
  }
  gpu.binary @built <#gpu.select_object<1>> [#gpu.object<#nvvm.target, "a">, #gpu.object<#rocdl.target, assembly = "b">]
  gpu.binary @plain [#gpu.object<#nvvm.target, kernels = <[#gpu.kernel_metadata<"k", () -> ()>]>, bin = "c">]
  func.func @f(%n: index, %w: i32, %x: f32) {
    %0 = gpu.wait async
    %1 = gpu.launch_func async [%0] @kernels::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    gpu.launch_func @built::@any clusters in (%w, %w, %w) blocks in (%w, %w, %w) threads in (%w, %w, %w) : i32
    %2 = gpu.launch async [%1] clusters(%cx, %cy, %cz) in (%ca = %n, %cb = %n, %cc = %n)
        blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n)
        dynamic_shared_memory_size %w module(@m) function(@k) workgroup(%a : memref<2xf32, 3>) private(%b : memref<f32>) {
      "my.use"(%bx, %ty, %gz, %sx, %cy, %cc, %a, %b) : (index, index, index, index, index, index, memref<2xf32, 3>, memref<f32>) -> ()
      gpu.terminator
    } {my.note}
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global @table : memref<4xf32>
    gpu.func @helper() { gpu.return }
    gpu.func @scale(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    gpu.launch_func @other::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n) // error[undefined-symbol]: kernel container
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global @table : memref<4xf32>
    gpu.func @helper() { gpu.return }
    gpu.func @scale(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    gpu.launch_func @f::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n) // error[undefined-symbol]: kernel module
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global @table : memref<4xf32>
    gpu.func @helper() { gpu.return }
    gpu.func @scale(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    gpu.launch_func @kernels::@other blocks in (%n, %n, %n) threads in (%n, %n, %n) // error[undefined-symbol]: kernel function
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global @table : memref<4xf32>
    gpu.func @helper() { gpu.return }
    gpu.func @scale(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    gpu.launch_func @kernels::@table blocks in (%n, %n, %n) threads in (%n, %n, %n) // error[undefined-symbol]: not a function
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global @table : memref<4xf32>
    gpu.func @helper() { gpu.return }
    gpu.func @scale(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    gpu.launch_func @kernels::@helper blocks in (%n, %n, %n) threads in (%n, %n, %n) // error[invalid-op]: 'gpu.kernel'
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global @table : memref<4xf32>
    gpu.func @helper() { gpu.return }
    gpu.func @scale(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    gpu.launch_func @kernels::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n) // error[signature-mismatch]: expected 1
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global @table : memref<4xf32>
    gpu.func @helper() { gpu.return }
    gpu.func @scale(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    gpu.launch_func @kernels::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index) // error[signature-mismatch]: argument 0
    return
  }
}

// -----

gpu.module @kernels {
  gpu.func @k(f32) { gpu.return } // error[syntax]: named arguments
}

// -----

gpu.module @kernels {
  gpu.func @k() {} // error[invalid-op]: at least one block
}

// -----

gpu.module @kernels {
  gpu.func @k(%x: f32) -> f32 kernel { gpu.return %x : f32 } // error[invalid-op]: void return type
}

// -----

gpu.module @kernels {
  gpu.func @k() -> f32 { gpu.return } // error[signature-mismatch]: returns 1
}

// -----

gpu.module @kernels {
  gpu.func @k() workgroup(%w : f32) { gpu.return } // error[invalid-op]: memref type
}

// -----

gpu.module @kernels {
  gpu.func @k() private(%w : memref<f32, #gpu.address_space<workgroup>>) { gpu.return } // error[invalid-op]: memory space private
}

// -----

gpu.module @old [#nvvm.target<chip = "sm_13">] {} // error[invalid-op]: sm_20

// -----

gpu.binary @b [#gpu.object<1, "a">] // error[invalid-attribute]: TargetAttrInterface

// -----

gpu.binary @b <#gpu.select_object<-1>> [#gpu.object<#nvvm.target, "a">] // error[invalid-attribute]: must be positive

// -----

module attributes {my.k = #gpu.kernel_metadata<"", () -> ()>} {} // error[invalid-attribute]: can't be empty

// -----

module attributes {my.k = #gpu.kernel_metadata<"k", () -> (), arg_attrs = [1]>} {} // error[invalid-attribute]: dictionary

// -----

module attributes {my.k = #gpu.kernel_table<[#gpu.kernel_metadata<"k", () -> ()>, #gpu.kernel_metadata<"k", () -> ()>]>} {} // error[invalid-attribute]: uniquely named

// -----

func.func @f(%n: index) {
  gpu.launch_func @kernels::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n) // error[wrong-parent]: gpu.container_module
  return
}

// -----

func.func @f(%n: index) {
  gpu.launch async blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) { gpu.terminator } // error[syntax]: needs to be named
  return
}

// -----

func.func @f(%n: index, %t: !gpu.async.token) {
  gpu.launch [%t] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) { gpu.terminator } // error[syntax]: requires 'async'
  return
}

// -----

func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) { gpu.yield } // error[terminator]: expected 'gpu.terminator'
  return
}

// -----

func.func @f(%n: index) {
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({ gpu.terminator }) : (index, index, index, index, index, index) -> () // error[arity]: region arguments
  return
}

// -----

func.func @f(%n: index) {
  gpu.barrier {gpu.container_module} // error[attribute-constraint]: attached to 'builtin.module'
  return
}

// -----

func.func @f(%n: index) {
  gpu.barrier {gpu.known_grid_size = 4} // error[attribute-constraint]: dense i32 array
  return
}

// -----

func.func @f(%n: index) {
  gpu.barrier {gpu.known_block_size = array<i32: 4>} // error[attribute-constraint]: exactly 3
  return
}

// -----

gpu.module @kernels {
  "gpu.func"() <{function_type = () -> ()}> ({ gpu.return }) : () -> () // error[missing-attribute]: sym_name
}
