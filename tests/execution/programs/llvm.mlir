llvm.mlir.global internal constant @format("%d and %.1f\0A\00")
llvm.mlir.global internal @numbers(dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>) : !llvm.array<4 x f32>
llvm.mlir.global internal constant @link() : !llvm.struct<(i32, ptr)> {
  %0 = llvm.mlir.poison : !llvm.struct<(i32, ptr)>
  %1 = llvm.mlir.constant(5 : i32) : i32
  %2 = llvm.mlir.addressof @numbers : !llvm.ptr
  %3 = llvm.insertvalue %1, %0[0] : !llvm.struct<(i32, ptr)>
  %4 = llvm.insertvalue %2, %3[1] : !llvm.struct<(i32, ptr)>
  llvm.return %4 : !llvm.struct<(i32, ptr)>
}
llvm.func @printf(!llvm.ptr, ...) -> i32

llvm.func @main() {
  %link = llvm.mlir.addressof @link : !llvm.ptr
  %five = llvm.load %link : !llvm.ptr -> i32
  %field = llvm.getelementptr inbounds %link[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, ptr)>
  %numbers = llvm.load %field : !llvm.ptr -> !llvm.ptr
  %mask = llvm.mlir.constant(dense<[true, false, true, false]> : vector<4xi1>) : vector<4xi1>
  %tens = llvm.mlir.constant(dense<10.0> : vector<4xf32>) : vector<4xf32>
  %read = llvm.intr.masked.load %numbers, %mask, %tens {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  %turned = llvm.shufflevector %read, %tens [3, 2, 1, 0] : vector<4xf32>
  vector.print %turned : vector<4xf32> //> ( 10, 3, 10, 1 )
  llvm.intr.masked.store %turned, %numbers, %mask {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
  %all = llvm.load %numbers {alignment = 4} : !llvm.ptr -> vector<4xf32>
  %zero = llvm.mlir.zero : f32
  %sum = "llvm.intr.vector.reduce.fadd"(%zero, %all) : (f32, vector<4xf32>) -> f32
  %wide = llvm.fpext %sum : f32 to f64
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %count = llvm.call @printf(%format, %five, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64) -> i32
  //> 5 and 26.0
  llvm.return
}
