"""A dialect's rules for the attributes that bear its prefix, such as `dlti.dl_spec`, on ops of any dialect."""

from collections.abc import Callable, Iterator
from typing import Literal

from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DictionaryAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.syntax.literals.hooks import Table

#: On the op itself, or on an argument or a result of a function.
Place = Literal["op", "argument", "result"]
#: Takes the op, then the attribute's name and value. Gives what is wrong, as a whole sentence.
AttributeRule = Callable[[Operation, str, Attribute], str | None]

_RULES: Table[AttributeRule] = Table()
_LISTS: dict[str, Place] = {"arg_attrs": "argument", "res_attrs": "result"}


def attribute_rule(dialect: str, place: Place = "op") -> Callable[[AttributeRule], AttributeRule]:
    """Registers a dialect's check of its discardable attributes. It runs once the op's rules hold.

    It may look at what a `rule` may. The op may be of an unknown dialect.
    """
    return _RULES(f"{dialect}:{place}")


def prefixed_attributes(op: Operation) -> Iterator[tuple[Place, str, Attribute]]:
    for name, value in op.attributes.items():
        if "." in name and name not in op.definition.attributes:
            yield "op", name, value
        elif name in _LISTS and isinstance(value, ArrayAttr) and op.has_trait("FunctionOpInterface"):
            for item in value.items:
                if isinstance(item, DictionaryAttr):
                    yield from ((_LISTS[name], *entry) for entry in item.entries)


def check_dialect_attributes(op: Operation) -> list[Problem]:
    found = []
    for place, name, value in prefixed_attributes(op) if _RULES else ():
        check = _RULES.get(f"{name.partition('.')[0]}:{place}")
        if check and (message := check(op, name, value)):
            notes = ((At(), f"on this '{op.name}'"),)
            found.append(Problem("attribute-constraint", message, At("text", name), notes))
    return found
