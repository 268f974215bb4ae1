"""With the same options, one-shot-bufferize does what MLIR's does."""

import pytest
from support import mlir_rejects, module_of, tool_output

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.pipeline.parsing import parse_pipeline
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.syntax.printer import print_module


def function(body):
    return f"""func.func @f(%x: f32, %n: index, %go: i1) -> f32 {{
      %c0 = arith.constant 0 : index
      %e = bufferization.alloc_tensor() : tensor<4xf32>
      %t = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
      {body}
      return %v : f32
    }}"""


def bufferized(text, options=""):
    module = module_of(text)
    pipeline = parse_pipeline(f"builtin.module(one-shot-bufferize{{{options}}})")
    PassManager(module, bundled_registry()).run(pipeline)
    return print_module(module, bundled_registry())


READ = "%v = tensor.extract %t[%c0] : tensor<4xf32>"


def test_mlir_can_free_the_buffers_afterwards():
    assert tool_output("mlir-opt", ["--buffer-deallocation-pipeline"], bufferized(function(READ))).count("dealloc") == 1


@pytest.mark.parametrize("options", ["", "free-buffers"])
def test_a_written_deallocation_frees_once(options):
    text = function(f"{READ}\nbufferization.dealloc_tensor %t : tensor<4xf32>")
    assert bufferized(text, options).count("memref.dealloc") == 1


FOR = """%r = scf.for %i = %c0 to %n step %n iter_args(%a = %t) -> tensor<4xf32> {
  %new = bufferization.alloc_tensor() : tensor<4xf32>
  %b = tensor.insert %x into DEST[%i] : tensor<4xf32>
  scf.yield %b : tensor<4xf32>
}"""
WHILE = """%r = scf.while (%w = %t) : (tensor<4xf32>) -> tensor<4xf32> {
  scf.condition(%go) %w : tensor<4xf32>
} do {
^bb0(%a: tensor<4xf32>):
  %new = bufferization.alloc_tensor() : tensor<4xf32>
  %b = tensor.insert %x into DEST[%n] : tensor<4xf32>
  scf.yield %b : tensor<4xf32>
}"""


def in_loop(loop, dest):
    return function(f"{loop.replace('DEST', dest)}\n%v = tensor.extract %r[%c0] : tensor<4xf32>")


@pytest.mark.parametrize(
    ("text", "options", "is_accepted"),
    [
        *((in_loop(loop, "%a"), "allow-return-allocs-from-loops=false", True) for loop in (FOR, WHILE)),
        *((in_loop(loop, "%new"), "allow-return-allocs-from-loops=false", False) for loop in (FOR, WHILE)),
        *((in_loop(loop, "%new"), "allow-return-allocs-from-loops=true", True) for loop in (FOR, WHILE)),
        (function(READ), "unknown-type-conversion=infer-layout-map", False),
    ],
)
def test_refuses_what_mlir_refuses(text, options, is_accepted):
    assert mlir_rejects(text, f"--one-shot-bufferize={options}") != is_accepted
    if is_accepted:
        assert "tensor" not in bufferized(text, options)
    else:
        with pytest.raises(PassError, match=options.partition("=")[0]):
            bufferized(text, options)


def test_mlir_can_free_the_copy_of_an_unranked_tensor():
    text = """func.func private @write(tensor<*xf32>)
    func.func @f(%t: tensor<*xf32>) {
      call @write(%t) : (tensor<*xf32>) -> ()
      call @write(%t) : (tensor<*xf32>) -> ()
      return
    }"""
    text = bufferized(text, "bufferize-function-boundaries")
    assert tool_output("mlir-opt", ["--buffer-deallocation-pipeline"], text).count("memref.dealloc") == 1


@pytest.mark.parametrize("dialect", ["ub", "llvm"])
def test_a_function_need_not_return(dialect):
    text = f"func.func @f() -> tensor<4xf32> {{ {dialect}.unreachable }}"
    assert "-> memref<4xf32" in bufferized(text, "bufferize-function-boundaries")
