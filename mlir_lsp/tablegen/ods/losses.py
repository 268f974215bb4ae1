"""Tells whether a definition rests on something undefined that could change its syntax or its rules."""

from mlir_lsp.tablegen.ods.fields import arguments, constraints
from mlir_lsp.tablegen.ods.formats import Element, FormatError
from mlir_lsp.tablegen.ods.traits import flattened_traits
from mlir_lsp.tablegen.records import UNDEFINED, Record, UndefinedError

_PARTS = ("arguments", "results", "regions", "successors", "parameters")


def require_whole(definition: Record) -> None:
    """An undefined constraint inside a known one, as in `Variadic<Mystery>`, only goes unchecked."""
    needed = [definition, *(part for field in _PARTS for part, _ in constraints(definition, field))]
    if definition.is_a("Op"):
        needed += [trait for trait in flattened_traits(definition) if not trait.name.endswith("Interface")]
    for record in needed:
        if record.is_a(UNDEFINED):
            raise UndefinedError(f"'{record.name}' is not fully defined", definition.place)


def check_variables(definition: Record, format_: list[Element]) -> None:
    names = {name for field in _PARTS for _, name in arguments(definition, field)}
    pending = list(format_)
    while pending:
        match pending.pop():
            case ["var", str(name)] if name not in names:
                raise FormatError(f"the assembly format names '${name}', which is not declared")
            case list(inner):
                pending += [element for element in inner if isinstance(element, list)]
