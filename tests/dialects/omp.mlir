omp.critical.declare @lock hint(contended, speculative)
omp.private {type = private} @own : i32
omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%b : i32)
}
func.func private @assign(memref<i32>, memref<i32>)
func.func @clauses(%i: i32, %n: i64, %m: memref<i32>, %p: !llvm.ptr) {
  omp.parallel allocate(%n : i64 -> %m : memref<i32>) proc_bind(close) private(@own %m -> %mine : memref<i32>) {
    omp.wsloop order(reproducible:concurrent) schedule(dynamic = %i : i32, monotonic, simd) reduction(@sum %p -> %s : !llvm.ptr) {
      omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
        omp.yield
      }
    }
    omp.terminator
  }
  omp.wsloop linear(%m = %i : memref<i32>) schedule(static, simd) {
    omp.simd aligned(%m : memref<i32> -> 16 : i64) {
      omp.loop_nest (%j, %k) : i32 = (%i, %i) to (%i, %i) inclusive step (%i, %i) collapse(2) {
        omp.yield
      }
    } {omp.composite}
  } {omp.composite, linear_var_types = [i32]}
  omp.taskloop grainsize(strict, %n : i64) {
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  omp.task depend(taskdependin -> %m : memref<i32>) {
    omp.terminator
  }
  omp.single copyprivate(%m -> @assign : memref<i32>) {
    omp.terminator
  }
  omp.critical(@lock) {
    omp.terminator
  }
  omp.atomic.write %m = %i hint(contended) memory_order(release) : memref<i32>, i32
  %e = omp.map.info var_ptr(%m : memref<i32>, i32) map_clauses(always, tofrom) capture(ByRef) -> memref<i32>
  %r = omp.map.info var_ptr(%m : memref<i32>, i32) map_clauses(exit_release_or_enter_alloc) capture(ByCopy) members(%e : [0, 1] : memref<i32>) -> memref<i32>
  omp.target_exit_data map_entries(%r : memref<i32>)
  %loop = omp.new_cli
  omp.canonical_loop(%loop) %k : i32 in range(%i) {
    omp.terminator
  }
  omp.unroll_heuristic(%loop)
  return
}
// -----
func.func @tiled(%i: i32) {
  %loop = omp.new_cli
  %grid = omp.new_cli
  %tile = omp.new_cli
  omp.canonical_loop(%loop) %k : i32 in range(%i) {
    omp.terminator
  }
  omp.tile (%grid, %tile) <- (%loop) sizes(%i : i32)
  return
}
// -----
func.func @f(%i: i32) {
  omp.wsloop schedule(static, simd, monotonic) { // error[syntax]: incorrect modifier order
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}
// -----
func.func @f(%i: i32) {
  omp.wsloop order(random) { // error[syntax]: invalid clause value
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}
// -----
func.func @f() {
  omp.wsloop { // error[invalid-op]: must wrap
    omp.terminator
  }
  return
}
// -----
func.func @f(%i: i32) {
  omp.wsloop { // error[invalid-op]: missing from composite wrapper
    omp.simd {
      omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
        omp.yield
      }
    } {omp.composite}
  }
  return
}
// -----
func.func @f(%i: i32) {
  omp.simd { // error[invalid-op]: present in non-composite
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  } {omp.composite}
  return
}
// -----
func.func @f(%i: i32) {
  omp.simd simdlen(4) safelen(2) { // error[invalid-op]: less than or equal
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}
// -----
func.func @f(%i: i32, %m: memref<i32>) {
  omp.simd nontemporal(%m, %m : memref<i32>, memref<i32>) { // error[invalid-op]: more than once
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}
// -----
func.func @f(%i: i32, %n: i64) {
  omp.taskloop grainsize(%n : i64) num_tasks(%n : i64) { // error[invalid-op]: mutually exclusive
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}
// -----
func.func @f(%i: i32) {
  omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) { // error[wrong-parent]: loop wrapper
    omp.yield
  }
  return
}
// -----
func.func @f(%m: memref<i32>) {
  omp.parallel reduction(@gone %m -> %s : memref<i32>) { // error[invalid-op]: reduction declaration
    omp.terminator
  }
  return
}
// -----
func.func @f(%n: i64) {
  omp.ordered depend_type(dependsource) depend_vec(%n : i64) {doacross_num_loops = 1 : i64} // error[wrong-parent]: inside of a loop
  return
}
// -----
func.func @f(%i: i32) {
  omp.wsloop {
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.ordered.region { // error[wrong-parent]: must have an ordered clause
        omp.terminator
      }
      omp.yield
    }
  }
  return
}
// -----
func.func @f(%i: i32) {
  omp.wsloop nowait {
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.cancel cancellation_construct_type(loop) // error[wrong-parent]: nowait clause
      omp.yield
    }
  }
  return
}
// -----
func.func @f() {
  omp.parallel {
    omp.cancel cancellation_construct_type(sections) // error[wrong-parent]: must appear inside
    omp.terminator
  }
  return
}
// -----
func.func @f(%i: i32, %m: memref<i32>) {
  omp.wsloop {
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.scan inclusive(%m : memref<i32>) // error[wrong-parent]: inscan
      omp.yield
    }
  }
  return
}
// -----
func.func @f() {
  omp.critical(@gone) { // error[undefined-symbol]: gone
    omp.terminator
  }
  return
}
// -----
func.func @f() {
  omp.sections { // error[invalid-op]: expected omp.section
    omp.barrier
    omp.terminator
  }
  return
}
// -----
func.func @f(%i: i32, %m: memref<i32>) {
  omp.atomic.write %m = %i memory_order(acquire) : memref<i32>, i32 // error[invalid-op]: memory-order must not be
  return
}
// -----
func.func @f(%m: memref<i32>, %f: f32) {
  omp.atomic.write %m = %f : memref<i32>, f32 // error[invalid-op]: pointee type mismatch
  return
}
// -----
func.func @f(%m: memref<i32>, %f: f32) {
  omp.atomic.update %m : memref<i32> { // error[invalid-op]: yielded value
  ^bb0(%x: i32):
    omp.yield(%f : f32)
  }
  return
}
// -----
func.func @f(%i: i32, %m: memref<i32>) {
  omp.atomic.capture { // error[invalid-op]: invalid sequence
    omp.atomic.write %m = %i : memref<i32>, i32
    omp.atomic.write %m = %i : memref<i32>, i32
  }
  return
}
// -----
func.func @f(%m: memref<i32>) {
  %e = omp.map.info var_ptr(%m : memref<i32>, i32) map_clauses(from) capture(ByRef) -> memref<i32>
  omp.target_enter_data map_entries(%e : memref<i32>) // error[invalid-op]: map type 'from'
  return
}
// -----
func.func @f(%m: memref<i32>) {
  %e = omp.map.info var_ptr(%m : memref<i32>, i32) map_clauses(tofrom) capture(ByRef) -> memref<i32>
  omp.target_update map_entries(%e : memref<i32>) // error[invalid-op]: exactly one of
  return
}
// -----
omp.critical.declare @lock hint(contended, uncontended) // error[invalid-op]: cannot be combined
// -----
omp.critical.declare @lock hint(eager) // error[syntax]: not a valid hint
// -----
omp.private {type = firstprivate} @own : i32 // error[invalid-op]: `copy` region
// -----
omp.declare_reduction @sum : i32 init { // error[invalid-op]: reduction region
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32):
  omp.yield(%a : i32)
}
