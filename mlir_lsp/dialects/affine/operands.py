"""The two ways to give a map its operands: `#map(%i)[%n]`, and subscripts such as `[%i + symbol(%n)]`."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from mlir_lsp.ir.affine import AffineExpr, AffineMap, Dim, IntegerSet, Symbol
from mlir_lsp.ir.operation import Value
from mlir_lsp.syntax.cursor import SUFFIX, Unreadable, token
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.definition import counted

Form = TypeVar("Form", AffineMap, IntegerSet)

_is_plain_value = re.compile(rf"%{SUFFIX}[,\])]").match
_usual_subscripts = token(r"\[[^\]\n/]{0,80}\]")
_dim = cache(Dim)


def input_count(form: AffineMap | IntegerSet) -> int:
    return form.dims + form.symbols


def parse_form(p: OpParser, kind: type[Form]) -> Form:
    start, found = p.pos, p.attribute()
    if not isinstance(found, kind):
        wanted = "an affine map" if kind is AffineMap else "an integer set"
        p.fail(f"invalid kind of attribute specified: expected {wanted}", start, code="attribute-constraint")
    return found


def parse_inputs(p: OpParser, form: AffineMap | IntegerSet, mismatch: str = "") -> list[Use]:
    """`(dimensions)[symbols]`, as many of each as `form` has."""
    start = p.pos
    dims, symbols = p.operands("()"), p.optional_operands("[]")
    if (len(dims), len(symbols)) != (form.dims, form.symbols):
        noun = "affine map" if isinstance(form, AffineMap) else "integer set"
        kind = "dim" if len(dims) != form.dims else "symbol"
        headline = mismatch or f"{kind} operand count and {noun} {kind} count must match"
        wanted = f"{counted(form.dims, 'dimension')} and {counted(form.symbols, 'symbol')}"
        p.fail(f"{headline}: the {noun} takes {wanted}, but gets {len(dims)} and {len(symbols)}", start, code="arity")
    return dims + symbols


def applied_text(p: Printer, form: AffineMap | IntegerSet, values: Sequence[Value]) -> str:
    if len(values) != input_count(form):
        raise Unreadable
    symbols = f"[{p.values(values[form.dims :])}]" if form.symbols else ""
    return f"{p.attribute(form)}({p.values(values[: form.dims])}){symbols}"


class Subscripts:
    """Reads expressions over values. A name is one dimension or symbol, whichever it is first written as."""

    def __init__(self, p: OpParser) -> None:
        self.p = p
        self.dims: list[Use] = []
        self.symbols: list[Use] = []
        self._leaves: dict[str, AffineExpr] = {}
        p.draft.compares_names = True

    def expression(self) -> AffineExpr:
        p = self.p
        if _is_plain_value(p.text, p.pos):
            return self._leaf_for(p.operand(), is_symbol=False)
        return p.affine_expr(self._leaf)

    def _leaf(self) -> AffineExpr | None:
        p = self.p
        if use := p.optional_operand():
            return self._leaf_for(use, is_symbol=False)
        if not p.accept_keyword("symbol"):
            return None
        p.expect("(", "after 'symbol'")
        use = p.operand()
        p.expect(")", "at the end of the symbol")
        return self._leaf_for(use, is_symbol=True)

    def _leaf_for(self, use: Use, is_symbol: bool) -> AffineExpr:
        name = self.p.text[use.start : use.end]
        leaf = self._leaves.get(name)
        if leaf is None:
            leaf = self._leaves[name] = Symbol(len(self.symbols)) if is_symbol else _dim(len(self.dims))
            (self.symbols if is_symbol else self.dims).append(use)
        return leaf


def parse_subscripts(p: OpParser, brackets: str = "[]") -> tuple[AffineMap, list[Use]]:
    start, usual = p.pos, _usual_subscripts(p.text, p.pos) if p.memoise and brackets == "[]" else None
    if usual and (known := p.memo.get((parse_subscripts, usual[1]))):
        p.end, p.pos, p.draft.compares_names = usual.end(1), usual.end(), True
        return known[0], [Use(name, start + first, start + last) for name, first, last in known[1]]
    reader = Subscripts(p)
    results = p.delimited(brackets, reader.expression)
    map_, uses = AffineMap(len(reader.dims), len(reader.symbols), tuple(results)), reader.dims + reader.symbols
    if usual:
        p.memo[parse_subscripts, usual[1]] = map_, [(use.name, use.start - start, use.end - start) for use in uses]
    return map_, uses


def parse_access(p: OpParser, attribute: str = "map") -> list[Use]:
    """`%memref[subscripts]`. Gives the memref, then the map's operands."""
    memref = p.operand()
    p.draft.attributes[attribute], indices = parse_subscripts(p)
    return [memref, *indices]


def expression_texts(p: Printer, map_: AffineMap, values: Sequence[Value]) -> list[str]:
    def name_of(leaf: AffineExpr) -> str:
        assert isinstance(leaf, Dim | Symbol)
        if isinstance(leaf, Dim):
            return p.value(values[leaf.position])
        return f"symbol({p.value(values[map_.dims + leaf.position])})"

    # A value that is both a dimension and a symbol may be read back as a dimension, which nothing can multiply.
    has_both = not set(values[: map_.dims]).isdisjoint(values[map_.dims :])
    if has_both and not all(result.is_pure_affine for result in map_.results):
        raise Unreadable
    return [p.affine_expr(result, name_of) for result in map_.results]


def access_text(p: Printer, map_: AffineMap, values: Sequence[Value]) -> str:
    """`values` starts with the memref and the map's operands."""
    indices = values[1 : 1 + input_count(map_)]
    return f"{p.value(values[0])}[{', '.join(expression_texts(p, map_, indices))}]"
