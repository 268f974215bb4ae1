from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import analysed, mlir_rejects

from mlir_lsp.cli.main import main
from mlir_lsp.document.part import Part
from mlir_lsp.ide.formatting import format_edits

F = "func.func private @f()\n"
CALL = "func.func @g() {\n  call @f() : () -> ()\n  return\n}\n"
SPLIT, PLAIN = "// RUN: mlir-opt %s -split-input-file\n", "// RUN: mlir-opt %s | FileCheck %s\n"
EQUALS = "// RUN: mlir-opt %s --split-input-file=\"==\"'==='\n"


def codes(text):
    return [diagnostic.code for diagnostic in analysed(text).diagnostics()]


@pytest.mark.parametrize(
    "between",
    [
        *(
            "// -----\n",
            "  // -----  \n",
            "// ----- // title\n",
            "// -----// IR Dump //----- //\n",
            "// CHECK: // -----\n",
        ),
        *(
            "// ----\n",
            "// -----0\n",
            "//-----\n",
            "// --------\n",
            "// ----- title\n",
            "// ----- ",
            "#a = 1 // -----\n",
        ),
    ],
)
def test_a_file_that_asks_is_split_where_mlir_splits_it(between):
    text = SPLIT + F + between + F
    assert bool(codes(text)) == mlir_rejects(text, "--split-input-file")


@pytest.mark.parametrize(
    "text",
    [
        F + "// -----\n" + CALL,
        CALL + "// -----// IR Dump After X //----- //\n" + F,
        F + CALL.replace("  return", "  // -----\n  return"),
        "module {\n" + F + "// -----\n" + CALL + "}\n",
        "!t = i32\n// -----\nfunc.func private @f(!t)\n",
        "func.func private @f() loc(#l)\n// -----\n#l = loc(unknown)\n",
        "%a = arith.constant 1 : i8\n// -----\n%b = arith.addi %a, %a : i8\n",
        "func.func private @f(i32,\n// -----\ni32)\n",
        "func.func @f()\n// -----\n{ return }\n",
        "%a =\n// -----\narith.constant 1 : i8\n",
    ],
)
def test_parts_that_need_each_other_are_one_module_unless_a_split_is_asked_for(text):
    assert codes(text) == codes(PLAIN + text) == []
    assert codes(SPLIT + text)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("", []),
        (PLAIN, ["redefined-symbol"]),
        ("// RUN: my_opt %s\n", ["redefined-symbol"]),
        ("// RUN: mlir-opt.exe %s\n", ["redefined-symbol"]),
        ("// RUN: toy-opt %s \\\n// RUN:   --split-input-file\n", []),
        ("// RUN: cat %s | mlir-opt --split-input-file\n", []),
        ("// DEFINE: %{flags} = -split-input-file\n// RUN: mlir-opt %s %{flags}\n", []),
        ("// RUN: mlir-opt %flags %s\n", []),
        (EQUALS, ["redefined-symbol"]),
        ("// DEFINE: %{unused} = -split-input-file\n" + PLAIN, ["redefined-symbol"]),
        ("// RUN: mlir-opt %s 'unclosed\n", []),
    ],
)
def test_a_file_that_is_valid_only_in_parts(run, expected):
    assert codes(run + F + "// -----\n" + F) == expected


def test_run_lines_are_read_only_up_to_a_limit(monkeypatch):
    monkeypatch.setattr("mlir_lsp.document.run_lines._LONGEST_SCRIPT", 100)
    assert analysed(PLAIN + SPLIT).splitting.marker == "// -----"
    assert analysed(PLAIN * 9 + SPLIT).splitting.marker == ""


def test_a_split_of_other_text_is_not_forced_on_this_file():
    assert codes("// RUN: mlir-opt %s | mlir-opt -split-input-file\n" + F + "// -----\n" + CALL) == []


def test_a_mistake_in_a_whole_file_is_its_only_error():
    text = F + CALL.replace("  return", "  // -----\n  %a = arith.addi %b, %b : i8\n  return")
    assert codes(text) == ["undefined-value"]


def test_a_part_of_a_file_that_cannot_be_whole_still_lacks_what_another_has():
    assert codes(f"{F}// -----\n{F}// -----\n{CALL}") == ["undefined-symbol"]


@pytest.mark.parametrize(
    "text", [f"{EQUALS}{F}=====\n{F}", f"{SPLIT}{F[:-1]} // -----\n{F}", f"{SPLIT}{F}// ----- {F}"]
)
def test_unusual_markers_are_valid_and_stay_as_written(text):
    assert (codes(text), format_edits(analysed(text))) == ([], [])


@pytest.mark.parametrize("marker", ["// =====", "; ---"])
def test_opt_takes_a_marker(marker, tmp_path, capsys):
    (path := tmp_path / "in.mlir").write_text(f"{F}{marker}\n{F}")
    assert main(["opt", f"-split-input-file={marker}", str(path)]) == 0
    assert ["@f" in part for part in capsys.readouterr().out.split("// -----\n")] == [True, True]
    assert main(["opt", "-split-input-file", str(path)]) == 1


PIECES = [F, CALL, SPLIT, PLAIN, EQUALS, "// -----\n", "// -----", "=====", "module {\n", "}\n", *"\n 0-=", "//", ""]


def state(document):
    return [(part.start, part.buffer.text, part.is_mlir) for part in document.parts], document.diagnostics()


@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_editing_markers_and_run_lines_gives_what_a_fresh_parse_gives(rng):
    text = rng.choice(["", SPLIT, EQUALS]) + "".join(rng.choices(PIECES[:2] + PIECES[5:], k=8))
    document = analysed(text)
    for _ in range(8):
        for _ in range(rng.choice([1, 1, 2])):
            start = rng.choice([rng.randint(0, len(text)), *(min(part.start, len(text)) for part in document.parts)])
            end, new = min(len(text), start + rng.choice([0, 0, 1, 9])), rng.choice(PIECES)
            document.edit(start, end, new)
            text = text[:start] + new + text[end:]
        assert state(document.analyse()) == state(analysed(text))


@pytest.mark.parametrize("run", ["", SPLIT, PLAIN])
def test_a_keystroke_that_moves_no_cut_parses_no_part_afresh(run):
    document = analysed(f"{run}{F}// ----- // title\n{CALL}")
    with patch.object(Part, "build", side_effect=AssertionError):
        for word in ("title", "return", "%s"):
            at = document.buffer.text.rfind(word) + len(word)
            document.edit(at, at, " ")
            document.analyse()
