gpu.module @new [#nvvm.target<chip = "sm_90a">] {
  %0 = nvvm.read.ptx.sreg.clusterid.x : i32
  nvvm.wgmma.fence.aligned
}
gpu.module @unchecked [#nvvm.target<chip = "sm_70", verifyTarget = false>] {
  nvvm.wgmma.fence.aligned
}

// -----

gpu.module @old [#nvvm.target] {
  %0 = nvvm.read.ptx.sreg.clusterid.x : i32 // error[invalid-op]: not supported on sm_50
}

// -----

gpu.module @plain [#nvvm.target<chip = "sm_90">] {
  nvvm.wgmma.fence.aligned // error[invalid-op]: needs sm_90a
}

// -----

gpu.module @mapped [#gpu.thread<x>] {} // error[attribute-constraint]: must hold GPU targets
