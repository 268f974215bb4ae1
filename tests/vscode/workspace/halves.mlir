func.func @wrong() -> i32 {
  return %missing : i32
}

func.func @right(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
