"""Programs on which a pass is easily wrong: each must print the same after it, or keep what makes it safe."""

import re

import pytest
from support import mlir_reads, module_of, steps_named
from support.running import output_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline.leftovers import missing_passes
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.pipeline.parsing import parse_pipeline
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.syntax.printer import print_module

BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries free-buffers}"


def after(pipeline, text):
    module = module_of(text)
    PassManager(module, bundled_registry()).run(parse_pipeline(f"builtin.module({pipeline})"))
    return print_module(module, bundled_registry())


def main(body):
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(5))
    return f"func.func @main() {{\n{constants}{body}\nreturn\n}}"


def printed(text):
    return re.findall(r"[-\w.]+", output_of(text))


def test_lanes_that_are_masked_off_change_no_reduction():
    def reduced(name, operands):
        reduction = f"vector.reduction {operands} : vector<4xf32> into f32"
        return f"{name} = vector.mask %mask {{ {reduction} }} : vector<4xi1> -> f32\nvector.print {name} : f32"

    body = f"""%mask = vector.create_mask %c2 : vector<4xi1>
    %zero = arith.constant -0.0 : f32
    %zeros = vector.broadcast %zero : f32 to vector<4xf32>
    %counting = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : vector<4xf32>
    {reduced("%sum", "<add>, %zeros, %zero")}
    {reduced("%most", "<maxnumf>, %counting fastmath<fast>")}"""
    assert printed(main(body)) == ["-0", "2"]


def test_a_masked_reduction_can_be_lowered_by_itself():
    body = """%mask = vector.create_mask %c1, %c2 : vector<2x2xi1>
    %counting = arith.constant dense<[[0, 1], [2, 3]]> : vector<2x2xindex>
    %sum = vector.mask %mask {
      vector.multi_reduction <add>, %counting, %c4 [0, 1] : vector<2x2xindex> to index
    } : vector<2x2xi1> -> index
    vector.print %sum : index"""
    module = module_of(main(body))
    (target,) = (op for op in module.op.walk() if op.name == "vector.multi_reduction")
    PassManager(module, bundled_registry()).run(steps_named("lower-vector-multi-reduction"), target)
    lowered = print_module(module, bundled_registry())
    assert "multi_reduction" not in lowered and printed(lowered) == ["5"]


def vectorized_reduction(combiner):
    body = f"""%zero = arith.constant -0.0 : f32
    %total = affine.for %i = 0 to 8 iter_args(%so_far = %zero) -> f32 {{
      %next = {combiner} : f32
      affine.yield %next : f32
    }}
    vector.print %total : f32"""
    return after("affine-super-vectorize{vectorize-reductions}", main(body))


def test_a_vectorized_sum_keeps_the_sign_of_zero():
    assert printed(vectorized_reduction("arith.addf %so_far, %zero")) == ["-0"]


def test_lanes_that_start_from_infinity_are_not_promised_to_be_finite():
    assert "fastmath" not in vectorized_reduction("arith.maximumf %so_far, %zero fastmath<fast>")
    assert "fastmath" in vectorized_reduction("arith.addf %so_far, %zero fastmath<fast>")


def test_cse_keeps_two_writable_buffers_of_a_tensor_apart():
    body = """%t = tensor.from_elements %c1 : tensor<index>
    %a = bufferization.to_buffer %t : tensor<index> to memref<index>
    %b = bufferization.to_buffer %t : tensor<index> to memref<index>
    memref.store %c3, %a[] : memref<index>
    %x = memref.load %b[] : memref<index>
    vector.print %x : index"""
    assert printed(after("cse", main(body))) == ["1"]


@pytest.mark.parametrize("stride", ["0", "%computed"])
def test_a_write_to_a_slice_of_stride_0_changes_one_element(stride):
    body = f"""%t = tensor.from_elements %c1, %c2 : tensor<2xindex>
    %computed = arith.subi %c1, %c1 : index
    %ones = tensor.extract_slice %t[0] [3] [{stride}] : tensor<2xindex> to tensor<3xindex>
    %changed = tensor.insert %c4 into %ones[%c1] : tensor<3xindex>
    %all = vector.transfer_read %changed[%c0], %c0 : tensor<3xindex>, vector<3xindex>
    vector.print %all : vector<3xindex>"""
    assert printed(main(body)) == ["1", "4", "1"]


def test_a_slice_whose_strides_do_not_tell_which_dimension_it_drops():
    body = """%t = arith.constant dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : tensor<2x2x2xi32>
    %slice = tensor.extract_slice %t[1, 0, 1] [1, 2, 1] [%c1, 1, %c1] : tensor<2x2x2xi32> to tensor<1x2xi32>
    %x = tensor.extract %slice[%c0, %c1] : tensor<1x2xi32>
    vector.print %x : i32"""
    lowered = after(BUFFERIZE, main(body))
    assert printed(lowered) == ["8"] and all(mlir_reads([lowered]))


def padded(source, amounts):
    return main(f"""%t = tensor.empty() : tensor<{source}xindex>
    %p = tensor.pad %t {amounts} {{ ^bb0(%i: index): tensor.yield %c3 : index }}
      : tensor<{source}xindex> to tensor<1xindex>
    %joined = tensor.concat dim(0) %p, %t : (tensor<1xindex>, tensor<{source}xindex>) -> tensor<{source + 1}xindex>
    %x = tensor.extract %joined[%c0] : tensor<{source + 1}xindex>
    vector.print %x : index""")


def test_an_empty_tensor_can_be_padded_and_appended():
    assert printed(padded(0, "low[1] high[0]")) == ["3"]


def test_negative_padding_is_refused():
    with pytest.raises(PassError, match="by a negative amount"):
        after(BUFFERIZE, padded(2, "low[-1] high[0]"))


def test_copy_before_write_still_materializes_in_the_destination():
    body = """%m = memref.alloc() : memref<index>
    memref.store %c1, %m[] : memref<index>
    %dest = bufferization.to_tensor %m restrict writable : memref<index> to tensor<index>
    %t = tensor.from_elements %c4 : tensor<index>
    %done = bufferization.materialize_in_destination %t in %dest : (tensor<index>, tensor<index>) -> tensor<index>
    %x = memref.load %m[] : memref<index>
    vector.print %x : index"""
    assert printed(after("one-shot-bufferize{copy-before-write}", main(body))) == ["4"]


def test_a_buffer_that_is_stored_in_memory_is_not_freed():
    text = """func.func @f(%x: f32, %box: memref<memref<f32>>) {
      %t = tensor.from_elements %x : tensor<f32>
      %m = bufferization.to_buffer %t : tensor<f32> to memref<f32>
      memref.store %m, %box[] : memref<memref<f32>>
      return
    }"""
    assert "memref.dealloc" not in after(BUFFERIZE, text)


@pytest.mark.parametrize("dest", ["%t", "%empty"])
@pytest.mark.parametrize(
    "giving", ["bufferization.to_buffer %new read_only : {} to {}", "func.call @give(%new) : ({}) -> {}"]
)
def test_a_loop_does_not_overwrite_a_buffer_that_an_earlier_trip_gave_away(dest, giving):
    give = """func.func @give(%t: tensor<index>) -> memref<index> {
      %m = bufferization.to_buffer %t read_only : tensor<index> to memref<index>
      return %m : memref<index>
    }"""
    body = f"""%empty = tensor.empty() : tensor<index>
    %start = tensor.from_elements %c4 : tensor<index>
    %first = memref.alloc() : memref<index>
    memref.store %c4, %first[] : memref<index>
    %r:2 = scf.for %i = %c1 to %c3 step %c1 iter_args(%t = %start, %old = %first) -> (tensor<index>, memref<index>) {{
      %new = tensor.insert %i into {dest}[] : tensor<index>
      %x = memref.load %old[] : memref<index>
      vector.print %x : index
      %m = {giving.format("tensor<index>", "memref<index>")}
      scf.yield %new, %m : tensor<index>, memref<index>
    }}"""
    bufferize = BUFFERIZE.replace("}", " function-boundary-type-conversion=identity-layout-map}")
    assert printed(after(bufferize, give + main(body))) == ["4", "1"]


@pytest.mark.parametrize(
    ("opening", "closing"), [("%token = async.execute {", "async.yield }"), ('"my.later"() ({', "}) : () -> ()")]
)
def test_a_tensor_that_a_task_may_still_read_is_neither_overwritten_nor_freed(opening, closing):
    body = f"""%t = tensor.from_elements %c1 : tensor<index>
    {opening}
      %x = tensor.extract %t[] : tensor<index>
      vector.print %x : index
    {closing}
    %u = tensor.insert %c2 into %t[] : tensor<index>"""
    lowered = after(BUFFERIZE, main(body))
    assert "memref.store %c2, %u[]" in lowered and "memref.dealloc %t " not in lowered


def test_a_buffer_that_a_thread_gave_away_is_not_inserted_into():
    body = """%box = memref.alloc() : memref<memref<1xindex, strided<[?], offset: ?>>>
    %start = tensor.from_elements %c4 : tensor<1xindex>
    %new = tensor.from_elements %c1 : tensor<1xindex>
    %r = scf.forall (%i) in (1) shared_outs(%t = %start) -> tensor<1xindex> {
      %m = bufferization.to_buffer %t read_only : tensor<1xindex> to memref<1xindex, strided<[?], offset: ?>>
      memref.store %m, %box[] : memref<memref<1xindex, strided<[?], offset: ?>>>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %new into %t[%i] [1] [1] : tensor<1xindex> into tensor<1xindex>
      }
    }
    %old = memref.load %box[] : memref<memref<1xindex, strided<[?], offset: ?>>>
    %x = memref.load %old[%c0] : memref<1xindex, strided<[?], offset: ?>>
    vector.print %x : index"""
    assert printed(main(body)) == ["4"]


def test_an_unknown_op_that_names_a_function_may_pass_it_one_memref_twice():
    text = """func.func @shift(%a: memref<9xf32>, %b: memref<9xf32>) {
      affine.for %i = 0 to 8 {
        %x = affine.load %a[%i] : memref<9xf32>
        affine.store %x, %b[%i + 1] : memref<9xf32>
      }
      return
    }
    func.func @caller(%a: memref<9xf32>) {
      "my.launch"(%a) {kernels = [@shift]} : (memref<9xf32>) -> ()
      return
    }"""
    assert "affine.parallel" in after("affine-parallelize", text.replace("[@shift]", "[]"))
    with pytest.raises(PassError, match="may share memory"):
        after("affine-parallelize", text)


@pytest.mark.parametrize(
    "op",
    [
        "linalg.transpose ins(%a : memref<2x2xf32>) outs(%b : memref<2x2xf32>) permutation = [1, 0]",
        "linalg.broadcast ins(%row : memref<2xf32>) outs(%b : memref<2x2xf32>) dimensions = [0]",
        "linalg.reduce { arith.addf } ins(%a : memref<2x2xf32>) outs(%row : memref<2xf32>) dimensions = [0]",
        "linalg.map { arith.negf } ins(%a : memref<2x2xf32>) outs(%b : memref<2x2xf32>)",
    ],
)
def test_every_linalg_op_writes_its_destination(op):
    text = f"""func.func @f(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %row: memref<2xf32>) {{
      affine.for %i = 0 to 8 {{ {op} }}
      return
    }}"""
    destination = re.search(r"outs\((%\w+)", op)[1]
    with pytest.raises(PassError, match=f"cannot parallelize .* to {destination}"):
        after("affine-parallelize", text)


def test_loops_without_names_can_be_tiled():
    text = """func.func @f(%x: f32, %m: memref<8x8xf32>) {
      linalg.fill ins(%x : f32) outs(%m : memref<8x8xf32>)
      return
    }"""
    tiled = module_of(after("convert-linalg-to-affine-loops,affine-loop-tile{tile-size=2}", text))
    assert sum(op.name == "affine.for" for op in tiled.op.walk()) == 4


@pytest.mark.parametrize("loops", ["loops", "affine-loops", "parallel-loops"])
def test_a_linalg_index_may_be_an_affine_symbol(loops):
    body = """%m = memref.alloc() : memref<2xindex>
    %table = memref.alloc() : memref<3xindex>
    linalg.fill ins(%c4 : index) outs(%table : memref<3xindex>)
    linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        outs(%m : memref<2xindex>) {
    ^bb0(%old: index):
      %i = linalg.index 0 : index
      %next = affine.apply affine_map<()[s] -> (s + 1)>()[%i]
      %x = affine.load %table[symbol(%next)] : memref<3xindex>
      %product = arith.muli %x, %next : index
      vector.print %product : index
      linalg.yield %x : index
    }"""
    assert printed(after(f"convert-linalg-to-{loops}", main(body))) == ["4", "8"]


def test_an_unranked_memref_outlives_the_scope_that_made_it():
    def scope(name, size):
        return f"""{name}_ranked = memref.alloc() : memref<{size}xf32>
        {name} = memref.alloca_scope -> memref<*xf32> {{
          %cast = memref.cast {name}_ranked : memref<{size}xf32> to memref<*xf32>
          memref.alloca_scope.return %cast : memref<*xf32>
        }}"""

    # After a loop, LLVM cannot give each descriptor a fixed place in the frame.
    body = f"""affine.for %i = 0 to 100 {{ vector.print str "" }}
    {scope("%first", 5)}
    {scope("%second", 7)}
    func.call @printMemrefShapeF32(%first) : (memref<*xf32>) -> ()
    func.call @printMemrefShapeF32(%second) : (memref<*xf32>) -> ()"""
    declaration = "func.func private @printMemrefShapeF32(memref<*xf32>) attributes {llvm.emit_c_interface}\n"
    assert re.findall(r"sizes = \[(\d+)", output_of(declaration + main(body))) == ["5", "7"]


def with_matmul(element):
    m = f"memref<2x2x{element}>"
    return f"func.func @f(%a: {m}, %b: {m}) {{\nlinalg.matmul ins(%a, %a : {m}, {m}) outs(%b : {m})\nreturn\n}}"


@pytest.mark.parametrize("name", ["convert-to-llvm", "convert-complex-to-llvm", "convert-complex-to-standard"])
@pytest.mark.parametrize("element", ["f32", "complex<f32>"])
def test_the_body_that_a_name_implies_is_left_alone(name, element):
    assert "linalg.matmul ins(" in after(name, with_matmul(element))


def test_only_the_named_op_is_said_to_be_left_behind():
    module, steps = module_of(with_matmul("f32")), steps_named("convert-to-llvm")
    PassManager(module, bundled_registry()).run(steps)
    (warning,) = missing_passes(module.op, steps)
    assert "'linalg.matmul' behind: add 'convert-linalg-to-loops'" in warning.message
