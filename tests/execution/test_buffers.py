"""Bufferized programs print what their tensors hold, and free all that bufferization allocates."""

import re

import pytest
from support import module_of
from support.running import output_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline import planning
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.syntax.printer import print_module

#: With glibc, freed memory is scrambled, so that a use after free prints the wrong number.
SCRAMBLING = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


@pytest.fixture
def traced(monkeypatch):
    """Runs a program. Gives the numbers that it prints, and how many buffers it leaves allocated."""
    for name, value in SCRAMBLING.items():
        monkeypatch.setenv(name, value)

    def trace(text, *arguments):
        module = module_of(text)
        list(planning.lower(PassManager(module, bundled_registry()), "scf"))
        lowered = print_module(module, bundled_registry())
        printed = output_of(
            re.sub(r"memref\.((?:de)?alloc)\b.*", r'\g<0>\nvector.print str "\1\\n"', lowered), *arguments
        )
        words = re.findall(r"\w+", printed)
        return [int(word) for word in words if word.isdigit()], words.count("alloc") - words.count("dealloc")

    return trace


USES = {
    "load": "%x = affine.load %m[1] : !m",
    "call": "%x = call @second(%m) : (!m) -> i32",
    "returned by a callee": "%v = call @same(%m, %go) : (!m, i1) -> !m\n%x = affine.load %v[1] : !m",
    "selected": "%v = arith.select %go, %m, %m : !m\n%x = affine.load %v[1] : !m",
    "yielded": """%v = scf.if %go -> !m { scf.yield %m : !m } else { scf.yield %m : !m }
        %x = affine.load %v[1] : !m""",
    "carried": """%v = affine.for %i = 0 to 2 iter_args(%a = %m) -> !m { affine.yield %a : !m }
        %x = affine.load %v[1] : !m""",
    "reinterpreted": """%v = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : !m to !m
        %x = affine.load %v[1] : !m""",
    "shared with a tensor": """%u = bufferization.to_tensor %m restrict : !m to !t
        %s = tensor.extract_slice %u[0] [2] [1] : !t to !t
        %x = tensor.extract %s[%c1] : !t""",
    "a tensor again": """%u = bufferization.to_tensor %m : !m to !t
        %x = tensor.extract %u[%c1] : !t""",
}


def test_a_memref_of_a_tensor_is_freed_after_its_last_use(traced):
    """An argument has a dynamic layout, so `to_buffer` copies it. A local tensor is exposed as it is."""
    functions, calls = [], []
    for number, use in enumerate(USES.values()):
        for source in ("%argument", "%local"):
            name = f"@{source[1:]}{number}"
            calls.append(f"call {name}(%t, %k, %go) : (!t, i32, i1) -> ()")
            functions.append(f"""func.func {name}(%argument: !t, %k: i32, %go: i1) {{
              %c1 = arith.constant 1 : index
              %local = tensor.splat %k : !t
              %m = bufferization.to_buffer {source} read_only : !t to !m
              {use}
              vector.print %x : i32
              return
            }}""")
    newline = "\n"
    text = f"""!t = tensor<2xi32>\n!m = memref<2xi32>
    func.func @second(%m: !m) -> i32 {{
      %x = affine.load %m[1] : !m
      return %x : i32
    }}
    func.func @same(%m: !m, %go: i1) -> !m {{
      %no = arith.constant false
      %r = scf.if %go -> !m {{
        %v = func.call @same(%m, %no) : (!m, i1) -> !m
        scf.yield %v : !m
      }} else {{ scf.yield %m : !m }}
      return %r : !m
    }}
    {newline.join(functions)}
    func.func @main(%t: !t, %k: i32, %go: i1) {{\n{newline.join(calls)}\nreturn\n}}"""
    assert traced(text, "[4, 5]", "7", "true") == ([5, 7] * len(USES), 0)


@pytest.mark.parametrize("yielded", ["%first", "%second"])
def test_a_memref_that_outlives_its_region_is_not_freed(traced, yielded):
    text = f"""!t = tensor<2xi32>\n!m = memref<2xi32>
    func.func @main(%k: i32) {{
      %m = scf.execute_region -> !m {{
        %t = tensor.splat %k : !t
        %first = bufferization.to_buffer %t : !t to !m
        %u = bufferization.to_tensor %first restrict : !m to !t
        %second = bufferization.to_buffer %u read_only : !t to !m
        scf.yield {yielded} : !m
      }}
      %x = affine.load %m[1] : !m
      vector.print %x : i32
      return
    }}"""
    assert traced(text, "7") == ([7], 1)


@pytest.mark.parametrize(
    "passing",
    [
        """%r:2 = scf.while (%t = %far, %more = %go) : (!t, i1) -> (!t, i1) {
          scf.condition(%more) %t, %no : !t, i1
        } do {
        ^bb0(%t: !t, %more: i1):
          scf.yield %near, %more : !t, i1
        }
        %sum = arith.addi %r#0, %far : !t""",
        "cf.cond_br %go, ^join(%near : !t), ^join(%far : !t)\n^join(%t: !t):\n%sum = arith.addi %t, %far : !t",
        """%t = scf.if %go -> !t { scf.yield %near : !t } else { scf.yield %far : !t }
        %sum = call @add(%t, %far) : (!t, !t) -> !t""",
        """%t = affine.for %i = 0 to 2 iter_args(%a = %far) -> !t { affine.yield %near : !t }
        %sum = arith.addi %t, %far : !t""",
    ],
)
def test_buffers_of_different_memory_spaces_may_meet(traced, passing):
    text = f"""!t = tensor<2xi32>
    func.func @add(%a: !t, %b: !t) -> !t {{
      %sum = arith.addi %a, %b : !t
      return %sum : !t
    }}
    func.func @main(%near: !t, %k: i32, %go: i1) {{
      %no = arith.constant false
      %c1 = arith.constant 1 : index
      %new = bufferization.alloc_tensor() {{memory_space = 1 : i64}} : !t
      %far = linalg.fill ins(%k : i32) outs(%new : !t) -> !t
      {passing}
      %x = tensor.extract %sum[%c1] : !t
      vector.print %x : i32
      return
    }}"""
    assert traced(text, "[1, 2]", "30", "true") == ([32], 0)


def test_a_gather_or_scatter_counts_through_the_rows_of_a_slice(traced):
    gather = "vector.gather %s[%c0, %c0][%at], %all, %at : !s, !v, vector<2xi1>, !v into !v"
    constants = "%c0 = arith.constant 0 : index\n%all = arith.constant dense<true> : vector<2xi1>"
    text = f"""!s = tensor<2x2xi32>\n!v = vector<2xi32>
    func.func @show(%s: !s, %at: !v) {{
      {constants}
      %v = {gather}
      vector.print %v : !v
      return
    }}
    func.func @main(%t: tensor<2x3xi32>, %at: !v) {{
      {constants}
      %s = tensor.extract_slice %t[0, 1] [2, 2] [1, 1] : tensor<2x3xi32> to !s
      %v = {gather}
      vector.print %v : !v
      call @show(%s, %at) : (!s, !v) -> ()
      %new = vector.scatter %s[%c0, %c0][%at], %all, %at : !s, !v, vector<2xi1>, !v -> !s
      call @show(%new, %at) : (!s, !v) -> ()
      return
    }}"""
    assert traced(text, "[[10, 11, 12], [13, 14, 15]]", "[1, 2]") == ([12, 14, 12, 14, 1, 2], 0)
