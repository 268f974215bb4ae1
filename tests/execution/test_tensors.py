"""Tensor and linalg ops compute what NumPy does."""

import json
import re

import numpy as np
import pytest
from support.running import output_of, run

RANDOM = np.random.default_rng(0)
ELEMENTS = {"f": "f32", "i": "i64"}


def numbers(*shape):
    return RANDOM.integers(-9, 9, shape).astype(np.float32)


def type_of(array):
    return "tensor<" + "x".join([*map(str, array.shape), ELEMENTS[array.dtype.kind]]) + ">"


def check(body, given, expected, before=""):
    """In `body`, the arguments are %a, %b and so on, of types !a and !b. It defines the results %r, %s and so on."""
    inputs, results = dict(zip("abcd", given, strict=False)), dict(zip("rstuvw", expected, strict=False))
    aliases = "".join(f"!{name} = {type_of(array)}\n" for name, array in (inputs | results).items())
    types = ", ".join(f"!{name}" for name in results)
    constants = "\n".join(f"%c{n} = arith.constant {n} : index" for n in range(4))
    text = f"""{aliases}{before}
    func.func @main({", ".join(f"%{name}: !{name}" for name in inputs)}) -> ({types}) {{
      {constants}
      %zero = arith.constant 0.0 : f32
      %nine = arith.constant 9.0 : f32
      {body}
      return {", ".join(f"%{name}" for name in results)} : {types}
    }}"""
    printed = output_of(text, *(json.dumps(array.tolist()) for array in given))
    for line, array in zip(printed.splitlines(), expected, strict=True):
        np.testing.assert_allclose(np.array(json.loads(line)), array, rtol=1e-3, atol=1e-3)


def test_pad_generate_and_splat():
    a = numbers(2, 3)
    body = """
      %p = tensor.pad %a low[1, %c0] high[%c2, 1] {
      ^bb0(%i: index, %j: index):
        tensor.yield %nine : f32
      } : !a to tensor<?x?xf32>
      %r = tensor.cast %p : tensor<?x?xf32> to !r
      %s = tensor.pad %a low[0, 0] high[1, 0] {
      ^bb0(%i: index, %j: index):
        %x = tensor.extract %a[%c0, %j] : !a
        tensor.yield %x : f32
      } : !a to !s
      %g = tensor.generate %c3 {
      ^bb0(%i: index, %j: index):
        %x = tensor.extract %a[%j, %i] : !a
        tensor.yield %x : f32
      } : tensor<?x2xf32>
      %t = tensor.cast %g : tensor<?x2xf32> to !t
      %n = tensor.splat %nine[%c2] : tensor<?xf32>
      %u = tensor.cast %n : tensor<?xf32> to !u
      %v = tensor.from_elements %nine, %zero, %zero, %zero, %nine, %nine : !v"""
    padded = np.pad(a, ((1, 2), (0, 1)), constant_values=9)
    check(body, [a], [padded, np.vstack([a, a[:1]]), a.T, np.full(2, 9.0), np.array([[9.0, 0, 0], [0, 9, 9]])])


def test_concat_and_reshapes():
    a, b = numbers(3, 4), numbers(3, 2)
    body = """
      %open = tensor.cast %a : !a to tensor<3x?xf32>
      %joined = tensor.concat dim(1) %open, %b, %open : (tensor<3x?xf32>, !b, tensor<3x?xf32>) -> tensor<3x?xf32>
      %r = tensor.cast %joined : tensor<3x?xf32> to !r
      %part = tensor.extract_slice %r[1, 1] [2, 3] [1, 2] : !r to tensor<2x3xf32>
      %s = tensor.collapse_shape %part [[0, 1]] : tensor<2x3xf32> into !s
      %shape = tensor.from_elements %c3, %c2 : tensor<2xindex>
      %t = tensor.reshape %part(%shape) : (tensor<2x3xf32>, tensor<2xindex>) -> !t
      %column = tensor.extract_slice %a[0, 2] [3, 1] [1, 1] : !a to tensor<3xf32>
      %u = tensor.expand_shape %column [[0, 1]] output_shape [1, 3] : tensor<3xf32> into !u
      %bits = tensor.bitcast %b : !b to tensor<3x2xui32>
      %v = tensor.bitcast %bits : tensor<3x2xui32> to !v"""
    joined = np.hstack([a, b, a])
    part = joined[1:, 1:6:2]
    check(body, [a, b], [joined, part.ravel(), part.reshape(3, 2), a[None, :, 2], b])


def test_gather_and_scatter():
    a, rows, update = numbers(4, 3), np.array([[3], [1]]), numbers(2, 3)
    body = """
      %r = tensor.gather %a[%b] gather_dims([0]) : (!a, !b) -> !r
      %s = tensor.gather %a[%b] gather_dims([0]) : (!a, !b) -> !s
      %t = tensor.scatter %c into %a[%b] scatter_dims([0]) unique : (!c, !a, !b) -> !t
      %u = tensor.cast %a : !a to !u"""
    scattered = a.copy()
    scattered[[3, 1]] = update
    check(body, [a, rows, update], [a[[3, 1]], a[[3, 1], None], scattered, a])


def test_pack_and_unpack():
    a = numbers(5, 7)
    tiling = "outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, 2]"
    body = f"""
      %packed = tensor.empty() : !r
      %r = linalg.pack %a padding_value(%nine : f32) {tiling} into %packed : !a -> !r
      %s = linalg.unpack %r {tiling} into %a : !r -> !s"""
    padded = np.pad(a, ((0, 1), (0, 2)), constant_values=9)
    check(body, [a], [padded.reshape(3, 2, 3, 3).transpose(2, 0, 3, 1), a])


def test_softmax_reduce_and_map():
    a = numbers(2, 3, 2) * 30
    body = """
      %r = linalg.softmax dimension(1) ins(%a : !a) outs(%a : !a) -> !r
      %start = tensor.splat %nine : !s
      %s = linalg.reduce { arith.addf } ins(%a : !a) outs(%start : !s) dimensions = [0, 2]
      %t = linalg.map { arith.subf } ins(%r, %a : !a, !a) outs(%a : !a)"""
    powers = np.exp(a - a.max(1, keepdims=True))
    softmax = powers / powers.sum(1, keepdims=True)
    check(body, [a], [softmax, a.sum((0, 2)) + 9, softmax - a])


@pytest.mark.parametrize(("m", "r", "is_flat"), [(2, 3, False), (4, 3, False), (2, 5, False), (4, 3, True)])
def test_winograd_transforms_make_a_convolution(m, r, is_flat):
    width, columns, tile = (1, 3, 1) if is_flat else (r, 1, m + r - 1)
    image, kernel = numbers(1, 2 * m + r - 1, 3 if is_flat else tile, 2), numbers(3, r, width, 2)
    windows = np.lib.stride_tricks.sliding_window_view(image, (r, width), (1, 2))
    convolved = np.einsum("nhwcij,fijc->nhwf", windows, kernel)
    start, tiles = numbers(*convolved.shape), f"{m + r - 1}x{tile}"
    filters, inputs, sums = (f"tensor<{tiles}x{rest}xf32>" for rest in ("2x3", f"2x{columns}x1x2", f"2x{columns}x1x3"))
    maps = ", ".join(f"affine_map<(h, w, y, x, n, f, c) -> (h, w, {i})>" for i in ("y, x, n, c", "c, f", "y, x, n, f"))
    body = f"""
      %0 = tensor.empty() : {filters}
      %1 = linalg.winograd_filter_transform fmr(F_{m}_{r}) ins(%b : !b) outs(%0 : {filters}) -> {filters}
      %2 = tensor.empty() : {inputs}
      %3 = linalg.winograd_input_transform fmr(F_{m}_{r}) ins(%a : !a) outs(%2 : {inputs}) -> {inputs}
      %4 = tensor.splat %zero : {sums}
      %5 = linalg.contract indexing_maps = [{maps}] ins(%3, %1 : {inputs}, {filters}) outs(%4 : {sums}) -> {sums}
      %r = linalg.winograd_output_transform fmr(F_{m}_{r}) ins(%5 : {sums}) outs(%c : !c) -> !r"""
    check(body, [image, kernel, start], [start + convolved])


def test_recursion_growth_and_switches():
    a = numbers(3)
    doubled = """
    func.func @doubled(%t: !a, %n: index) -> !a {
      %one = arith.constant 1 : index
      %more = arith.cmpi uge, %n, %one : index
      cf.cond_br %more, ^again, ^done(%t : !a)
    ^again:
      %less = arith.subi %n, %one : index
      %twice = arith.addf %t, %t : !a
      %rest = call @doubled(%twice, %less) : (!a, index) -> !a
      %flag = arith.index_cast %n : index to i32
      cf.switch %flag : i32, [default: ^done(%rest : !a), 77: ^done(%t : !a)]
    ^done(%result: !a):
      return %result : !a
    }"""
    body = """
      %r = call @doubled(%a, %c3) : (!a, index) -> !a
      %first = tensor.cast %a : !a to tensor<?xf32>
      %grown = affine.for %i = 0 to 2 iter_args(%x = %first) -> tensor<?xf32> {
        %y = tensor.concat dim(0) %x, %r : (tensor<?xf32>, !a) -> tensor<?xf32>
        affine.yield %y : tensor<?xf32>
      }
      %s = tensor.cast %grown : tensor<?xf32> to !s
      %t = scf.index_switch %c2 -> !a
      case 2 {
        %x = arith.negf %a : !a
        scf.yield %x : !a
      }
      default {
        scf.yield %a : !a
      }
      %u = tensor.cast %a : !a to !u"""
    check(body, [a], [a * 8, np.hstack([a, a * 8, a * 8]), -a, a], doubled)


def test_vectors_and_buffers():
    a = numbers(4)
    body = """
      %places = arith.constant dense<[3, 0]> : vector<2xi32>
      %all = vector.constant_mask [2] : vector<2xi1>
      %none = vector.broadcast %zero : f32 to vector<2xf32>
      %picked = vector.gather %a[%c0] [%places], %all, %none : !a, vector<2xi32>, vector<2xi1>, vector<2xf32>
        into vector<2xf32>
      %r = vector.transfer_write %picked, %a[%c3] : vector<2xf32>, !a
      %m = bufferization.to_buffer %a : !a to memref<4xf32>
      memref.store %nine, %m[%c1] : memref<4xf32>
      %s = bufferization.to_tensor %m : memref<4xf32> to !s
      %clone = bufferization.clone %m : memref<4xf32> to memref<4xf32>
      bufferization.materialize_in_destination %a in writable %m : (!a, memref<4xf32>) -> ()
      %t = bufferization.to_tensor %m restrict : memref<4xf32> to !t
      %u = bufferization.to_tensor %clone : memref<4xf32> to !u
      %yes = arith.constant true
      %kept = bufferization.dealloc (%clone, %clone, %m : memref<4xf32>, memref<4xf32>, memref<4xf32>)
        if (%yes, %yes, %yes) retain (%m : memref<4xf32>)
      cf.assert %kept, "the retained buffer has an owner"
      %v = arith.constant sparse<[[2]], [5.0]> : !v"""
    stored = np.array([a[0], 9, *a[2:]])
    check(body, [a], [a, stored, a, stored, np.array([0, 0, 5.0, 0])])


def test_an_unranked_tensor_is_copied_for_a_function_that_may_write_to_it():
    printed = output_of("""
    func.func private @printMemrefI32(tensor<*xi32>)
    func.func @twice(%t: tensor<*xi32>) {
      call @printMemrefI32(%t) : (tensor<*xi32>) -> ()
      call @printMemrefI32(%t) : (tensor<*xi32>) -> ()
      return
    }
    func.func @main() {
      %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
      %u = tensor.cast %t : tensor<2x3xi32> to tensor<*xi32>
      call @twice(%u) : (tensor<*xi32>) -> ()
      return
    }
    module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        transform.yield
      }
    }""")
    addresses = re.findall(r"0x\w+", printed)
    first, second = re.split(r"Unranked Memref base@ = \w+", printed)[1:]
    assert first == second and "sizes = [2, 3]" in first and len(set(addresses)) == 2
    assert re.findall(r"\d", first.partition("data")[2]) == list("123456")


def test_a_fault_points_at_the_tensor_op():
    text = """func.func @main(%t: tensor<?xf32>, %i: index) -> f32 {
      %x = tensor.extract %t[%i] : tensor<?xf32>
      return %x : f32
    }"""
    outcome, _ = run(text, "[1, 2]", "2")
    assert outcome.status == "fault" and "tensor.extract" in text[slice(*outcome.span)]


GATHER = "vector.gather %g[%c0, %c0] [%i], %all, %p : !s, vector<2xindex>, vector<2xi1>, !v into !v"
PRINT = f"%v = {GATHER}\nvector.print %v : !v"


@pytest.mark.parametrize(
    "body",
    [
        f"scf.for %k = %c0 to %n step %n iter_args(%g = %s) -> !s {{ {PRINT}\nscf.yield %g : !s }}",
        f"%g = arith.select %yes, %s, %other : !s\n{PRINT}",
        f"%g = scf.if %yes -> !s {{ scf.yield %s : !s }} else {{ scf.yield %other : !s }}\n{PRINT}",
        f"%g = call @corner(%t) : (!t) -> !s\n{PRINT}",
    ],
    ids=["loop", "select", "if", "call"],
)
def test_a_gather_runs_on_into_the_next_row_of_a_slice_that_was_passed_on(body):
    text = f"""!t = tensor<2x3xi32>
    !s = tensor<2x2xi32>
    !v = vector<2xi32>
    func.func @corner(%t: !t) -> !s {{
      %s = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : !t to !s
      return %s : !s
    }}
    func.func @main(%t: !t, %i: vector<2xindex>, %n: index, %yes: i1) {{
      %c0 = arith.constant 0 : index
      %all = arith.constant dense<true> : vector<2xi1>
      %p = arith.constant dense<0> : !v
      %s = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : !t to !s
      %other = tensor.extract_slice %t[0, 1] [2, 2] [1, 1] : !t to !s
      {body}
      return
    }}"""
    assert output_of(text, "[[1, 2, 3], [4, 5, 6]]", "[2, 3]", "1", "1") == "( 4, 5 )\n"
