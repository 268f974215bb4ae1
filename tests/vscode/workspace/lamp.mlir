func.func @light(%level: f32) {
  "lamp.dim"(%level) : (f32) -> ()
  "other.thing"() : () -> ()
  return
}
