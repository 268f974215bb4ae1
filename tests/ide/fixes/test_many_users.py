"""A fix that edits every user of a value or an alias gives up early when they are too many for its trial."""

from unittest.mock import Mock

import pytest
from support import analysed

from mlir_lsp.ide.fixes import fixes_for, trial
from mlir_lsp.verify import places

FUNCTION = "func.func @f(%m: memref<64xf32>, %n: index, %w: i64) {\n"
CAST = "%v = arith.index_cast %w : i64 to index\n"
#: The text above the users, one user, and the text below them.
CASES = {
    "result type": (
        f"{FUNCTION}%v = memref.subview %m[%n][8][1] : memref<64xf32> to memref<8xf32>\n",
        "memref.dealloc %v : memref<8xf32>\n",
        "",
    ),
    "operand type": (f"{FUNCTION}%v = arith.addi %w, %w : i32\n", "vector.print %v : i32\n", ""),
    "alias": (f"#map = affine_map<(d0) -> (d0 + %n)>\n{FUNCTION}", "affine.apply #map(%n)\n", ""),
    "hoisting": (
        f"{FUNCTION}affine.for %i = 0 to 2 {{\n%v = arith.constant 1 : i32\n%x = affine.load %m[%v] : memref<64xf32>\n",
        "vector.print %v : i32\n",
        f"}}\n{CAST}",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_users_are_edited_only_if_the_trial_has_room(monkeypatch, case):
    above, user, below = CASES[case]

    def most_edits(count):
        document = analysed(f"{above}{user * count}{below}return\n}}\n")
        diagnostic = document.diagnostics()[0]
        return max((len(fix.edits) for fix in fixes_for(document, diagnostic)), default=0)

    monkeypatch.setattr(trial, "LONGEST_ROUGH", 1_000)
    assert most_edits(20) > 20
    monkeypatch.setattr(places, "layout_of", reads := Mock(wraps=places.layout_of))
    assert most_edits(200) < 5
    assert reads.call_count < 20
