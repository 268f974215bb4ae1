import pytest
from support import analysed, errors
from support.fixing import assert_valid, offered

HEAD = """func.func @f(%A: memref<?xindex>, %n: index, %w: i32, %x: f64, %t: tensor<1xf32>, %b: i1) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to 8 {
"""
TYPE = " : memref<?xindex>"


def in_loop(body, above=""):
    lines = "".join(f"    {line}\n" for line in body.replace("$", TYPE).split("; "))
    return f"{above}{HEAD}{lines}  }}\n  return\n}}\n"


BEST = {
    "sum": ("%j = arith.addi %i, %c4 : index; affine.store %n, %A[%j * 2]$", "%A[(%i + 4) * 2]"),
    "chain": (
        "%j = arith.muli %i, %n : index; %k = index.sub %j, %c4; affine.store %n, %A[%k]$",
        "%A[%i * symbol(%n) - 4]",
    ),
    "remainder of a natural": ("%j = arith.remui %i, %c4 : index; affine.store %n, %A[%j]$", "%A[%i mod 4]"),
    "sum in a set": (
        "%j = arith.addi %i, %n : index; affine.if affine_set<(d) : (d == 3)>(%j) {; }",
        "affine_set<(d0)[s0] : (d0 + s0 - 3 == 0)>(%i)[%n]",
    ),
    "counter as both bounds": (
        "affine.for %j = %i to %i {; }",
        "= affine_map<(d0) -> (d0)>(%i) to affine_map<(d0) -> (d0)>(%i)",
    ),
    "counter as a symbol": ("affine.store %n, %A[symbol(%i)]$", "%A[%i]"),
    "cast": ("%k = arith.index_cast %w : i32 to index; affine.for %j = 0 to %k {; }", "to index\n  affine.for %i"),
    "unchanged load": ("%k = memref.load %A[%c0]$; affine.for %j = 0 to %k {; }", f"[%c0]{TYPE}\n  affine.for %i"),
    "scf counter": ("scf.for %j = %i to %n step %c4 {; affine.store %n, %A[%j]$; }", "(%i) to %n step 4 {"),
    "product with a symbol": ("affine.store %n, %A[%i * %n]$", "%A[%i * symbol(%n)]"),
    "product with a constant": ("affine.store %n, %A[%c4 * %i]$", "%A[%i * 4]"),
    "product in a map": ("%j = affine.apply affine_map<(a, b) -> (a * b)>(%i, %i)", "%j = arith.muli %i, %i : index"),
    "division by a counter": ("affine.store %n, %A[%n ceildiv %i]$", "arith.ceildivsi %n, %i"),
    "expression as a bound": (
        "affine.for %j = %i + 1 to %n - 1 {; }",
        "(d0 + 1)>(%i) to affine_map<()[s0] -> (s0 - 1)",
    ),
    "min as a function": ("affine.for %j = 0 to min(%n, 8) {; }", "to min affine_map<()[s0] -> (s0, 8)>()[%n]"),
    "both swapped": ("affine.parallel (%j) = (min(0, %i)) to (max(8, %n)) {; }", "(max(0, %i)) to (min(8, %n))"),
    "missing min": ("affine.for %j = 0 to affine_map<() -> (1, 2)>() {; }", "to min affine_map"),
    "constant step": ("affine.for %j = 0 to 8 step %c4 {; }", "step 4 {"),
    "variable step": ("affine.for %j = 0 to 8 step %n {; affine.store %n, %A[%j]$; }", "memref.store %n, %A[%j]"),
    "values in a map": ("%j = affine.apply affine_map<() -> (%i + %n)>()", "<(d0)[s0] -> (d0 + s0)>(%i)[%n]"),
    "value in an attribute": ("affine.for %j = 0 to 8 {; } {unroll = %c4}", "{unroll = 4 : index}"),
    "float bound": ("affine.for %j = %w to %x {; }", "arith.index_cast %x_i64 : i64 to index\n  affine.for %i"),
    "tensor subscript": ("memref.store %n, %A[%t]$", "tensor.extract %t[%c0_1]"),
    "varying integer": ("%k = arith.index_cast %i : index to i8; affine.store %n, %A[%k]$", "memref.store %n, %A[%k_"),
}


def test_the_best_fix_and_the_validity_of_all():
    results = {name: list(offered(in_loop(body)).values()) for name, (body, _) in BEST.items()}
    assert {name: texts[:1] for name, texts in results.items() if not texts or BEST[name][1] not in texts[0]} == {}
    assert_valid(*(text for texts in results.values() for text in texts))


@pytest.mark.parametrize(
    "body",
    [
        "%k = memref.load %A[%c0]$; affine.store %i, %A[%k]$",
        "scf.if %b {; %k = arith.divsi %c4, %n : index; %v = affine.load %A[%k]$; }",
        "scf.if %b {; %f = tensor.extract %t[%n] : tensor<1xf32>; %g = arith.fptosi %f : f32 to i8; "
        "%k = arith.index_cast %g : i8 to index; %v = affine.load %A[%k]$; }",
        "%j = arith.subi %i, %c4 : index; %k = arith.divsi %j, %c4 : index; %v = affine.load %A[%k]$",
    ],
    ids=["the load is overwritten", "the division is guarded", "the extract is guarded", "rounding differs"],
)
def test_only_the_fallback_keeps_the_meaning(body):
    [title] = offered(in_loop(body))
    assert title.startswith("Use memref.")
    assert "lose sight" in title


def test_folding_removes_only_what_it_leaves_unused():
    body = "%j = arith.addi %i, %c4 : index; %k = arith.muli %j, %c4 : index; affine.store %j, %A[%k]$"
    best = next(iter(offered(in_loop(body)).values()))
    assert best == in_loop("%j = arith.addi %i, %c4 : index; affine.store %j, %A[(%i + 4) * 4]$")


def test_a_hoisted_value_is_renamed_if_its_name_is_taken_below():
    cast = "%k = arith.index_cast %w : i32 to index"
    best = next(
        iter(offered(in_loop(f"{cast}; affine.store %k, %A[%k]$; }}; affine.for %j = 0 to 2 {{; {cast}")).values())
    )
    assert "affine.store %k_1, %A[%k_1]" in best
    assert_valid(best)


def test_a_loop_takes_along_what_needs_its_counter():
    inner = "%d = affine.apply affine_map<(d) -> (d + 1)>(%j); affine.store %n, %A[%d]$; affine.store %j, %A[%i]$"
    [text] = offered(
        in_loop(f"%k = affine.load %A[%i]$; affine.for %j = 0 to %k {{; {inner}; affine.yield; }}")
    ).values()
    assert all(piece in text for piece in ("scf.for %j", "memref.store %n, %A[%d]", "affine.store %j", "scf.yield"))
    assert_valid(text)


def test_an_alias_gets_a_symbol_only_if_every_use_can_pass_it():
    alias = "#m = affine_map<(d0) -> (d0 + %n)>\n"
    [text] = offered(in_loop("%j = affine.apply #m(%i)", alias)).values()
    assert text == in_loop("%j = affine.apply #m(%i)[%n]", "#m = affine_map<(d0)[s0] -> (d0 + s0)>\n")
    elsewhere = "func.func @g(%i: index) {\n  %j = affine.apply #m(%i)\n  return\n}\n"
    assert offered(in_loop("%j = affine.apply #m(%i)", alias + elsewhere)) == {}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("scf.for %j = %c0 to %n step %c4 {; affine.store %n, %A[%j]$; }", "%j is the counter of 'scf.for'"),
        ("%j = arith.addi %i, %n : index; affine.store %n, %A[%j]$", "computed by 'arith.addi' from %i"),
        ("%k = arith.index_cast %w : i32 to index; affine.store %n, %A[%k]$", "'arith.index_cast' below the top"),
        ("%k = memref.load %A[%i]$; affine.store %n, %A[%k]$", "%k is read from memory"),
        ("affine.for %j = 0 to %x {; }", "overflow"),
        ("%m = memref.alloc() : memref<4x%n x f32>", "write '?'"),
        ("%d = arith.constant dense<%x> : tensor<2xf64>", "tensor.splat"),
    ],
)
def test_the_message_gives_the_reason(body, words):
    [error] = errors(analysed(in_loop(body)))
    assert words in error.message
