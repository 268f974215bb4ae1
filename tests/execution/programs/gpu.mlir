!shared = memref<4xi32, #gpu.address_space<workgroup>>
!own = memref<1xi32, #gpu.address_space<private>>
module attributes {gpu.container_module} {
  gpu.module @device {
    func.func @helper() -> index {
      %id = gpu.global_id x
      return %id : index
    }
    func.func @show(%x: index) -> i32 {
      %y = arith.index_cast %x : index to i32
      return %y : i32
    }
    // Each block sums its four numbers in a tree, and each thread adds a number that it kept to itself.
    gpu.func @sum(%out: memref<8xi32>) workgroup(%tile: !shared) private(%kept: !own) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %t = gpu.thread_id x
      %g = func.call @helper() : () -> index
      %x = func.call @show(%g) : (index) -> i32
      affine.store %x, %tile[%t] : !shared
      memref.store %x, %kept[%c0] : !own
      gpu.barrier
      %last = scf.for %round = %c0 to %c2 step %c1 iter_args(%half = %c2) -> index {
        %works = arith.cmpi ult, %t, %half : index
        scf.if %works {
          %other = arith.addi %t, %half : index
          %a = memref.load %tile[%t] : !shared
          %b = memref.load %tile[%other] : !shared
          %s = arith.addi %a, %b : i32
          memref.store %s, %tile[%t] : !shared
        }
        gpu.barrier
        %next = arith.divui %half, %c2 : index
        scf.yield %next : index
      }
      %total = memref.load %tile[%last] : !shared
      %mine = memref.load %kept[%c0] : !own
      %both = arith.addi %total, %mine : i32
      memref.store %both, %out[%g] : memref<8xi32>
      gpu.return
    }
  }

  func.func @show(%m: memref<8xi32>) {
    %c0 = arith.constant 0 : index
    %v = vector.load %m[%c0] : memref<8xi32>, vector<8xi32>
    vector.print %v : vector<8xi32>
    return
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %nine = arith.constant 9 : i32
    %host = memref.alloc() : memref<8xi32>
    %unranked = memref.cast %host : memref<8xi32> to memref<*xi32>
    gpu.host_register %unranked : memref<*xi32>

    %t0 = gpu.wait async
    %device, %t1 = gpu.alloc async [%t0] () : memref<8xi32>
    %t2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%t = %t1) -> !gpu.async.token {
      %set = gpu.memset async [%t] %device, %nine : memref<8xi32>, i32
      scf.yield %set : !gpu.async.token
    }
    %t3 = gpu.memcpy async [%t2] %host, %device : memref<8xi32>, memref<8xi32>
    %t4 = gpu.dealloc async [%t3] %device : memref<8xi32>
    gpu.wait [%t4]
    func.call @show(%host) : (memref<8xi32>) -> ()
    //> ( 9, 9, 9, 9, 9, 9, 9, 9 )

    gpu.launch_func @device::@sum blocks in (%c2, %c1, %c1) threads in (%c4, %c1, %c1) args(%host : memref<8xi32>)
    func.call @show(%host) : (memref<8xi32>) -> ()
    //> ( 6, 7, 8, 9, 26, 27, 28, 29 )

    // Each thread takes the number of the one opposite, through dynamic shared memory, and adds the block's greatest.
    %bytes = arith.constant 32 : i32
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c2, %sz = %c2) dynamic_shared_memory_size %bytes {
      %raw = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %swap = memref.view %raw[%c0][]
        : memref<?xi8, #gpu.address_space<workgroup>> to memref<8xi32, #gpu.address_space<workgroup>>
      %k = affine.apply affine_map<(x, y, z) -> (x + y * 2 + z * 4)>(%tx, %ty, %tz)
      %x = affine.load %host[%k] : memref<8xi32>
      affine.store %x, %swap[%k] : memref<8xi32, #gpu.address_space<workgroup>>
      %greatest = gpu.all_reduce maxsi %x {} : (i32) -> i32
      %sum = gpu.all_reduce %x {
      ^bb0(%l: i32, %r: i32):
        %s = arith.addi %l, %r : i32
        gpu.yield %s : i32
      } : (i32) -> i32
      %y = affine.load %swap[7 - %k] : memref<8xi32, #gpu.address_space<workgroup>>
      %z = arith.addi %y, %greatest : i32
      %w = arith.subi %sum, %z : i32
      affine.store %w, %host[%k] : memref<8xi32>
      gpu.terminator
    }
    func.call @show(%host) : (memref<8xi32>) -> ()
    //> ( 82, 83, 84, 85, 102, 103, 104, 105 )

    %half = arith.constant 0.5 : f32
    %small = arith.constant -3 : i8
    gpu.launch clusters(%cx, %cy, %cz) in (%nx = %c1, %ny = %c2, %nz = %c1)
               blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c4, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      %slot = memref.alloca() : memref<index>
      memref.store %gy, %slot[] : memref<index>
      %all = memref.load %slot[] : memref<index>
      gpu.printf "block %ld of %ld, cluster %ld: %.1f %d\n", %by, %all, %cy, %half, %small : index, index, index, f32, i8
      gpu.terminator
    }
    //> block 0 of 4, cluster 0: 0.5 -3
    //> block 1 of 4, cluster 0: 0.5 -3
    //> block 2 of 4, cluster 1: 0.5 -3
    //> block 3 of 4, cluster 1: 0.5 -3
    vector.print %nine : i32
    //> 9
    return
  }
}
