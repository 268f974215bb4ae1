"""What a function writes to a memref reaches the object that `call` was given, or `call` raises."""

import array

import numpy
import pytest
from numpy.lib.stride_tricks import as_strided
from support.running import output_of, run

import mlir_lsp
from mlir_lsp.execution.write_back import write_back

NEW = numpy.array([[1, 2], [3, 4]])


@pytest.mark.parametrize("ending", ["memref.dealloc %m : !m", "%n = memref.realloc %m : !m to memref<9xi64>"])
def test_a_freed_argument_keeps_its_last_elements(ending):
    text = f"""!m = memref<4xi64>
    func.func @main(%m: !m, %x: i64) {{
      affine.store %x, %m[3] : !m
      {ending}
      return
    }}"""
    given = numpy.array([1, 2, 3, 4])
    mlir_lsp.call(text, "main", given, 9)
    assert given.tolist() == [1, 2, 3, 9]


@pytest.mark.parametrize(
    "given",
    [
        [[0, 0], [0, 0]],
        ([0, 0], numpy.zeros(2, numpy.int64)),
        numpy.zeros((2, 2), ">i8"),
        numpy.zeros((4, 4), numpy.int64).T[::-2, ::2],
        memoryview(array.array("q", [0] * 4)).cast("B").cast("q", (2, 2)),
    ],
)
def test_any_mutable_argument_is_updated(given):
    write_back([given], {1: NEW}, lambda _: True)
    assert numpy.asarray(given).tolist() == NEW.tolist()


ROW = [0, 0]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ([((0, 0), (0, 0))], "an array or a list, not a tuple"),
        ([[ROW] * 2], "share memory with one another"),
        ([as_strided(numpy.zeros(3, numpy.int64), (2, 2), (8, 8))], "share memory with one another"),
        ([[ROW, [0, 0]], ROW], "shares memory with argument 2"),
        ([numpy.frombuffer(bytes(32), numpy.int64).reshape(2, 2)], "read-only"),
    ],
)
def test_an_argument_that_cannot_take_the_writes_is_refused(given, reason):
    with pytest.raises((TypeError, ValueError), match=reason):
        write_back(given, {1: NEW}, lambda _: True)
    assert not numpy.any(given[0])


def test_shared_arguments_may_be_read_but_not_even_briefly_written():
    text = """func.func @set(%m: memref<?xi64>, %x: i64) {
      affine.store %x, %m[0] : memref<?xi64>
      return
    }
    func.func @peek(%a: memref<1xi64>, %b: memref<1xi64>, %x: i64) -> i64 {
      %old = affine.load %a[0] : memref<1xi64>
      %view = memref.cast %a : memref<1xi64> to memref<?xi64>
      call @set(%view, %x) : (memref<?xi64>, i64) -> ()
      %seen = affine.load %b[0] : memref<1xi64>
      call @set(%view, %old) : (memref<?xi64>, i64) -> ()
      return %seen : i64
    }"""
    same = numpy.array([1])
    with pytest.raises(ValueError, match="argument 1, which shares memory with argument 2"):
        mlir_lsp.call(text, "peek", same, same, 5)
    assert mlir_lsp.call(text.replace("call @set", "// "), "peek", same, same, 5) == 1


def test_a_list_is_updated_by_a_call():
    given = [0, 0]
    text = "func.func @f(%m: memref<2xi8>, %x: i8) {\naffine.store %x, %m[1] : memref<2xi8>\nreturn\n}"
    mlir_lsp.call(text, "f", given, 7)
    assert given == [0, 7]


def identity(type_):
    return f"func.func @main(%m: {type_}) -> {type_} {{ return %m : {type_} }}"


def test_elements_that_a_layout_puts_in_one_place_must_be_equal():
    text = identity("memref<?x?xi32, strided<[2, 1]>>")
    assert "puts elements that differ in the same place" in run(text, "[[1, 2, 3], [4, 5, 6]]")[0].message
    assert output_of(text, "[[1, 2, 3], [3, 5, 6]]") == "[[1, 2, 3], [3, 5, 6]]\n"


def test_a_dynamic_stride_clears_the_static_ones():
    given = str(numpy.arange(18).reshape(2, 3, 3).tolist())
    assert output_of(identity("memref<2x3x3xi32, strided<[?, 3, 4]>>"), given) == f"{given}\n"
