// Without its scope, this would take 4 GB of stack.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %rounds = arith.constant 4000 : index
  %total = scf.for %i = %c0 to %rounds step %c1 iter_args(%sum = %c0) -> index {
    %part = memref.alloca_scope -> (index) {
      %large = arith.constant 125000 : index
      %size = arith.addi %large, %i : index
      %m = memref.alloca(%size) : memref<?xindex>
      scf.for %j = %c0 to %c3 step %c1 {
        memref.store %j, %m[%j] : memref<?xindex>
      }
      %at = arith.remui %i, %c3 : index
      %read = memref.load %m[%at] : memref<?xindex>
      memref.alloca_scope.return %read : index
    }
    %next = arith.addi %sum, %part : index
    scf.yield %next : index
  }
  vector.print %total : index //> 3999
  return
}
