import pytest

from mlir_lsp.cli.main import main

PARTS = """func.func @broken() -> i32 { return %missing : i32 }
// -----
func.func @unreached() {
  unknown.syntax here
  return
}
func.func @share(%total: i32, %parts: i32) -> i32 {
  %each = arith.divsi %total, %parts : i32
  return %each : i32
}
func.func @foreign() {
  "unknown.op"() : () -> ()
  return
}
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.mlir").write_text(PARTS)
    return lambda *flags: (main(["run", "p.mlir", *flags]), *capsys.readouterr())


def test_runs_what_the_entry_reaches_in_its_own_part(run):
    assert run("-e", "share", "--arg", "-7", "--arg", "2") == (0, "-3\n", "")


@pytest.mark.parametrize(
    ("flags", "start"),
    [
        (["-e", "share", "--arg", "7", "--arg", "0"], "p.mlir:8:3: error[run-failed]: integer division by zero"),
        (["-e", "foreign"], "p.mlir:12:3: error[run-failed]: nothing lowers 'unknown.op'"),
        (["-e", "broken"], "p.mlir:1:37: error[undefined-value]"),
        ([], "p.mlir: error: no function @main is defined; choose one of @broken, @unreached, @share, @foreign"),
    ],
)
def test_failures(run, flags, start):
    status, out, err = run(*flags)
    assert (status, out) == (1, "") and err.startswith(start)


@pytest.mark.parametrize(("kind", "wanted"), [("llvm", "sdiv i32"), ("asm", "share:")])
def test_emit_needs_no_arguments(run, kind, wanted):
    status, out, _ = run("-e", "share", "--emit", kind)
    assert status == 0 and wanted in out


def test_a_bad_time_limit_is_wrong_usage(run):
    with pytest.raises(SystemExit, match="2"):
        run("--timeout", "-1")


def test_takes_any_negative_number_and_the_flags_of_mlir_runner(run):
    flags = ("-entry-point-result=i32", "-O3", "-shared-libs=")
    assert run("-e", "share", "--arg", "-0x10", "--arg", "2", *flags) == (0, "-8\n", "")


def test_warns_of_a_sum_that_starts_from_undefined_contents(run, tmp_path):
    (tmp_path / "p.mlir").write_text("""func.func @main(%a: tensor<2xf32>) -> tensor<f32> {
      %e = tensor.empty() : tensor<f32>
      %r = linalg.dot ins(%a, %a : tensor<2xf32>, tensor<2xf32>) outs(%e : tensor<f32>) -> tensor<f32>
      return %r : tensor<f32>
    }""")
    status, _, err = run("--arg", "1")
    assert status == 0 and err.startswith("p.mlir:3:71: warning[uninitialised-accumulator]")
