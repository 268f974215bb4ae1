acc.private.recipe @own : memref<i32> init {
^bb0(%a: memref<i32>):
  acc.yield %a : memref<i32>
}
func.func @clauses(%i: i32, %n: i64, %m: memref<i32>, %p: !llvm.ptr) {
  %d = acc.create varPtr(%m : memref<i32>) -> memref<i32>
  %e = acc.copyin varPtr(%p : !llvm.ptr) varType(f32) async(%i : i32) -> !llvm.ptr
  %o = acc.private varPtr(%m : memref<i32>) recipe(@own) -> memref<i32>
  acc.enter_data async wait(%i, %n : i32, i64) dataOperands(%d : memref<i32>)
  acc.parallel combined(loop) async num_gangs({%i : i32, %n : i64} [#acc.device_type<nvidia>]) num_workers(%i : i32) wait({devnum: %i : i32, %n : i64}) {
    acc.loop combined(parallel) gang({num=%i : i32, static=%n : i64}) vector tile({%i : i32}) control(%k : i32) = (%i : i32) to (%i : i32) step (%i : i32) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.loop gang([#acc.device_type<nvidia>]) worker(%i : i32 [#acc.device_type<nvidia>]) control(%k : i32) = (%i : i32) to (%i : i32) step (%i : i32) {
      acc.yield
    } attributes {seq = [#acc.device_type<none>]}
    acc.yield
  }
  acc.wait async(%i : i32)
  acc.copyout accPtr(%d : memref<i32>) async to varPtr(%m : memref<i32>)
  return
}
// -----
func.func @f(%m: memref<i32>) {
  %d = acc.create ptr(%m : memref<i32>) -> memref<i32> // error[syntax]: expected 'var'
  return
}
// -----
func.func @f() {
  acc.serial {
    acc.init // error[wrong-parent]: nested in a compute operation
    acc.yield
  }
  return
}
// -----
func.func @f() {
  acc.exit_data // error[invalid-op]: at least one operand
  return
}
// -----
func.func @f() {
  %a = memref.alloca() : memref<i32>
  acc.enter_data dataOperands(%a : memref<i32>) // error[invalid-op]: data entry
  return
}
// -----
func.func @f(%i: i32, %m: memref<i32>) {
  %d = acc.create varPtr(%m : memref<i32>) -> memref<i32>
  acc.enter_data async(%i : i32) dataOperands(%d : memref<i32>) attributes {async} // error[invalid-op]: cannot appear with asyncOperand
  return
}
// -----
func.func @f(%i: i32) {
  acc.wait wait_devnum(%i : i32) // error[invalid-op]: without waitOperands
  return
}
// -----
func.func @f(%i: i32) {
  acc.parallel num_gangs({%i : i32, %i : i32, %i : i32, %i : i32}) { // error[invalid-op]: maximum of 3
    acc.yield
  }
  return
}
// -----
func.func @f(%i: i32) {
  acc.loop gang({num=%i : i32, }) { // error[syntax]: num, dim or static
    acc.yield
  }
  return
}
// -----
func.func @f() {
  acc.loop { // error[invalid-op]: at least one of auto
    acc.yield
  }
  return
}
// -----
func.func @f() {
  acc.loop { // error[invalid-op]: only one of auto
    acc.yield
  } attributes {seq = [#acc.device_type<none>], auto_ = [#acc.device_type<none>]}
  return
}
// -----
func.func @f() {
  acc.loop worker { // error[invalid-op]: cannot appear with seq
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}
// -----
func.func @f(%m: memref<i32>, %f: f32) {
  acc.atomic.write %m = %f : memref<i32>, f32 // error[invalid-op]: pointee type mismatch
  return
}
// -----
acc.private.recipe @own : i32 init {} // error[invalid-op]: non-empty init region
// -----
acc.private.recipe @own : i32 init { // error[invalid-op]: init region
^bb0(%a: f32):
  acc.yield
}
