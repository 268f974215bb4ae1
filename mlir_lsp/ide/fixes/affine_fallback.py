"""Gives up on an op being affine: arith computes its expressions, and a memref, vector or scf op takes its place."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from mlir_lsp.dialects.affine.validity import Validity
from mlir_lsp.ide.fixes.affine_text import KEYWORDS, Reading, Written, read
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ide.fixes.user_text import code_of
from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.ir.affine import ONE, AffineExpr, Binary, Const, Symbol
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.source.diagnostics import Span, TextEdit

_REPLACEMENTS = {
    "affine.load": "memref.load",
    "affine.store": "memref.store",
    "affine.prefetch": "memref.prefetch",
    "affine.vector_load": "vector.load",
    "affine.vector_store": "vector.store",
    "affine.for": "scf.for",
    "affine.if": "scf.if",
}
#: These take any index. Each with the op that picks among its results.
_COMPUTATIONS = {"affine.apply": "", "affine.min": "minsi", "affine.max": "maxsi"}
_TAKE_ANY_INDEX = (*_COMPUTATIONS, "affine.delinearize_index", "affine.linearize_index")
#: Each operator's op, and a name for its result.
_ARITHMETIC = {
    "+": ("addi", "sum"),
    "-": ("subi", "difference"),
    "*": ("muli", "product"),
    "floordiv": ("floordivsi", "quotient"),
    "ceildiv": ("ceildivsi", "quotient"),
}
_MOST_OPS = 50


class _Arith:
    """Writes the statements that compute an op's expressions."""

    def __init__(self, site: Site, reading: Reading, names: Mapping[Value, str]) -> None:
        self.site, self.statements = site, list[str]()
        self._known: dict[AffineExpr, str] = {
            Symbol(at): names.get(value, str(value.name)) for at, value in enumerate(reading.values)
        }

    def emit(self, wish: str, op_name: str, operands: str, type_: str = "index") -> str:
        name = self.site.fresh_name(wish)
        self.statements.append(f"{name} = arith.{op_name} {operands} : {type_}")
        return name

    def value(self, expr: AffineExpr) -> str:
        if expr not in self._known:
            self._known[expr] = self._compute(expr)
        return self._known[expr]

    def extreme(self, op_name: str, exprs: Sequence[AffineExpr]) -> str:
        return reduce(lambda a, b: self.emit(op_name[:3], op_name, f"{a}, {b}"), map(self.value, exprs))

    def condition(self, part: Written) -> str:
        tests = [
            self.emit("holds", "cmpi", f"{'eq' if is_equal else 'sge'}, {self.value(expr)}, {self.value(Const(0))}")
            for expr, is_equal in zip(part.exprs, part.equalities or (), strict=True)
        ]
        return reduce(lambda a, b: self.emit("all", "andi", f"{a}, {b}", "i1"), tests)

    def _compute(self, expr: AffineExpr) -> str:
        match expr:
            case Const(value):
                return self.emit(f"c{value}", "constant", str(value))
            case Binary("+", left, Binary("*", right, Const(-1))):
                return self._binary("-", self.value(left), self.value(right))
            case Binary("+", left, Const(value)) if value < 0:
                return self._binary("-", self.value(left), self.value(Const(-value)))
            case Binary("mod", left, right):
                # arith.remsi would give a negative remainder for a negative dividend.
                quotient = self._binary("floordiv", self.value(left), self.value(right))
                return self._binary("-", self.value(left), self._binary("*", quotient, self.value(right)))
        assert isinstance(expr, Binary)
        return self._binary(expr.kind, self.value(expr.left), self.value(expr.right))

    def _binary(self, kind: str, left: str, right: str) -> str:
        op_name, wish = _ARITHMETIC[kind]
        return self.emit(wish, op_name, f"{left}, {right}")


def _replace(site: Site, reading: Reading, names: Mapping[Value, str], first: Sequence[str]) -> list[TextEdit]:
    op, parts, arith = reading.op, reading.parts, _Arith(site, reading, names)
    if op.name in _COMPUTATIONS:
        result = arith.extreme(_COMPUTATIONS[op.name], parts[0].exprs)
        last, _, type_ = arith.statements.pop().removeprefix(f"{result} = ").rpartition(" : ")
        rest = Span(parts[0].span.end, site.places.span(op).end)
        # The type goes after the op's attributes, and before its location.
        end = rest.start + code_of(site.text(rest)).rfind("}") + 1
        edits = [
            TextEdit(Span(site.places.name(op).start, parts[0].span.end), last),
            TextEdit(Span(end, end), f" : {type_}"),
        ]
    else:
        edits = [TextEdit(site.places.name(op), _REPLACEMENTS[op.name])]
    if op.name == "affine.for":
        lower, upper = arith.extreme("maxsi", parts[0].exprs), arith.extreme("minsi", parts[1].exprs)
        header = f"{lower} to {upper} step {arith.value((reading.step.exprs or [ONE])[0])}"
        edits.append(TextEdit(Span((parts[0].keyword or parts[0].span).start, reading.step_span.end), header))
    elif op.name == "affine.if":
        edits.append(TextEdit(parts[0].span, arith.condition(parts[0])))
    elif op.name in _REPLACEMENTS:
        edits.append(TextEdit(parts[0].span, ", ".join(map(arith.value, parts[0].exprs))))
    ends = [block.ops[-1] for region in op.regions for block in region.blocks if block.ops]
    edits += [TextEdit(site.places.name(end), "scf.yield") for end in ends if end.name == "affine.yield" and end.length]
    return [site.insert_before(op, *first, *arith.statements), *edits] if first or arith.statements else edits


def _no_longer_affine(reading: Reading) -> list[Value]:
    op = reading.op
    if op.name == "affine.for":
        return [op.source.loose[reading.counter]] if op.source.loose else op.body.arguments[:1] if op.is_read else []
    is_top_level = op.parent is not None and op.parent.parent is Validity().scope(op)
    return list(op.results) if op.name in _COMPUTATIONS and not is_top_level else []


def _affected(site: Site, root: Reading) -> list[Reading] | None:
    """The op, and the affine ops that take as a dimension what it defines. None if one has no replacement."""
    readings, seen, pending = [root], {root.op}, _no_longer_affine(root)
    while pending:
        value = pending.pop()
        for user in value.users:
            if user in seen or user.definition.dialect != "affine" or user.name == "affine.yield":
                continue
            if user.name in _TAKE_ANY_INDEX:
                seen.add(user)
                pending += user.results
                continue
            reading = read(site, user)
            if reading is None or user.name not in _REPLACEMENTS or len(readings) >= _MOST_OPS:
                return None
            if value in reading.values:
                seen.add(user)
                readings.append(reading)
                pending += _no_longer_affine(reading)
    return readings


def fall_back(site: Site, names: Mapping[Value, str], first: Sequence[str] = (), verb: str = "Use") -> Fix | None:
    """Returns a fix that replaces an affine op with its scf, memref or arith counterpart.

    `first` goes above the op, `names` says what to use in the place of some values, and `verb` starts the title.
    """
    op: Operation = site.op
    root = read(site, op) if op.name in _REPLACEMENTS or (op.name in _COMPUTATIONS and not op.is_read) else None
    if root is None or not root.parts:
        return None
    if op.name in _COMPUTATIONS and not any(isinstance(expr, Binary) for expr in root.parts[0].exprs):
        return None
    if not (readings := _affected(site, root)):
        return None
    edits = _replace(site, root, names, first)
    edits += [edit for reading in readings[1:] for edit in _replace(site, reading, {}, ())]
    noun = "loop" if op.name == "affine.for" else "condition" if op.name == "affine.if" else "access"
    title = f"{verb} {_REPLACEMENTS.get(op.name, 'arith ops')} (affine analyses lose sight of this "
    return Fix(f"{title}{'value' if op.name in _COMPUTATIONS else noun})", edits, is_last_resort=True)


@fixes("affine-dimension", "affine-symbol", "non-affine-expression", "affine-bound", "value-in-map")
def _fall_back(site: Site) -> Iterator[Fix]:
    # With a wrong `max` or `min`, there is no telling what the loop should do.
    reading = read(site, site.op)
    if reading is None or any(p.keyword and site.text(p.keyword) not in ("", KEYWORDS[p.side]) for p in reading.parts):
        return
    # scf.for cannot count down either.
    steps = (constant_integer(reading.values[at], Validity()) for at in reading.step.inputs)
    if any(step is not None and step <= 0 for step in steps):
        return
    lacks_only_keyword = not reading.step.inputs and not any(part.lacks_map for part in reading.parts)
    if not (site.problem.code == "affine-bound" and lacks_only_keyword) and (fix := fall_back(site, {})):
        yield fix
