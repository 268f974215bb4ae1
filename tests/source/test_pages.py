"""Each code has a page in mlir_lsp/pages, whose examples do what it says, here and in MLIR."""

import re
import runpy
from pathlib import Path

import pytest
from support import analysed, mlir_reads

from mlir_lsp.cli.main import main
from mlir_lsp.document.expectations import as_shown
from mlir_lsp.document.linting import lint
from mlir_lsp.source.codes import CODES, PAGES, page_path
from mlir_lsp.source.diagnostics import Severity

PAGE = re.compile(
    r"# (?P<code>\S+)\n\n(?P<summary>[^\n]+)\n\n(?P<rule>.+?)\n\n"
    r"## Wrong\n\n(?P<wrong>```.+?```)\n\n## Right\n\n(?P<right>```.+?```)\n",
    re.DOTALL,
)
COMMAND = re.compile(r"// \$ mlir-lsp (.*)")
MLIR = "example.mlir"
FILES = {"mlir": MLIR, "tablegen": "Ops.td"}
OUR_LIMITS = {"too-deep", "too-large"}
#: Its example needs a dialect written in C++.
WITH_PAGES = [code for code in CODES if page_path(code).exists() and code != "opt-tool"]


def examples(code):
    page = PAGE.fullmatch(page_path(code).read_text(encoding="utf-8"))
    assert page, "a page has a title, the summary, the rule, and the sections Wrong and Right"
    assert (page["code"], page["summary"]) == (code, CODES[code].summary)
    both = [re.sub(r"(.*) // (\d+) times\n", lambda m: f"{m[1]}\n" * int(m[2]), page[n]) for n in ("wrong", "right")]
    return [{FILES[kind]: text for kind, text in re.findall(r"(?s)```(\w+)\n(.*?)```", blocks)} for blocks in both]


def test_the_pages_are_those_of_the_codes():
    assert sorted(path.stem for path in PAGES.iterdir()) == sorted(CODES)


@pytest.mark.parametrize("code", WITH_PAGES)
def test_only_the_wrong_example_gets_the_code(code, tmp_path, capsys, monkeypatch):
    def codes_for(files, folder):
        if command := COMMAND.match(files[MLIR]):
            folder.mkdir()
            monkeypatch.chdir(folder)
            settings = "".join(re.findall(r"// mlir-lsp\.toml: (.*\n)", files[MLIR]))
            for name, text in {"mlir-lsp.toml": settings, **files}.items():
                (folder / name).write_text(text)
            status = main([*command[1].split(), str(folder / MLIR)])
            return set(re.findall(r"(?:error|warning)\[([\w-]+)\]", "".join(capsys.readouterr()))) or status
        document = analysed(files[MLIR])
        found = [*as_shown(document, document.diagnostics()), *lint(document)]
        return {d.code for d in found if d.severity <= Severity.WARNING or d.code == code}

    wrong, right = examples(code)
    if code == "too-large":
        monkeypatch.setattr("mlir_lsp.document.document.MAX_SIZE", len(right[MLIR]))
    assert codes_for(wrong, tmp_path / "wrong") == {code}
    assert not codes_for(right, tmp_path / "right")


def test_mlir_rejects_just_the_wrong_examples_of_errors():
    texts = {code: [files[MLIR] for files in examples(code)] for code in WITH_PAGES}
    verdicts = iter(mlir_reads([text for pair in texts.values() for text in pair]))
    for code, (wrong, _) in texts.items():
        is_invalid = CODES[code].severity is Severity.ERROR and code not in OUR_LIMITS and not COMMAND.match(wrong)
        assert (code, next(verdicts) is None, next(verdicts) is None) == (code, is_invalid, False)


def test_the_reference_is_current():
    tool = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "generate_diagnostics.py"))
    assert tool["TARGET"].read_text(encoding="utf-8") == tool["reference"](), "run tools/generate_diagnostics.py"


def test_explain(capsys):
    assert main(["explain", "dominance"]) == 0
    assert capsys.readouterr().out == page_path("dominance").read_text(encoding="utf-8")
    assert main(["explain"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == len(CODES)
    assert main(["explain", "dominanse"]) == 2
    assert "did you mean 'dominance'?" in capsys.readouterr().err
