func.func @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x overflow<nsw> : i32
  return %y : i32
}

func.func @classify(%x: i32, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %c2 = index.constant 2
  cf.switch %x : i32, [
    default: ^done(%n : index),
    -1: ^done(%c1 : index),
    4: ^done(%c2 : index)
  ]
^never(%dead: index):
  cf.br ^done(%dead : index)
^done(%r: index):
  return %r : index
}

func.func @main() {
  %two = arith.constant 2 : i32
  %nine = arith.constant 9 : index
  %f = constant @double : (i32) -> i32
  %four = call_indirect %f(%two) : (i32) -> i32
  %a = call @classify(%four, %nine) : (i32, index) -> index
  vector.print %a : index //> 2
  %b = call @classify(%two, %nine) : (i32, index) -> index
  vector.print %b : index //> 9
  %less = index.cmp ult(%a, %b)
  cf.assert %less, "{never} shown"
  vector.print str "say \"hi\" "
  vector.print punctuation <open>
  vector.print %two : i32 punctuation <comma>
  vector.print %less : i1 punctuation <close>
  vector.print punctuation <newline> //> say "hi" ( 2, 1 )
  %bits = index.sizeof
  vector.print %bits : index //> 64
  return
}
