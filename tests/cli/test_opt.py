import pytest

from mlir_lsp.cli.main import main

LOOP = "func.func @f() {\n  affine.for %i = 0 to 4 {\n  }\n  return\n}\n"


@pytest.fixture
def opt(tmp_path, capsys):
    def call(text, *flags):
        (tmp_path / "in.mlir").write_text(text)
        return main(["opt", *flags, str(tmp_path / "in.mlir")]), *capsys.readouterr()

    return call


@pytest.mark.parametrize(
    "flags",
    [
        ["--lower-affine", "-convert-scf-to-cf"],
        ["--pass-pipeline=builtin.module(func.func(lower-affine),convert-scf-to-cf)"],
    ],
)
def test_passes_run_in_order(opt, flags):
    status, out, err = opt(LOOP, "--mlir-print-ir-after-all", *flags)
    assert status == 0 and "cf.cond_br" in out and "scf.for" not in out
    assert err.index("After lower-affine") < err.index("scf.for") < err.index("After convert-scf-to-cf")


def test_generic_form(opt):
    assert '"affine.for"()' in opt(LOOP, "--mlir-print-op-generic")[1]


def test_a_part_that_fails_is_empty(opt):
    status, out, err = opt("// -----\n".join([LOOP, "%x = arith.nothing\n", LOOP]), "--split-input-file")
    assert status == 1 and "in.mlir:7:6: error[unknown-op]" in err
    assert ["affine.for" in part for part in out.split("// -----\n")] == [True, False, True]


def test_without_splitting_a_marker_is_a_comment(opt):
    assert "redefinition" in opt(f"{LOOP}// -----\n{LOOP}")[2]


def test_an_unknown_dialect_needs_the_flag_in_every_part(opt):
    text = '"mine.op"() : () -> ()\n// -----\n"mine.op"() : () -> ()\n'
    status, out, err = opt(text, "--split-input-file")
    assert (status, out, err.count("error[unknown-dialect]")) == (1, "// -----\n", 2)
    status, out, err = opt(text, "--allow-unregistered-dialect")
    assert (status, out.count("mine.op"), err) == (0, 2, "")


def test_opaque_ops_pass_through_unless_a_pass_runs(opt):
    assert "mine.op  any  text" in opt("mine.op  any  text\n", "--allow-unregistered-dialect")[1]
    status, out, err = opt("mine.op  any  text\n", "--allow-unregistered-dialect", "--lower-affine")
    assert (status, out) == (1, "") and "'mine.op' is in a custom syntax" in err


def test_verify_diagnostics_covers_passes(opt):
    text = LOOP.replace("  }", "    // expected-error @+1 {{several blocks}}\n scf.execute_region { scf.yield }\n  }")
    assert opt(text, "--verify-diagnostics", "--convert-scf-to-cf")[0] == 0
    assert 'expected error "several blocks" was not produced' in opt(text, "--verify-diagnostics")[2]


def test_the_output_file_survives_a_failure(opt, tmp_path):
    target = tmp_path / "out.mlir"
    assert opt(LOOP, "-o", str(target)) == (0, "", "")
    assert opt("?", "-o", str(target))[0] == 1
    assert "affine.for" in target.read_text()
    assert "Is a directory" in opt(LOOP, "-o", str(tmp_path))[2]


@pytest.mark.parametrize("flags", [["--lower-affine=size=1"], ["--lower-affine", "--pass-pipeline=any()"]])
def test_wrong_usage(opt, flags):
    status, out, err = opt(LOOP, *flags)
    assert (status, out) == (2, "") and err.startswith("mlir-lsp opt: error:")


def test_errors_come_with_their_cures(opt):
    assert "did you mean 'affine.for'?" in opt(LOOP.replace("affine.for", "affine.forr"))[2]
    assert "pass --allow-unregistered-dialect" in opt('"mine.op"() : () -> ()')[2]
    assert "only some of mlir-opt's passes" in opt(LOOP, "--affine-loop-fusion")[2]


def test_source_lines_in_assembly_are_comments_to_any_assembler(opt):
    out = opt(LOOP, "--lower-to=asm", "--print-source-lines")[1]
    assert "/* line 4 */" in out and "//" not in out


def test_the_command_lets_loops_yield_new_buffers(opt):
    text = "func.func @f(%t: tensor<2xf32>) { return }"
    assert "allow-return-allocs-from-loops=true" in opt(text, "--lower-to=scf", "--print-command")[2]


def test_a_transform_op_that_other_ops_use_is_not_dropped(tmp_path, capsys):
    (path := tmp_path / "used.mlir").write_text(
        """%p = transform.param.constant 1 : i64 -> !transform.param<i64>
        "my.use"(%p) : (!transform.param<i64>) -> ()"""
    )
    assert main(["opt", str(path), "--allow-unregistered-dialect", "--lower-to=llvm"]) == 1
    assert "nothing lowers 'transform.param.constant'" in capsys.readouterr().err
