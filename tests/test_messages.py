"""No code looks into the text of our own messages, so any message can be reworded."""

import ast
import re
from pathlib import Path

import pytest

import mlir_lsp

ROOT = Path(mlir_lsp.__file__).parent
MESSAGE = re.compile(r"\.message$|^str\((error|problem)\)$")
SEARCHES = {"search", "match", "fullmatch", "findall", "finditer", "sub"}
STRING_METHODS = {name for name in dir(str) if not name.startswith("_")} - {"encode", "format", "join"}
#: The files that may, and why.
ALLOWED = {
    "execution/jit.py": "LLVM's message",
    "ide/expecting.py": "quotes the start of a message, whatever it is, in an `expected-error`",
    "ide/opt_tool/opinion.py": "the opt tool's message",
    "project/config.py": "tomllib's message",
}


def inspected(node):
    """The expressions that this node compares, slices or searches."""
    match node:
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.Subscript(value):
            return [value]
        case ast.Call(ast.Attribute(value, method), arguments):
            return [value] * (method in STRING_METHODS) + arguments * (method in SEARCHES)
        # A private function of one argument may be a compiled pattern's method.
        case ast.Call(ast.Name(name), [only]) if name.startswith("_"):
            return [only]
    return []


def lines_that_inspect(source):
    nodes = [each for node in ast.walk(ast.parse(source)) for each in inspected(node)]
    return [node.lineno for node in nodes if MESSAGE.search(ast.unparse(node))]


@pytest.mark.parametrize(
    "source",
    [
        '"x" in problem.message',
        'error.message.replace("a", "b")',
        're.search("x", problem.message)',
        "_matcher(problem.message)",
        "str(error)[1:]",
    ],
)
def test_an_inspection_is_found(source):
    assert lines_that_inspect(source) == [1]


def test_no_code_inspects_a_message():
    sources = {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in ROOT.rglob("*.py")}
    suspects = {name: text for name, text in sources.items() if re.search(r"\.message\b|str\((error|problem)\)", text)}
    found = {name: lines_that_inspect(text) for name, text in suspects.items() if name not in ALLOWED}
    assert {name: lines for name, lines in found.items() if lines} == {}
