"""The base classes of types and attributes. They are in a module of their own, as each kind refers to the other."""

from mlir_lsp.ir.interning import Interned


class Type(Interned):
    """A type. It is immutable and interned, so equal types are the same object."""


class Attribute(Interned):
    """An attribute. It is immutable and interned, so equal attributes are the same object."""


class Unknown:
    """Marks the type and the attribute that stand for something broken."""

    __slots__ = ()


class Parametric:
    """Marks a dialect's types and attributes whose syntax we know."""

    __slots__ = ()
    name: str


class Opaque:
    """Marks a dialect's types and attributes whose syntax we cannot read."""

    __slots__ = ()
    dialect: str
    body: str
