"""Writes buildable types and default values as MLIR text."""

import re

from mlir_lsp.schema.terms import Term
from mlir_lsp.tablegen.ods.cpp_library import DENSE_ARRAYS
from mlir_lsp.tablegen.ods.formats import Element
from mlir_lsp.tablegen.ods.terms import head

_FLOAT = re.compile(r"(-?\d+)(\.\d*)?([eE][-+]?\d+)?[fF]?")


def spell_type(term: Term) -> str | None:
    match term:
        case ["make_integer", int(width), *sign]:
            return f"{''.join(sign)}i{width}"
        case ["make_float", name]:
            return str(name)
        case ["make_index"] | ["make_none"]:
            return head(term).removeprefix("make_")
        case ["make_complex", element] if inner := spell_type(element):
            return f"complex<{inner}>"
        case ["make_vector", ["list", *shape], element] if inner := spell_type(element):
            is_constant = all(isinstance(size, int) for size in shape)
            return f"vector<{'x'.join([*map(str, shape), inner])}>" if is_constant else None
        case ["make_type", name]:
            return f"!{name}"
        case ["make_type", "llvm.ptr", _, int(space)]:
            return f"!llvm.ptr<{space}>" if space else "!llvm.ptr"
        case ["make_type", "pdl.range", _, ["make_type", element]]:
            return f"!pdl.range<{element.removeprefix('pdl.')}>"
        case ["make_type", "llvm.struct", _, ["list", *members]]:
            spelled = [spelling for member in members if (spelling := spell_type(member))]
            return f"!llvm.struct<({', '.join(spelled)})>" if len(spelled) == len(members) else None
    return None


def spell_builtin(value: Term, code: str, storage: str, value_type: str | None) -> str | None:
    """The attribute of the builtin class `storage` that is built from `code`, whose term is `value`."""
    match storage, value:
        case "BoolAttr", int():
            return "true" if value else "false"
        case "IntegerAttr", int() | ["list"] if value_type:
            number = int(value) if isinstance(value, int) else 0
            return ("true" if number else "false") if value_type == "i1" else f"{number} : {value_type}"
        case "FloatAttr", _ if value_type and (match := _FLOAT.fullmatch(code.strip())):
            return f"{match[1]}{(match[2] or '.').ljust(2, '0')}{match[3] or ''} : {value_type}"
        case "StringAttr", str():
            return f'"{value}"'
        case "ArrayAttr", ["list"]:
            return "[]"
        case "DictionaryAttr", ["list"]:
            return "{}"
        case _, ["list", *items] if all(isinstance(item, int) for item in items):
            numbers = ", ".join(str(item).lower() for item in items)
            if storage in DENSE_ARRAYS:
                return f"array<{DENSE_ARRAYS[storage]}{': ' * bool(items)}{numbers}>"
            if storage == "DenseIntElementsAttr" and items and value_type:
                return f"dense<[{numbers}]> : tensor<{len(items)}x{value_type}>"
    return None


def spell_wrapped_case(name: str, format_: list[Element], case: str) -> str | None:
    """The dialect attribute `name`, whose one parameter is an enum."""
    if any(element[0] not in ("literal", "var") for element in format_):
        return None
    body = "".join(element[1] if element[0] == "literal" else case for element in format_)
    dialect, _, mnemonic = name.partition(".")
    return f"#{name}{body}" if body.startswith("<") else f"#{dialect}<{mnemonic} {body}>"
