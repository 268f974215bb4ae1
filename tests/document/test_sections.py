from support import analysed, errors

from mlir_lsp.ide.formatting import format_edits

MLIR = "func.func private @f()\n"
FILES = f"//--- a.c\n#include <a.h>\n    void f(int  a);\n//--- b.mlir\n{MLIR}//--- c.mlir\n{MLIR}"
RUN = "// RUN: split-file %s %t\n"


def test_only_the_mlir_files_of_a_test_that_is_several_count():
    document = analysed(RUN + FILES)
    assert (errors(document), format_edits(document)) == ([], [])
    assert [found.code for found in errors(analysed(RUN + FILES + MLIR))] == ["redefined-symbol"]


def test_the_lines_are_plain_comments_without_that_run_line():
    document = analysed(FILES)
    assert "redefined-symbol" in [found.code for found in errors(document)]
    document.edit(0, 0, RUN)
    assert not errors(document.analyse())
    document.edit(10, 11, "")
    assert errors(document.analyse())
