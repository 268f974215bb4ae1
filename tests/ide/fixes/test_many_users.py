"""A fix that edits every user of a value does no work on them when they are too many for its trial."""

from unittest.mock import Mock

import pytest
from support import analysed

from mlir_lsp.ide.fixes import fixes_for, trial
from mlir_lsp.verify import places

VIEW = "%v = memref.subview %m[%n][8][1] : memref<64xf32> to memref<8xf32>"


def function(definition, use, count):
    lines = [definition, *[use] * count, "return"]
    return "func.func @f(%m: memref<64xf32>, %n: index, %w: i64) {\n" + "\n".join(lines) + "\n}\n"


@pytest.mark.parametrize(
    ("definition", "use"),
    [(VIEW, "memref.dealloc %v : memref<8xf32>"), ("%v = arith.addi %w, %w : i32", "vector.print %v : i32")],
)
def test_users_are_retyped_only_if_the_trial_has_room(monkeypatch, definition, use):
    def most_edits(count):
        document = analysed(function(definition, use, count))
        return max((len(fix.edits) for fix in fixes_for(document, document.diagnostics()[0])), default=0)

    monkeypatch.setattr(trial, "LONGEST_ROUGH", 1_000)
    assert most_edits(20) == 21
    monkeypatch.setattr(places, "layout_of", reads := Mock(wraps=places.layout_of))
    assert most_edits(200) < 5
    assert reads.call_count < 10
