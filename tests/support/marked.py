"""Sources with the cursor marked by `$0`, and expected ranges by «»."""

from mlir_lsp.source.diagnostics import Span
from support import analysed


def unmark(marked):
    """The text, the cursor's offset, and the ranges."""
    text, cursor, spans, start = "", None, [], 0
    for character in marked.replace("$0", "\0"):
        if character == "\0":
            cursor = len(text)
        elif character == "«":
            start = len(text)
        elif character == "»":
            spans.append(Span(start, len(text)))
        else:
            text += character
    return text, cursor, spans


def at_cursor(marked):
    text, cursor, _ = unmark(marked)
    return analysed(text), cursor


def edited(text, edits):
    for span, new in sorted(edits, reverse=True):
        text = text[: span.start] + new + text[span.end :]
    return text
