import pytest

from mlir_lsp.document.run_lines import run_lines
from mlir_lsp.external.opt_tool.passes import pass_flag
from mlir_lsp.external.opt_tool.process import excerpt
from mlir_lsp.source.buffer import TextBuffer


@pytest.mark.parametrize(
    ("text", "stages"),
    [
        ("RUN: a-opt %s -x \\\nRUN: --y='n=1 m=2' 2>&1 | b-opt -z | FileCheck -w %s", [["-x", "--y=n=1 m=2"], ["-z"]]),
        ("RUN: not --crash env A=1 %opt <%s -x", [["-x"]]),
        ("RUN: cat %s | a-opt -p 'm(x)'", [["--pass-pipeline=m(x)"]]),
        ("RUN: a-opt -pass-pipeline=m(f(x)) %s", [["--pass-pipeline=m(f(x))"]]),
        ("RUN: rm -rf %t && (a-opt %s -x) | FileCheck %s", [["-x"]]),
        ("RUN: %if asserts %{ a-opt %s -x %} %else %{ a-opt %s -y %}", [["-x"]]),
        ("RUN: a-opt %s -x -o %t 2> %t.err\nRUN: a-opt %t -y > %t.2\nRUN: a-opt -z < %t.2", [["-x"], ["-y"], ["-z"]]),
        ("DEFINE: %{n} = 1\nDEFINE: %{go} = a-opt %s \\\nDEFINE: -x=%{n}\nREDEFINE: %{n} = 2\nRUN: %{go}", [["-x=2"]]),
        ("RUN: build/mine %s -x", [["-x"]]),
        ("RUN: a-opt %s -x | a-translate > %t\nRUN: a-opt %t -y", []),
        ("RUN: a-opt %s -x > %t\nRUN: echo > %t\nRUN: a-opt %t -y", []),
        ("RUN: a-opt %S/other.mlir -x", []),
        ("RUN: a-translate --serialize %s | a-opt -x", []),
        ("RUN: FileCheck --check-prefix=A %s", []),
        ("RUN: a-opt %s '-x", []),
        ("".join(f"DEFINE: %{{a{n + 1}}} = %{{a{n}}}%{{a{n}}}\n" for n in range(99)) + "RUN: a-opt %s %{a99}", []),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_the_last_run_line_does_to_the_file(text, stages):
    *_, last = run_lines(TextBuffer("".join(f"// {line}\n" for line in text.split("\n"))), "mine")
    assert last.stages == stages


def test_a_switch_names_no_file():
    assert pass_flag("x=enable-runtime-library=false", ["x"]) == "--x=enable-runtime-library=false"


def test_a_crash_is_quoted_without_its_stack_dump():
    assert excerpt("Assertion `x' failed.\nPLEASE submit a bug report to\n #0 0x7f") == "Assertion `x' failed."
