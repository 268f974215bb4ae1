"""What passes may ask about transfers, contractions and launches."""

from support import analysed, errors, module_of

from mlir_lsp.dialects.gpu import layout
from mlir_lsp.dialects.vector import contractions, masks, transfer_maps

LAUNCH = """gpu.launch blocks(%bx, %by, %bz) in (%gx = %a, %gy = %a, %gz = %b)
  threads(%tx, %ty, %tz) in (%sx = %b, %sy = %a, %sz = %a) private(%own : memref<f32>) { gpu.terminator }"""


def in_function(arguments, body):
    return f"func.func @f({arguments}) {{\n{body}\nreturn\n}}"


def first_op(arguments, body):
    return module_of(in_function(arguments, body)).op.body.ops[0].body.ops[0]


def names(values):
    return [value.name for value in values]


def test_transfer_dimensions_and_mask():
    read = first_op(
        "%m: memref<?x?xf32>, %i: index, %x: f32",
        """vector.transfer_read %m[%i, %i], %x
          {in_bounds = [false, true, true], permutation_map = affine_map<(a, b) -> (b, 0, a)>}
          : memref<?x?xf32>, vector<4x2x[8]xf32>""",
    )
    assert transfer_maps.base_dimensions(transfer_maps.permutation_map(read)) == [1, None, 0]
    assert transfer_maps.in_bounds(read) == [False, True, True]
    assert str(masks.expected_mask_type(read)) == "vector<[8]x4xi1>"


def test_contraction_loops():
    contract = first_op(
        "%a: vector<4x8xf32>, %b: vector<8xf32>, %c: vector<4xf32>",
        """vector.contract {iterator_types = ["parallel", "reduction"],
          indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
          %a, %b, %c : vector<4x8xf32>, vector<8xf32> into vector<4xf32>""",
    )
    assert contractions.operand_loops(contract) == [[0, 1], [1], [0]]
    assert contractions.shared_dimensions(contract, "reduction") == [(1, 0)]
    assert {loop: extent.size for loop, extent in contractions.loop_extents(contract).items()} == {0: 4, 1: 8}


def test_launch_operands_and_arguments():
    launch = first_op("%a: index, %b: index", LAUNCH)
    assert layout.levels(launch) == (layout.BLOCKS, layout.THREADS)
    assert names(layout.size_operands(launch, layout.THREADS)) == ["%b", "%a", "%a"]
    assert names(launch.body.arguments[layout.THREADS.ids]) == ["%tx", "%ty", "%tz"]
    assert names(launch.body.arguments[layout.BLOCKS.sizes]) == ["%gx", "%gy", "%gz"]
    assert names(layout.attributions(launch)["private"]) == ["%own"]


def test_a_named_launch_must_be_async():
    # MLIR crashes on this, so it cannot be among the cases that it judges.
    (error,) = errors(analysed(in_function("%a: index, %b: index", f"%token = {LAUNCH}")))
    assert "requires 'async'" in error.message


def test_a_launch_may_leave_one_index_unnamed():
    assert not errors(analysed(in_function("%a: index, %b: index", LAUNCH.replace(", %bz", ""))))
