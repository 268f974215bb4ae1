import tomllib

import pytest

from mlir_lsp.project.configuration.edits import add_to_list
from mlir_lsp.source.diagnostics import apply_edits


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[a.b]\nk = []  # none", '[a.b]\nk = ["x"]  # none'),
        ("[a.b]\nk = [ 'p' ] # ]\n", "[a.b]\nk = [ 'p', \"x\" ] # ]\n"),
        ('[a.b]\nk = [\n  "p", # why\n  # "q",\n]', '[a.b]\nk = [\n  "p", # why\n  # "q",\n  "x"\n]'),
        ('[a.b]\nk = [\n\t"p" # why\n]', '[a.b]\nk = [\n\t"p", # why\n\t"x"\n]'),
        ('[a.b]\nk = [\n  "p"\n]', '[a.b]\nk = [\n  "p",\n  "x"\n]'),
        ('[a.b]\nk = [\n  "p", "q",\n]', '[a.b]\nk = [\n  "p", "q", "x",\n]'),
        ("[a.b] # mine\nj = 1", '[a.b] # mine\nj = 1\nk = ["x"]\n'),
        ("[a.b]\nj = 1\n\n# About c.\n[c]\n", '[a.b]\nj = 1\nk = ["x"]\n\n# About c.\n[c]\n'),
        ("[a.b]\nj = 1\n\n# About c.\n[a.b.c]\n", '[a.b]\nj = 1\nk = ["x"]\n\n# About c.\n[a.b.c]\n'),
        ("[a.b]\nj = '''\n#'''\n[c]\n", "[a.b]\nj = '''\n#'''\nk = [\"x\"]\n[c]\n"),
        ("[a.b.c]\nj = 1", '[a.b]\nk = ["x"]\n\n[a.b.c]\nj = 1'),
        ("[a.b.c]\n[a.b]\n", '[a.b.c]\n[a.b]\nk = ["x"]\n'),
        ("[a]\nb = { j = 1 }", '[a]\nb = { j = 1, k = ["x"]}'),
        ("[a]\nb = {}", '[a]\nb = {k = ["x"]}'),
        ("[a]\n  b.j = 1", '[a]\n  b.j = 1\nb.k = ["x"]\n'),
        ("a = { b.j = 1 }", 'a = { b.j = 1, b.k = ["x"] }'),
    ],
)
def test_a_name_is_added_and_all_else_stays(before, after):
    assert apply_edits(before, add_to_list(before, ("a", "b", "k"), ["x"])) == after
    assert tomllib.loads(after)["a"]["b"]["k"][-1] == "x"


@pytest.mark.parametrize("text", ['a.b.k = ["x"]', "a.b.k = 1", "a = 1", "a.b = 1", "", "[a", "[[a.b.k]]"])
def test_there_is_no_edit_without_a_place_or_a_need(text):
    assert add_to_list(text, ("a", "b", "k"), ["x"]) == []
