from support import analysed, errors

SEQUENCES = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @a() {
    transform.include @b failures(propagate) () : () -> ()
    transform.yield
  }
  transform.named_sequence @b() {
    transform.print
    transform.yield
  }
}
"""


def test_an_edit_to_a_callee_rechecks_its_callers_for_recursion():
    document = analysed(SEQUENCES)
    assert errors(document) == []
    start = SEQUENCES.index("transform.print")
    document.edit(start, start + len("transform.print"), "transform.include @a failures(propagate) () : () -> ()")
    assert ["recursion" in error.message for error in errors(document.analyse())] == [True, True]


def test_a_projects_own_ops_and_types_are_only_warned_of():
    document = analysed(
        "transform.sequence failures(propagate) {\n"
        "^entry(%h: !transform.my.handle):\n"
        '  "transform.my.consume"(%h) : (!transform.my.handle) -> ()\n'
        '  "transform.my.consume"(%h) : (!transform.my.handle) -> ()\n'
        "}\n"
    )
    assert errors(document) == []
    assert {diagnostic.code for diagnostic in document.diagnostics()} == {"unknown-extension"}
