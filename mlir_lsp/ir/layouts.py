"""The strides and offset that a memref's layout stands for. A dynamic one is None."""

from mlir_lsp.ir.affine import ZERO, AffineExpr, AffineMap, Const, Dim, Kind, Symbol, combine
from mlir_lsp.ir.attributes import StridedLayoutAttr
from mlir_lsp.ir.types import MemRefType, Shape

#: A sum of terms, each with its factor. The constant term has the key None.
_Terms = dict[AffineExpr | None, AffineExpr]


def contiguous_strides(shape: Shape) -> Shape:
    """Returns the row-major strides of a shape. As in MLIR, those outside an empty dimension are dynamic."""
    strides: list[int | None] = []
    running: int | None = 1
    for size in reversed(shape):
        strides.append(running)
        running = running * size if running and size else None
    return tuple(reversed(strides))


def strides_and_offset(memref: MemRefType) -> tuple[Shape, int | None] | None:
    """Returns a memref's strides and offset, or None if its layout is not strided or is opaque."""
    layout = memref.layout
    if isinstance(layout, StridedLayoutAttr):
        return layout.strides, layout.offset
    if layout is None or (isinstance(layout, AffineMap) and layout.is_identity):
        return contiguous_strides(memref.shape), 0
    if not isinstance(layout, AffineMap) or len(layout.results) != 1:
        return None
    terms = layout.results[0].fold(_leaf_terms, _joined_terms)
    strides = tuple(_constant(terms.pop(Dim(i), ZERO)) for i in range(memref.rank))
    offset = _constant(terms.pop(None, ZERO))
    if not all(isinstance(term, Symbol) for term in terms):
        return None
    return strides, None if terms else offset


def may_have_unit_last_stride(memref: MemRefType) -> bool:
    """Whether the last stride is 1, or may be: a dialect's layout has strides that we cannot know."""
    if found := strides_and_offset(memref):
        return found[0][-1:] in ((), (1,))
    return not isinstance(memref.layout, AffineMap)


def canonical_strided(memref: MemRefType) -> MemRefType:
    """Drops a layout that only spells out the default one."""
    strides = contiguous_strides(memref.shape)
    if None not in strides and strides_and_offset(memref) == (strides, 0):
        return MemRefType(memref.element, memref.shape, None, memref.space)
    return memref


def layout_map(memref: MemRefType) -> AffineMap | None:
    """Returns the layout as an affine map. A dynamic offset is its first symbol, and dynamic strides are the next."""
    layout = memref.layout
    if not isinstance(layout, StridedLayoutAttr):
        return AffineMap.identity(memref.rank) if layout is None else layout if isinstance(layout, AffineMap) else None
    total: AffineExpr = Symbol(0) if layout.offset is None else Const(layout.offset)
    symbols = int(layout.offset is None)
    for position, stride in enumerate(layout.strides):
        total += Dim(position) * (Symbol(symbols) if stride is None else stride)
        symbols += stride is None
    return AffineMap(memref.rank, symbols, (total,))


def flattened(expr: AffineExpr) -> AffineExpr:
    """Returns the expression with its like terms collected."""
    return _total(expr.fold(_leaf_terms, _joined_terms)) if expr.is_pure_affine else expr


def _constant(expr: AffineExpr) -> int | None:
    return expr.value if isinstance(expr, Const) else None


def _leaf_terms(leaf: AffineExpr) -> _Terms:
    return {None: leaf} if isinstance(leaf, Const) else {leaf: Const(1)}


def _total(terms: _Terms) -> AffineExpr:
    return sum((factor if term is None else term * factor for term, factor in terms.items()), ZERO)


def _joined_terms(kind: Kind, left: _Terms, right: _Terms) -> _Terms:
    if kind == "+":
        joined = left | {term: left.get(term, ZERO) + factor for term, factor in right.items()}
    elif kind == "*":
        scale = _total(right)
        joined = {term: factor * scale for term, factor in left.items()}
    else:
        return _divided_terms(kind, left, _total(right))
    return {term: factor for term, factor in joined.items() if factor is not ZERO}


def _divided_terms(kind: Kind, terms: _Terms, divisor: AffineExpr) -> _Terms:
    """Returns the terms of a division or remainder. It is a single term, unless it comes out even."""
    by = _constant(divisor)
    if by and by > 0 and all(factor.known_divisor % by == 0 for factor in terms.values()):
        return {} if kind == "mod" else {term: factor.floordiv(by) for term, factor in terms.items()}
    return _leaf_terms(combine(kind, _total(terms), divisor))
