"""Before-and-after tests of quick fixes."""

from mlir_lsp.ide.fixes import fixes_for
from mlir_lsp.ide.fixes.batch import fix_in_rounds
from mlir_lsp.source.diagnostics import apply_edits
from support import analysed, errors, mlir_reads


def offered(text, code=None):
    """The text after each fix for the first diagnostic (of that code), by the fix's title."""
    document = analysed(text)
    diagnostic = next(d for d in document.diagnostics() if code in (None, d.code))
    return {fix.title: apply_edits(text, fix.edits) for fix in fixes_for(document, diagnostic)}


def fixed_safely(text):
    """As `check --fix` leaves it."""
    for edits, _ in fix_in_rounds(analysed(text)):
        text = apply_edits(text, edits)
    return text


def assert_valid(*texts):
    """To us and to mlir-opt."""
    assert [d.message for text in texts for d in errors(analysed(text))] == []
    assert [text for text, read in zip(texts, mlir_reads(texts), strict=True) if read is None] == []
