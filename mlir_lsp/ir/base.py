"""The roots of the two families of immutable things, which refer to each other."""

from mlir_lsp.ir.interning import Interned


class Type(Interned):
    pass


class Attribute(Interned):
    pass
