"""Index arithmetic in the arith dialect, folded where the operands are known."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate, takewhile
from typing import NamedTuple

from mlir_lsp.analysis.loops import Applied
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.interfaces.constants import Index, constant_integer
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Kind
from mlir_lsp.ir.attributes import wrap_integer
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import INDEX, RankedType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.tensor_ops import is_tensor


class _Negated(NamedTuple):
    """A negated value. Affine expressions have no minus: `a - b` is held as `a + b * -1`."""

    value: Value


def _is_transparent(op: Operation) -> bool:
    """Whether its regions may use constants from above. Other ops may be isolated, or about to be outlined."""
    return op.definition.dialect in ("affine", "scf")


class IndexMath:
    """Builds index arithmetic, folding what is known.

    Given `root`, it reuses the constants above the insertion point, so `root` must be worked through in text order.
    """

    def __init__(self, b: Rewriter, root: Operation | None = None) -> None:
        self.b = b
        self._reuses_constants = root is not None
        self._constants: dict[tuple[Block, int], Value] = {}
        for op in takewhile(lambda op: op is root or _is_transparent(op), (root, *root.ancestors()) if root else ()):
            if op.has_trait("IsIsolatedFromAbove"):
                break
            for earlier in op.parent.ops[: op.parent.ops.index(op)] if op.parent else ():
                self.note(earlier)

    def note(self, op: Operation) -> None:
        """Records an index constant of the input, for later code to reuse."""
        if op.parent and op.result_types == (INDEX,) and (known := constant_integer(op.result)) is not None:
            self._constants.setdefault((op.parent, known), op.result)

    def rewrite_in_order(self, patterns: Patterns[Rewriter], ops: Iterable[Operation]) -> list[Operation]:
        """Like `patterns.apply_once`, and notes the constants among the ops as it passes them."""
        made = []
        for op in list(ops):
            if patterns.for_op(op):
                made += patterns.apply_once(self.b, [op])
            elif not op.operands:
                self.note(op)
        return made

    def value(self, index: Index) -> Value:
        if isinstance(index, Value) or not self._reuses_constants:
            return self.b.index(index)
        block: Block | None = self.b.block
        while block is not None:
            if (found := self._constants.get((block, index))) and found.block is block:
                return found
            holder = block.parent_op
            block = holder.parent if holder and _is_transparent(holder) else None
        made = self._constants[self.b.block, index] = self.b.index(index)
        return made

    def values(self, indices: Iterable[Index]) -> list[Value]:
        return [self.value(index) for index in indices]

    def size(self, shaped: Value, dimension: Index) -> Index:
        """Returns the size of one dimension of a memref or tensor, from its type if that states it."""
        type_ = shaped.type
        static = type_.shape[dimension] if isinstance(type_, RankedType) and isinstance(dimension, int) else None
        op_name = "tensor.dim" if is_tensor(shaped) else "memref.dim"
        return self.b.value(op_name, [shaped, self.value(dimension)], INDEX) if static is None else static

    def sizes(self, shaped: Value) -> list[Index]:
        return [self.size(shaped, dimension) for dimension in range(ranked(shaped.type).rank)]

    def binary(self, op_name: str, left: Index, right: Index) -> Value:
        return self.b.binary(op_name, self.value(left), self.value(right))

    def compare(self, predicate: str, left: Index, right: Index) -> Value:
        return self.b.compare(predicate, self.value(left), self.value(right))

    def folded(self, number: int) -> int:
        """Returns the result of a sum or product of constants, which wraps around as it would at run time."""
        return wrap_integer(number, INDEX)

    def add(self, left: Index, right: Index) -> Index:
        if isinstance(left, int):
            return self.folded(left + right) if isinstance(right, int) else self.add(right, left)
        if isinstance(right, int) and right <= 0:
            return self.binary("arith.subi", left, -right) if right else left
        return self.binary("arith.addi", left, right)

    def multiply(self, left: Index, right: Index) -> Index:
        if isinstance(left, int):
            return self.folded(left * right) if isinstance(right, int) else self.multiply(right, left)
        return 0 if right == 0 else left if right == 1 else self.binary("arith.muli", left, right)

    def product(self, factors: Iterable[Index]) -> Index:
        known_first: list[Index] = sorted([1, *factors], key=lambda factor: isinstance(factor, Value))
        return reduce(self.multiply, known_first)

    def strides(self, sizes: Sequence[Index], innermost: Index = 1) -> list[Index]:
        """Returns the row-major strides for the sizes."""
        return list(accumulate(reversed(sizes[1:]), self.multiply, initial=innermost))[::-1] if sizes else []

    def divide(self, kind: Kind, left: Index, right: Index) -> Value:
        """Builds a floordiv, ceildiv or mod by a positive number. arith rounds to zero, which needs correcting."""
        if isinstance(right, int) and right <= 0:
            raise PassError(f"'{kind} {right}' cannot be lowered: the divisor must be positive", self.b.origin)
        remainder = self.binary("arith.remsi", left, right)
        is_off = self.compare("sgt" if kind == "ceildiv" else "slt", remainder, 0)
        if kind == "mod":
            return self.b.select(is_off, self.binary("arith.addi", remainder, right), remainder)
        quotient = self.binary("arith.divsi", left, right)
        corrected = self.binary("arith.addi" if kind == "ceildiv" else "arith.subi", quotient, 1)
        return self.b.select(is_off, corrected, quotient)

    def apply(self, map_: AffineMap, operands: Sequence[Value]) -> list[Value]:
        return [self.expression(expr, map_.dims, operands) for expr in map_.results]

    def expression(self, expr: AffineExpr, dims: int, operands: Sequence[Value]) -> Value:
        """Builds an affine expression. `operands` are its dimensions, then its symbols."""
        applied = Applied(AffineMap(dims, len(operands) - dims, (expr,)), operands)
        terms: list[Index | _Negated] = applied.fold(int, lambda value: value, self._join)
        return self.value(self._plain(terms[0]))

    def _plain(self, term: Index | _Negated) -> Index:
        return self.binary("arith.subi", 0, term.value) if isinstance(term, _Negated) else term

    def _join(self, kind: Kind, left: Index | _Negated, right: Index | _Negated) -> Index | _Negated:
        if kind == "+" and isinstance(right, _Negated):
            return self.binary("arith.subi", self._plain(left), right.value)
        if kind == "+" and isinstance(left, _Negated):
            return self.binary("arith.subi", self._plain(right), left.value)
        left = self._plain(left)
        right = self._plain(right)
        if kind == "*":
            return _Negated(left) if right == -1 and isinstance(left, Value) else self.multiply(left, right)
        return self.add(left, right) if kind == "+" else self.divide(kind, left, right)
