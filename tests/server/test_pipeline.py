import pytest
from support.lsp_client import URI, between

from mlir_lsp.server.features.pipeline import LIST_PASSES, LOWER_TO

SOURCE = """func.func @first() { "my.op"() : () -> ()  return }
// -----
#shift = affine_map<(i) -> (i + 1)>
func.func @scale(%m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to 3 {
    %a = affine.load %m[%i] : memref<?xf32>
    %b = arith.divf %a, %x : f32
    affine.store %b, %m[%i] : memref<?xf32>
  }
  return
}
"""


def start(client, **target):
    return client.start("workspace/executeCommand", {"command": LOWER_TO, "arguments": [{"uri": URI, **target}]})


def lines_from(step, line):
    return [text for text, origin in zip(step["text"].splitlines(), step["origins"], strict=True) if origin == line]


def test_every_step_maps_its_lines_to_the_source(client):
    result = client.answer(start(client.open(SOURCE), line=4, level="asm"))["result"]
    steps = {step["name"]: step for step in result["steps"]}
    assert result["ok"] and list(steps)[:4] == ["input", "lower-affine", "convert-scf-to-cf", "convert-to-llvm"]
    for name, step in steps.items():
        assert lines_from(step, 6) and any("div" in line for line in lines_from(step, 6)), name
        assert "dbg" not in step["text"] and "debug" not in step["text"]
    assert [line.strip()[:7] for line in lines_from(steps["lower-affine"], 4)][-2:] == ["scf.for", "}"]
    assert "| mlir-opt " in result["command"] and "strict" not in result["command"]


def test_an_op_that_nothing_lowers_is_a_diagnostic(client):
    result = client.answer(start(client.open(SOURCE), level="llvm"))["result"]
    [error] = result["diagnostics"]
    assert not result["ok"] and result["steps"][0]["name"] == "input"
    assert "'my.op'" in error["message"] and error["range"]["start"] == {"line": 0, "character": 21}


def test_a_missing_pass_is_named(client):
    passes = ["--lower-affine", "convert-to-llvm,reconcile-unrealized-casts"]
    [warning] = client.answer(start(client.open(SOURCE), line=4, passes=passes))["result"]["diagnostics"]
    assert "add 'convert-scf-to-cf' before 'convert-to-llvm'" in warning["message"]
    assert warning["range"]["start"]["line"] == warning["range"]["end"]["line"] == 4


def test_a_document_with_errors_has_no_steps(client):
    result = client.answer(start(client.open("func.func @f() -> i32 { return %x : i32 }"), level="cf"))["result"]
    assert (result["ok"], result["steps"]) == (False, []) and "%x" in result["diagnostics"][0]["message"]


def test_cancelling_and_editing(client):
    lowering = start(client.open(SOURCE), line=4, level="asm")
    client.tell("$/cancelRequest", {"id": lowering})
    assert client.answer(lowering)["error"]["code"] == -32800
    lowering = start(client, line=4, level="asm")
    client.change(between(0, 0, 0), " ")
    assert client.answer(lowering)["error"]["code"] == -32801


@pytest.mark.parametrize(
    ("target", "reason"),
    [({"level": "low"}, "the levels are"), ({}, "takes one"), ({"passes": ["lower-afine"]}, "mean 'lower-affine'")],
)
def test_refusals(client, target, reason):
    assert reason in client.answer(start(client.open(SOURCE), **target))["error"]["message"]


@pytest.mark.parametrize("arguments", [[], [{"uri": URI}]])
def test_levels_and_passes_are_listed(client, arguments):
    result = client.open(SOURCE).ask("workspace/executeCommand", {"command": LIST_PASSES, "arguments": arguments})[
        "result"
    ]
    assert [level["name"] for level in result["levels"]] == ["affine", "scf", "cf", "llvm", "llvm-ir", "asm"]
    upstream = {pass_["name"]: pass_["upstream"] for pass_ in result["passes"]}
    assert upstream["lower-affine"] and not upstream["insert-runtime-checks"]


def test_run_lines_are_listed_with_the_passes(client):
    client.open(f"// A test.\n// RUN: mlir-opt %s --cse\n{SOURCE}")
    result = client.ask("workspace/executeCommand", {"command": LIST_PASSES, "arguments": [{"uri": URI}]})["result"]
    assert [found["runLine"] for found in result["runLines"]] == [1]


def test_beside_an_error_the_function_at_the_cursor_is_lowered_alone(client):
    client.open(SOURCE + "func.func @wrong() { return %x : i1 }\n")
    result = client.answer(start(client, line=4, level="scf"))["result"]
    assert (result["ok"], result["function"]) == (True, "scale")
    assert "arith.divf" in lines_from(result["steps"][-1], 6)[0]
    result = client.answer(start(client, line=2, level="scf"))["result"]
    assert (result["steps"], result["function"]) == ([], None)


def test_an_expected_failure_is_muted(client):
    client.open('// RUN: my-opt --lower %s\n"my.op"() : () -> () // expected-error {{x}}\n').diagnostics()
    assert not client.answer(start(client, level="llvm"))["result"]["ok"]
    assert {found["severity"] for found in client.diagnostics()} == {4}
