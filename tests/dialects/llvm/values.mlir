llvm.func @f(%n: i32, %v: vector<[4]xf32>, %p: !llvm.ptr, %s: !llvm.struct<(i8, array<2 x i32>)>, %w: vector<2xi8>) {
  %0 = llvm.icmp "ult" %n, %n : i32
  %1 = llvm.fcmp "_true" %v, %v {fastmathFlags = #llvm.fastmath<nnan>} : vector<[4]xf32>
  %2 = llvm.alloca inalloca %n x f64 {alignment = 8} : (i32) -> !llvm.ptr
  %3 = llvm.getelementptr inbounds|nuw %p[%n, 1, -1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, array<2 x i32>)>
  %4 = llvm.extractvalue %s[1, 0] : !llvm.struct<(i8, array<2 x i32>)>
  %5 = llvm.insertvalue %4, %s[1, 1] : !llvm.struct<(i8, array<2 x i32>)>
  %6 = llvm.shufflevector %w, %w [0, 3, -1] : vector<2xi8>
  %7 = llvm.sext %6 : vector<3xi8> to vector<3xi16>
  %8 = llvm.add %n, %n overflow<nsw, nuw> : i32
  %9 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> f32
  %10 = llvm.cmpxchg %p, %n, %8 acq_rel monotonic : !llvm.ptr, i32
  %11 = llvm.extractvalue %10[1] : !llvm.struct<(i32, i1)>
  %12 = llvm.intr.sincos(%9) : (f32) -> !llvm.struct<(f32, f32)>
  llvm.return
}
// -----
llvm.func @f(%n: i32, %v: vector<[4]xf32>, %p: !llvm.ptr, %s: !llvm.struct<(i8)>, %x: f32) {
  %0 = llvm.icmp "olt" %n, %n : i32 // error[invalid-attribute]: 'olt'
  %1 = llvm.alloca %n x f64 : () -> !llvm.ptr // error[arity]: one argument and one result
  %2 = llvm.getelementptr %p[0, %n] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)> // error[invalid-op]: to be constant
  %3 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8)> // error[invalid-op]: out of bounds
  %4 = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, f32 // error[invalid-op]: cannot be indexed
  %5 = llvm.extractvalue %s[1] : !llvm.struct<(i8)> // error[invalid-op]: position out of bounds
  %6 = "llvm.extractvalue"(%s) <{position = array<i64: 0>}> : (!llvm.struct<(i8)>) -> i32 // error[result-type]: should produce 'i8'
  %7 = llvm.shufflevector %v, %v [0, 1, 0, 0] : vector<[4]xf32> // error[invalid-op]: splat
  %8 = llvm.zext %n : i32 to i8 // error[type-relation]: smaller or equal
  %9 = llvm.sext %n : i32 to vector<1xi64> // error[type-relation]: incompatible shape
  %10 = llvm.bitcast %p : !llvm.ptr to i64 // error[type-relation]: llvm.ptrtoint
  %11 = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<2> // error[type-relation]: llvm.addrspacecast
  %12 = llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f64)> // error[result-type]: homogeneous struct
  %13 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<[4]xf32>, vector<[4]xf32>) -> vector<8xf32> // error[invalid-op]: both scalable
  llvm.return
}
// -----
llvm.func @f(%n: i32, %p: !llvm.ptr, %x: f32) {
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32 // error[invalid-op]: unsupported ordering
  %1 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i24 // error[invalid-op]: unsupported type 'i24'
  llvm.store %n, %p atomic release : i32, !llvm.ptr // error[invalid-op]: expected alignment
  %2 = llvm.atomicrmw add %p, %x seq_cst : !llvm.ptr, f32 // error[operand-type]: i8, i16, i32 or i64
  %3 = llvm.atomicrmw fadd %p, %x unordered : !llvm.ptr, f32 // error[invalid-op]: at least 'monotonic'
  %4 = llvm.cmpxchg %p, %n, %n seq_cst release : !llvm.ptr, i32 // error[invalid-op]: failure ordering
  llvm.fence monotonic // error[invalid-op]: only acquire, release
  %5 = llvm.alloca %n x !llvm.target<"mine"> : (i32) -> !llvm.ptr // error[invalid-op]: cannot be used in alloca
  %6 = llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> i32 // error[invalid-op]: single LLVM pointer type
  llvm.return
}
// -----
%0 = llvm.mlir.constant(7 : index) : i64
// -----
%0 = llvm.mlir.constant(1.5 : f8E5M2) : i8
// -----
%0 = llvm.mlir.constant(1.5 : bf16) : f16 // error[invalid-op]: different float semantics
// -----
%0 = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
// -----
%0 = llvm.mlir.constant([1 : i8, 2.0]) : !llvm.struct<(i8, f64)>
// -----
%0 = llvm.mlir.constant(dense<1.0> : vector<2x3xf32>) : !llvm.array<2 x vector<3xf32>>
// -----
%0 = llvm.mlir.constant(dense<1> : vector<2xindex>) : vector<2xi64>
// -----
%0 = llvm.mlir.constant([[1 : i8], #llvm.zero]) : !llvm.array<2 x struct<(i8)>>
// -----
%0 = llvm.mlir.constant(1 : i32) : f32 // error[invalid-op]: expected integer type
// -----
%0 = llvm.mlir.constant(1.0) : f32 // error[invalid-op]: float
// -----
%0 = llvm.mlir.constant(dense<1.0> : vector<2xf64>) : vector<2xf32> // error[invalid-op]: float
// -----
%0 = llvm.mlir.constant(dense<1.0> : vector<2xf64>) : vector<2xi32> // error[invalid-op]: width 64
// -----
%0 = llvm.mlir.constant("abc") : !llvm.ptr // error[invalid-op]: '!llvm.array<3 x i8>'
// -----
%0 = llvm.mlir.constant([1 : i8]) : !llvm.struct<(i16)> // error[invalid-op]: index 0 is of wrong type
// -----
%0 = llvm.mlir.constant(dense<1> : vector<2xi8>) : vector<3xi8> // error[invalid-op]: 3 vs. 2
// -----
%0 = llvm.mlir.constant(dense<1> : vector<2xi32>) : vector<2xf32> // error[invalid-op]: expected integer element type
// -----
%0 = llvm.mlir.constant([1, 2]) : !llvm.array<2 x i64> // error[invalid-op]: struct element type
// -----
%0 = llvm.mlir.zero : !llvm.target<"mine"> // error[invalid-op]: does not support zero-initializer

// -----

func.func @f(%a: vector<2xf32>) {
  %r = "llvm.shufflevector"(%a, %a) <{mask = array<i32>}> : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  return
}
