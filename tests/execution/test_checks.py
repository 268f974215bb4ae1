import pytest
from support import module_of, steps_named
from support.running import output_of, run

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline.manager import PassManager


def function(line):
    return f"""func.func @main(%m: memref<2x?xi32>, %i: index, %a: i32, %v: vector<2x2xi32>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %lowest = arith.constant -2147483648 : i32
      %false = arith.constant false
      %other = memref.alloca() : memref<2x2xi32>
      vector.print %i : index
      {line}
      return
    }}"""


ARGUMENTS = ("[[1, 2, 3], [4, 5, 6]]", "3", "-1", "[[1, 1], [0, 1]]")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%x = memref.load %m[%c1, %i] : memref<2x?xi32>", "index [1, 3] is out of bounds for shape 2x3"),
        ("affine.store %a, %m[symbol(%i) - 4, 0] : memref<2x?xi32>", "index [-1, 0] is out of bounds for shape 2x3"),
        ("affine.store %a, %other[2, 0] : memref<2x2xi32>", "index [2, 0] is out of bounds for shape 2x2"),
        (
            "%x = memref.subview %m[0, 1] [1, %i] [1, 1] : memref<2x?xi32> to memref<?xi32, strided<[1], offset: 1>>",
            "the subview [0, 1] [1, 3] [1, 1] is out of bounds for shape 2x3",
        ),
        ("memref.copy %m, %other : memref<2x?xi32> to memref<2x2xi32>", "shape 2x3 cannot be copied to shape 2x2"),
        (
            "%x = memref.cast %m : memref<2x?xi32> to memref<2x4xi32>",
            "a memref of shape 2x3 is not a 'memref<2x4xi32>'",
        ),
        (
            "linalg.copy ins(%other : memref<2x2xi32>) outs(%m : memref<2x?xi32>)",
            "sizes must agree, but dimension #1 of operand #0 is 2 and dimension #1 of operand #1 is 3",
        ),
        ("scf.for %k = %c1 to %i step %c0 {}", "the step must be positive, but is 0"),
        ("%x = arith.remui %v, %v : vector<2x2xi32>", "integer division by zero"),
        ("%x = arith.divsi %lowest, %a : i32", "integer division overflows: -2147483648 / -1"),
        ('cf.assert %false, "want {0} more"', "assertion failed: want {0} more"),
    ],
)
def test_a_fault_names_its_op_and_values(line, message):
    text = function(line)
    outcome, printed = run(text, *ARGUMENTS)
    assert (outcome.status, outcome.message, printed) == ("fault", message, "3\n")
    assert text[slice(*outcome.span)] == line


def test_an_empty_subview_may_start_at_the_end():
    line = "%x = memref.subview %m[0, %i] [1, 0] [1, 1] : memref<2x?xi32> to memref<0xi32, strided<[1], offset: ?>>"
    assert output_of(function(line), *ARGUMENTS) == "3\n"


def test_without_checks_an_assertion_aborts():
    outcome, printed = run(function('cf.assert %false, "broken"'), *ARGUMENTS, checks=False)
    assert (outcome.status, printed) == ("crash", "3\nbroken\n")


def test_what_cannot_fail_is_not_checked():
    module = module_of(
        function("%x = memref.load %other[%c1, %c1] : memref<2x2xi32>\n%y = arith.divsi %i, %c1 : index")
    )
    PassManager(module, bundled_registry()).run(steps_named("insert-runtime-checks"))
    assert "func.call" not in [op.name for op in module.op.walk()]


@pytest.mark.parametrize(
    ("loop", "index", "is_checked"),
    [
        ("0 to 50", "%i", False),
        ("0 to 51", "%i", True),
        ("1 to 49", "%i + 1", False),
        ("0 to 49", "%i - 1", True),
        ("0 to 50", "49 - %i", False),
        ("0 to 50 step 5", "%i + 4", False),
        ("0 to 50 step 5", "%i + 5", True),
        ("0 to 26", "%i * 2", True),
        ("0 to %n", "%i", True),
    ],
)
def test_a_loop_that_stays_within_a_static_shape_is_not_checked(loop, index, is_checked):
    module = module_of(f"""func.func @main(%m: memref<50xf32>, %x: f32, %n: index) {{
      affine.for %i = {loop} {{ affine.store %x, %m[{index}] : memref<50xf32> }}
      return
    }}""")
    PassManager(module, bundled_registry()).run(steps_named("lower-affine", "insert-runtime-checks"))
    assert ("func.call" in [op.name for op in module.op.walk()]) == is_checked


def test_a_loop_that_does_not_start_may_have_no_step():
    assert output_of(function("scf.for %k = %i to %i step %c0 {}"), *ARGUMENTS) == "3\n"


@pytest.mark.parametrize(
    "line",
    [
        "%r = arith.addf %a, %b : tensor<?xf32>",
        "%r = linalg.softmax dimension(0) ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>",
    ],
)
def test_a_longer_tensor_is_not_cut_short(line):
    text = f"""func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {{
      {line}
      return %r : tensor<?xf32>
    }}"""
    assert output_of(text, "[0.25, 0.25]", "[0.25, 0.25]") == "[0.5, 0.5]\n"
    assert "sizes must agree" in run(text, "[1, 2]", "[1, 2, 3]")[0].message
