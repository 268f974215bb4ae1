"""However a run ends, it is reported, its output is kept, and its process is gone."""

import os
import select
import subprocess
import sys

import pytest
from support import mlir_tool
from support.running import output_of, run

from mlir_lsp.execution.api import Run

ENDLESS = """func.func @main() {
  vector.print str "started"
  cf.br ^again
^again:
  cf.br ^again
}"""


def test_output_streams_and_a_run_can_be_cancelled():
    endless, printed = Run(ENDLESS, "main", timeout=120), []
    outcome = endless.wait(lambda text: (printed.append(text), endless.cancel()))
    assert (outcome.status, printed) == ("cancelled", ["started"])


def test_cancelled_before_it_starts():
    endless = Run(ENDLESS, "main")
    endless.cancel()
    assert endless.wait(print).status == "cancelled"


def test_time_limit():
    outcome, _ = run(ENDLESS, timeout=0.2)
    assert (outcome.status, outcome.message) == ("timeout", "the run was stopped at its time limit of 0.2 s")


def test_a_crash_keeps_an_unfinished_line():
    text = """func.func @main(%address: i64) {
      vector.print str "so far"
      %p = llvm.inttoptr %address : i64 to !llvm.ptr
      llvm.store %address, %p : i64, !llvm.ptr
      return
    }"""
    outcome, printed = run(text, "8")
    assert (outcome.status, printed) == ("crash", "so far")
    assert "segmentation fault" in outcome.message


@pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="needs Linux, to wait for a process that is not a child")
def test_the_child_ends_when_its_parent_is_killed():
    script = """import sys; from mlir_lsp.execution.api import Run
run = Run(sys.argv[1], "main"); run.wait(lambda _: print(run.child.pid, flush=True))"""
    with subprocess.Popen([sys.executable, "-c", script, ENDLESS], stdout=subprocess.PIPE) as parent:
        child = os.pidfd_open(int(parent.stdout.readline()))
        parent.kill()
    assert select.select([child], [], [], 30)[0]
    os.close(child)


def test_the_parent_never_loads_llvm():
    script = "import sys, mlir_lsp.cli.run; sys.exit('llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def calling(declaration, call):
    return f"func.func private {declaration}\nfunc.func @main(%x: f64) {{\n{call}\nreturn\n}}"


def test_stderr_is_kept_apart():
    out, err = [], []
    text = calling("@printFlops(f64)", "call @printFlops(%x) : (f64) -> ()")
    assert Run(text, "main", ["2e9"]).wait(out.append, err.append).status == "ok"
    assert ("".join(out), "".join(err)) == ("", "2.000000 GFLOPS\n")


def test_only_the_runtime_and_libm_can_be_called():
    call = "%id = call @getpid() : () -> i32"
    text = calling("@getpid() -> i32", call)
    outcome, _ = run(text, "0")
    assert (outcome.status, text[slice(*outcome.span)]) == ("error", call)
    assert "@getpid" in outcome.message and "--shared-libs" in outcome.message


def test_a_named_library_can_be_called():
    library = mlir_tool("mlir-opt").parent.parent / "lib/libmlir_c_runner_utils.so"
    text = calling("@rtsrand(i64) -> !llvm.ptr", "%s = arith.constant 1 : i64\ncall @rtsrand(%s) : (i64) -> !llvm.ptr")
    assert output_of(text, "0", shared_libs=[str(library)]) == ""


def test_a_builtin_must_be_declared_as_it_is():
    outcome, _ = run(calling("@printI64(f64)", "call @printI64(%x) : (f64) -> ()"), "0")
    assert outcome.status == "error" and "void (double)" in outcome.message and "void (i64)" in outcome.message


def test_a_function_may_have_the_name_of_a_library_function():
    text = """func.func @erf(%x: f64) -> f64 {
      %y = math.erf %x : f64
      %z = arith.addf %y, %y : f64
      return %z : f64
    }"""
    assert output_of(text, "10", entry="erf") == "2.000000e+00\n"


def test_verifying_memrefs():
    text = """func.func private @verifyMemRefF32(memref<*xf32>, memref<*xf32>) -> i64 attributes {llvm.emit_c_interface}
    func.func @main(%a: memref<*xf32>, %b: memref<*xf32>) -> i64 {
      %n = call @verifyMemRefF32(%a, %b) : (memref<*xf32>, memref<*xf32>) -> i64
      return %n : i64
    }"""
    assert sorted(output_of(text, "[1, 2, 3]", "[1.0000001, 5, 3]").splitlines()) == ["1", "2 != 5 offset = 1"]


def test_resources_and_sparse_constants():
    text = """memref.global constant @blob : memref<2xi16> = dense_resource<numbers>
    func.func @main() -> (memref<2xi16>, vector<2x2xi32>) {
      %m = memref.get_global @blob : memref<2xi16>
      %v = arith.constant sparse<[[0, 1], [1, 0]], [4, 5]> : vector<2x2xi32>
      return %m, %v : memref<2xi16>, vector<2x2xi32>
    }
    {-# dialect_resources: { builtin: { numbers: "0x020000000700FFFF" } } #-}"""
    assert output_of(text) == "[7, -1]\n( ( 0, 4 ), ( 5, 0 ) )\n"


def test_a_child_that_cannot_start_is_an_error(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    outcome, _ = run(ENDLESS)
    assert outcome.status == "error" and outcome.message.startswith("cannot start a process to run the program: ")
