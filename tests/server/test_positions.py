import pytest
from support import analysed

from mlir_lsp.ide.semantic_tokens import lines_and_looks
from mlir_lsp.server.positions import Positions
from mlir_lsp.source.diagnostics import Span


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_many_ranges_at_once_are_those_one_by_one(encoding):
    text = "// a é 😀 b\n\n//😀\n" * 40
    positions = Positions(analysed(text), encoding)
    spans = [Span(start, min(len(text), start + start % 30)) for start in reversed(range(len(text) + 1))]
    assert positions.ranges(spans) == [*map(positions.range, spans)]


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        ("%10 = arith.constant 1 : i32 loc(#loc1)", "%23 = arith.constant 7 : i32 loc(#loc2)", True),
        ("%1 = my.op", "%10 = my.op", False),
        ("x tosa.conv2d", "x tosa.conv9d", False),
        ("tensor<0xf32>", "tensor<4xf32>", False),
    ],
)
def test_lines_share_their_tokens_only_where_no_number_tells(one, other, is_alike):
    assert len({look for _, look in lines_and_looks(f"{one}\n{other}")}) == 2 - is_alike
