"""The functions on slices and views that passes and fixes call."""

import pytest
from support import analysed, errors

from mlir_lsp.dialects.memref.view_types import rank_reduced, subview_dropped_dimensions, subview_type
from mlir_lsp.dialects.shared.index_lists import mixed, split
from mlir_lsp.dialects.shared.slices import Slice, dropped_dimensions
from mlir_lsp.ir.attributes import DYNAMIC, StridedLayoutAttr
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import F32, INDEX, MemRefType


def test_split_and_mixed_are_inverses():
    entries = [4, Value(INDEX), 0]
    values, static = split(entries)
    assert static.values == (4, DYNAMIC, 0)
    assert mixed(values, static) == entries


@pytest.mark.parametrize(
    ("sizes", "reduced", "dropped"),
    [
        ((1, None, 1), (None,), (True, False, True)),
        ((1, 1, 4), (1, 4), (True, False, False)),
        ((2, 4), (4,), None),
        ((4,), (1, 4), None),
    ],
)
def test_dropped_dimensions(sizes, reduced, dropped):
    assert dropped_dimensions(sizes, reduced) == dropped


@pytest.mark.parametrize(("stride", "dropped"), [(8, (False, True)), (1, (True, False))])
def test_strides_tell_which_unit_dimension_a_subview_drops(stride, dropped):
    view = subview_type(MemRefType(F32, (4, 8)), Slice((1, 2), (1, 1), (1, 1)))
    result = MemRefType(F32, (1,), StridedLayoutAttr((stride,), 10))
    assert subview_dropped_dimensions(view, result) == dropped
    assert rank_reduced(view, dropped) is result


@pytest.mark.parametrize(
    "op",
    [
        "memref.subview %m[1, 0] [1, 8] [1, 1] : memref<4x8xf32> to {}",
        "memref.transpose %m (x, y) -> (y, x) : memref<4x8xf32> to {}",
        "memref.collapse_shape %m [[0, 1]] : memref<4x8xf32> into {}",
        "memref.reinterpret_cast %m to offset: [2], sizes: [3], strides: [4] : memref<4x8xf32> to {}",
    ],
)
def test_the_type_offered_for_a_fix_is_valid(op):
    def check(result):
        return errors(analysed(f"%m = memref.alloc() : memref<4x8xf32>\n%0 = {op.format(result)}"))

    (error,) = check("memref<8xf32>")
    (wanted,) = error.cause[0].reason.types
    assert check(wanted) == []


@pytest.mark.parametrize(("gap", "notes"), [(" ", []), ("\n\n", ["in this 'memref.cast'"])])
def test_an_error_well_below_the_start_of_its_op_notes_the_op(gap, notes):
    text = f"%m = memref.alloc() : memref<4xf32>\n%0 = memref.cast %m : memref<4xf32>{gap}to memref<4xi32>"
    (error,) = errors(analysed(text))
    assert [note.message for note in error.notes] == notes
