import pytest
from support.marked import at_cursor

from mlir_lsp.ide.hover import hover


def shown(body):
    found = hover(*at_cursor(f"func.func @f(%n: index, %m: memref<?xindex>, %k: i32) {{\n{body}\nreturn\n}}"))
    return found.markdown


def in_loop(body):
    return shown(f"affine.for %i = 0 to 8 {{\n{body}\n}}")


def test_generic_form():
    assert '%b = "arith.cmpi"(%k, %k) <{predicate = 2 : i64}> : (i32, i32) -> i1' in shown(
        "%b = arith.cm$0pi slt, %k, %k : i32"
    )
    assert '"scf.for"(%n, %n, %gone) ({…}) : (index, index, index) -> ()' in shown(
        "scf.f$0or %i = %n to %n step %gone {\nx.op\n}"
    )
    assert "generic form" not in shown('"x.o$0p"() : () -> ()')
    assert "generic form" not in shown("x.o$0p %k")


@pytest.mark.parametrize(
    ("body", "verdict", "why"),
    [
        ("x.use %$0n", "An affine symbol", "at the top level of the enclosing `func.func`"),
        ("%$0c = arith.constant 1 : index", "An affine symbol", "a constant"),
        ("%$0s = arith.addi %n, %n : index", "An affine symbol", "`arith.addi` is pure"),
        ("x.use %$0i", "An affine dimension", "induction variable of `affine.for`"),
        ("%$0a = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)", "An affine dimension", "`%i` is no symbol"),
        ("%$0l = affine.load %m[0] : memref<?xindex>", "Neither", "read from memory"),
    ],
)
def test_affine_role(body, verdict, why):
    text = in_loop(body)
    assert f"**{verdict}" in text
    assert why in text


def test_a_loop_without_a_counter_has_no_domain():
    bounds = ", ".join(f"{side}BoundMap = affine_map<() -> (0)>" for side in ("lower", "upper"))
    properties = f"<{{{bounds}, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index}}>"
    assert "Iteration domain" not in shown(f'"affine.f$0or"() {properties} ({{ affine.yield }}) : () -> ()')


def test_no_role_is_claimed_through_an_opaque_op():
    assert "affine" not in in_loop("%u = x.op\n%$0s = arith.addi %u, %n : index")


@pytest.mark.parametrize(
    ("body", "domain", "trips"),
    [
        ("affine.f$0or %j = 1 to 10 step 4 {}", "1 <= %j < 10, step 4", "3"),
        ("affine.for %$0j = 9 to 2 {}", "9 <= %j < 2", "0"),
        ("affine.f$0or %j = 0 to %n {}", "0 <= %j < %n", "`max(0, %n)`"),
        (
            "affine.f$0or %j = affine_map<(d0) -> (d0)>(%i) to affine_map<(d0) -> (d0 + 4)>(%i) {}",
            "%i <= %j < %i + 4",
            "4",
        ),
        ("affine.par$0allel (%a, %b) = (0, 0) to (3, 5) {}", "0 <= %a < 3\n0 <= %b < 5", "15 (3 x 5)"),
        ("scf.for$0all (%a) in (6) {}", "0 <= %a < 6", "6"),
        ("%c = arith.constant 2 : index\nscf.f$0or %j = %c to %n step %c {}", "2 <= %j < %n, step 2", None),
        (
            "affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%i) {} else {\naffine.f$0or %j = 0 to 2 {}\n}",
            "not (%i - 2 >= 0)\n0 <= %j < 2",
            "2",
        ),
    ],
)
def test_loops(body, domain, trips):
    text = in_loop(body)
    assert f"mlir\n0 <= %i < 8\n{domain}\n```" in text
    assert f"Trip count: {trips or '`max(0, (%n - 2) ceildiv 2)`'}." in text


@pytest.mark.parametrize(
    ("type_", "facts"),
    [
        ("memref<32x64xf32>", "Size: 2,048 elements, 8,192 bytes (8 KiB). Strides `[64, 1]`, offset 0, contiguous."),
        ("memref<?x4xi8, strided<[8, 1], offset: ?>>", "? x 4 elements of 1 byte. Strides `[8, 1]`, offset ?."),
        ("memref<4xi24, affine_map<(d0) -> (d0 mod 2)>>", "Size: 4 elements. Its layout is not known to be strided."),
    ],
)
def test_memrefs(type_, facts):
    assert shown(f'%$0a = "x.op"() : () -> {type_}').endswith(facts)
    assert shown(f'%a = "x.op"() : () -> m$0{type_[1:]}').endswith(facts)
    assert hover(*at_cursor(f"!$0t = {type_}")).markdown.endswith(facts)
