"""Looks definitions up by name, loading a dialect when it is first met."""

from collections.abc import Callable, Mapping
from weakref import WeakValueDictionary

from mlir_lsp.ir.definitions import DialectDef, OpDef, ParametricDef


class Registry:
    def __init__(self, loaders: Mapping[str, Callable[[], DialectDef]], has_own_dialects: bool = False) -> None:
        self.loaders = loaders
        self.has_own_dialects = has_own_dialects
        self._dialects: dict[str, DialectDef] = {}
        self._ops: dict[str, OpDef] = {}
        self._placeholders: WeakValueDictionary[str, OpDef] = WeakValueDictionary()

    def dialect_names(self) -> list[str]:
        return sorted(self.loaders)

    def knows(self, dialect: str) -> bool:
        return dialect in self.loaders

    def dialect(self, name: str) -> DialectDef | None:
        if name not in self._dialects and name in self.loaders:
            self._dialects.setdefault(name, self.loaders[name]())
        return self._dialects.get(name)

    def op(self, name: str) -> OpDef | None:
        found = self._ops.get(name)
        if found is None:
            dialect = self.dialect(name.partition(".")[0])
            found = dialect.ops.get(name) if dialect else None
            if found is not None:
                found = self._ops.setdefault(name, found)
        return found

    def placeholder(self, name: str) -> OpDef:
        """Stands for an op that we have no definition of. Ops of one name share it."""
        found = self._placeholders.get(name)
        return found or self._placeholders.setdefault(name, OpDef(name, known=False))

    def type(self, name: str) -> ParametricDef | None:
        dialect = self.dialect(name.partition(".")[0])
        return dialect.types.get(name) if dialect else None

    def attribute(self, name: str) -> ParametricDef | None:
        dialect = self.dialect(name.partition(".")[0])
        return dialect.attributes.get(name) if dialect else None
