"""The enums that bundled dialects wrap in attributes, such as `#vector.kind<add>`, by their spellings."""

from collections.abc import Mapping
from functools import cache

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import Attribute, DialectAttr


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
