"""Keeps an op affine: arithmetic moves into its expressions, and each value gets the role that it can play."""

import math
from collections.abc import Iterator

from mlir_lsp.analysis.intervals import Intervals, Linear, plus
from mlir_lsp.analysis.loops import Applied
from mlir_lsp.dialects.affine.validity import Validity
from mlir_lsp.ide.fixes.affine_text import KEYWORDS, Reading, Written, mentioned, read
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ide.fixes.moving import is_annotated, is_sound
from mlir_lsp.ide.rewriting.edits import removal
from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Binary, Const, Kind, Symbol, combine
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.source.diagnostics import TextEdit

_SUBTRACTIONS, _SHIFTS = ("arith.subi", "index.sub"), ("arith.shli", "index.shl")
_EXACT: dict[str, Kind] = {
    **dict.fromkeys(("arith.addi", "index.add"), "+"),
    **dict.fromkeys(("arith.muli", "index.mul"), "*"),
    **dict.fromkeys(("arith.floordivsi", "index.floordivs"), "floordiv"),
    **dict.fromkeys(("arith.ceildivsi", "index.ceildivs"), "ceildiv"),
}
#: These agree with the affine operator only if the dividend is not negative.
_OF_NATURALS: dict[str, Kind] = {
    **dict.fromkeys(("arith.divsi", "arith.divui", "index.divs", "index.divu"), "floordiv"),
    **dict.fromkeys(("arith.ceildivui", "index.ceildivu"), "ceildiv"),
    **dict.fromkeys(("arith.remsi", "arith.remui", "index.rems", "index.remu"), "mod"),
}
_MOST_FOLDED = 12
_GREATEST_INDEX = 2**63 - 1


def _is_nonlinear(expr: AffineExpr) -> bool:
    return isinstance(expr, Binary) and expr.kind != "+" and not isinstance(expr.right, Const)


def _worst_case(form: Linear) -> float:
    """The most that the form can be, where each value in it may be any index, and anything else any number."""
    total = form.get(None, 0)
    for key, factor in form.items():
        if isinstance(key, Value | tuple):
            total += max(factor * _GREATEST_INDEX, -factor * (_GREATEST_INDEX + 1))
        elif key is not None:
            return math.inf
    return total


def _divides(expr: AffineExpr) -> bool:
    return any(isinstance(each, Binary) and each.kind not in ("+", "*") for each in expr.walk())


class _Folder:
    """Rewrites an op's expressions in terms of valid dimensions and symbols.

    arith wraps around on overflow, while affine expressions are simplified as exact integers. Sums and products come
    to the same either way, but a quotient or a remainder of a number that has wrapped does not.
    """

    def __init__(self, site: Site, reading: Reading) -> None:
        self.site, self.reading, self.validity = site, reading, Validity()
        #: Each op before those that define its operands.
        self.folded: list[Operation] = []
        self._intervals = Intervals(lambda op: is_sound(site, op))
        self._may_wrap = False
        self._has_division = False

    @property
    def is_exact(self) -> bool:
        """Whether what was rewritten has the same value for every input."""
        return not (self._may_wrap and self._has_division)

    def is_symbol(self, at: int) -> bool:
        return self.validity.symbol(self.reading.values[at], self.reading.op) is True

    def is_right(self, part: Written) -> bool:
        values, op = self.reading.values, self.reading.op
        checks = {False: self.validity.dimension, True: self.validity.symbol}
        is_valid = all(checks[is_symbol](values[at], op) is True for at, is_symbol in part.inputs.items())
        return is_valid and not part.names_values

    def expand(self, value: Value) -> AffineExpr | None:
        """The value in terms of dimensions and symbols."""
        if (constant := constant_integer(value, self.validity)) is not None:
            return Const(constant)
        if self.validity.dimension(value, self.reading.op) is True:
            return self.reading.leaf(value)
        op = value.defining_op
        if op is None or not is_sound(self.site, op) or len(self.folded) >= _MOST_FOLDED:
            return None
        self.folded.append(op)
        operands = [found for operand in op.operands if (found := self.expand(operand)) is not None]
        expr = self._expression(op, operands) if len(operands) == len(op.operands) else None
        return None if expr is None or self._overflows(expr) else expr

    def _form(self, expr: AffineExpr) -> Linear:
        values = self.reading.values
        return self._intervals.results(Applied(AffineMap(0, len(values), (expr,)), values))[0]

    def _overflows(self, expr: AffineExpr) -> bool:
        """Whether the known bounds of the value go beyond an index. With no such bounds, it notes the doubt."""
        form = self._form(expr)
        for side, limit in ((form, _GREATEST_INDEX), (plus({}, form, -1), _GREATEST_INDEX + 1)):
            if (self._intervals.greatest(side) or 0) > limit:
                return True
            self._may_wrap |= not any(_worst_case(ceiling) <= limit for ceiling in self._intervals.ceilings(side))
        return False

    def _expression(self, op: Operation, operands: list[AffineExpr]) -> AffineExpr | None:
        if op.name == "affine.apply":
            map_ = op.attribute("map", AffineMap)
            self._has_division |= _divides(map_.results[0])
            return map_.results[0].substitute(operands[: map_.dims], operands[map_.dims :])
        if len(operands) != 2:
            return None
        left, right = operands
        constant = right.value if isinstance(right, Const) else 0
        if op.name in _SUBTRACTIONS:
            return left - right
        if op.name in _SHIFTS:
            return self._product(left, Const(1 << constant)) if 0 < constant < 63 else None
        kind = _EXACT.get(op.name) or (_OF_NATURALS.get(op.name) if self._is_natural(left) else None)
        if kind == "*":
            return self._product(left, right)
        if kind == "+":
            return left + right
        self._has_division = True
        # An affine division is defined only for a positive divisor.
        return combine(kind, left, right) if kind and constant > 0 else None

    def _product(self, left: AffineExpr, right: AffineExpr) -> AffineExpr | None:
        """None if their constants overflow when multiplied, which the simplified product would hide."""
        first, second = (max(map(abs, self._form(side).values()), default=0) for side in (left, right))
        return left * right if first * second <= _GREATEST_INDEX else None

    def _is_natural(self, expr: AffineExpr) -> bool:
        least = self._intervals.least(self._form(expr))
        return least is not None and least >= 0

    def rewrite(self, part: Written) -> str | None:
        leaves: dict[AffineExpr, AffineExpr] = {}
        takes_any_index = self.reading.op.name in ("affine.apply", "affine.min", "affine.max")
        factors = mentioned([each for expr in part.exprs for each in expr.walk() if _is_nonlinear(each)])
        for at in part.inputs:
            value = self.reading.values[at]
            if at in factors and (constant := constant_integer(value, self.validity)) is not None:
                leaves[Symbol(at)] = Const(constant)
            elif not takes_any_index and self.validity.dimension(value, self.reading.op) is not True:
                if (found := self.expand(value)) is None:
                    return None
                leaves[Symbol(at)] = found
        self._has_division |= any(map(_divides, part.exprs))
        exprs = [expr.replace(leaves) for expr in part.exprs]
        kept = [at for at in part.inputs if Symbol(at) not in leaves]
        inputs = {at: part.inputs.get(at, True) and self.is_symbol(at) for at in (*kept, *mentioned(exprs))}
        if not all(self._make_affine(each, inputs) for expr in exprs for each in expr.walk()):
            return None
        return self.reading.text(part, exprs, inputs)

    def _make_affine(self, expr: AffineExpr, inputs: dict[int, bool]) -> bool:
        """Makes symbols of a factor or of the divisor, if need be."""
        if not isinstance(expr, Binary) or expr.kind == "+":
            return True
        sides = [mentioned([side]) for side in ((expr.right, expr.left) if expr.kind == "*" else (expr.right,))]
        if any(all(inputs[at] for at in side) for side in sides):
            return True
        side = next((side for side in sides if all(map(self.is_symbol, side))), None)
        inputs.update(dict.fromkeys(side or (), True))
        return side is not None

    def leftovers(self) -> list[TextEdit]:
        """Removes the folded ops that nothing else uses, unless the user has written something on them."""
        gone: list[Operation] = []
        for op in sorted(set(self.folded), key=lambda op: -op.start):
            replaced = [self.reading.op] if op.result in self.reading.values else []
            if [user for user in op.result.users if user not in gone] == replaced and not is_annotated(self.site, op):
                gone.append(op)
        return [removal(self.site.document.buffer, self.site.places.span(op)) for op in gone]


@fixes("affine-dimension", "affine-symbol", "non-affine-expression", "value-in-map")
def _restate(site: Site) -> Iterator[Fix]:
    reading = read(site, site.op)
    part = reading.part_at(site.span) if reading else None
    if reading is None or part is None:
        return
    folder = _Folder(site, reading)
    if (text := folder.rewrite(part)) is None:
        return
    culprit, edits = site.text(site.span), [TextEdit(part.span, text)]
    if folder.folded:
        name = next((op.result.name for op in folder.folded if op.result.name == culprit), folder.folded[0].result.name)
        title = f"Fold the arithmetic of {name} into the affine expression"
    elif site.problem.code == "non-affine-expression":
        title = "Write the values that do not change as symbols or constants"
    elif site.problem.code == "value-in-map":
        title = f"Pass {culprit} as an operand"
    else:
        title = f"Use {culprit} as a dimension" + ("" if part.is_direct else ", through a map")
    for other in reading.parts:
        count = len(folder.folded)
        if other is not part and not folder.is_right(other) and (text := folder.rewrite(other)) is not None:
            edits.append(TextEdit(other.span, text))
        else:
            del folder.folded[count:]
    yield Fix(title, edits + folder.leftovers(), folder.is_exact)


@fixes("affine-bound")
def _mend_bounds(site: Site) -> Iterator[Fix]:
    """All of the loop's at once, as the parser reports only the first."""
    reading = read(site, site.op)
    if reading is None:
        return
    folder, edits, titles, is_safe = _Folder(site, reading), [], [], True
    for part in reading.parts:
        assert part.keyword is not None
        written, right = site.text(part.keyword), KEYWORDS[part.side]
        if written not in ("", right):
            is_safe = False
            edits.append(TextEdit(part.keyword, right))
            titles.append(f"change '{written}' to '{right}'")
        elif not written and len(part.exprs) > 1:
            # A bare `0 to 10, 2` may as well be meant to have a step.
            is_safe &= not part.lacks_map
            edits.append(TextEdit(part.keyword, f"{right} "))
            titles.append(f"insert '{right}'")
        if part.lacks_map or not folder.is_right(part):
            if (text := folder.rewrite(part)) is None:
                continue
            space = " " * bool(written and part.keyword.end == part.span.start)
            edits.append(TextEdit(part.span, space + text))
            titles.append(f"write the {part.side} bound as an affine map")
    if edits:
        yield Fix(" and ".join(titles).capitalize(), edits, is_safe and folder.is_exact)
