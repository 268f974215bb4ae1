"""The roots of the two families of immutable things, which refer to each other."""

from mlir_lsp.ir.interning import Interned


class Type(Interned):
    pass


class Attribute(Interned):
    pass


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
