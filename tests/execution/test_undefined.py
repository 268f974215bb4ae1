"""A program that does what is undefined keeps its output, and names the op at which it stops."""

import pytest
from support.running import output_of, run

#: Each gives an undefined %x, by a way that LLVM can see through.
UNDEFINED = [
    "%m = memref.alloc() : memref<i32>\n%x = memref.load %m[] : memref<i32>",
    "%m = memref.alloc() {alignment = 64} : memref<9000xi32>\n%x = affine.load %m[7] : memref<9000xi32>",
    "%m = memref.alloca() : memref<i32>\n%x = memref.load %m[] : memref<i32>",
    "%m = memref.alloca() : memref<9000xi32>\n%x = affine.load %m[7] : memref<9000xi32>",
    "%m = memref.alloca(%n) : memref<?xi32>\n%x = affine.load %m[0] : memref<?xi32>",
    "%t = tensor.empty() : tensor<i32>\n%x = tensor.extract %t[] : tensor<i32>",
    "%x = ub.poison : i32",
    "%x = llvm.mlir.undef : i32",
    "%x = arith.shli %most, %most : i32",
    "%v = vector.broadcast %most : i32 to vector<2xi32>\n%s = arith.shrui %v, %v : vector<2xi32>\n"
    "%x = vector.extract %s[1] : i32 from vector<2xi32>",
    "%x = arith.addi %most, %most overflow<nsw> : i32",
    "%x = arith.fptosi %infinity : f32 to i32",
    "%f = arith.addf %infinity, %infinity fastmath<fast> : f32\n%x = arith.bitcast %f : f32 to i32",
    "%v = vector.broadcast %most : i32 to vector<2xi32>\n"
    "%s = vector.shuffle %v, %v [-1] : vector<2xi32>, vector<2xi32>\n"
    "%x = vector.extract %s[0] : i32 from vector<1xi32>",
]


def test_branching_on_an_undefined_value_takes_one_side():
    functions = [
        f"""func.func @f{number}(%n: index) {{
          %most = arith.constant 2147483647 : i32
          %infinity = arith.constant 0x7F800000 : f32
          {lines}
          %same = arith.cmpi eq, %x, %most : i32
          scf.if %same {{ vector.print %most : i32 }} else {{ vector.print str "other\\n" }}
          vector.print str "end {number}\\n"
          return
        }}"""
        for number, lines in enumerate(UNDEFINED)
    ]
    calls = [f"call @f{number}(%n) : (index) -> ()" for number in range(len(UNDEFINED))]
    printed = output_of("\n".join([*functions, "func.func @main(%n: index) {", *calls, "return }"]), "3").splitlines()
    assert printed[1::2] == [f"end {number}" for number in range(len(UNDEFINED))]
    assert set(printed[::2]) <= {"other", "2147483647"}


def stopped(before, culprit, *, others="", checks=True):
    """Runs `before` and then `culprit`, which must be named. %zero and %huge are known only when it runs."""
    text = f"""memref.global "private" constant @g : memref<4xi32> = dense<[1, 2, 3, 4]>
    {others}
    func.func @main(%zero: index, %huge: index) {{
      %k = arith.constant 7 : i32
      %g = memref.get_global @g : memref<4xi32>
      %own = memref.alloc() : memref<4xi32>
      vector.print str "start"
      {before}
      {"" if culprit in before + others else culprit}
      vector.print str "end"
      return
    }}"""
    outcome, printed = run(text, "0", str(2**45), checks=checks)
    assert printed.startswith("start") and not printed.endswith("end"), outcome
    assert outcome.span and text[slice(*outcome.span)] == culprit, outcome
    return outcome


WILD = "%x = memref.load %g[%huge] : memref<4xi32>"
HALF = "memref<2xi32, strided<[2]>>"


@pytest.mark.parametrize(
    ("before", "culprit", "others"),
    [
        ("", "affine.store %k, %g[1] : memref<4xi32>", ""),
        ("", "memref.copy %own, %g : memref<4xi32> to memref<4xi32>", ""),
        (
            f"""%a = memref.subview %g[0][2][2] : memref<4xi32> to {HALF}
            %b = memref.subview %own[0][2][2] : memref<4xi32> to {HALF}
            memref.copy %a, %b : {HALF} to {HALF}""",
            f"memref.copy %b, %a : {HALF} to {HALF}",
            "",
        ),
        (
            "call @fill(%own, %k) : (memref<4xi32>, i32) -> ()\ncall @fill(%g, %k) : (memref<4xi32>, i32) -> ()",
            "linalg.fill ins(%k : i32) outs(%m : memref<4xi32>)",
            "func.func @fill(%m: memref<4xi32>, %k: i32) { linalg.fill ins(%k : i32) outs(%m : memref<4xi32>) return }",
        ),
        (
            "%u = memref.cast %g : memref<4xi32> to memref<*xi32>\n"
            "%r = memref.cast %u : memref<*xi32> to memref<4xi32>",
            "%old = memref.atomic_rmw addi %k, %r[%zero] : (i32, memref<4xi32>) -> i32",
            "",
        ),
        (
            """%box = memref.alloc() : memref<memref<4xi32>>
            memref.store %own, %box[] : memref<memref<4xi32>>
            %first = memref.load %box[] : memref<memref<4xi32>>
            affine.store %k, %first[0] : memref<4xi32>
            memref.store %g, %box[] : memref<memref<4xi32>>
            %second = memref.load %box[] : memref<memref<4xi32>>""",
            "affine.store %k, %second[0] : memref<4xi32>",
            "",
        ),
    ],
    ids=["store", "copy", "strided-copy", "callee", "unranked", "stored"],
)
def test_a_write_to_a_constant_stops(before, culprit, others):
    outcome = stopped(before, culprit, others=others)
    assert (outcome.status, outcome.message) == ("fault", "@g is a constant, and cannot be written to")


@pytest.mark.parametrize(
    ("before", "culprit", "words"),
    [
        (f"{WILD} vector.print %x : i32", WILD, "segmentation fault"),
        ("%null = llvm.mlir.zero : !llvm.ptr", "llvm.store %k, %null : i32, !llvm.ptr", "segmentation fault"),
        ("", "memref.dealloc %g : memref<4xi32>", "crashed"),
        ("%false = arith.constant false", 'cf.assert %false, "no"', "abort"),
        ("", "llvm.intr.trap", "trap"),
    ],
    ids=["wild", "null", "in-libc", "in-helper", "trap"],
)
def test_a_crash_names_its_op(before, culprit, words):
    outcome = stopped(before, culprit, checks=False)
    assert outcome.status == "crash" and words in outcome.message


def test_a_stack_overflow_names_its_alloca():
    culprit = "%m = memref.alloca(%large) : memref<?xi32>"
    size = "%c8 = arith.constant 8 : index\n%large = arith.shrui %huge, %c8 : index"
    before = f"{size}\n{culprit}\n%x = memref.load %m[%zero] : memref<?xi32>\nvector.print %x : i32"
    assert "stack overflow" in stopped(before, culprit).message


def test_unreachable_code_stops():
    outcome = stopped("call @never() : () -> ()", "ub.unreachable", others="func.func @never() { ub.unreachable }")
    assert outcome.status == "fault"


def test_a_division_by_zero_stops_without_checks_too():
    outcome = stopped("%none = arith.constant 0 : i32", "%q = llvm.sdiv %k, %none : i32", checks=False)
    assert (outcome.status, outcome.message) == ("fault", "integer division by zero")
