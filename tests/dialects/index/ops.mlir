func.func @f(%n: index, %m: index, %s: si32) {
  %0 = index.cmp slt(%n, %m)
  %1 = index.casts %n : index to i8
  %2 = index.castu %s : si32 to index
  return
}

// -----

func.func @f(%n: index) {
  %0 = index.casts %n : index to index // error[type-relation]: cast incompatible
  return
}

// -----

func.func @f(%w: i32) {
  %0 = index.castu %w : i32 to i64 // error[type-relation]: cast incompatible
  return
}
