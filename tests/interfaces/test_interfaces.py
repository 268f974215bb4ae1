import pytest
from support import module_of

from mlir_lsp.interfaces import calls
from mlir_lsp.interfaces.constants import constant_integer, folded_index, splat_integer
from mlir_lsp.interfaces.effects import effects_of, has_effect, may_write
from mlir_lsp.interfaces.loops import is_loop, loop_bounds


def last_op(body):
    """The last op of a body that may use the arguments %m, %other, %n and %x."""
    module = module_of(f"""func.func private @g()
    func.func @f(%m: memref<f32>, %other: memref<f32>, %n: index, %x: f32) {{
      %c2 = arith.constant 2 : index
      %c9 = arith.constant 9 : index
      {body}
      return
    }}""")
    return list(calls.symbols_in(module.op)["f"].body.ops)[-2]


@pytest.mark.parametrize(
    ("body", "effects"),
    [
        ("%0 = arith.addf %x, %x : f32", []),
        ("%0 = memref.load %m[] : memref<f32>", [("read", 0)]),
        ("memref.store %x, %m[] : memref<f32>", [("write", 1)]),
        ("memref.copy %m, %other : memref<f32> to memref<f32>", [("read", 0), ("write", 1)]),
        ("memref.dealloc %m : memref<f32>", [("free", 0)]),
        ("func.call @g() : () -> ()", [("read", None), ("write", None)]),
        ('"acme.op"(%m) : (memref<f32>) -> ()', [("read", None), ("write", None)]),
    ],
)
def test_effects_name_their_operand(body, effects):
    op = last_op(body)
    assert [(kind, value and op.operands.index(value)) for kind, value in effects_of(op)] == effects


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("memref.store %x, %m[] : memref<f32>", True),
        ("%0 = memref.load %m[] : memref<f32>", False),
        ('"acme.op"() : () -> ()', None),
    ],
)
def test_an_unknown_op_may_write_but_is_not_known_to(body, verdict):
    assert has_effect(last_op(body), "write") is verdict
    loop = last_op(f"scf.for %i = %c2 to %n step %c2 {{\n{body}\n}}")
    assert not effects_of(loop)
    assert may_write(loop) == (verdict is not False)


@pytest.mark.parametrize(
    ("definition", "scalar", "signed", "unsigned"),
    [
        ("arith.constant -1 : i8", -1, -1, 255),
        ("index.constant 7", 7, 7, 7),
        ("llvm.mlir.constant(3 : i32) : i32", 3, 3, 3),
        ("arith.constant dense<-2> : vector<4xi8>", None, -2, 254),
        ("arith.constant dense<[1, 2]> : vector<2xi8>", None, None, None),
        ("arith.constant 1.0 : f32", None, None, None),
        ("arith.addi %c2, %c2 : index", None, None, None),
    ],
)
def test_constants_of_any_dialect(definition, scalar, signed, unsigned):
    [value] = last_op(f"%0 = {definition}").results
    assert constant_integer(value) == scalar
    assert splat_integer(value) == signed
    assert splat_integer(value, signed=False) == unsigned


@pytest.mark.parametrize(
    ("body", "bounds"),
    [
        ("scf.for %i = %c2 to %c9 step %c2 {}", [(2, 9, 2, False)]),
        ("scf.for unsigned %i = %c2 to %c9 step %c2 {}", [(2, 9, 2, True)]),
        ("scf.parallel (%i, %j) = (%c2, %c9) to (%c9, %c9) step (%c2, %c9) {}", [(2, 9, 2, False), (9, 9, 9, False)]),
        ("scf.forall (%i, %j) in (4, %c9) {}", [(0, 4, 1, False), (0, 9, 1, False)]),
    ],
)
def test_loop_bounds(body, bounds):
    loop = last_op(body)
    found = loop_bounds(loop)
    assert is_loop(loop)
    assert [each.counter for each in found] == list(loop.body.arguments)
    assert [(*map(folded_index, (each.lower, each.upper, each.step)), each.is_unsigned) for each in found] == bounds


def test_a_call_finds_its_callee():
    call = last_op("func.call @g() : () -> ()")
    callee = calls.callee_of(call)
    assert callee.symbol_name == "g"
    assert calls.is_function(callee) and not calls.defines_function(callee)
    assert not is_loop(call) and not loop_bounds(call)
