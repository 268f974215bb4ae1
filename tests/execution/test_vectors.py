"""Vector ops compute what NumPy does, and what MLIR's own lowering does."""

import numpy
import pytest
from support import module_of, steps_named, tool_output
from support import vector_cases as cases
from support.hiding import with_hidden_constants
from support.mlir_running import printed_under_mlir
from support.running import output_of, run

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.syntax.printer import print_module

MOVES = (cases.transpose, cases.shape_cast, cases.broadcast, cases.shuffle, cases.interleave, cases.positions)
MOVES += (cases.slices, cases.elements, cases.create_mask)
ACCESSES = (cases.load_and_store, cases.scattered, cases.packed, cases.transfer)
ARITHMETIC = (cases.reduction, cases.contract, cases.outerproduct, cases.scan)


def program(writers, elements, seed=0):
    p = cases.Program(seed)
    for p.element in elements:
        for write in writers:
            write(p)
    return p


def after(text, *names, **options):
    module = module_of(text)
    PassManager(module, bundled_registry()).run(steps_named(*names, **options))
    return print_module(module, bundled_registry())


def mlir_output(text):
    flags = """--one-shot-bufferize --convert-vector-to-scf --lower-affine --convert-scf-to-cf --convert-vector-to-llvm
        --convert-to-llvm --reconcile-unrealized-casts"""
    return printed_under_mlir(text, flags.split())


@pytest.mark.parametrize(
    ("writers", "elements"),
    [(MOVES, "i32 f32 i4 bf16 f64"), (ACCESSES, "i32 f32 i4 f16"), (ARITHMETIC, "i32 f32 i64 f64 i32 f32")],
    ids=["moves", "accesses", "arithmetic"],
)
def test_ops_agree_with_numpy(writers, elements):
    p = program(writers, elements.split())
    p.check(output_of(p.text))


def test_large_ops_become_loops():
    p = cases.Program(0)
    cases.transpose(p, [33, 35])
    cases.shape_cast(p, [70, 9])
    cases.contract(p, [20, 18, 19])
    cases.reduction(p, [9, 40, 7])
    lowered = after(p.text, "convert-to-llvm")
    assert all(f"__mlir_lsp_{name}" in lowered for name in ("transpose", "shape_cast", "contract"))
    assert lowered.count("\n") < 8000
    p.check(output_of(p.text))


@pytest.mark.parametrize(
    ("name", "options"),
    [("convert-vector-to-scf", {}), ("convert-vector-to-scf", {"full_unroll": True}), ("convert-vector-to-llvm", {})],
)
def test_each_lowering_of_transfers(name, options):
    p = program([cases.transfer], ["f32"] * 8, seed=1)
    p.check(output_of(after(p.text, name, **options)))


def test_mlir_finishes_our_lowering_of_tensor_transfers():
    p = program([cases.tensor_transfer], ["i32"] * 8)
    p.check(mlir_output(after(p.text, "convert-vector-to-scf")))


def test_a_scan_means_what_it_does_to_mlir():
    p = program([cases.scan], ["i32"] * 6)
    script = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
        transform.apply_patterns to %f { transform.apply_patterns.vector.lower_scan } : !transform.any_op
        transform.yield
      }}"""
    flags = ["--transform-interpreter", "--test-transform-dialect-erase-schedule"]
    p.check(mlir_output(tool_output("mlir-opt", flags, p.text + script)))


def test_a_row_longer_than_a_page_is_read_from_a_global():
    text = """memref.global @ones : memref<2048xi32> = dense<1>
    func.func @main() {
      %c0 = arith.constant 0 : index
      %ones = memref.get_global @ones : memref<2048xi32>
      %address = memref.extract_aligned_pointer_as_index %ones : memref<2048xi32> -> index
      vector.print %address : index
      %row = vector.load %ones[%c0] : memref<2048xi32>, vector<2048xi32>
      %sum = vector.reduction <add>, %row : vector<2048xi32> into i32
      vector.print %sum : i32
      return
    }"""
    assert output_of(text).split()[-1] == "2048"


def function(line):
    return f"""func.func @main(%m: memref<2x?xi32>, %i: index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %p = arith.constant 0 : i32
      %v = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
      %three = vector.constant_mask [3] : vector<4xi1>
      %none = vector.constant_mask [0] : vector<4xi1>
      {line}
      return
    }}"""


ARGUMENTS = ("[[1, 2, 3], [4, 5, 6]]", "3")
BASE, MASKED = "memref<2x?xi32>", "memref<2x?xi32>, vector<4xi1>, vector<4xi32>"
SCATTERED = "memref<2x?xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>"


@pytest.mark.parametrize(
    ("line", "index"),
    [
        (f"%x = vector.load %m[%c1, %i] : {BASE}, vector<4xi32>", "1, 3"),
        (f"vector.store %v, %m[%c1, %c0] : {BASE}, vector<4xi32>", "1, 0"),
        (f"vector.maskedstore %m[%c1, %c1], %three, %v : {MASKED}", "1, 1"),
        (f"vector.compressstore %m[%c1, %c1], %three, %v : {MASKED}", "1, 1"),
        (f"vector.scatter %m[%c1, %c1][%v], %three, %v : {SCATTERED}", "1, 1"),
        (f"%x = vector.transfer_read %m[%i, %c0], %p : {BASE}, vector<4xi32>", "3, 0"),
        (f"vector.transfer_write %v, %m[%c0, %c0] {{in_bounds = [true]}} : vector<4xi32>, {BASE}", "0, 0"),
        (f"vector.transfer_write %v, %m[%c0, %c1], %three {{in_bounds = [true]}} : vector<4xi32>, {BASE}", "0, 1"),
    ],
)
def test_an_access_out_of_bounds_stops(line, index):
    outcome, _ = run(function(line), *ARGUMENTS)
    assert outcome.status == "fault"
    assert f"'vector<4xi32>' at index [{index}] is out of bounds for shape 2x3" in str(outcome)


def test_a_position_out_of_bounds_stops():
    line = "%k = arith.addi %i, %c1 : index\n%x = vector.extract %v[%k] : i32 from vector<4xi32>"
    assert "position [4] is out of bounds for 'vector<4xi32>'" in str(run(function(line), *ARGUMENTS)[0])


def test_what_mlir_allows_does_not_stop():
    lines = f"""%a = vector.load %m[%c0, %c1] : {BASE}, vector<4xi32>
      %b = vector.maskedload %m[%c1, %c0], %three, %v : {MASKED} into vector<4xi32>
      %c = vector.transfer_read %m[%i, %i], %p, %none {{in_bounds = [true]}} : {BASE}, vector<4xi32>
      %d = vector.expandload %m[%i, %i], %none, %v : {MASKED} into vector<4xi32>
      {" ".join(f"vector.print %{name} : vector<4xi32>" for name in "abcd")}"""
    assert output_of(function(lines), *ARGUMENTS) == "( 2, 3, 4, 5 )\n( 4, 5, 6, 3 )\n( 0, 0, 0, 0 )\n( 0, 1, 2, 3 )\n"


def test_a_contraction_rounds_as_mlirs_lowering_does():
    generator, lines = numpy.random.default_rng(0), []
    shapes = ["ik,kj->ij", "ik,jk->ij", "ik,k->i", "bik,bkj->bij", "k,k->", "ikl,klj->ij", "kl,kl->"]
    for n, equation in enumerate(shapes):
        sides = equation.replace("->", ",").split(",")
        loops = list(dict.fromkeys(sides[2] + sides[0]))
        types = [cases.shaped("vector", [3] * len(side), "f32") if side else "f32" for side in sides]
        for name, side, type_ in zip("abc", sides, types, strict=True):
            values = generator.normal(size=[3] * len(side)).round(5).tolist()
            lines.append(f"%{name}{n} = arith.constant {f'dense<{values}>' if side else values} : {type_}")
        maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({', '.join(side)})>" for side in sides)
        kinds = ", ".join('"parallel"' if loop in sides[2] else '"reduction"' for loop in loops)
        bits = types[2].replace("f32", "i32")
        lines += [
            f"%r{n} = vector.contract {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} %a{n}, %b{n}, %c{n}",
            f": {types[0]}, {types[1]} into {types[2]}",
            f"%bits{n} = arith.bitcast %r{n} : {types[2]} to {bits} vector.print %bits{n} : {bits}",
        ]
    text = "\n".join(["func.func @main() {", *lines, "return }"])
    assert output_of(with_hidden_constants(text)) == mlir_output(text)


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ("256x256", "65,536 elements is too large"),
        ("1000x1000x1000", "1,000,000,000 elements"),
        ("100000x1", "100,000 rows"),
        ("65536", "65,536 elements in a row"),
    ],
)
def test_a_vector_that_is_too_large_is_refused(shape, words):
    line = f"%v = vector.broadcast %x : i32 to vector<{shape}xi32>"
    text = f"func.func @main(%x: i32) {{\n{line}\n%q = arith.divsi %v, %v : vector<{shape}xi32>\nreturn }}"
    outcome, _ = run(text, "1")
    assert (outcome.status, text[slice(*outcome.span)]) == ("error", line)
    assert words in outcome.message


def test_a_vector_that_is_too_large_for_a_call_on_each_lane_is_refused():
    text = "func.func @main(%x: f32) {\n%v = vector.broadcast %x : f32 to !v\n%e = math.erf %v : !v\nreturn }"
    assert "only 32,768 elements" in run(f"!v = vector<64x1024xf32>\n{text}", "1")[0].message


@pytest.mark.parametrize("hide", [str, with_hidden_constants], ids=["constant", "hidden"])
def test_a_bitcast_whose_lanes_straddle_one_another(hide):
    text = """func.func @show(%v: vector<3xi16>) {
      vector.print %v : vector<3xi16>
      return
    }
    func.func @main() {
      %wide = arith.constant dense<[0x020001, 0x000300]> : vector<2xi32>
      %v = arith.trunci %wide : vector<2xi32> to vector<2xi24>
      %r = vector.bitcast %v : vector<2xi24> to vector<3xi16>
      call @show(%r) : (vector<3xi16>) -> ()
      return
    }"""
    assert output_of(hide(text)) == "( 1, 2, 3 )\n"
