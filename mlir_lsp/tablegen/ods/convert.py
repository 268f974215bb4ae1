"""Gathers the ops, types, attributes and enums in some records into plain data, a dialect at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import cleandoc

from mlir_lsp.tablegen.ods.cpp_names import Names, dialect_name, mlir_name, namespace_of
from mlir_lsp.tablegen.ods.fields import compact, flag, text
from mlir_lsp.tablegen.ods.formats import FormatError, parse_format
from mlir_lsp.tablegen.ods.losses import check_variables, require_whole
from mlir_lsp.tablegen.ods.ops import convert_op
from mlir_lsp.tablegen.ods.parametrics import convert_parametric
from mlir_lsp.tablegen.ods.tables import Data, Tables
from mlir_lsp.tablegen.ods.traits import IMPLICIT_TERMINATOR, terminator_class
from mlir_lsp.tablegen.records import Place, Record, Records, TableGenError

_SECTIONS: dict[str, tuple[str, Callable[[Record, Tables], Data]]] = {
    "ops": ("Op", convert_op),
    "types": ("TypeDef", convert_parametric),
    "attributes": ("AttrDef", convert_parametric),
}


@dataclass
class Conversion:
    #: By name, ready for `schema.loading.load_dialect` or for `json.dumps`.
    dialects: dict[str, Data] = field(default_factory=dict)
    #: Definitions that were kept without their format, and why.
    problems: list[tuple[Place, str]] = field(default_factory=list)
    #: Definitions of which only the name was kept, and why.
    losses: list[tuple[Place, str]] = field(default_factory=list)
    #: Those of which not even that is known.
    nameless: list[Record] = field(default_factory=list)
    #: The ops' names, by qualified C++ class.
    op_classes: dict[str, str] = field(default_factory=dict)
    #: By op: the class of an implicit terminator that the sources do not define, and the namespace it is named from.
    missing_terminators: dict[str, tuple[str, str]] = field(default_factory=dict)


def convert(
    sources: Sequence[Records],
    *,
    keep_prose: bool = False,
    wanted: Callable[[str], bool] = lambda _name: True,
    keeps: Callable[[Record], bool] = lambda _record: True,
) -> Conversion:
    """Converts each wanted dialect. A dialect may be spread over the sources; the first definition of a name wins."""
    names = Names(sources)
    found: dict[tuple[str, str], dict[str, Record]] = {}
    dialects: dict[str, Record] = {}
    conversion = Conversion(op_classes=names.ops)
    for records in sources:
        for dialect in records.derived_from("Dialect"):
            with suppress(TableGenError):
                dialects.setdefault(text(dialect, "name"), dialect)
        for section, (class_name, _) in _SECTIONS.items():
            for record in filter(keeps, records.derived_from(class_name)):
                try:
                    found.setdefault((dialect_name(record), section), {}).setdefault(mlir_name(record), record)
                except TableGenError:
                    conversion.nameless.append(record)
    for name in filter(wanted, sorted(dialects)):
        definitions = {section: found.get((name, section), {}) for section in _SECTIONS}
        tables = Tables(names, namespace_of(dialects[name]))
        converter = _DialectConverter(dialects[name], tables, keep_prose, conversion)
        conversion.dialects[name] = converter.dialect(definitions)
    return conversion


@dataclass
class _DialectConverter:
    record: Record
    tables: Tables
    keep_prose: bool
    conversion: Conversion

    def dialect(self, definitions: dict[str, dict[str, Record]]) -> Data:
        sections: Data = {section: self._section(section, records) for section, records in definitions.items()}
        scope = self.tables.scope
        for name, enum in scope.names.enums.items():
            if scope.namespace != "mlir" and name.startswith(f"{scope.namespace}::"):
                with suppress(TableGenError):
                    self.tables.enum(enum)
        return compact(
            name=text(self.record, "name"),
            has_cpp_types=self._parsed_by_cpp("Type", definitions["types"]),
            has_cpp_attributes=self._parsed_by_cpp("Attribute", definitions["attributes"]),
            **sections,
            **{section: dict(sorted(table.items())) for section, table in self.tables.data.items()},
        )

    def _parsed_by_cpp(self, kind: str, definitions: dict[str, Record]) -> bool:
        """Whether names other than those of the definitions may parse."""
        if not flag(self.record, f"useDefault{kind}PrinterParser"):
            return bool(definitions) or f"parse{kind}" in text(self.record, "extraClassDeclaration")
        # The switch only declares the hook. With nothing to generate it from, it is written by hand.
        return not definitions or "" in definitions

    def _section(self, section: str, records: dict[str, Record]) -> dict[str, Data]:
        entries = {}
        for name in sorted(filter(None, records)):
            record = records[name]
            try:
                require_whole(record)
                entries[name] = _SECTIONS[section][1](record, self.tables) | self._syntax(record) | self._notes(record)
                if IMPLICIT_TERMINATOR in entries[name].get("traits", ()):
                    self.conversion.missing_terminators[name] = terminator_class(record), namespace_of(record)
            except (TableGenError, FormatError) as error:
                self.conversion.losses.append((record.place, f"{name}: {error}"))
                entries[name] = {"has_cpp_syntax": True} | self._notes(record)
                if section == "ops":
                    entries[name]["known"] = False
        return entries

    def _syntax(self, record: Record) -> Data:
        try:
            tree = parse_format(text(record, "assemblyFormat"))
            check_variables(record, tree)
        except FormatError as error:
            self.conversion.problems.append((record.place, f"{mlir_name(record)}: {error}"))
            return {"has_cpp_syntax": True}
        return {"format": tree} if tree else compact(has_cpp_syntax=flag(record, "hasCustomAssemblyFormat"))

    def _notes(self, record: Record) -> Data:
        notes: Data = {"origin": [record.place.path, record.place.line]}
        if self.keep_prose:
            for key in ("summary", "description"):
                with suppress(TableGenError):
                    notes |= compact(**{key: cleandoc(text(record, key)).strip()})
        return notes
