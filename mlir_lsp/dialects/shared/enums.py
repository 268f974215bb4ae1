"""The enums that bundled dialects wrap in attributes, such as `#vector.kind<add>`, by their spellings."""

from collections.abc import Mapping
from functools import cache

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import Attribute, DialectAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.syntax.cursor import Cursor


@cache
def enum_cases(name: str) -> Mapping[str, DialectAttr]:
    """Every value of the attribute "dialect.mnemonic"."""
    definition = bundled_registry().attribute(name)
    assert definition is not None
    (parameter,) = definition.parameters
    assert parameter.enum is not None
    return {case: DialectAttr(name, ((parameter.name, value),)) for case, value in parameter.enum.cases.items()}


def enum_case(attribute: Attribute | None, name: str) -> str | None:
    """None unless the attribute is a "dialect.mnemonic" that we could read."""
    return next((case for case, value in enum_cases(name).items() if value is attribute), None)


def read_case(p: Cursor, name: str) -> DialectAttr:
    """A "dialect.mnemonic" that is written as a bare keyword."""
    start, word = p.pos, p.keyword()
    cases = enum_cases(name)
    return cases.get(word) or p.fail(f"invalid clause value: '{word}' is not one of {', '.join(cases)}", start)


def enum_word(op: Operation, name: str) -> str | None:
    """The case that an op's attribute holds. None when it is absent or could not be read."""
    held = op.attributes.get(name)
    return enum_case(held, held.name) if isinstance(held, DialectAttr) else None
