"""What `--print-command` prints is pasted into a shell."""

import io
import os
import re
import subprocess
from pathlib import Path

import pytest
from support import mlir_tool, module_of
from support.running import output_of
from support.samples import MATMUL

from mlir_lsp.cli.main import main
from mlir_lsp.pipeline.manager import Step
from mlir_lsp.pipeline.old_names import REMOVED, RENAMED
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.pipeline.shell import Input, piped
from mlir_lsp.pipeline.upstream import CommandWriter

LOOP = """func.func @f(%m: memref<4096xf32>, %x: f32) {
  affine.for %i = 0 to 4096 { affine.store %x, %m[%i] : memref<4096xf32> }
  return
}
"""
SCRIPT = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) { transform.yield }
}
"""


def paste(command):
    path = os.pathsep.join([str(Path(mlir_tool("mlir-opt")).parent), os.environ["PATH"]])
    done = subprocess.run(["sh", "-c", command], input="", capture_output=True, text=True, env={"PATH": path})
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout


@pytest.fixture
def opt(tmp_path, capsys):
    """Gives what was shown, and what was said."""

    def run(text, *flags):
        (path := tmp_path / "it's $here.mlir").write_text(text)
        assert main(["opt", str(path), *flags, "--print-command"]) == 0
        return capsys.readouterr()

    return run


def dialects_in(text):
    return set(re.findall(r"(?m)^ *(?:%\S+ = )?(\w+)\.[a-z]", text))


@pytest.mark.parametrize("text", [MATMUL, MATMUL + SCRIPT], ids=["alone", "with a script"])
def test_it_means_the_same(opt, text):
    lowered = paste(opt(text, "--lower-to=llvm").err)
    assert dialects_in(lowered) == {"llvm"}
    assert output_of(lowered) == output_of(MATMUL) == "( ( 37.5, 37.5 ), ( 37.5, 37.5 ) )\n"


def test_it_reaches_the_level_where_mlir_opt_builds_other_ops(opt):
    text = """func.func @f(%t: tensor<?xf32>) -> tensor<?xf32> {
      %r = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
      return %r : tensor<?xf32>
    }"""
    assert dialects_in(paste(opt(text, "--lower-to=scf").err)) == {"arith", "func", "memref"}


def test_it_goes_on_to_llvm_ir(opt):
    mlir_tool("mlir-translate")
    assert "define void @f(" in paste(opt(LOOP, "--lower-to=llvm-ir").err)


def test_it_goes_on_to_assembly_although_another_llvm_comes_first(opt, tmp_path, monkeypatch):
    tools = Path(mlir_tool("mlir-translate")).resolve().parent
    if not (tools / "llc").exists():
        pytest.skip("LLVM's own tools are not installed beside MLIR's")
    (tmp_path / "llc").touch(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path), str(tools)]))
    said = opt(LOOP, "--lower-to=asm").err
    monkeypatch.undo()
    assert f"{tools}/llc" in said
    assert re.search(r"(?m)^_?f:", paste(said))


def test_a_function_with_a_name_of_libm_is_not_called(opt):
    text = """func.func @ceilf(%x: f32, %y: f32) -> f32 {
      %a = math.erf %x : f32
      %b = math.ceil %a : f32
      return %b : f32
    }"""
    assert dialects_in(paste(opt(text, "--lower-to=llvm").err)) == {"llvm"}


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        (LOOP, "--affine-loop-tile"),
        (LOOP, "--affine-super-vectorize"),
        (f"module @inner {{ {LOOP} }}", "--affine-loop-unroll"),
        (LOOP, "--pass-pipeline=builtin.module(func.func(convert-tensor-to-linalg,affine-loop-unroll))"),
    ],
)
def test_our_defaults_and_nesting_are_spelled_out(opt, text, flag):
    shown, said = opt(text, flag)
    assert re.findall(r"step \d+", paste(said)) == re.findall(r"step \d+", shown) != []


def test_each_part_has_a_command_for_its_own_lines(opt):
    text = f"{LOOP}// -----// a remark\n{LOOP.replace('@f', '@g')}// -----\n{LOOP.replace('@f', '@h')}"
    commands = opt(text, "--split-input-file", "--lower-to=cf").err.splitlines()
    assert [re.findall(r"@\w+", paste(command)) for command in commands] == [["@f"], ["@g"], ["@h"]]
    assert all(command.startswith("sed -n ") for command in commands)


def test_stdin_is_quoted(monkeypatch, capsys):
    text = '"my.op"() {note = "it\'s `$HOME` 100%s \\\\"} : () -> ()\n'
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert main(["opt", "--allow-unregistered-dialect", "--mlir-print-op-generic", "--print-command"]) == 0
    shown, said = capsys.readouterr()
    assert paste(said).strip() == shown.strip()


def test_text_that_is_not_saved_is_quoted_or_said_to_be_missing(tmp_path):
    (path := tmp_path / "old.mlir").write_text(LOOP)
    assert "@g" in paste(piped(Input(LOOP.replace("@f", "@g"), str(path)), [["mlir-opt"]]).text)
    [missing] = piped(Input(LOOP * 2000, str(path)), [["mlir-opt"]]).omitted
    assert "input" in missing


@pytest.mark.parametrize(
    ("arguments", "line", "result"),
    [
        ("%t: !t", "linalg.softmax dimension(0) ins(%t : !t) outs(%t : !t) -> !t", "!t"),
        (
            "%t: !t, %p: tensor<2x2xf32>",
            "linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %p : !t -> tensor<2x2xf32>",
            "tensor<2x2xf32>",
        ),
        ("%t: !t", "tensor.bitcast %t : !t to tensor<4xi32>", "tensor<4xi32>"),
        ("%x: f32", "math.isinf %x : f32", "i1"),
        ("%x: i64", "complex.bitcast %x : i64 to complex<f32>", "complex<f32>"),
    ],
)
def test_an_op_that_mlir_opt_cannot_lower_is_named(opt, arguments, line, result):
    text = f"!t = tensor<4xf32>\nfunc.func @f({arguments}) -> {result} {{\n%r = {line}\nreturn %r : {result}\n}}"
    said, name = opt(text, "--lower-to=llvm").err, line.split()[0]
    assert f"# It leaves out the lowering of '{name}'." in said.splitlines()
    assert name in paste(f"exec 2>&1\n{said}\ntrue")


DOT = """vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
  iterator_types = ["reduction"]} %v, %v, %x"""


@pytest.mark.parametrize(
    ("arguments", "line", "result", "form"),
    [
        ("%x: f32", "arith.truncf %x : f32 to f8E5M2", "f8E5M2", "fewer than 16 bits"),
        ("%v: vector<4xf16>, %x: f32", f"{DOT} : vector<4xf16>, vector<4xf16> into f32", "f32", "mixed types"),
        ("%v: vector<4xf32>, %x: f32", f"{DOT} : vector<4xf32>, vector<4xf32> into f32", "f32", None),
        (
            "%t: tensor<8xi8>, %i: index, %v: !v, %m: vector<4xi1>",
            "vector.gather %t[%i] [%v], %m, %v : tensor<8xi8>, !v, vector<4xi1>, !v into !v",
            "!v",
            "last stride",
        ),
        (
            "%t: tensor<?xf32>, %n: index",
            "tensor.expand_shape %t [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x?xf32>",
            "tensor<?x?xf32>",
            "several dynamic",
        ),
    ],
)
def test_a_form_that_mlir_opt_cannot_lower_is_named(opt, arguments, line, result, form):
    text = f"!v = vector<4xi8>\nfunc.func @f({arguments}) -> {result} {{\n%r = {line}\nreturn %r : {result}\n}}"
    said = opt(text, "--lower-to=llvm").err
    assert form in said if form else "leaves out" not in said
    assert (dialects_in(paste(f"exec 2>/dev/null\n{said}\ntrue")) == {"llvm"}) == (form is None)


def test_mlir_opt_takes_every_pass_and_option_that_we_hand_it():
    root = module_of("func.func @f() { return }").op
    writer = CommandWriter(Input("func.func @f() { return }", None))
    for pass_ in PASSES.values():
        writer.before(
            Step(pass_.with_options({option.name: option.default for option in pass_.options}), ("func.func",)), root
        )
        writer.after()
    text, omitted = writer.command()
    assert "llvm.func @f" in paste(text)
    listed = paste("mlir-opt --list-passes").split()
    ours_alone = {name for name, pass_ in PASSES.items() if pass_.upstream is None}
    assert {name for name in PASSES if f"--{name}" not in listed} == ours_alone
    assert sorted(omitted) == sorted(f"the pass '{name}'" for name in ours_alone)


def test_old_passes_are_gone_and_their_successors_are_not():
    listed = {word.removeprefix("--") for word in paste("mlir-opt --help").split()}
    assert not listed & {*RENAMED, *REMOVED} and listed >= set(RENAMED.values())


@pytest.mark.parametrize(
    ("flag", "advice"),
    [
        ("--convert-memref-to-llvm", "was renamed to 'finalize-memref-to-llvm'\n"),
        ("-convert-scf-to-std", "was renamed to 'convert-scf-to-cf'\n"),
        ("--memref-dataflow-opt", "'affine-scalrep', which only mlir-opt has"),
        ("--pass-pipeline=builtin.module(func.func(linalg-bufferize))", "removed from MLIR: use 'one-shot-bufferize'"),
        ("--affine-loop-unroll=unroll-full", "write 'unroll-factor=-1'"),
    ],
)
def test_old_names_are_explained(flag, advice, capsys):
    assert main(["opt", flag]) == 2
    assert advice in capsys.readouterr().err
