"""With the same options, a loop pass takes the same loops as mlir-opt's, and makes as many copies."""

import re

import pytest
from support import tool_output

from mlir_lsp.cli.main import main

STORE = "affine.store %x, %m[%i] : memref<64xf32>"
BOUNDS = ["1", "2", "4", "5", "9", "10", "64", "%n", "min affine_map<()[n] -> (n, 32)>()[%n]"]
BODIES = [
    *(f"affine.for %i = 0 to {bound} {{ {STORE} }}" for bound in BOUNDS),
    f"affine.for %j = 0 to 2 {{ affine.for %i = 0 to 64 {{ {STORE} }} }}",
    f"scf.if %b {{ affine.for %i = 0 to 64 {{ {STORE} }} }}",
]
TEXT = "".join(
    f"func.func @f{number}(%m: memref<64xf32>, %x: f32, %n: index, %b: i1) {{\n{body}\nreturn\n}}\n"
    for number, body in enumerate(BODIES)
)


def outline(text):
    return [re.findall(r"affine\.(?:for|store|parallel)|step \d+", function) for function in text.split("func.func")]


@pytest.mark.parametrize(
    "step",
    [
        "affine-loop-unroll",
        "affine-loop-unroll{unroll-factor=1}",
        "affine-loop-unroll{unroll-factor=-1}",
        "affine-loop-unroll{unroll-full-threshold=2}",
        "affine-loop-unroll{unroll-factor=-1 unroll-full-threshold=2}",
        "affine-loop-unroll{unroll-factor=-1 unroll-full-threshold=0}",
        "affine-loop-unroll{unroll-up-to-factor}",
        "affine-loop-unroll{cleanup-unroll}",
        "affine-loop-unroll{cleanup-unroll unroll-up-to-factor}",
        "affine-loop-tile{tile-sizes=2}",
        "affine-parallelize{max-nested=1}",
    ],
)
def test_the_same_loops_are_left(step, tmp_path, capsys):
    (path := tmp_path / "loops.mlir").write_text(TEXT)
    arguments = [str(path), f"--pass-pipeline=builtin.module(func.func({step}))"]
    expected = tool_output("mlir-opt", arguments)
    assert main(["opt", *arguments]) == 0
    assert outline(capsys.readouterr().out) == outline(expected)
