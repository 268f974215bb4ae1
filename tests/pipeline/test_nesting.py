"""A pass gives the same verdict, for the same work, however a pipeline nests it."""

import pytest
from support import module_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.pipeline.parsing import parse_passes
from mlir_lsp.rewrite.errors import PassError, Refusal

NESTINGS = ["PASS", "func.func(PASS)", "any(PASS)"]


def function(name, distance):
    return f"""func.func @{name}(%m: memref<64xf32>, %n: memref<64xf32>) {{
      affine.for %i = 1 to 33 {{
        %x = affine.load %m[%i - {distance}] : memref<64xf32>
        affine.store %x, %m[%i] : memref<64xf32>
        affine.store %x, %n[%i] : memref<64xf32>
      }} {{hot}}
      return
    }}"""


def warnings_of(text, pipeline):
    manager = PassManager(module_of(text), bundled_registry())
    manager.run(parse_passes([pipeline]))
    return [warning.code for warning in manager.warnings]


@pytest.mark.parametrize("name", ["affine-parallelize", "affine-super-vectorize", "convert-affine-for-to-gpu"])
@pytest.mark.parametrize("nesting", NESTINGS)
@pytest.mark.parametrize("other", [function("g", 1), "func.func @g() { return }"])
def test_a_refused_pass_fails(name, nesting, other):
    pipeline = nesting.replace("PASS", name)
    with pytest.raises(Refusal):
        warnings_of(function("f", 1) + other, pipeline)
    with pytest.raises(Refusal):
        warnings_of(f"module {{ {function('f', 1)} }} module {{ {other} }}", f"any({pipeline})")


@pytest.mark.parametrize("nesting", NESTINGS)
def test_a_pass_that_takes_some_loop_warns_of_the_others(nesting):
    text = f"module {{ {function('f', 1)} }} module {{ {function('g', 0)} }}"
    assert warnings_of(text, f"any({nesting.replace('PASS', 'affine-parallelize')})") == ["loop-skipped"]


@pytest.mark.parametrize("pipeline", ["func.func(affine-parallelize)", "affine-parallelize{loop=hot}"])
def test_the_module_is_not_walked_again_for_each_function(pipeline, monkeypatch):
    walk, walked = Operation.walk, []
    monkeypatch.setattr(Operation, "walk", lambda op: walked.append(op.name) or walk(op))

    def walks(count):
        walked.clear()
        warnings_of("".join(function(f"f{number}", 0) for number in range(count)), pipeline)
        return walked.count("builtin.module")

    assert walks(8) == walks(2)


@pytest.mark.parametrize("nesting", NESTINGS)
def test_raising_fails_if_it_can_take_no_loop(nesting):
    def stepping(name, step):
        return f"""func.func @{name}(%n: index) {{
          %one = arith.constant 1 : index
          scf.for %i = %one to %n step {step} {{ }}
          return
        }}"""

    pipeline = nesting.replace("PASS", "raise-scf-to-affine")
    assert warnings_of(stepping("f", "%n") + stepping("g", "%one"), pipeline) == ["loop-skipped"]
    with pytest.raises(PassError, match="its step"):
        warnings_of(stepping("f", "%n"), pipeline)
