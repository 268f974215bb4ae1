"""With mlir-opt itself as the project's tool, and with small scripts that go wrong."""

import base64
import json
import os
import select
import shlex
import signal
import subprocess
import sys
import time

import pytest
from support import mlir_tool
from support.lsp_client import URI, Client, between

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the fake tools are scripts")

SOURCE = """// RUN: other-opt %s -split-input-file -o out.mlir --load-pass-plugin=x.so \\
// RUN:   -pass-pipeline='builtin.module(func.func(sccp))' | other-opt -canonicalize | FileCheck %s --check-prefix=A
func.func private @first()
// -----
func.func @second() -> i32 {
  %a = arith.constant 2 : i32 // two
  %b = arith.muli %a, %a : i32
  return %b : i32
}
"""
HELP = "  Compiler passes to run\n    Passes:\n      --sccp   -   Folds\n        --n=<int> - How\n  --color - No pass\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("a project")


@pytest.fixture(scope="module")
def server(folder):
    options = {"runOutput": True, "mlirLsp": {"optTool": "${workspaceFolder}/first-opt"}}
    with Client() as client:
        client.initialize(initializationOptions=options, rootUri=folder.as_uri())
        client.first_refusal = to_bytecode(client.open(""))["error"]["message"]
        yield client


def use(client, tool, **more):
    client.tell("workspace/didChangeConfiguration", {"settings": {"mlirLsp": {"optTool": str(tool), **more}}})
    return client


@pytest.fixture
def real(client):
    return use(client, mlir_tool("mlir-opt"))


@pytest.fixture
def fake(client, folder, tmp_path):
    def install(code, **settings):
        path = folder / f"{tmp_path.name}-opt"
        head = f"import os, sys, time\nif '--help' in sys.argv: sys.exit(print({HELP!r}))"
        path.write_text(f"#!{sys.executable}\n{head}\n{code}\n")
        path.chmod(0o755)
        return use(client, f"${{workspaceFolder}}/{path.name}", **settings)

    return install


def command(client, name, **target):
    return client.ask("workspace/executeCommand", {"command": f"mlirLsp.{name}", "arguments": [{"uri": URI, **target}]})


def to_bytecode(client):
    return client.ask("mlir/convertToBytecode", {"uri": URI})


def save(client):
    client.diagnostics()
    client.tell("textDocument/didSave", {"textDocument": {"uri": URI}})
    return client


def tool_actions(client, trigger=1):
    found = client.about("codeAction", range=between(6, 3, 3), context={"diagnostics": [], "triggerKind": trigger})
    return {action["title"].rpartition(" --")[2]: action for action in found["result"] if " --" in action["title"]}


def test_a_tool_that_is_not_there(client, folder):
    assert f"'{folder}/first-opt' is not a program" in client.first_refusal
    assert "is not on PATH" in to_bytecode(use(client, "no-such-opt").open(""))["error"]["message"]


def test_without_a_tool_requests_say_what_to_set(client):
    use(client, "").open(SOURCE)
    asked = [command(client, "runLine", runLine=0), to_bytecode(client)]
    asked.append(client.ask("mlir/convertFromBytecode", {"uri": URI}))
    assert all("set mlirLsp.optTool" in answer["error"]["message"] for answer in asked)
    assert client.ask("mlir/convertFromBytecode", [])["error"]["code"] == -32602


def test_bytecode_there_and_back(real, folder):
    use(real, "mlir-opt-22").open('"my.op"() : () -> () loc("kept":1:2)')
    (path := folder / "a.mlirbc").write_bytes(base64.b64decode(to_bytecode(real)["result"]["output"]))
    text = real.ask("mlir/convertFromBytecode", {"uri": path.as_uri()})["result"]["output"]
    assert '"my.op"()' in text and '"kept":1:2' in text
    path.write_bytes(b"ML\xefR?")
    assert "failed" in real.ask("mlir/convertFromBytecode", {"uri": path.as_uri()})["error"]["message"]
    assert "one module" in to_bytecode(real.open(SOURCE))["error"]["message"]
    assert "error" in to_bytecode(real.open("return %x"))["error"]["message"]


def test_saving_keeps_the_version_of_the_file_and_takes_the_text_of_a_copy(real, folder):
    path = folder / "old.mlirbc"
    emit = [mlir_tool("mlir-opt"), "--emit-bytecode", "--emit-bytecode-version=1", "-o", path]
    subprocess.run(emit, input=b"module {}", check=True)
    shown = f"mlir-lsp-bytecode:{path.as_uri().removeprefix('file://')}.mlir"
    answer = real.ask("mlir/convertToBytecode", {"uri": shown, "text": "module @copy {}"})
    saved = base64.b64decode(answer["result"]["output"])
    assert saved[:5] == path.read_bytes()[:5] and b"copy" in saved


def test_a_second_opinion_adds_only_what_is_new(real):
    save(real.open('%0 = arith.addi\n// -----\n/* */\n// -----\n"é.a"() : () -> () my.op\n'))
    [found] = [
        found for found in real.diagnostics() if found["code"] == "opt-tool" and found["range"]["start"]["line"] > 2
    ]
    assert found["range"] == between(4, 19, 24) and "lacks the dialect" in found["message"]


def test_a_run_line_on_the_part_at_the_cursor(real):
    lenses = real.open(SOURCE).about("codeLens")["result"]
    [target] = [lens["command"]["arguments"][0] for lens in lenses if lens["command"]["command"] == "mlirLsp.runLine"]
    assert target["line"] == 0
    result = command(real, "runLine", **target | {"line": 6})["result"]
    first, last = result["steps"]
    assert first["origins"] == [None, 4, 5, 6, 7, 4, None]
    assert "constant 4 : i32\n" in last["text"] and "loc" not in last["text"] and "@first" not in last["text"]
    assert result["omitted"] == ["-split-input-file", "--load-pass-plugin=x.so"]


@pytest.mark.parametrize("is_saved", [True, False])
def test_copied_commands_give_what_was_shown(client, folder, is_saved):
    (tool := folder / "toy-opt").write_text(f'#!/bin/sh\nexec {mlir_tool("mlir-opt")} "$@"\n')
    tool.chmod(0o755)
    (path := folder / f"it's {is_saved}.mlir").write_text(SOURCE if is_saved else "")
    use(client, tool).open(SOURCE, uri := path.as_uri())
    results = [
        command(client, "runLine", uri=uri, runLine=0, line=6)["result"],
        *(command(client, "lowerTo", uri=uri, line=6, passes=[name])["result"] for name in ("sccp", "canonicalize")),
    ]
    for result in results:
        pasted = subprocess.run(
            ["sh", "-c", result["command"]], input="", capture_output=True, text=True, check=True
        ).stdout
        assert "constant 4 : i32\n" in pasted and "@first" not in pasted
        assert result["command"].startswith("sed " if is_saved else "printf ")
    assert all(f"| {shlex.quote(str(tool))} " in result["command"] for result in results)


def test_only_passes_reach_the_tool(fake, folder):
    client = fake(f"import json\nopen({str(folder / 'seen')!r}, 'w').write(json.dumps(sys.argv[1:]))")
    command(client.open("// RUN: opt %s -sccp=n=1 --color @more -o y > z; x -sccp\n"), "runLine", runLine=0)
    assert json.loads((folder / "seen").read_text())[2:] == ["--sccp=n=1"]
    assert "Left out: --color" in client.notified("window/showMessage")["message"]
    for flag in ("-sccp=filename=x", "-sccp=n=/x", "-pass-pipeline='builtin.module(a{dump-path=x})'"):
        assert (
            "not passed" in command(client.open(f"// RUN: opt %s {flag}\n"), "runLine", runLine=0)["error"]["message"]
        )
    assert "not a pass" in command(client, "lowerTo", passes=["load-pass-plugin=x"])["error"]["message"]


def test_its_passes_are_pipeline_steps(real):
    listed = {entry["name"]: entry for entry in command(real.open(SOURCE), "listPasses")["result"]["passes"]}
    assert listed["sccp"]["tool"] and "tool" not in listed["cse"] and "o" not in listed
    result = command(real, "lowerTo", line=6, passes=["sccp", "func.func(canonicalize)", "sccp=no=1"])["result"]
    assert [step["name"] for step in result["steps"]] == ["input", "sccp", "func.func(canonicalize)"]
    assert not result["ok"] and "no such option" in result["diagnostics"][0]["message"]


def test_its_passes_are_actions(real):
    actions = tool_actions(real.open(SOURCE))
    assert list(actions)[:3] == ["pass-pipeline=builtin.module(func.func(sccp))", "canonicalize", "sccp"]
    assert "convert-arith-to-llvm" in actions
    assert "convert-scf-to-cf" not in actions and not tool_actions(real, trigger=2)
    [change] = real.ask("codeAction/resolve", actions["canonicalize"])["result"]["edit"]["documentChanges"]
    assert change["edits"][0]["range"]["start"]["line"] == 5
    assert "constant 4" in json.dumps(change) and "// two" in json.dumps(change)
    real.ask("codeAction/resolve", actions["cse"])
    assert "changes nothing" in real.notified("window/showMessage")["message"]


def test_a_lens_skips_a_part_with_no_ops(client):
    [lens] = client.open("// RUN: opt %s -cse -split-input-file\n// RUN: FileCheck -v %s\n// -----\nmodule {}").about(
        "codeLens"
    )["result"]
    assert lens["command"]["arguments"][0]["line"] == 2


def test_output_that_is_no_ir_is_not_applied(fake):
    client = fake(
        "text = sys.stdin.read()\nprint('a report' if '--sccp' in sys.argv else text)\nsys.exit('report' in text)"
    )
    action = tool_actions(client.open("module {\n}"))["sccp"]
    assert "not IR" in client.ask("codeAction/resolve", action)["error"]["message"]


def test_a_new_save_stops_the_last_opinion_and_repeats_no_complaint(fake, folder):
    os.mkfifo(pipe := folder / "reading")
    client = save(fake(f"held = open({str(pipe)!r}, 'w')\ntime.sleep(99)", optToolTimeout=200).open(""))
    with pipe.open() as reading:
        fake("sys.exit(3)")
        client.tell("textDocument/didSave", {"textDocument": {"uri": URI}})
        assert reading.read() == ""
    assert "status 3" in client.notified("window/showMessage")["message"]
    for name in ("no-such-opt", "no-such-opt", "nor-this-opt"):
        use(client, name).tell("textDocument/didSave", {"textDocument": {"uri": URI}})
        client.about("hover", position=between(0, 0, 0)["start"])
    assert ["no-such" in client.notified("window/showMessage")["message"] for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("code", "said"),
    [("os.abort()", "crashed with an abort"), ("sys.exit(3)", "status 3"), ("time.sleep(99)", "time limit of 2 s")],
)
def test_a_failure_is_only_a_message(fake, code, said):
    client = fake(code, optToolTimeout=2)
    save(client.open("module {}"))
    assert said in to_bytecode(client)["error"]["message"]
    assert said in client.notified("window/showMessage")["message"]
    assert client.at("hover", 0, 1)


def test_cancelling_ends_the_tool(fake, folder):
    os.mkfifo(pipe := folder / "alive")
    client = fake(f"held = open({str(pipe)!r}, 'w')\ntime.sleep(99)", optToolTimeout=200)
    asked = client.open("").start("mlir/convertToBytecode", {"uri": URI})
    with pipe.open() as alive:
        client.tell("$/cancelRequest", {"id": asked})
        assert client.answer(asked)["error"]["code"] == -32800 and alive.read() == ""


@pytest.mark.parametrize("ending", ["exit", "SIGTERM", "SIGKILL"])
def test_the_tool_and_its_folder_end_with_the_server(tmp_path, ending):
    os.mkfifo(pipe := tmp_path / "alive")
    (tool := tmp_path / "slow-opt").write_text(f"#!/bin/sh\nexec 3> '{pipe}'\nsleep 99 &\nsleep 0.2\npwd >&3\nwait\n")
    tool.chmod(0o755)
    with Client() as client:
        client.initialize(initializationOptions={"mlirLsp": {"optTool": str(tool), "optToolTimeout": 200}})
        client.start("mlir/convertToBytecode", {"uri": URI, "text": ""})
        with pipe.open() as alive:
            workplace = alive.readline().strip()
            assert os.path.isdir(workplace)
            if ending == "exit":
                client.tell("exit", None)
            else:
                client.process.send_signal(getattr(signal, ending))
            assert select.select([alive], [], [], 60)[0] and alive.read() == ""
    deadline = time.monotonic() + 60
    while os.path.exists(workplace):
        assert time.monotonic() < deadline
        time.sleep(0.01)
