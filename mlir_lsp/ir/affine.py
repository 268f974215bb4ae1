"""Affine expressions, maps and integer sets."""

from typing import Literal

from mlir_lsp.ir.base import Attribute
from mlir_lsp.ir.interning import Interned


class AffineExpr(Interned):
    pass


class Dim(AffineExpr):
    position: int


class Symbol(AffineExpr):
    position: int


class Const(AffineExpr):
    value: int


class Binary(AffineExpr):
    kind: Literal["+", "*", "mod", "floordiv", "ceildiv"]
    left: AffineExpr
    right: AffineExpr


class AffineMap(Attribute):
    dims: int
    symbols: int
    results: tuple[AffineExpr, ...]


class IntegerSet(Attribute):
    dims: int
    symbols: int
    #: Each is `expression == 0` when its flag is set, else `expression >= 0`.
    constraints: tuple[tuple[AffineExpr, bool], ...]
