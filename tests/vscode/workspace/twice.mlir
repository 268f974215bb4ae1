// RUN: my-opt %s --cse | FileCheck %s
func.func @twice(%x: i32) -> (i32, i32) {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  return %a, %b : i32, i32
}
