"""Reads a project's `.td` files, and judges how far what they gave can be trusted."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from mlir_lsp.ir.graphs import reachable
from mlir_lsp.project.includes import Includes
from mlir_lsp.project.listing import read_text
from mlir_lsp.project.snapshot import Finding, Inputs, Piece, Unit
from mlir_lsp.tablegen import prelude
from mlir_lsp.tablegen.instances import Leniency
from mlir_lsp.tablegen.ods.convert import Conversion, convert
from mlir_lsp.tablegen.ods.fields import flag, text
from mlir_lsp.tablegen.reader import Reader
from mlir_lsp.tablegen.records import (
    UNDEFINED,
    ExhaustedError,
    MalformedError,
    MissingFileError,
    Place,
    Record,
    Records,
    TableGenError,
    UndefinedError,
)

#: A limit on evaluation, about three times what MLIR's largest dialect takes.
_MOST_STEPS = 300_000
_included = re.compile(r'^\s*include\s*"([^"\n]+)"', re.MULTILINE).findall
_defines = re.compile(r"^\s*defm?\s", re.MULTILINE).search
#: Passes are described in TableGen too, and have no part in any dialect.
_includes_ods = re.compile(r'include\s*"mlir/(?!Pass/)').search
_is_test = re.compile(r"^// RUN:", re.MULTILINE).search
_SECTIONS = ("ops", "types", "attributes")


class OdsReader:
    def __init__(self, root: Path, inputs: Inputs) -> None:
        self._root = root
        self._files = inputs.sources.tablegen
        stated, installed = ([*map(Path, folders)] for folders in inputs[1:])
        self._includes = Includes(root, stated, installed, self._files)
        self.absent = self._includes.absent
        #: The files that count as main files only because they did in the last scan.
        self.kept: set[str] = set()
        self._find = cache(self._includes.find)
        self._is_upstream = cache(self._includes.is_upstream)
        leniency = Leniency(lambda place: Path(place.path).parent == prelude.FOLDER, _MOST_STEPS)
        self._reader = Reader(include=self._find, tolerant=True, leniency=leniency)

    def main_files(self, earlier: Container[str] = ()) -> list[str]:
        """Returns the files that build on MLIR and that no other includes. An included file may make no sense alone.

        A file that was a main file `earlier` stays one, as a typing mistake may hide its includes.
        """
        text_of = cache(read_text)

        @cache
        def includes_of(path: str) -> set[str]:
            places = (self._find(name, Path(path)) for name in _included(text_of(path)))
            return {str(place) for place in places if place and not self._is_upstream(str(place))}

        reached = {path: reachable([path], includes_of) for path in self._files if not _is_test(text_of(path))}
        covered: set[str] = set()
        found = []
        for path in sorted(reached, key=lambda path: -len(reached[path])):
            texts = [*map(text_of, reached[path])]
            is_ods = any(map(_includes_ods, texts)) and any(map(_defines, texts))
            if path not in covered and (is_ods or path in earlier):
                found.append(path)
                self.kept.update([] if is_ods else [path])
                covered |= reached[path]
        return sorted(found)

    def read(self, path: str) -> Unit:
        files = [Path(path)]
        try:
            records = self._reader.read(files[0])
            files = records.files
            errors = [*records.errors, *self._faulty_values(records)]
            conversion = convert([records], keep_prose=True, keeps=self._is_own)
        except ExhaustedError as error:
            stamps = dict.fromkeys([*map(str, files), error.place.path])
            return Unit(findings=[self._finding(error.place, path, error.message)], last_good=[], stamps=stamps)
        missing = [error for error in errors if isinstance(error, MissingFileError)]
        is_exact = prelude.MAIN not in files and not missing
        # Once something is undefined, other errors may only follow from that.
        is_sure = is_exact and not any(isinstance(error, UndefinedError) for error in errors)
        broken = [error for error in errors if is_sure or isinstance(error, MalformedError)]
        doubts = [e for e in errors if isinstance(e, UndefinedError if is_exact else MissingFileError)]
        findings = [self._finding(error.place, path, error.message) for error in broken]
        findings += [self._finding(place, path, message) for place, message in conversion.problems if is_exact]
        # The project's build may generate a file that is missing.
        lacks_own_file = any(not error.included.startswith("mlir/") for error in missing)
        lost = set(_SECTIONS if broken or lacks_own_file or conversion.nameless or records.dropped else ())
        lost.update(self._lost_sections(records))
        unit = Unit(stamps=dict.fromkeys(map(str, files)), findings=findings, is_waiting=not is_exact)
        unit["pieces"] = list(self._pieces(records, conversion, lost))
        if unit["pieces"]:
            findings += [self._finding(error.place, path, error.message, "partial-definition") for error in doubts]
        if lost:
            unit["last_good"] = []
        unit["op_classes"] = conversion.op_classes
        unit["missing_terminators"] = conversion.missing_terminators
        unit["is_broken"] = bool(broken)
        return unit

    def _is_own(self, record: Record) -> bool:
        return not self._is_upstream(record.place.path)

    def _faulty_values(self, records: Records) -> Iterator[TableGenError]:
        """Yields the first error in each record's fields. They are computed on demand, so each must be asked for."""
        for record in filter(self._is_own, list(records.defs.values())):
            for name in record.field_names():
                try:
                    record[name]
                except TableGenError as error:
                    yield error
                    break

    def _lost_sections(self, records: Records) -> Iterator[str]:
        """Yields the sections that may lack a definition altogether, so that an unknown name there is no error."""
        for record in filter(self._is_own, records.derived_from(UNDEFINED)):
            if not record.is_a("Op") and any(name.endswith("Op") for name in (record.name, *record.classes)):
                yield "ops"
            elif any(name.endswith(("Def", "Attr", "Type")) for name in record.classes):
                yield from ("types", "attributes")

    def _pieces(self, records: Records, conversion: Conversion, lost: set[str]) -> Iterator[Piece]:
        for record in records.derived_from("Dialect"):
            with suppress(TableGenError):
                name = text(record, "name")
                home = record.place.path
                data = conversion.dialects.get(name, {})
                if name in ("", "builtin") or not (self._is_own(record) or any(map(data.get, _SECTIONS))):
                    continue
                is_extensible = flag(record, "isExtensible")
                for section in _SECTIONS[1:]:
                    # Each piece speaks only for the definitions that it has.
                    by_hand = bool(data.get(section) and data.get(f"has_cpp_{section}"))
                    data[f"has_cpp_{section}"] = by_hand or is_extensible or section in lost
                is_open = is_extensible or "ops" in lost or not Path(home).is_relative_to(self._root)
                yield Piece(name=name, home=home, cpp_class=record.name.replace("_", ""), is_open=is_open, data=data)

    def _finding(self, place: Place, main: str, message: str, code: str = "invalid-definition") -> Finding:
        if self._is_upstream(place.path):
            return Finding(main, 1, 1, code, f"{message} (in {place.path}, line {place.line})")
        return Finding(place.path, place.line, place.column, code, message)
