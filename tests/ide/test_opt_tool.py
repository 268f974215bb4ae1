"""With mlir-opt as the project's tool."""

import pytest
from support import analysed, mlir_tool

from mlir_lsp.external.opt_tool.process import Tool
from mlir_lsp.ide.opt_tool.jobs import lowered, rewritten
from mlir_lsp.ide.opt_tool.opinion import second_opinion
from mlir_lsp.ide.opt_tool.written import written_in
from mlir_lsp.pipeline.shell import Input
from mlir_lsp.source.diagnostics import Severity


@pytest.fixture
def tool():
    return Tool(str(mlir_tool("mlir-opt")), 120)


def opinion(tool, text):
    return [(found.severity, text[slice(*found.span)]) for found in second_opinion(tool, text)]


@pytest.mark.parametrize(
    "text",
    [
        "// RUN: mlir-opt %s\n!t = i32\n// -----\nfunc.func private @f(!t)",
        "// ---------- a banner\nfunc.func private @f()\n// -----\nfunc.func private @f() // ----- aside",
        "// RUN: mlir-opt %s --split-input-file=//' 'cut\nfunc.func private @f()\n// cut\nfunc.func private @f()",
        "// RUN: mlir-opt %s --mlir-very-unsafe-disable-verifier-on-parsing\nfunc.func @f()",
        '// RUN: mlir-opt %s -allow-unregistered-dialect\n"my.op"() : () -> ()',
    ],
)
def test_a_file_is_read_as_its_tests_read_it(tool, text):
    assert opinion(tool, text) == []


@pytest.mark.parametrize("foreign", ["my.op", "#a = #my.a<\n  1>", "func.func private @f(!my.t)", "transform.my.op"])
def test_a_dialect_that_the_tool_lacks_is_no_error(tool, foreign):
    text = f"// RUN: mlir-opt %s -split-input-file\n{foreign}\n// -----\n{foreign}\n// -----\nfunc.func @g()"
    assert [severity for severity, _ in opinion(tool, text)] == [Severity.INFORMATION, Severity.ERROR]


def test_another_tool_than_the_tests_only_warns(tool):
    assert opinion(tool, "// RUN: new-opt %s | FileCheck %s\nfunc.func @f()") == [(Severity.WARNING, "func.func")]
    assert opinion(tool, "// RUN: bin/mlir-opt-9 %s\nfunc.func @f()") == [(Severity.ERROR, "func.func")]


def test_an_error_on_an_op_with_a_location_stays_there(tool):
    assert opinion(tool, '\nfunc.func @f() loc("m.py":3:4)') == [(Severity.ERROR, '"m.py":3:4')]
    text = '#at = loc("m.py":3:4)\nfunc.func @f() loc(#at)'
    assert second_opinion(tool, text)[0].span.start == text.rindex("#at")


def test_what_an_analysis_prints_is_shown(tool):
    step = lowered(tool, Input("func.func private @f()", None), 0, 0, [("stats", [["--print-op-stats"]])]).steps[-1]
    assert step["text"].startswith("// Operations encountered")
    assert len(step["origins"]) == step["text"].count("\n")


def after(tool, text, name):
    return rewritten(tool, written_in(analysed(text).parts[0]), f"--{name}")


KEPT = """\
// CHECK-LABEL: @kept
func.func @kept(%mine : i32) -> i32 { // as it was
    return %mine : i32 loc("m.py":1:2)
}
"""
TWICE = """\
// CHECK-LABEL: @twice
func.func @twice(%x: i32) -> i32 {
  // CHECK: addi
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32 // again
  // CHECK: muli
  %c = arith.muli %a, %b : i32
  return %c : i32
  // CHECK: }
} // the end
"""
ONCE = """\
// CHECK-LABEL: @twice
func.func @twice(%arg0: i32) -> i32 {
  // CHECK: addi
  %0 = arith.addi %arg0, %arg0 : i32
  // again
  // CHECK: muli
  %1 = arith.muli %0, %0 : i32
  return %1 : i32
  // CHECK: }
} // the end
"""


@pytest.mark.parametrize("frame", ["// RUN: x\n\n{}", "module @a {{\n{}}}\n", "module {{\nmodule {{\n{}}}\n}}\n"])
def test_untouched_ops_and_all_comments_stay(tool, frame):
    assert after(tool, frame.format(f"{KEPT}\n{TWICE}"), "cse") == frame.format(f"{KEPT}\n{ONCE}")


def test_a_pass_that_changes_nothing(tool):
    assert after(tool, KEPT, "cse") == KEPT


def test_ops_come_and_go(tool):
    assert after(tool, f"{KEPT}\nfunc.func private @dead()\n\n{TWICE}", "symbol-dce") == f"{KEPT}\n{TWICE}"
    table = (
        "func.func @f() -> tensor<1xi8> {\n  %0 = arith.constant dense<1> : tensor<1xi8>\n  return %0 : tensor<1xi8>\n}"
    )
    lines = after(tool, f"// RUN: x\n{KEPT}{table}", "one-shot-bufferize").split("\n", 2)
    assert lines[0] == "// RUN: x" and lines[1].startswith("memref.global") and lines[2].startswith(KEPT)


def test_aliases_keep_their_names_and_new_ones_clash_with_none(tool):
    head = "#map = affine_map<(i) -> (i * 7)>\n#next = affine_map<(i) -> (i + 1)>\n"
    text = f"""{head}{KEPT}func.func @f(%i: index) -> index {{
      %dead = affine.apply #map(%i)
      %0 = affine.apply affine_map<(i) -> (i + 2)>(%i)
      %1 = affine.apply #next(%0)
      return %1 : index
    }}"""
    new = after(tool, text, "cse")
    assert new.startswith(f"{head}#map_1 = affine_map<(d0) -> (d0 + 2)>\n{KEPT}")
    assert "%0 = affine.apply #map_1(%arg0)\n  %1 = affine.apply #next(%0)" in new


def test_a_module_is_written_once_it_has_attributes(tool):
    new = after(tool, f"// RUN: x\n{KEPT}", "set-llvm-module-datalayout=data-layout=e")
    assert new.startswith('// RUN: x\nmodule attributes {llvm.data_layout = "e"} {\n') and "%mine : i32" in new
    assert after(tool, new, "set-llvm-module-datalayout=data-layout=E") == new.replace('"e"', '"E"')


def test_top_level_values_are_renamed_together(tool):
    text = '%a = arith.constant 1 : i8\n// between\n%b = arith.constant 1 : i8\n"my.use"(%a, %b) : (i8, i8) -> ()\n'
    expected = '%c1_i8 = arith.constant 1 : i8\n// between\n"my.use"(%c1_i8, %c1_i8) : (i8, i8) -> ()\n'
    assert after(tool, text, "cse") == expected


def test_resources_follow_their_users(tool):
    resources = '{-# dialect_resources: { builtin: { blob: "0x0100000007" } } #-}\n'
    text = (
        f"{KEPT}func.func @f() {{\n  %0 = arith.constant dense_resource<blob> : tensor<1xi8>\n  return\n}}\n{resources}"
    )
    assert after(tool, text, "cse") == f"{KEPT}func.func @f() {{\n  return\n}}\n"


def test_a_pass_for_any_function_is_nested(tool):
    text = "func.func @f(%t: tensor<2xf32>) -> tensor<2xf32> {\n %0 = tosa.abs %t : (tensor<2xf32>) -> tensor<2xf32>\n"
    assert "linalg.generic" in after(tool, f"{text} return %0 : tensor<2xf32>\n}}", "tosa-to-linalg")
