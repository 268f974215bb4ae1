"""The alias definitions of one module."""

from collections.abc import Iterable

from mlir_lsp.ir.attributes import LocationAttr, UnknownAttr
from mlir_lsp.ir.base import Attribute, Type
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem, Undefined
from mlir_lsp.syntax.directives import ALIAS, Aliases, alias_name, alias_value


def _definitions(ops: Iterable[Operation]) -> dict[str, Operation]:
    return {name: op for op in ops if op.definition is ALIAS and (name := alias_name(op))}


class AliasTable:
    def __init__(self, ops: Iterable[Operation] = ()) -> None:
        #: The statement that defines each name. A second definition is a broken statement with no name.
        self.definitions = _definitions(ops)

    def above(self, offset: int) -> Aliases:
        def earlier(name: str) -> Type | Attribute | None:
            op = self.definitions.get(name)
            return alias_value(op) if op and op.span.end <= offset else None

        return Aliases(earlier)

    def replace(self, removed: Iterable[Operation], added: Iterable[Operation]) -> list[str]:
        """Follows an edit, and returns the names whose meaning may have changed."""
        old = _definitions(removed)
        new = _definitions(added)
        for name, op in old.items():
            if self.definitions.get(name) is op:
                del self.definitions[name]
        self.definitions.update(new)
        return [
            name
            for name in {**old, **new}
            if name not in old or name not in new or alias_value(old[name]) is not alias_value(new[name])
        ]

    def resolves(self, flaw: Problem) -> bool:
        """A location's alias may be defined further down."""
        is_location = flaw.code == "undefined-alias" and flaw.reason
        op = self.definitions.get(flaw.reason_as(Undefined).name) if is_location else None
        return op is not None and isinstance(alias_value(op), LocationAttr | UnknownAttr)
