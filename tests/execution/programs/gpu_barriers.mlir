// Barriers in an affine loop, behind a call and among blocks, with a thread that ends early.
func.func @wait() {
  gpu.barrier
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %out = memref.alloc() : memref<3xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)
             workgroup(%ring: memref<3xindex, 3>) private(%own: memref<index, 5>) {
    %is_spare = arith.cmpi eq, %t, %c3 : index
    cf.cond_br %is_spare, ^end, ^work(%t : index)
  ^work(%first: index):
    affine.store %first, %own[] : memref<index, 5>
    affine.for %turn = 0 to 2 {
      %mine = affine.load %own[] : memref<index, 5>
      affine.store %mine, %ring[%t] : memref<3xindex, 3>
      func.call @wait() : () -> ()
      %next = affine.load %ring[(%t + 1) mod 3] : memref<3xindex, 3>
      func.call @wait() : () -> ()
      affine.store %next, %own[] : memref<index, 5>
    }
    %last = affine.load %own[] : memref<index, 5>
    affine.store %last, %out[%first] : memref<3xindex>
    cf.br ^end
  ^end:
    gpu.terminator
  }
  %v = vector.load %out[%c0] : memref<3xindex>, vector<3xindex>
  vector.print %v : vector<3xindex>
  //> ( 2, 0, 1 )
  return
}
