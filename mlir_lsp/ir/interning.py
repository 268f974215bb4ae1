"""Interning: equal types, attributes and affine expressions are one object, so `==` and `hash` cost nothing."""

import threading
from collections.abc import Callable
from typing import Any, ClassVar, dataclass_transform
from weakref import ref


class _Entry(ref[Any]):
    """A weak reference that knows its key. WeakValueDictionary costs three times as much, and parsing makes many."""

    __slots__ = ("key",)
    key: tuple[Any, ...]


_instances: dict[tuple[Any, ...], _Entry] = {}
# Reentrant, as a collection can call `_drop` at any point.
_changing = threading.RLock()


def _drop(entry: _Entry) -> None:
    with _changing:
        if _instances.get(entry.key) is entry:
            del _instances[entry.key]


@dataclass_transform(eq_default=False, frozen_default=True)
class Interning(type):
    """A metaclass that makes a class's annotations its fields, like a frozen dataclass, and shares equal instances."""

    fields: tuple[str, ...]
    defaults: dict[str, Any]

    def __new__(mcs, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> "Interning":
        inherited = {field for base in bases for field in getattr(base, "fields", ())}
        declared = _annotations(namespace).items()
        own = [field for field, kind in declared if field not in inherited and "ClassVar" not in str(kind)]
        defaults = {field: namespace.pop(field) for field in own if field in namespace}
        namespace["__slots__"] = (*own, *namespace.get("__slots__", ()))
        made = super().__new__(mcs, name, bases, namespace)
        made.fields = (*getattr(made, "fields", ()), *own)
        made.defaults = {**getattr(made, "defaults", {}), **defaults}
        made.__match_args__ = made.fields  # type: ignore[attr-defined, misc]
        return made

    def __call__(cls, *values: Any, **named: Any) -> Any:
        fields = cls.fields
        if named or len(values) != len(fields):
            values = cls._complete(values, named)
        key = (cls, *values)
        entry = _instances.get(key)
        found = entry() if entry else None
        if found is None:
            with _changing:
                entry = _instances.get(key)
                found = entry() if entry else None
                if found is None:
                    found = object.__new__(cls)  # type: ignore[arg-type]
                    for index, field in enumerate(fields):
                        setattr(found, field, values[index])
                    entry = _instances[key] = _Entry(found, _drop)
                    entry.key = key
        return found

    def _complete(cls, values: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        rest = [named.pop(field) if field in named else cls.defaults[field] for field in cls.fields[len(values) :]]
        if named or len(values) > len(cls.fields):
            raise TypeError(f"{cls.__name__} takes {cls.fields}")
        return (*values, *rest)


def _annotations(namespace: dict[str, Any]) -> dict[str, Any]:
    if "__annotations__" in namespace:
        return dict(namespace["__annotations__"])
    # From Python 3.14 a class body holds a function that makes them.
    annotate = namespace.get("__annotate_func__") or namespace.get("__annotate__")
    return dict(annotate(1)) if annotate else {}


class Interned(metaclass=Interning):
    """The base of interned values. Their fields must be hashable, and are never assigned to."""

    __slots__ = ("__weakref__",)

    #: Set by the printer, so that `str(type)` is MLIR's spelling, cut to a length fit for a message.
    spell: ClassVar[Callable[["Interned"], str] | None] = None

    def __str__(self) -> str:
        return Interned.spell(self) if Interned.spell else type(self).__name__

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field) for field in type(self).fields)
