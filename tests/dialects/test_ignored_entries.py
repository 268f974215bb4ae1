from support import analysed, errors, reprinted


def test_the_attribute_dictionary_does_not_set_a_native_property():
    text = """
    func.func @f(%p: !llvm.ptr, %a: i32) {
      %0 = "llvm.getelementptr"(%p) <{elem_type = i8, rawConstantIndices = array<i32: 1>}> {noWrapFlags = 1}
        : (!llvm.ptr) -> !llvm.ptr
      %1 = llvm.add %a, %a {overflowFlags = 1 : i32} : i32
      return
    }"""
    assert not errors(analysed(text))
    assert "overflow<" not in reprinted(text)


def test_a_shuffle_may_take_no_element():
    """Not among the cases, as MLIR cannot read back its own generic form of it, with a `vector<0xf32>`."""
    shuffle = "llvm.shufflevector %a, %a [] : vector<2xf32>"
    text = f"func.func @f(%a: vector<2xf32>) {{\n  %r = {shuffle}\n  return\n}}"
    assert not errors(analysed(text))
    assert shuffle in reprinted(text)
