"""An op that gives a buffer a new shape or layout stops the program if they are wrong, and only then."""

import pytest
from support import analysed, errors
from support.running import output_of, run

from mlir_lsp.document.linting import lint

LOOSE = "strided<[?, ?], offset: ?>"
PRELUDE = """%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c6 = arith.constant 6 : index
%zero = arith.constant 0 : i32
%t = tensor.empty(%c6) : tensor<?xi32>
%m = memref.alloc(%c6) : memref<?xi32>
%grid = memref.alloc() : memref<2x3xi32>
%bytes = memref.alloc() : memref<16xi8>
%three = tensor.empty() : tensor<1x3xi32>
%sizes = tensor.from_elements %n, %c1 : tensor<2xindex>
%list = memref.alloca() : memref<2xindex>
affine.store %n, %list[0] : memref<2xindex>
affine.store %c1, %list[1] : memref<2xindex>
%any_list = memref.cast %list : memref<2xindex> to memref<?xindex>
%any = memref.cast %m : memref<?xi32> to memref<*xi32>"""
COLUMNS = (
    "%s = memref.subview %grid[0, 0] [2, %n] [1, 1] : memref<2x3xi32> to memref<2x?xi32, strided<[3, 1]>>\n"
    f"%loose = memref.cast %s : memref<2x?xi32, strided<[3, 1]>> to memref<2x?xi32, {LOOSE}>\n"
)
WIDE = "%wide = tensor.empty(%n) : tensor<1x?xi32>\n"
TAIL = "%s = memref.subview %m[%n] [2] [1] : memref<?xi32> to memref<2xi32, strided<[1], offset: ?>>\n"

#: Lines that use %n; a right and a wrong value for it; and the message for the wrong one. Constants prove these.
PROVABLE = [
    (
        "%r = tensor.expand_shape %t [[0, 1]] output_shape [%n, 2] : tensor<?xi32> into tensor<?x2xi32>",
        *(3, 4, "dimension #0 has size 6, which cannot be expanded to 4x2"),
    ),
    (
        "%r = tensor.expand_shape %t [[0, 1]] output_shape [%c1, %n] : tensor<?xi32> into tensor<?x6xi32>",
        *(6, 2, "output_shape gives shape 1x2, but the result's type is 'tensor<?x6xi32>'"),
    ),
    (
        "%r = memref.expand_shape %m [[0, 1]] output_shape [%n, 2] : memref<?xi32> into memref<?x2xi32>",
        *(3, 2, "dimension #0 has size 6, which cannot be expanded to 2x2"),
    ),
    (
        "%r = tensor.reshape %t(%sizes) : (tensor<?xi32>, tensor<2xindex>) -> tensor<?x?xi32>",
        *(6, 7, "6 elements cannot be reshaped to 7x1"),
    ),
    (
        "%r = tensor.reshape %t(%sizes) : (tensor<?xi32>, tensor<2xindex>) -> tensor<6x?xi32>",
        *(6, 3, "the second operand gives shape 3x1, but the result's type is 'tensor<6x?xi32>'"),
    ),
    (
        f"{WIDE}%r = tensor.concat dim(0) %three, %wide : (tensor<1x3xi32>, tensor<1x?xi32>) -> tensor<2x?xi32>",
        *(3, 2, "shapes 1x3 and 1x2 cannot be joined along dimension #0"),
    ),
    (
        f"{WIDE}%r = tensor.concat dim(1) %three, %wide : (tensor<1x3xi32>, tensor<1x?xi32>) -> tensor<1x6xi32>",
        *(3, 2, "the operands together have shape 1x5, but the result's type is 'tensor<1x6xi32>'"),
    ),
    (
        "%r = tensor.pad %t low[%n] high[0] { ^bb0(%i: index): tensor.yield %zero : i32 }"
        " : tensor<?xi32> to tensor<8xi32>",
        *(2, 1, "padding gives shape 7, but the result's type is 'tensor<8xi32>'"),
    ),
    (
        f"{WIDE}%r = tensor.cast %wide : tensor<1x?xi32> to tensor<1x3xi32>",
        *(3, 2, "a tensor of shape 1x2 is not a 'tensor<1x3xi32>'"),
    ),
    (
        f"{WIDE}%r = tensor.bitcast %wide : tensor<1x?xi32> to tensor<1x3xf32>",
        *(3, 4, "a tensor of shape 1x4 is not a 'tensor<1x3xf32>'"),
    ),
    (
        "%d = tensor.empty(%n) : tensor<?x2xi32>\n"
        "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %d : tensor<?xi32> -> tensor<?x2xi32>",
        *(3, 2, "shape 6 cannot be packed into shape 2x2"),
    ),
    (
        "%r = memref.view %bytes[%n][] : memref<16xi8> to memref<3xi32>",
        *(4, 8, "a view of 12 bytes at byte 8 does not fit in 16 bytes"),
    ),
    (
        "%p = tensor.empty(%n) : tensor<1x?xi32>\n"
        "%r = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [%c6] into %t : tensor<1x?xi32> -> tensor<?xi32>",
        *(6, 7, "shape 1x7 is not made of tiles of size 6"),
    ),
    (
        "%p = tensor.empty(%n) : tensor<?xi32>\n%at = tensor.splat %c0[%c1] : tensor<?x1xindex>\n"
        "%i = tensor.extract_slice %at[0, 0] [%c1, 1] [1, 1] : tensor<?x1xindex> to tensor<?x1xindex>\n"
        "%r = tensor.scatter %p into %t[%i] scatter_dims([0]) unique"
        " : (tensor<?xi32>, tensor<?xi32>, tensor<?x1xindex>) -> tensor<?xi32>",
        *(1, 0, "the source must have shape 1, but has 0"),
    ),
]
ONLY_AT_RUN_TIME = [
    (
        "%r = memref.subview %m[0] [5] [%n] : memref<?xi32> to memref<5xi32, strided<[?]>>",
        *(1, 2**62, f"the subview [0] [5] [{2**62}] is out of bounds for shape 6"),
    ),
    (
        "%r = memref.expand_shape %m [[0, 1]] output_shape [%n, 6] : memref<?xi32> into memref<?x6xi32>",
        *(1, 1 - 2**63, f"the size {1 - 2**63} is negative"),
    ),
    (
        "%r = memref.reshape %any(%list) : (memref<*xi32>, memref<2xindex>) -> memref<?x?xi32>",
        *(6, 7, "6 elements cannot be reshaped to 7x1"),
    ),
    (
        "%r = memref.reshape %m(%any_list) : (memref<?xi32>, memref<?xindex>) -> memref<*xi32>",
        *(6, 7, "6 elements cannot be reshaped to 7 elements"),
    ),
    (
        f"{TAIL}%r = memref.reinterpret_cast %s to offset: [0], sizes: [%n, 3], strides: [3, 1]"
        " : memref<2xi32, strided<[1], offset: ?>> to memref<?x3xi32>",
        *(2, 3, "the view spans elements 0 to 8 of a buffer that has 6"),
    ),
    (
        "%r = memref.reinterpret_cast %m to offset: [2], sizes: [%n], strides: [-1]"
        " : memref<?xi32> to memref<?xi32, strided<[-1], offset: 2>>",
        *(3, 4, "the view spans elements -1 to 2 of a buffer that has 6"),
    ),
    (
        f"{TAIL}%r = memref.cast %s : memref<2xi32, strided<[1], offset: ?>> to memref<2xi32>",
        *(0, 1, "a memref with strides [1] and offset 1 is not a 'memref<2xi32>'"),
    ),
    (
        f"{COLUMNS}%u = memref.cast %loose : memref<2x?xi32, {LOOSE}> to memref<*xi32>\n"
        "%r = memref.cast %u : memref<*xi32> to memref<?x?xi32>",
        *(3, 2, "a memref with strides [3, 1] and offset 0 is not a 'memref<?x?xi32>'"),
    ),
    (
        f"{COLUMNS}%r = memref.collapse_shape %loose [[0, 1]]"
        f" : memref<2x?xi32, {LOOSE}> into memref<?xi32, strided<[?], offset: ?>>",
        *(1, 2, "shape 2x2 with strides [3, 1] has gaps, and cannot be collapsed"),
    ),
    (
        f"{COLUMNS}%v = arith.constant dense<0> : vector<4xi32>\n%lanes = arith.constant dense<true> : vector<4xi1>\n"
        "vector.maskedstore %s[%c0, %c0], %lanes, %v : memref<2x?xi32, strided<[3, 1]>>, vector<4xi1>, vector<4xi32>",
        *(3, 2, "'vector<4xi32>' at index [0, 0] is out of bounds for shape 2x2"),
    ),
    (
        "%o = memref.alloc(%n) : memref<?xi32>\n%u = memref.cast %o : memref<?xi32> to memref<*xi32>\n"
        "memref.copy %any, %u : memref<*xi32> to memref<*xi32>",
        *(6, 5, "size 6 cannot be copied to size 5 in dimension #0"),
    ),
    ("%r = memref.dim %any, %n : memref<*xi32>", 0, 1, "there is no dimension #1 in rank 1"),
    ("%r = memref.realloc %m(%n) : memref<?xi32> to memref<?xi32>", 0, -1, "the size -1 is negative"),
    ("%r = memref.alloc(%n, %n) : memref<?x?xi32>", 3, 2**32, f"shape {2**32}x{2**32} is too large to allocate"),
]


@pytest.mark.parametrize(("lines", "right", "wrong", "message"), PROVABLE + ONLY_AT_RUN_TIME)
def test_only_the_wrong_size_faults(lines, right, wrong, message):
    """One run tries both. Its inputs are arguments, so that LLVM cannot fold the check."""
    text = f"""func.func @try(%n: index) {{\n{PRELUDE}\n{lines}\nvector.print %n : index\nreturn\n}}
    func.func @main(%right: index, %wrong: index) {{
      call @try(%right) : (index) -> ()
      call @try(%wrong) : (index) -> ()
      return
    }}"""
    outcome, printed = run(text, str(right), str(wrong))
    assert (outcome.status, outcome.message, printed) == ("fault", message, f"{right}\n")
    assert text[slice(*outcome.span)] == lines.splitlines()[-1]


def warnings(arguments, body):
    document = analysed(f"func.func @f({arguments}) {{\n{body}\nreturn\n}}")
    assert not errors(document)
    return [found.message for found in lint(document) if found.code == "shape-mismatch"]


@pytest.mark.parametrize(("lines", "right", "wrong", "message"), PROVABLE)
def test_a_provable_mismatch_is_a_warning(lines, right, wrong, message):
    assert warnings("", f"%n = arith.constant {wrong} : index\n{PRELUDE}\n{lines}") == [message]
    assert warnings("", f"%n = arith.constant {right} : index\n{PRELUDE}\n{lines}") == []
    assert warnings("%n: index", f"{PRELUDE}\n{lines}") == []


def test_sizes_whose_product_wraps_around_are_not_taken_for_empty():
    text = """func.func @main(%m: memref<?xi8>, %n: index) {
      %r = memref.expand_shape %m [[0, 1]] output_shape [%n, %n] : memref<?xi8> into memref<?x?xi8>
      return
    }"""
    assert "cannot be expanded" in run(text, "[]", str(2**32))[0].message


def test_a_view_in_a_callee_may_leave_its_argument_but_not_the_buffer():
    text = """func.func @widen(%m: memref<2xi32>, %n: index) -> memref<?xi32> {
      %r = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1] : memref<2xi32> to memref<?xi32>
      return %r : memref<?xi32>
    }
    func.func @part(%m: memref<3xi32>, %n: index) -> memref<?xi32> {
      %s = memref.subview %m[0] [2] [1] : memref<3xi32> to memref<2xi32>
      %r = call @widen(%s, %n) : (memref<2xi32>, index) -> memref<?xi32>
      return %r : memref<?xi32>
    }
    func.func @whole(%m: memref<2xi32>, %n: index) {
      %r = call @widen(%m, %n) : (memref<2xi32>, index) -> memref<?xi32>
      return
    }"""
    assert output_of(text, "[1, 2, 3]", "3", entry="part") == "[1, 2, 3]\n"
    assert "a buffer that has 2" in run(text, "[1, 2]", "3", entry="whole")[0].message
