"""Python 3.11.2, which Debian 12 ships, mis-runs possessive groups. So no pattern may rely on never backtracking."""

import ast
import re
from pathlib import Path

import pytest

import mlir_lsp
from mlir_lsp.syntax.cursor import TRIVIA
from mlir_lsp.syntax.recovery import looks_like_region

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\bC\+\+", re.DOTALL)
_NEVER_BACKTRACKS = re.compile(r"[*+?]\+|\{\d*,?\d*\}\+|\(\?>")


def never_backtracking(source):
    """Every string is looked at, as patterns are put together from pieces, and some only when they are needed."""
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
    texts = [(n.lineno, n.value.decode("latin-1") if isinstance(n.value, bytes) else str(n.value)) for n in nodes]
    return [(line, text) for line, text in texts if _NEVER_BACKTRACKS.search(_ESCAPE_OR_CLASS.sub("x", text))]


@pytest.mark.parametrize("pattern", ['"(?:ab)*+"', 'rb"a++"', 'f"{x}?+"', 'f"(?:{x}){{0,8}}+"', '"(?>a)"'])
def test_the_search_finds_each_spelling(pattern):
    assert never_backtracking(pattern)


def test_no_pattern_is_possessive_or_atomic():
    files = sorted(Path(mlir_lsp.__file__).parent.rglob("*.py"))
    assert len(files) > 100
    assert [(str(file), found) for file in files if (found := never_backtracking(file.read_text("utf-8")))] == []


@pytest.mark.parametrize("text", [" // x", "// a\n // x\n", "//" * 5000 + "x", "// x\n" * 5000 + "y"], ids=len)
def test_what_follows_trivia_is_never_found_inside_a_comment(text):
    assert re.match(rf"{TRIVIA}[x/ ]", text) is None


def test_a_comment_does_not_turn_a_dictionary_into_a_region():
    assert not looks_like_region("{ key // note\n = 1 }", 0)
    assert looks_like_region("{ yield // note\n %x }", 0)
