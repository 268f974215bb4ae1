from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from mlir_lsp.source import buffer
from mlir_lsp.source.buffer import TextBuffer

texts = st.text("ab\n\f\u2028😀", max_size=30)


@patch.object(buffer, "_CHUNK", 4)
@given(texts, st.lists(st.tuples(st.integers(0, 60), st.integers(0, 12), texts), max_size=5))
def test_buffer_agrees_with_a_plain_string(text, edits):
    held = TextBuffer(text)
    for start, length, new in edits:
        start, end = min(start, len(text)), min(start + length, len(text))
        assert held.slice(start, end) == text[start:end]
        held.replace(start, end, new)
        text = text[:start] + new + text[end:]
    assert (held.text, len(held)) == (text, len(text))
    assert [held.line_text(n) for n in range(held.line_count)] == text.split("\n")
    assert held.find_all("a") == [at for at, char in enumerate(text) if char == "a"]
    for offset in range(len(text) + 1):
        place = text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1
        assert held.position(offset) == place
        assert held.offset(*place) == offset
