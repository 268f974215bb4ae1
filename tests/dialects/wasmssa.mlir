wasmssa.import_global "limit" from "host" as @limit mutable : i32
wasmssa.import_global "base" from "host" as @base : i64
wasmssa.global exported @count i32 mutable : {
  %one = wasmssa.const 1 : i32
  wasmssa.return %one : i32
}
wasmssa.func @declared(!wasmssa<local ref to i64>) -> i32
wasmssa.func exported @choose(%in: !wasmssa<local ref to i32>) -> i32 {
  %copy = wasmssa.local of type i32
  %value = wasmssa.local_get %in : ref to i32
  %same = wasmssa.local_tee %copy : ref to i32 to %value : i32
  wasmssa.if %same : {
    wasmssa.block_return
  } else {
    wasmssa.block_return
  } > ^again
^again:
  wasmssa.if %same : {
    wasmssa.block_return
  } > ^done
^done:
  wasmssa.return %same : i32
}
