// An optional attribute of the wrong class is lost where nothing tests it first.
llvm.func @features() attributes {target_features = "+a"}

// -----

func.func @beside_properties(%p: !llvm.ptr) {
  %0 = "llvm.load"(%p) <{}> {alignment = "wide"} : (!llvm.ptr) -> i32
  return
}

// -----

func.func @without_properties(%p: !llvm.ptr) {
  %0 = "llvm.load"(%p) {alignment = "wide"} : (!llvm.ptr) -> i32 // error[attribute-constraint]: alignment
  return
}

// -----

// A default that nothing fills in stays when it is written.
func.func @stated_default(%m: memref<f32>) {
  %0 = memref.load %m[] {nontemporal = false} : memref<f32>
  return
}

// -----

func.func @comment_after_result() {
  %0 = arith.constant 0 : i32 %one // the second on its line
    = arith.constant 1 : i32
  return
}
