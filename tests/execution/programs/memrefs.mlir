memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global @counter : memref<index> = dense<7>
memref.global "private" @scratch : memref<2xf32> = uninitialized
memref.global "private" @flags : memref<3xi1> = dense<[true, false, true]>

func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}

func.func @erase(%m: memref<2x3xi32>) -> (memref<*xi32>, index) {
  %u = memref.cast %m : memref<2x3xi32> to memref<*xi32>
  %r = memref.rank %u : memref<*xi32>
  return %u, %r : memref<*xi32>, index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %table = memref.get_global @table : memref<2x3xi32>
  %u, %rank = call @erase(%table) : (memref<2x3xi32>) -> (memref<*xi32>, index)
  vector.print %rank : index //> 2
  %columns = memref.dim %u, %c1 : memref<*xi32>
  vector.print %columns : index //> 3
  %axis = arith.subi %rank, %c1 : index
  %same = memref.dim %table, %axis : memref<2x3xi32>
  vector.print %same : index //> 3

  %flipped = memref.transpose %table (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
  %copy = memref.alloc(%c3) {alignment = 128} : memref<?x2xi32>
  memref.copy %flipped, %copy : memref<3x2xi32, strided<[1, 3]>> to memref<?x2xi32>
  %shown = memref.cast %copy : memref<?x2xi32> to memref<*xi32>
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  //> Unranked Memref base@ = 0x rank = 2 offset = 0 sizes = [3, 2] strides = [2, 1] data =
  //> [[1,   4],
  //>  [2,   5],
  //>  [3,   6]]
  %address = memref.extract_aligned_pointer_as_index %copy : memref<?x2xi32> -> index
  %c128 = arith.constant 128 : index
  %misalignment = arith.remui %address, %c128 : index
  vector.print %misalignment : index //> 0

  %shape = memref.alloca(%c2) : memref<?xindex>
  memref.store %c2, %shape[%c0] : memref<?xindex>
  memref.store %c3, %shape[%c1] : memref<?xindex>
  %reshaped = memref.reshape %copy(%shape) : (memref<?x2xi32>, memref<?xindex>) -> memref<*xi32>
  call @printMemrefI32(%reshaped) : (memref<*xi32>) -> ()
  //> Unranked Memref base@ = 0x rank = 2 offset = 0 sizes = [2, 3] strides = [3, 1] data =
  //> [[1,   4,   2],
  //>  [5,   3,   6]]
  %pair = memref.cast %shape : memref<?xindex> to memref<2xindex>
  %ranked = memref.reshape %copy(%pair) : (memref<?x2xi32>, memref<2xindex>) -> memref<?x?xi32>
  %a = memref.load %ranked[%c1, %c0] : memref<?x?xi32>
  vector.print %a : i32 //> 5
  memref.copy %u, %reshaped : memref<*xi32> to memref<*xi32>
  %row = memref.subview %ranked[1, 0] [1, 2] [1, 2] : memref<?x?xi32> to memref<2xi32, strided<[2], offset: ?>>
  %b = memref.load %row[%c1] : memref<2xi32, strided<[2], offset: ?>>
  vector.print %b : i32 //> 6
  memref.dealloc %copy : memref<?x2xi32>

  %half = arith.constant 0.5 : f32
  %three = arith.constant 3.0 : f32
  %small = memref.alloc() : memref<1xf32>
  memref.store %half, %small[%c0] : memref<1xf32>
  %grown = memref.realloc %small(%c2) : memref<1xf32> to memref<?xf32>
  memref.store %three, %grown[%c1] : memref<?xf32>
  %before = memref.atomic_rmw mulf %three, %grown[%c0] : (f32, memref<?xf32>) -> f32
  vector.print %before : f32 //> 0.5
  %unused = memref.atomic_rmw addf %half, %grown[%c1] : (f32, memref<?xf32>) -> f32
  %old = memref.generic_atomic_rmw %grown[%c1] : memref<?xf32> {
  ^bb0(%current: f32):
    %next = arith.subf %half, %current : f32
    memref.atomic_yield %next : f32
  }
  vector.print %old : f32 //> 3.5
  %scratch = memref.get_global @scratch : memref<2xf32>
  memref.copy %grown, %scratch : memref<?xf32> to memref<2xf32>
  %floats = memref.cast %scratch : memref<2xf32> to memref<*xf32>
  call @printMemrefF32(%floats) : (memref<*xf32>) -> ()
  //> Unranked Memref base@ = 0x rank = 1 offset = 0 sizes = [2] strides = [1] data =
  //> [1.5,  -3]

  %byte = memref.alloca_scope -> (i8) {
    %bytes = memref.alloca() {alignment = 8} : memref<16xi8>
    %c8 = arith.constant 8 : index
    %words = memref.view %bytes[%c8][] : memref<16xi8> to memref<1xindex>
    memref.store %c3, %words[%c0] : memref<1xindex>
    %low = memref.load %bytes[%c8] : memref<16xi8>
    memref.alloca_scope.return %low : i8
  }
  vector.print %byte : i8 //> 3
  %counter = memref.get_global @counter : memref<index>
  %count = memref.load %counter[] : memref<index>
  vector.print %count : index //> 7
  %flags = memref.get_global @flags : memref<3xi1>
  %flag = memref.load %flags[%c2] : memref<3xi1>
  vector.print %flag : i1 //> 1

  %tag = memref.alloca() : memref<1xi32>
  memref.dma_start %grown[%c1], %scratch[%c0], %c1, %tag[%c0] : memref<?xf32>, memref<2xf32>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c1 : memref<1xi32>
  memref.prefetch %scratch[%c0], read, locality<3>, data : memref<2xf32>
  %moved = memref.load %scratch[%c0] : memref<2xf32>
  vector.print %moved : f32 //> -3
  return
}
