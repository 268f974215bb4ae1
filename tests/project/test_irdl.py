import pytest
from support import mlir_rejects
from support.own_dialects import codes, codes_in_editor, findings, write

PAIRS = """\
irdl.dialect @pairs {
  irdl.type @pair {
    %0 = irdl.is f32
    %1 = irdl.base "!builtin.integer"
    %2 = irdl.any_of(%0, %1)
    irdl.parameters(item: %2)
  }
  irdl.operation @first {
    %0 = irdl.any
    %1 = irdl.parametric @pairs::@pair<%0>
    irdl.operands(whole: %1)
    irdl.results(part: %0)
  }
  irdl.operation @many {
    %0 = irdl.is index
    %1 = irdl.base "#builtin.string"
    irdl.operands(items: variadic %0)
    irdl.attributes {"label" = %1}
  }
}
"""
CASES = {
    '%0 = "pairs.first"(%p) : (!pairs.pair<f32>) -> f32': [],
    '%0 = "pairs.first"(%p) : (!pairs.pair<f32>) -> i8': ["type-relation"],
    '%0 = "pairs.first"(%i) : (index) -> f32': ["operand-type"],
    '"pairs.many"(%i, %i) {label = "a"} : (index, index) -> ()': [],
    '"pairs.many"() {label = 1} : () -> ()': ["attribute-constraint"],
    '"pairs.many"() : () -> ()': ["missing-attribute"],
    '"pairs.last"() : () -> ()': ["unknown-op"],
    "%0 = ub.poison : !pairs.pair<i7>": [],
    "%0 = ub.poison : !pairs.pair<f64>": ["invalid-type"],
}


def program(body):
    return f"func.func @f(%p: !pairs.pair<f32>, %i: index) {{\n  {body}\n  return\n}}\n"


@pytest.mark.parametrize("name", ["pairs.irdl", "pairs.irdl.mlir", "dialects/pairs.mlir"])
def test_irdl_defines_a_dialect(folder, name):
    write(folder, {name: PAIRS})
    assert {body: codes(folder, program(body)) for body in CASES} == CASES


def test_mlir_agrees(folder):
    write(folder, {"pairs.irdl": PAIRS})
    for body, expected in CASES.items():
        assert mlir_rejects(program(body), f"--irdl-file={folder}/pairs.irdl") == bool(expected), body


def test_broken_irdl_is_reported_and_the_last_good_stays_in_the_editor(folder):
    write(folder, {"pairs.irdl": PAIRS})
    assert findings(folder) == []
    write(folder, {"pairs.irdl": PAIRS.replace("item: %2", "item: %nine")})
    assert codes_in_editor(folder, program('"pairs.last"() : () -> ()')) == ["unknown-extension"]
    assert codes_in_editor(folder, program('"pairs.many"() : () -> ()')) == ["missing-attribute"]
    assert findings(folder) == [("pairs.irdl", 6, "undefined-value")]
    assert codes(folder, program('"pairs.many"() : () -> ()')) == ["unknown-dialect"]


def test_irdl_is_split_at_markers_unless_it_is_one_module(folder):
    banner = PAIRS.replace("  irdl.operation @many", "  // -----\n  irdl.operation @many")
    for text in (banner, f"{PAIRS}// -----\n{PAIRS}", f"\ufeff{PAIRS}".replace("\n", "\r\n")):
        write(folder, {"pairs.irdl": text})
        assert findings(folder) == []
        assert codes(folder, program('"pairs.many"() : () -> ()')) == ["missing-attribute"]
    write(folder, {"pairs.irdl": f"{PAIRS}// -----\n{PAIRS.replace('item: %2', 'item: %nine')}"})
    assert findings(folder) == [("pairs.irdl", 27, "undefined-value")]


def test_the_dialect_of_a_test_does_not_forbid_other_ops(folder):
    write(folder, {"pairs.irdl.mlir": f"// RUN: mlir-opt %s\n{PAIRS}"})
    assert codes(folder, program('"pairs.last"() : () -> ()')) == ["unknown-extension"]
    assert codes(folder, program('"pairs.many"() : () -> ()')) == ["missing-attribute"]
