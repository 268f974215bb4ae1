func.func @f() {
  %0 = complex.constant [1.0 : f32, -2.5 : f32] : complex<f32>
  %1 = complex.bitcast %0 : complex<f32> to i64
  %2 = complex.mul %0, %0 fastmath<fast> {unit = #complex.number<:f32 0.1, -1.0>} : complex<f32>
  %3 = complex.abs %2 {infinite = #complex.number<:f16 0x7FF0000000000000, 0.0>} : complex<f32>
  return
}

// -----

func.func @f() {
  %0 = complex.constant [1.0] : complex<f64> // error[attribute-constraint]: array of two values
  return
}

// -----

func.func @f() {
  %0 = complex.constant [1.0, "x"] : complex<f64> // error[attribute-constraint]: float or integer
  return
}

// -----

func.func @f() {
  %0 = complex.constant [1.0, 2.0] : complex<f32> // error[attribute-constraint]: element types ('f64', 'f64')
  return
}

// -----

func.func @f(%f: f32) {
  %0 = complex.bitcast %f : f32 to complex<f32> // error[result-type]: 32 and 64
  return
}

// -----

func.func @f(%f: f32) {
  %0 = complex.bitcast %f : f32 to i32 // error[result-type]: either input or output
  return
}

// -----

func.func @f(%i: index) {
  %0 = complex.bitcast %i : index to complex<f32> // error[operand-type]: int/float/complex
  return
}

// -----

#c = #complex.number<:f32 1, 2.0> // error[invalid-attribute]: write 1.0
