import os
from pathlib import Path

import pytest

from mlir_lsp.tablegen import preprocessor
from mlir_lsp.tablegen.reader import Reader
from mlir_lsp.tablegen.records import Dag, Place, Record, TableGenError

SAMPLES = Path(__file__).parent / "reader_samples"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "main.td").write_text(text)
        return Reader(**options).read(tmp_path / "main.td")

    return read


def evaluate(records):
    """Follow every field, as a consumer of the records would."""
    pending, seen = list(records.defs.values()), set()
    while pending:
        record = pending.pop()
        if isinstance(record, Record) and record not in seen:
            seen.add(record)
            pending += [record[name] for name in record.field_names()]


@pytest.mark.parametrize(
    ("sample", "name", "field", "expected"),
    [
        ("operators", "Numbers", "arithmetic", [6, -4, -24, -3, 3, 4, 31]),
        ("operators", "Bitsy", "patched", [1, 0, 0, 0, 1, 1, 0, 1]),
        ("operators", "Strings", "joined", "ab1applecdeundefinedName"),
        ("operators", "Lists", "mapped", [63, 93, 123]),
        ("operators", "Lookups", "present", [1, 0, 0]),
        ("statements", "Shown", "inner", 1),
        ("statements", "Named", "late", 70),
        ("statements", "Named", "both", [14, 2]),
        ("statements", "Inner", "first", 3),
        ("statements", "Five", "value", 120),
        ("statements", "HighQ_more", "owner", "Q_more"),
        ("statements", "S", "extra", 9),
        ("statements", "B7y", "first", 8),
    ],
)
def test_value(sample, name, field, expected):
    assert Reader().read(SAMPLES / f"{sample}.td").defs[name][field] == expected


def test_record_interface(read, tmp_path):
    records = read('class A { int x; }\nclass B : A;\ndef d : B { dag y = (d 1:$n); }\ndef : A;\ndump "hi";')
    record, nameless = records.derived_from("A")
    assert (record.classes, record.field_names()) == (("A", "B"), ["x", "y"])
    assert record.place == Place(str(tmp_path / "main.td"), 3, 5)
    assert (record["x"], record["y"], record.get("z", 4)) == (None, Dag(record, ((1, "n"),)), 4)
    assert (record.anonymous, nameless.anonymous) == (False, True)
    assert [note for note, _ in records.notes] == ["hi"]
    with pytest.raises(KeyError):
        record["z"]


def test_a_field_is_computed_only_when_asked_for(read):
    record = read("def d { int bad = !div(1, 0); int good = 1; }").defs["d"]
    assert record["good"] == 1
    with pytest.raises(TableGenError, match="division by zero"):
        record["bad"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def d : Nope;", "unknown class 'Nope'"),
        ("def d { int x = y; }", "'y' is not defined"),
        ("def d { let x = 1; }", "has no field 'x'"),
        ('def d { int x = "s"; }', "expected a value of type 'int'"),
        ("def d { bits<2> x = 4; }", "type 'bits<2>'"),
        ("def d; def d;", "already defined"),
        ("class A<int x>; def d : A;", "'x' of 'A' is missing"),
        ("class A<int x>; def d : A<1, 2>;", "too many arguments"),
        ("class A<int x, int y = 0>; def d : A<1, x = 2>;", "given twice"),
        ('class A<int x> { assert x, "zero"; } def d : A<0>;', "assertion failed: zero"),
        ('class A<int x> { assert x, "zero"; } def d { A a = A<0>; }', "assertion failed: zero"),
        ("class A; def d { int y = A<>.x; } class A<int n> { int x = n; }", "before its parameters"),
        ("def d { int x = [1][3]; }", "out of range"),
        ("def d { int x = !nope(1); }", "unknown operator"),
        ("def d { int x = !sub(1); }", "takes 2"),
        ("def d { list<int> x = !range(0x7fffffffffffffff); }", "too large"),
        ("foreach i = 0...99999999999 in def d # i;", "too large"),
        ("def d { int x = 99999999999999999999999; }", "64 bits"),
        ('def d { string x = "\\q"; }', "unknown escape"),
        ('def d { string x = "open; }', "not closed"),
        ("def d { int x = 1 }", "unexpected '}'"),
        ("def d {", "unexpected end of file"),
        ("/* open", "not closed"),
        ("#ifdef X", "has no #endif"),
        ("#endif", "has no #ifdef"),
        ('include "absent.td"', "cannot find the included file 'absent.td'"),
        ('include "main.td"', "included without end"),
        ("class A : A;", "inherit from itself"),
        ("def d { int x = 1; int y = x; let x = y; }", "in terms of itself"),
        ("multiclass M { defm a : M; defm b : M; } defm m : M;", "in terms of itself"),
        ("class A<int n> { int x = A<!add(n, 1)>.x; } def d : A<0>;", "endless"),
        ("class A<int n> { A next = A<!add(n, 1)>; } def d : A<0>;", "endless"),
        pytest.param("defvar x = " + "[" * 30_000 + "]" * 30_000 + ";", "too deep", id="deep nesting"),
    ],
)
def test_error(read, text, message):
    with pytest.raises(TableGenError) as caught:
        evaluate(read("\n" + text))
    assert message in caught.value.message
    assert caught.value.place.line == 2


def test_tolerant_read_keeps_the_rest(read):
    lines = [
        'include "absent.td"',
        "def a : Nope;",
        "def b { int bad = nope; int good = 1; }",
        "deff junk;",
        "def c { int x = ; }",
        "def d {",
        "def e;",
        'def f { string s = "\\q"; }',
        "def g;",
    ]
    records = read("\n".join(lines), tolerant=True)
    assert list(records.defs) == ["b", "e", "g"]
    assert sorted(error.place.line for error in records.errors) == [1, 2, 3, 4, 5, 7, 8]
    assert records.defs["b"]["good"] == 1
    with pytest.raises(TableGenError, match="'nope' is not defined"):
        records.defs["b"]["bad"]


def test_missing_main_file(tmp_path):
    with pytest.raises(TableGenError, match="cannot read"):
        Reader().read(tmp_path / "absent.td")


def test_guarded_includes_and_the_resolver(read, tmp_path):
    folder = tmp_path / "include"
    folder.mkdir()
    (folder / "a.td").write_text('#ifndef A\n#define A\ninclude "a.td"\ndef a;\n#endif\n')
    (folder / "b.td").write_text("def b;")
    records = read(
        'include "a.td"\ninclude "a.td"\ninclude "alias.td"',
        include_dirs=[folder],
        include=lambda name, includer: folder / "b.td" if name == "alias.td" else None,
    )
    assert list(records.defs) == ["a", "b"]
    assert records.files == [tmp_path / "main.td", folder / "a.td", folder / "b.td"]


def test_a_file_is_parsed_again_only_after_it_changes(tmp_path, monkeypatch):
    parsed, parse = [], preprocessor.parse
    monkeypatch.setattr(preprocessor, "parse", lambda text, path: parsed.append(path) or parse(text, path))
    path, reader = tmp_path / "main.td", Reader()
    path.write_text("def a;")
    assert list(reader.read(path).defs) == list(reader.read(path).defs) == ["a"]
    assert len(parsed) == 1
    path.write_text("def b;")
    os.utime(path, (1, 1))
    assert list(reader.read(path).defs) == ["b"]
