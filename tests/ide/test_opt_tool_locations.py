"""Bytecode and the tool's passes keep every location. The judge is mlir-opt's generic form with locations."""

import re

import pytest
from support import analysed, mlir_tool

from mlir_lsp.external.opt_tool.process import Tool
from mlir_lsp.ide.opt_tool.bytecode import from_bytecode, to_bytecode
from mlir_lsp.ide.opt_tool.jobs import rewritten
from mlir_lsp.ide.opt_tool.written import written_in

LOOP = """\
module {
  func.func @f(%m: memref<4xindex> loc("m.py":1:1), %n: index loc(unknown)) {
    %c1 = arith.constant 1 : index loc(#one)
    %again = arith.constant 1 : index loc("m.py":2:2)
    "scf.for"(%c1, %n, %again) ({
    ^bb0(%i: index loc("m.py":3:7)):
      memref.store %i, %m[%i] : memref<4xindex> loc("<stdin>":4:1)
      scf.yield loc("m.py":5:1)
    }) : (index, index, index) -> () loc("m.py":3:1)
    return loc(callsite("return"(#one) at "m.py":6:1))
  } loc("m.py":1:0)
  func.func private @mine(%mine : i1 loc("m.py":8:1)) { return loc("m.py":8:2) } loc("m.py":8:0)
} loc("m.py":0:0)
"""
ONE = '#one = loc("m.py":2:1)\n'


@pytest.fixture
def tool():
    return Tool(str(mlir_tool("mlir-opt")), 120)


def exactly(tool, source, *flags):
    output = tool.run(["--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope", *flags], source)
    assert output.ok, output.messages
    return output.text


def after(tool, text, flag):
    return rewritten(tool, written_in(analysed(text).parts[0]), flag)


@pytest.mark.parametrize("version", [0, 5, 6])
def test_bytecode_is_saved_as_it_was(tool, tmp_path, version):
    data = tool.run(["--emit-bytecode", f"--emit-bytecode-version={version}"], ONE + LOOP).data
    (path := tmp_path / "a.mlirbc").write_bytes(data)
    text = from_bytecode(tool, path)
    assert re.findall(r'"([\w.]+)"\(%', text) == ["scf.for"]
    saved = to_bytecode(tool, text, path)
    assert exactly(tool, saved) == exactly(tool, data)
    assert saved[4] >> 1 == version


def test_a_tool_that_must_verify_shows_all_in_generic_form(tool, tmp_path):
    old = tmp_path / "old-opt"
    old.write_text(f'#!/bin/sh\ncase "$*" in *unsafe*) exit 1;; esac\nexec {tool.path} "$@"\n')
    old.chmod(0o755)
    (path := tmp_path / "a.mlirbc").write_bytes(tool.run(["--emit-bytecode"], ONE + LOOP).data)
    assert exactly(tool, from_bytecode(Tool(str(old), 120), path)) == exactly(tool, path.read_bytes())


@pytest.mark.parametrize("flag", ["--cse", "--convert-scf-to-cf", "--strip-debuginfo"])
def test_a_pass_gives_the_locations_that_the_tool_gives(tool, flag):
    new = after(tool, ONE + LOOP, flag)
    assert exactly(tool, new) == exactly(tool, ONE + LOOP, flag)
    assert ("%mine : i1" in new) == (flag != "--strip-debuginfo")


def test_a_pass_adds_no_location_and_reuses_the_aliases_below(tool):
    head = "func.func @f(%arg0: i8) -> i8 {\n  %0 = arith.addi %arg0, %arg0 : i8 loc(#sum)\n"
    tail = '  return %0 : i8\n}\n#sum = loc("m.py":1:2)\n'
    assert after(tool, f"{head}  %dead = arith.muli %0, %0 : i8 loc(#sum)\n{tail}", "--cse") == head + tail


def test_an_op_inlined_at_a_call_with_no_location_keeps_its_own(tool):
    text = """func.func private @g(%x: i8) -> i8 {
      %0 = arith.muli %x, %x : i8 loc("m.py":1:2)
      return %0 : i8
    }
    func.func @f(%x: i8) -> i8 {
      %0 = call @g(%x) : (i8) -> i8
      return %0 : i8
    }"""
    new = after(tool, text, "--inline")
    assert 'loc(callsite("m.py":1:2 at unknown))' in exactly(tool, new) and "stdin" not in new


def test_a_newly_typed_op_is_saved_with_an_unknown_location(tool):
    text = ONE + LOOP.replace("    %again", "    %new = arith.constant 7 : index\n    %again")
    wanted = text.replace("7 : index", "7 : index loc(unknown)")
    assert exactly(tool, to_bytecode(tool, text, None)) == exactly(tool, wanted)


def test_comments_stay_above_their_ops(tool):
    marked = re.sub(r'(?m)^ +(%c1|"scf.for"|memref.store|return)', r"// above \1\n\g<0>", LOOP)
    pairs = re.findall(r"// above (\S+)\n +([^ (]+)", after(tool, ONE + marked, "--cse"))
    assert pairs == [(name, name) for name in ("%c1", '"scf.for"', "memref.store", "return")]
