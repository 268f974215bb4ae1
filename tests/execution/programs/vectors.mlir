func.func @main() {
  %a = arith.constant dense<[[7, -7, 0], [1, 2, 3]]> : vector<2x3xi8>
  %b = arith.constant dense<2> : vector<2x3xi8>
  %floor = arith.floordivsi %a, %b : vector<2x3xi8>
  vector.print %floor : vector<2x3xi8> //> ( ( 3, -4, 0 ), ( 0, 1, 1 ) )
  %less = arith.cmpi slt, %a, %b : vector<2x3xi8>
  vector.print %less : vector<2x3xi1> //> ( ( 0, 1, 1 ), ( 1, 0, 0 ) )
  %true = arith.constant true
  %chosen = arith.select %true, %b, %a : vector<2x3xi8>
  %power = math.ipowi %a, %chosen : vector<2x3xi8>
  %wide = arith.index_cast %power : vector<2x3xi8> to vector<2x3xindex>
  vector.print %wide : vector<2x3xindex> //> ( ( 49, 49, 0 ), ( 1, 4, 9 ) )
  %floats = arith.sitofp %a : vector<2x3xi8> to vector<2x3xf16>
  %roots = math.cbrt %floats : vector<2x3xf16>
  vector.print %roots : vector<2x3xf16> //> ( ( 1.91309, -1.91309, 0 ), ( 1, 1.25977, 1.44238 ) )
  %point = arith.constant dense<2.5> : vector<bf16>
  %squared = arith.mulf %point, %point fastmath<fast> : vector<bf16>
  vector.print %squared : vector<bf16> //> ( 6.25 )

  %rows = memref.alloc() : memref<3xvector<16xf32>>
  %c2 = arith.constant 2 : index
  %ones = arith.constant dense<1.0> : vector<16xf32>
  memref.store %ones, %rows[%c2] : memref<3xvector<16xf32>>
  %back = memref.load %rows[%c2] : memref<3xvector<16xf32>>
  vector.print %back : vector<16xf32> //> ( 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 )
  return
}
