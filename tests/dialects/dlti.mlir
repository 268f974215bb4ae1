module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32, #dlti.dl_entry<i64, dense<[32, 64]> : vector<2xi64>>, "dlti.endianness" = "big", "mine" = unit>} {
}

// -----

module attributes {dlti.map = #dlti.map<i32 = "x">, dlti.target_system_spec = #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"lanes" = 8>>, my.entry = #dlti.dl_entry<"key", 1>} {
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.struct<()> = dense<[64, 64]> : vector<2xi64>>} {
  module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.struct<()> = dense<[32, 64]> : vector<2xi64>>} {
  }
}

// -----

module attributes {my.a = #dlti.dl_spec<>} {
}

// -----

#a = #dlti.dl_entry<1, 2> // error[syntax]: a type or a quoted string

// -----

#a = #dlti.map<1> // error[invalid-attribute]: expected key = value

// -----

#a = #dlti.map<"a" = 1, "a" = 2> // error[invalid-attribute]: repeated DLTI key

// -----

#a = #dlti.dl_spec<"" = 1> // error[invalid-attribute]: empty string

// -----

#a = #dlti.target_device_spec<> // error[invalid-attribute]: no DLTI entries

// -----

#a = #dlti.target_device_spec<#dlti.dl_entry<i32, 1>> // error[invalid-attribute]: type as DLTI key

// -----

#a = #dlti.target_system_spec<"CPU" = 1> // error[invalid-attribute]: not a DLTI device spec

// -----

module attributes {dlti.other} { // error[attribute-constraint]: not supported by dialect
}

// -----

module attributes {dlti.map = 1} { // error[attribute-constraint]: #dlti.map attribute
}

// -----

"my.op"() {dlti.dl_spec = #dlti.map<>} : () -> () // error[attribute-constraint]: #dlti.dl_spec attribute

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<index = "wide">} { // error[attribute-constraint]: expected integer attribute
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = 4>} { // error[attribute-constraint]: dense i64 elements
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<f32 = dense<[64, 32]> : vector<2xi64>>} { // error[attribute-constraint]: preferred alignment
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<!async.token = 1>} { // error[attribute-constraint]: does not support it
}

// -----

#a = #dlti.colour<> // error[unknown-attribute]: unknown attribute

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<!ptr.ptr<#ptr.generic_space> = 1>} { // error[attribute-constraint]: #ptr.spec
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<vector<4xf32> = 1>} { // error[attribute-constraint]: built-in type
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<2xi64>>} { // error[attribute-constraint]: 3 or 4 elements
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.struct<(i32)> = dense<64> : vector<2xi64>>} { // error[attribute-constraint]: name or members
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} { // error[attribute-constraint]: 'big' or 'little'
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.colour" = 1>} { // error[attribute-constraint]: unknown data layout entry name
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little">} { // error[invalid-op]: does not combine
  }
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.struct<()> = dense<[32, 64]> : vector<2xi64>>} {
  module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.struct<()> = dense<[64, 64]> : vector<2xi64>>} { // error[invalid-op]: does not combine
  }
}
