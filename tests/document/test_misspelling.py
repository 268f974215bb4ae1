import pytest
from support import analysed

from mlir_lsp.cli.main import main
from mlir_lsp.ide.fixes import fixes_for
from mlir_lsp.source.diagnostics import apply_edits

LENIENT = "// RUN: mlir-opt %s -allow-unregistered-dialect\n"


def found(text):
    return [(diagnostic.code, diagnostic.severity.name) for diagnostic in analysed(text).diagnostics()]


@pytest.mark.parametrize(
    "name",
    [
        "arit.addi",
        "arth.addf",
        "airth.addi",
        "arithh.addi",
        "Arith.addi",
        "erith.addi",
        "ariths.addi",
        "rith.addi",
        "afine.for",
        "memerf.load",
        "funk.call",
        "sfc.for",
        "gup.launch",
        "scff.if",
        "tenor.empty",
        "linlag.matmul",
        "lvm.add",
    ],
)
def test_one_slip_is_an_error(name):
    assert found(f"{name} x") == [("misspelt-dialect", "ERROR")]


@pytest.mark.parametrize(
    "name",
    [
        "mhlo.add",
        "tt.load",
        "ttg.return",
        "hw.constant",
        "hal.return",
        "vm.call",
        "tf.if",
        "tfl.add",
        "toy.constant",
        "test.constant",
        "xla.yield",
        "nvws.barrier",
        "llvmx.add",
        "gpux.alloc",
        "ntensor.dim",
        "varith.addi",
        "cmath.sqrt",
        "tptr.load",
        "gcu.alloc",
        "pcf.yield",
        "tpu.barrier",
        "llvm2.add",
        "arm_mve.smmla",
        "arit.nothing",
    ],
)
def test_another_projects_dialect_is_not(name):
    assert found(f"{name} x") == [("unknown-dialect", "WARNING")]


@pytest.mark.parametrize("text", ['"fun.return"() : () -> ()', "func.func private @f(!lvm.ptr)"])
def test_what_mlir_reads_unregistered_is_no_error_where_that_is_asked_for(text, tmp_path):
    assert found(text) == [("misspelt-dialect", "ERROR")]
    assert found(LENIENT + text) == [("unknown-dialect", "WARNING")]
    (path := tmp_path / "in.mlir").write_text(text)
    assert main(["opt", "--allow-unregistered-dialect", str(path)]) == 0


def test_a_custom_form_is_an_error_whatever_is_allowed(tmp_path, capsys):
    (path := tmp_path / "in.mlir").write_text(LENIENT + "%a = arit.constant 1 : i32\n")
    (tmp_path / "mlir-lsp.toml").write_text('[diagnostics]\nunknown-dialect = "off"\n')
    for words in (["check"], ["opt"], ["opt", "--allow-unregistered-dialect"]):
        assert main([*words, str(path)]) == 1
        assert "there is no dialect 'arit'; did you mean 'arith.constant'?" in "".join(capsys.readouterr())


def test_each_part_has_its_error_and_its_fix():
    text = "%a = arit.constant 1 : i32\n// -----\n%a = arit.constant 2 : i32\n"
    document = analysed(text)
    edits = [edit for diagnostic in document.diagnostics() for edit in fixes_for(document, diagnostic)[0].edits]
    assert apply_edits(text, edits) == text.replace("arit.", "arith.")
