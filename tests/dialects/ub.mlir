func.func @f() {
  %0 = ub.poison : i32
  %1 = ub.poison <#ub.poison> : vector<4xf32>
  return
}
func.func @g() {
  ub.unreachable
}

// -----

func.func @f() {
  %0 = ub.poison <1> : i32 // error[attribute-constraint]: 
  return
}
