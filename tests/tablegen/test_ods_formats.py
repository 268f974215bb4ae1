import pytest

from mlir_lsp.tablegen.ods.formats import FormatError, parse_format

A, B = ["var", "a"], ["var", "b"]


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("$a `,` `` ` ` `\\n`", [A, *(["literal", text] for text in (",", "", " ", "\n"))]),
        ("attr-dict-with-keyword attr-dict", [["attr-dict-with-keyword"], ["attr-dict"]]),
        ("qualified(type($a))", [["qualified", ["type", A]]]),
        ("functional-type(operands, $b)", [["functional-type", ["operands"], B]]),
        ('custom<List>(ref($a), "{}")', [["custom", "List", [["ref", A], ["code", "{}"]]]]),
        ("(`x` $a^)?", [["optional", [["literal", "x"], A], [], 1]]),
        ("(`x`) : ($a $b^)?", [["optional", [["literal", "x"]], [A, B], -2]]),
        ("oilist(`x` $a | `y`)", [["oilist", [[["literal", "x"], A], [["literal", "y"]]]]]),
        ("struct(params)", [["struct", [["params"]]]]),
    ],
)
def test_trees(text, tree):
    assert parse_format(text) == tree


@pytest.mark.parametrize(
    ("text", "says"),
    [("($a)?", "one anchor"), ("$a^", "optional group"), ("oilist($a)", "literal"), ("$a nonsense", "nonsense")],
)
def test_errors_name_the_cause(text, says):
    with pytest.raises(FormatError, match=says):
        parse_format(text)
