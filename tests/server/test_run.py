import numpy
import pytest
from support.lsp_client import URI, between

from mlir_lsp.server.features.run import MOST_OUTPUT, OUTPUT, RUN, STOP

SOURCE = """func.func @main() { return }
// -----
func.func private @declared()
func.func @takes_a_function(%f: () -> ()) { return }
func.func @main(%i: index) -> i32 {
  %seven = arith.constant 7 : i32
  %m = memref.alloca() : memref<4xi32>
  vector.print %i : index
  memref.store %seven, %m[%i] : memref<4xi32>
  return %seven : i32
}
func.func @forever() {
  %n = arith.constant 123456789012345678 : i64
  cf.br ^again
^again:
  vector.print %n : i64
  cf.br ^again
}
"""


def start_run(client, **target):
    return client.start("workspace/executeCommand", {"command": RUN, "arguments": [{"uri": URI, **target}]})


def output(client):
    return "".join(message["params"]["text"] for message in client.unread if message.get("method") == OUTPUT)


def test_a_lens_runs_its_function(client):
    lenses = client.open(SOURCE).about("codeLens")["result"]
    assert [lens["range"]["start"]["line"] for lens in lenses] == [0, 4, 11]
    [target] = lenses[1]["command"]["arguments"]
    assert target["parameters"] == [{"name": "%i", "type": "index"}]
    assert client.answer(start_run(client, **target, arguments=["3"]))["result"]["status"] == "ok"
    assert output(client) == "3\n7\n"


def test_a_fault_is_a_diagnostic_until_the_next_edit(client):
    assert client.open(SOURCE).diagnostics() == []
    result = client.answer(start_run(client, line=4, arguments=["4"]))["result"]
    assert result["status"] == "fault" and result["summary"].startswith("@main, line 9: ")
    [fault] = client.diagnostics()
    assert (fault["code"], fault["range"]["start"]["line"]) == ("run-failed", 8)
    assert client.change(between(0, 0, 0), " ").diagnostics() == []


FILL = """func.func @main(%m: memref<SIZExi32>, %x: i32) {
  affine.store %x, %m[1] : memref<SIZExi32>
  return
}"""


@pytest.mark.parametrize(
    ("size", "given", "wanted", "shown"),
    [
        ("2", "0", True, "argument 1 = [0, 7]\n"),
        ("?", "[1, 2, 3]", True, "argument 1 = [1, 7, 3]\n"),
        ("5000", "0", True, "argument 1 = 5000xi32, shortened:\n[0, 7, 0, ..., 0, 0, 0]\n"),
        ("2", "0", False, ""),
    ],
)
def test_buffers_are_shown_on_request(client, size, given, wanted, shown):
    running = start_run(client.open(FILL.replace("SIZE", size)), arguments=[given, "7"], showBuffers=wanted)
    assert (client.answer(running)["result"]["status"], output(client)) == ("ok", shown)


MIXED = """func.func @main(%big: memref<?x?xf64>, %small: memref<2xf32>, %deep: memref<DEEPxi8>)
    -> (f64, memref<?x?xf64>) {
  %x = affine.load %big[0, 1] : memref<?x?xf64>
  %y = arith.truncf %x : f64 to f32
  affine.store %y, %small[0] : memref<2xf32>
  return %x, %big : f64, memref<?x?xf64>
}""".replace("DEEP", "x".join("2" * 12))


def test_large_buffers_are_shortened_with_floats_in_full_and_can_be_saved(client, tmp_path):
    big = numpy.arange(100 * 70).reshape(100, 70) / 3
    numpy.save(tmp_path / "big.npy", big)
    target = {"arguments": [str(tmp_path / "big.npy"), "[0, 0.1]", "1"], "showBuffers": True}
    result = client.answer(start_run(client.open(MIXED), **target))["result"]
    assert (result["shortened"], result["saved"]) == (True, None)
    results, first, second, third = output(client).split("argument ")
    assert results == "3.333333333333333e-01\n" + first.removeprefix("1 = ")
    head, *rows = first.splitlines()
    assert (head, len(rows), rows[3]) == ("1 = 100x70xf64, shortened:", 7, " ...,")
    assert rows[-1] == f" [2310, {big[99, 1]}, {big[99, 2]}, ..., {big[99, 67]}, {big[99, 68]}, 2333]]"
    assert second == "2 = [0.33333334, 0.1]\n"
    assert third.partition("\n")[2].count("1") == 512

    for folder in (tmp_path / "main-1", tmp_path / "main-2"):
        assert client.answer(start_run(client, **target, saveIn=str(tmp_path)))["result"]["saved"] == str(folder)
        assert {path.stem for path in folder.iterdir()} == {"result1", "result2", "argument1", "argument2", "argument3"}
        assert (numpy.load(folder / "argument1.npy") == big).all()


def test_a_run_that_fails_saves_nothing(client, tmp_path):
    result = client.answer(start_run(client.open(SOURCE), line=4, arguments=["4"], saveIn=str(tmp_path)))["result"]
    assert (result["status"], result["saved"], list(tmp_path.iterdir())) == ("fault", None, [])


def test_results_outlast_output_that_is_cut(client):
    text = """func.func @main() -> i64 {
      %n = arith.constant 123456789012345678 : i64
      affine.for %i = 0 to 70000 { vector.print %n : i64 }
      %last = arith.constant 42 : i64
      return %last : i64
    }"""
    client.answer(start_run(client.open(text)))
    assert "[output cut" in output(client) and output(client).endswith("678\n42\n")


def test_an_array_is_sought_beside_the_document(client, tmp_path):
    numpy.save(tmp_path / "row.npy", numpy.array([4, 5], "int32"))
    uri = (tmp_path / "fill.mlir").as_uri()
    client.open(FILL.replace("SIZE", "2"), uri)
    client.answer(start_run(client, uri=uri, arguments=["row.npy", "7"], showBuffers=True))
    assert output(client) == "argument 1 = [4, 7]\n"


def test_any_editor_sees_the_output(plain_client):
    plain_client.answer(start_run(plain_client.open(SOURCE), line=4, arguments=["2"]))
    assert plain_client.notified("window/logMessage")["message"].startswith("2")
    assert plain_client.notified("window/showMessage")["message"].endswith("\n2\n7")


def test_any_editor_is_told_how_to_get_what_was_shortened(plain_client):
    plain_client.answer(
        start_run(plain_client.open(FILL.replace("SIZE", "5000")), arguments=["0", "7"], showBuffers=True)
    )
    assert (
        "run --save FOLDER\nargument 1 = 5000xi32, shortened" in plain_client.notified("window/showMessage")["message"]
    )


def test_output_is_capped_and_the_run_can_be_stopped(client):
    running = start_run(client.open(SOURCE), function="forever")
    cut = client.take(lambda message: message.get("id") == running or "[output cut" in str(message.get("params")))
    assert cut.get("method") == OUTPUT
    assert client.at("hover", 12, 3)
    client.ask("workspace/executeCommand", {"command": STOP})
    assert client.answer(running)["result"]["status"] == "cancelled"
    assert len(output(client)) <= MOST_OUTPUT * 1.2


def test_cancelling_the_request_stops_the_program(client):
    running = start_run(client.open(SOURCE), function="forever")
    token = client.take(lambda message: "Running" in str(message.get("params")))["params"]["token"]
    client.tell("$/cancelRequest", {"id": running})
    assert client.answer(running)["error"]["code"] == -32800
    assert client.notified("$/progress", token=token)["value"] == {"kind": "end"}


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ({"function": "none"}, "no function @none"),
        ({"function": "takes_a_function"}, "cannot be given"),
        ({"line": "x"}, "takes one"),
        ({"saveIn": "here"}, "absolute"),
        ({"saveIn": "/no/such/folder"}, "cannot save in /no/such/folder: No such file"),
    ],
)
def test_refusals(client, target, reason):
    assert reason in client.answer(start_run(client.open(SOURCE), **target))["error"]["message"]


BESIDE_AN_ERROR = """module {
  func.func @wrong() { "my.op"(%missing) : (i1) -> ()  return }
  func.func @main() -> i32 {
    %t = arith.constant dense_resource<blob> : tensor<1xi32>
    %c0 = arith.constant 0 : index
    %x = tensor.extract %t[%c0] : tensor<1xi32>
    %y = call @twice(%x) : (i32) -> i32
    return %y : i32
  }
  func.func @twice(%x: i32) -> i32 {
    %y = arith.addi %x, %x : i32
    return %y : i32
  }
}
{-# dialect_resources: {builtin: {blob: "0x0400000015000000"}} #-}
"""


def test_only_errors_in_what_a_function_reaches_stop_it(client):
    assert client.answer(start_run(client.open(BESIDE_AN_ERROR)))["result"]["status"] == "ok"
    assert output(client) == "42\n"
    client.open(BESIDE_AN_ERROR.replace("%x, %x", "%x, %z"))
    assert "line 11: use of undeclared SSA value name '%z'" in client.answer(start_run(client))["result"]["summary"]
