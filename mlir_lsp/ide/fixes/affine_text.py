"""Reads and writes the affine expressions in an op's text. It takes more than MLIR does, so it can read broken ops."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from mlir_lsp.ide.fixes.base import Site
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Dim, IntegerSet, Symbol
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.cursor import SUFFIX, VALUE, ParseError, Unreadable
from mlir_lsp.syntax.literals.affine import expr_text
from mlir_lsp.syntax.op_parser import OpParser

_subscripted = re.compile(rf"{VALUE}\s*\[").search
KEYWORDS = {"lower": "max", "upper": "min"}


@dataclass
class Written:
    """A list of subscripts, a loop bound, or a map or set with its operands."""

    #: Without a bound's keyword, and without the brackets around subscripts.
    span: Span = field(default_factory=lambda: Span(0, 0))
    #: `Symbol(i)` stands for value i of the Reading, so that any two can be multiplied.
    exprs: list[AffineExpr] = field(default_factory=list)
    #: Each value that is given, and whether it is given as a symbol.
    inputs: dict[int, bool] = field(default_factory=dict)
    #: Whether the expressions name values themselves, and not through a map or a set.
    is_direct: bool = False
    #: For a set: which of its expressions are equalities.
    equalities: list[bool] | None = None
    #: For a loop bound: "lower" or "upper", and where its `max` or `min` is or would be.
    side: str = ""
    keyword: Span | None = None
    #: A bound of affine.for that needs a map and lacks one, such as `%n - 1`.
    lacks_map: bool = False
    #: A map or a set with a `%value` within it.
    names_values: bool = False


def mentioned(exprs: Sequence[AffineExpr]) -> list[int]:
    return list(dict.fromkeys(part.position for expr in exprs for part in expr.walk() if isinstance(part, Symbol)))


def read(site: Site, op: Operation) -> "Reading | None":
    """None for another dialect's op, for generic form, and for text that makes no sense even so."""
    try:
        return Reading(site, op) if op.definition.dialect == "affine" else None
    except (ParseError, Unreadable):
        return None


class Reading:
    def __init__(self, site: Site, op: Operation) -> None:
        self.op, self._names = op, site.part.names
        self.values: list[Value] = []
        self.parts: list[Written] = []
        #: Of affine.for: the counter's name, and the step with where it is or would be.
        self.counter, self.step, self.step_span = "", Written(), Span(0, 0)
        self._base, end = site.places.span(op)
        text = site.text(Span(self._base, min([end, *(site.places.start(r) + 1 for r in op.regions if r.length)])))
        name_end = site.places.name(op).end - self._base
        if text.startswith('"', name_end):
            raise Unreadable
        self._p = OpParser(text, site.part.registry, site.part.aliases.above(op.start), name_end)
        if op.name == "affine.for":
            self._for()
        elif op.name == "affine.parallel":
            self._parallel()
        elif op.name in ("affine.if", "affine.apply", "affine.min", "affine.max"):
            self._read(Written(), self._application)
        else:
            self._accesses()

    def leaf(self, value: Value) -> Symbol:
        if value not in self.values:
            self.values.append(value)
        return Symbol(self.values.index(value))

    def part_at(self, span: Span) -> Written | None:
        return next((part for part in self.parts if part.span.start <= span.start < part.span.end), None)

    def text(self, part: Written, exprs: Sequence[AffineExpr], inputs: Mapping[int, bool]) -> str:
        """What to write in the place of `part`. The expressions must be affine with these inputs."""
        dims, symbols = ([at for at, is_symbol in inputs.items() if is_symbol == kind] for kind in (False, True))
        leaves: dict[AffineExpr, AffineExpr] = {Symbol(at): Dim(place) for place, at in enumerate(dims)}
        leaves.update((Symbol(at), Symbol(place)) for place, at in enumerate(symbols))
        results = [expr.replace(leaves) for expr in exprs]
        dim_names, symbol_names = ([str(self.values[at].name) for at in group] for group in (dims, symbols))

        def name_of(leaf: AffineExpr) -> str:
            assert isinstance(leaf, Dim | Symbol)
            return dim_names[leaf.position] if isinstance(leaf, Dim) else f"symbol({symbol_names[leaf.position]})"

        if part.is_direct:
            return ", ".join(expr_text(result, name_of) for result in results)
        form: AffineMap | IntegerSet = AffineMap(len(dims), len(symbols), tuple(results))
        if part.equalities is not None:
            form = IntegerSet(len(dims), len(symbols), tuple(zip(results, part.equalities, strict=True)))
        return f"{form}({', '.join(dim_names)})" + (f"[{', '.join(symbol_names)}]" if symbols else "")

    def _read(self, part: Written, reader: Callable[[Written], None]) -> None:
        start = self._p.pos
        reader(part)
        part.span = Span(start, max(start, self._p.end)).shifted(self._base)
        self.parts.append(part)

    def _value(self, part: Written, is_symbol: bool) -> Symbol:
        value = self._names.find(self._p.operand().name, self.op)[0]
        if value is None:
            raise Unreadable
        leaf = self.leaf(value)
        part.inputs.setdefault(leaf.position, is_symbol)
        return leaf

    def _expression(self, part: Written, names: Mapping[str, AffineExpr] | None = None) -> AffineExpr:
        p = self._p

        def leaf() -> AffineExpr | None:
            if p.at("%"):
                return self._value(part, is_symbol=not part.is_direct)
            if name := p.optional_keyword(names or ()):
                return names[name] if names else None
            if not p.accept_keyword("symbol"):
                return None
            p.expect("(")
            found = self._value(part, is_symbol=True)
            p.expect(")")
            return found

        return p.affine_expr(leaf)

    def _list(self, part: Written) -> None:
        part.exprs = [] if self._p.at("]") else self._p.separated(lambda: self._expression(part))

    def _single(self, part: Written) -> None:
        part.exprs = [self._expression(part)]

    def _accesses(self) -> None:
        while found := _subscripted(self._p.text, self._p.pos):
            self._p.seek(found.end())
            self._read(Written(is_direct=True), self._list)
            self._p.expect("]")

    def _bound(self, side: str, is_direct: bool) -> Written:
        start, word = self._p.pos, self._p.optional_keyword(KEYWORDS.values()) or ""
        return Written(is_direct=is_direct, side=side, keyword=Span(start, start + len(word)).shifted(self._base))

    def _for(self) -> None:
        p = self._p
        self.counter = p.argument().use.name
        p.expect("=")
        self._read(self._bound("lower", is_direct=False), self._for_bound)
        p.expect_keyword("to")
        self._read(self._bound("upper", is_direct=False), self._for_bound)
        start = p.end
        if p.accept_keyword("step"):
            self._single(self.step)
        self.step_span = Span(start, p.end).shifted(self._base)

    def _for_bound(self, part: Written) -> None:
        p, start = self._p, self._p.pos
        if p.at("#") or p.at("affine_map"):
            self._application(part)
            return
        if part.keyword and part.keyword.start < part.keyword.end and p.at("("):
            part.exprs = p.delimited("()", lambda: self._expression(part))
        else:
            self._list(part)
        part.lacks_map = not re.fullmatch(rf"-?\w+|%{SUFFIX}(#\d+)?", p.text[start : p.end])

    def _parallel(self) -> None:
        p = self._p

        def bound(side: str) -> None:
            part = self._bound(side, is_direct=True)
            is_group = part.keyword is not None and part.keyword.start < part.keyword.end and p.accept("(")
            self._read(part, self._list if is_group else self._single)
            if is_group:
                p.expect(")")

        p.delimited("()", p.argument)
        p.expect("=")
        p.delimited("()", lambda: bound("lower"))
        p.expect_keyword("to")
        p.delimited("()", lambda: bound("upper"))

    def _application(self, part: Written) -> None:
        """Until the operands are read, input i of the map is `Symbol(~i)`."""
        p = self._p
        count = self._alias(part) if p.at("#") else self._form(part)
        named, part.inputs = part.inputs, {}
        part.names_values = bool(named)
        operands = p.delimited("()", lambda: self._value(part, is_symbol=False))
        operands += p.optional_delimited("[]", lambda: self._value(part, is_symbol=True))
        if len(operands) != count or not part.exprs or (self.op.name == "affine.if") == (part.equalities is None):
            raise Unreadable
        part.inputs.update((at, True) for at in named if at not in part.inputs)
        leaves: dict[AffineExpr, AffineExpr] = {Symbol(~at): operand for at, operand in enumerate(operands)}
        part.exprs = [expr.replace(leaves) for expr in part.exprs]

    def _alias(self, part: Written) -> int:
        form = self._p.attribute()
        if isinstance(form, IntegerSet):
            exprs, part.equalities = [c[0] for c in form.constraints], [c[1] for c in form.constraints]
        elif isinstance(form, AffineMap):
            exprs = list(form.results)
        else:
            raise Unreadable
        inputs = [Symbol(~at) for at in range(form.dims + form.symbols)]
        part.exprs = [expr.substitute(inputs[: form.dims], inputs[form.dims :]) for expr in exprs]
        return len(inputs)

    def _form(self, part: Written) -> int:
        p = self._p

        def constraint() -> tuple[AffineExpr, bool]:
            left = self._expression(part, names)
            comparison = next((sign for sign in ("==", ">=", "<=") if p.accept(sign)), None) or p.expected("'>='")
            right = self._expression(part, names)
            return right - left if comparison == "<=" else left - right, comparison == "=="

        is_set = p.keyword() == "affine_set"
        p.expect("<")
        declared = p.delimited("()", p.keyword) + p.optional_delimited("[]", p.keyword)
        names = {name: Symbol(~at) for at, name in enumerate(declared)}
        p.expect(":" if is_set else "->")
        if is_set:
            constraints = p.delimited("()", constraint)
            part.exprs, part.equalities = [c[0] for c in constraints], [c[1] for c in constraints]
        else:
            part.exprs = p.delimited("()", lambda: self._expression(part, names))
        p.expect(">")
        return len(declared)
