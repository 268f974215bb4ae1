memref.global "private" @grid : memref<2x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]>
memref.global "private" constant @number : memref<complex<f32>> = dense<(1.0, 2.0)>

func.func @lanes(%v: vector<[4]xi32>) -> i32 {
  %sum = vector.reduction <add>, %v : vector<[4]xi32> into i32
  return %sum : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %grid = memref.get_global @grid : memref<2x4xi32>

  %whole = vector.type_cast %grid : memref<2x4xi32> to memref<vector<2x4xi32>>
  %v = memref.load %whole[] : memref<vector<2x4xi32>>
  vector.print %v : vector<2x4xi32>
  //> ( ( 1, 2, 3, 4 ), ( 5, 6, 7, 8 ) )

  // A base whose elements are vectors.
  %rows = vector.type_cast %grid : memref<2x4xi32> to memref<2xvector<4xi32>>
  %blank = vector.broadcast %pad : i32 to vector<4xi32>
  %tail = vector.transfer_read %rows[%c1], %blank : memref<2xvector<4xi32>>, vector<2x4xi32>
  vector.print %tail : vector<2x4xi32>
  //> ( ( 5, 6, 7, 8 ), ( -1, -1, -1, -1 ) )

  // The mask is in the base's order, and the passthru in the vector's.
  %mask = vector.constant_mask [1, 3] : vector<2x4xi1>
  %nines = arith.constant dense<9> : vector<4x2xi32>
  %turned = vector.mask %mask, %nines {
    vector.transfer_read %grid[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x4xi32>, vector<4x2xi32>
  } : vector<2x4xi1> -> vector<4x2xi32>
  vector.print %turned : vector<4x2xi32>
  //> ( ( 1, 9 ), ( 2, 9 ), ( 3, 9 ), ( 9, 9 ) )

  %bytes = arith.constant dense<[[18], [-1]]> : vector<2x1xi8>
  %nibbles = vector.bitcast %bytes : vector<2x1xi8> to vector<2x2xui4>
  vector.print %nibbles : vector<2x2xui4>
  //> ( ( 2, 1 ), ( 15, 15 ) )

  // Narrow factors are widened first.
  %zero = arith.constant 0 : i32
  %small = arith.constant dense<[100, -100]> : vector<2xi8>
  %dot = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]
  } %small, %small, %zero : vector<2xi8>, vector<2xi8> into i32
  vector.print %dot : i32
  //> 20000

  %vscale = vector.vscale
  vector.print %vscale : index
  //> 1
  %steps = vector.step : vector<[4]xindex>
  %counted = arith.index_cast %steps : vector<[4]xindex> to vector<[4]xi32>
  %pair = arith.constant dense<10> : vector<2xi32>
  %mixed = vector.scalable.insert %pair, %counted[0] : vector<2xi32> into vector<[4]xi32>
  %sum = call @lanes(%mixed) : (vector<[4]xi32>) -> i32
  vector.print %sum : i32
  //> 25

  %number = memref.get_global @number : memref<complex<f32>>
  %z = memref.load %number[] : memref<complex<f32>>
  %bits = complex.bitcast %z : complex<f32> to i64
  vector.print %bits : i64
  //> 4611686019492741120
  %back = complex.bitcast %bits : i64 to complex<f32>
  %two = arith.constant 2 : i32
  %square = complex.powi %back, %two : complex<f32>, i32
  %im = complex.im %square : complex<f32>
  vector.print %im : f32
  //> 4
  return
}
