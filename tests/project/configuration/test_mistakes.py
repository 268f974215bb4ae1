"""Mistakes in mlir-lsp.toml: where they are shown, and that the JSON schema finds the same ones."""

import json
import re
import tomllib
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from mlir_lsp.cli.main import main
from mlir_lsp.dialects import bundled_registry
from mlir_lsp.project.config import FILE_NAME, KEYS, LEVELS, read_config
from mlir_lsp.project.configuration import lowerings
from mlir_lsp.project.configuration.review import review

ROOT = Path(__file__).parents[3]
SCHEMA = json.loads((files("mlir_lsp.project.configuration") / "mlir-lsp.schema.json").read_text())
GUIDE = (ROOT / "docs" / "configuration.md").read_text(encoding="utf-8")
MINE = "[lowerings.mine]\n"
WITH_LIBRARY = f'{MINE}library = "library.mlir"\n'

# «» marks what is underlined.
WRONG_SHAPE = [
    ("format = «2» # new", "knows format 1"),
    ("format = «true»", "knows format 1"),
    ("format = «1979-05-27 07:32:00.5»\n", "knows format 1"),
    ("«registered_dialect» = []", "did you mean 'registered_dialects'"),
    ("[[«other»]]\na = 1\n[[other]]\na = 2", "the keys here are format"),
    ('include_dirs = «"include"»', "list of folders"),
    ("include_dirs = «[1.5, 2]»", "list of folders"),
    ('registered_dialects = «"func"»', "must be a list"),
    ('registered_dialects = [\n  \'func\', # "]\n  «"arith.addi"»,\n]', "not a dialect's name"),
    ("registered_dialects = [«3»]", "not a dialect's name"),
    ("diagnostics = «3»", "must be a table"),
    ('diagnostics.syntax = «"loud"»', "use one of error"),
    ("lowerings = «[]»", "must be a table"),
    ("lowerings.mine = «1»", "must be a table"),
    ('[lowerings.«"Lower It"»]', "small letters"),
    (f'{MINE}summary = """\n[a] "b" # c"""\n«command» = "sh"', "unknown key 'command'"),
    (f"{MINE}summary = «1»", "must be a string"),
    (f'{MINE}dependent_dialects = «"scf"»', "must be a list"),
    ('[lowerings.mine.rename]\n«my».for = "scf.for"', 'write "my.for" in quotes'),
    (f'{MINE}rename = {{ "my.a" = "scf.if", "my.for" = «"for"» }}', "not an op's name"),
    (f'{MINE}«expand» = {{ "my.a" = "@a" }}', "needs 'library'"),
    (f'{MINE}library = «"run.sh"»', "a .mlir file"),
    (f'{WITH_LIBRARY}expand."my.a" = «"a"»', "a function's name"),
    (f'{WITH_LIBRARY}expand."my.a" = «[]»', "a function's name"),
]
WRONG_MEANING = [
    ("format = 1\nx = «= 2»\n", "not TOML"),
    ("format = 1\n«x = [»\n", "not TOML"),
    ('[diagnostics]\r\n«dominanse» = "off"\r\n', "did you mean 'dominance'"),
    ('registered_dialects = ["mine", «"airth"»]', "did you mean 'arith'"),
    ("[lowerings.«lower-affine»]", "built-in pass"),
    (f'{MINE}rename."my.for" = «"scf.fro"»', "did you mean 'scf.for'"),
    (f'{MINE}rename."my.for" = «"other.for"»', "no dialect 'other' is known"),
    (f'{MINE}rename.«"scf.fro"» = "scf.for"', "has no op"),
    (f'{MINE}library = «"../outside.mlir"»', "outside the project"),
    (f'{MINE}library = «"link.mlir"»', "outside the project"),
    (f'{MINE}library = «"\\u0000.mlir"»', "not a usable path"),
    (f'{MINE}library = «"absent.mlir"»', "there is no file"),
    (f'{MINE}library = «"broken.mlir"»', "broken.mlir:2: "),
    (f'{WITH_LIBRARY}expand."my.a" = «"@nothin"»', "did you mean '@nothing'"),
    (f'{WITH_LIBRARY}expand."my.a" = «"@declared"»', "has no body"),
    (f'{WITH_LIBRARY}rename."my.a" = "scf.if"\nexpand.«"my.a"» = "@nothing"', "cannot be expanded too"),
]
RIGHT = [
    "",
    *re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL),
    *(path.read_text() for path in sorted(ROOT.glob(f"examples/*/{FILE_NAME}"))),
]


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "library.mlir").write_text("func.func @nothing() { return }\nfunc.func private @declared()")
    (folder / "broken.mlir").write_text("\n%x = arith.addi %y, %y : i32")
    (tmp_path / "outside.mlir").write_text("")
    (folder / "link.mlir").symlink_to(tmp_path / "outside.mlir")
    return folder


def configured(project, marked):
    (project / FILE_NAME).write_bytes(re.sub("[«»]", "", marked).encode())
    return read_config(project / FILE_NAME)


@pytest.mark.parametrize(("marked", "says"), WRONG_SHAPE + WRONG_MEANING)
def test_a_mistake_is_underlined(project, marked, says):
    (found,) = review(configured(project, marked), bundled_registry())
    marked = marked.replace("\r", "")
    assert found.span == (marked.index("«"), marked.index("»") - 1)
    assert says in found.message


@pytest.mark.parametrize("text", [*RIGHT, *(marked for marked, _ in WRONG_SHAPE)])
def test_schema_and_reader_agree(project, text):
    config = configured(project, text)
    is_valid = jsonschema.Draft7Validator(SCHEMA).is_valid(tomllib.loads(config.text))
    assert is_valid == (not config.mistakes) == (text in RIGHT)


def test_schema_reader_and_guide_have_the_same_keys():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    assert tuple(SCHEMA["properties"]) == KEYS
    assert tuple(SCHEMA["definitions"]["lowering"]["properties"]) == lowerings.KEYS
    assert SCHEMA["properties"]["diagnostics"]["additionalProperties"]["enum"] == list(LEVELS)
    assert [key for key in KEYS + lowerings.KEYS if f"| `{key}` |" not in GUIDE] == []


def test_check_reports_a_mistake_once_and_in_any_format(project, capsys):
    configured(project, "\nformat = 3")
    for paths in ([FILE_NAME], ["library.mlir", "link.mlir"]):
        assert main(["check", "--format=json", *(str(project / path) for path in paths)]) == 0
        (found,) = json.loads(capsys.readouterr().out)
        assert (Path(found["file"]).name, found["line"], found["column"]) == (FILE_NAME, 2, 10)


def test_a_file_that_is_not_text_is_a_mistake(project):
    (project / FILE_NAME).write_bytes(b"\xff\xfe\x00")
    (found,) = review(read_config(project / FILE_NAME), bundled_registry())
    assert "this is not TOML" in found.message


def test_a_folder_that_cannot_be_looked_into_has_no_settings(tmp_path, capsys):
    # Too long a name fails as a lack of permission does, even for root.
    assert main(["check", str(tmp_path / ("x" * 300) / "a.mlir")]) == 1
    assert "a.mlir" in "".join(capsys.readouterr())
