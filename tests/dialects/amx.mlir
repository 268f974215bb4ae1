func.func @f(%m: memref<?x?xi8>, %row: memref<?xi32>, %i: index) {
  %0 = amx.tile_load %m[%i, %i] : memref<?x?xi8> into !amx.tile<8x32xi8>
  %1 = amx.tile_zero : !amx.tile<8x8xi32>
  %2 = amx.tile_muli %0 zext, %0, %1 : !amx.tile<8x32xi8>, !amx.tile<8x32xi8>, !amx.tile<8x8xi32>
  amx.tile_store %row[%i], %2, %i : memref<?xi32>, !amx.tile<8x8xi32>
  return
}
// -----
func.func @f(%m: memref<?x?xi8>, %gaps: memref<8x8xi8, strided<[16, 2]>>, %i: index, %a: !amx.tile<4x4xf16>, %c: !amx.tile<4x4xf32>) {
  %0 = amx.tile_zero : !amx.tile<20x4xf32> // error[invalid-op]: bad row height: 20
  %1 = amx.tile_zero : !amx.tile<4x3xf16> // error[invalid-op]: bad column width: 6
  %2 = amx.tile_zero : !amx.tile<4x4xf64> // error[invalid-type]: not 'f64'
  %3 = amx.tile_load %m[%i] : memref<?x?xi8> into !amx.tile<8x8xi8> // error[invalid-op]: requires 2 indices
  %4 = amx.tile_load %gaps[%i, %i] : memref<8x8xi8, strided<[16, 2]>> into !amx.tile<8x8xi8> // error[invalid-op]: unit innermost stride
  %5 = amx.tile_mulf %a, %a, %c : !amx.tile<4x4xf16>, !amx.tile<4x4xf16>, !amx.tile<4x4xf32> // error[invalid-op]: bad mult shape
  return
}
