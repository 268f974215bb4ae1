"""Run-time checks, which stop a program just before undefined behaviour and report where, and with what values.

A check is a call to a declared function, with the condition that must hold and the values to report. The call carries
the message, and the executor compiles it to a branch. To check another op, add a function with `@checks`.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from importlib import import_module
from itertools import product
from typing import cast

from mlir_lsp.analysis.index_ranges import IndexRanges, Range
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.dialects.shared.slices import mixed_slice
from mlir_lsp.interfaces.calls import nearest_symbol_table
from mlir_lsp.interfaces.constants import Index, constant_of, folded_index
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import (
    Attribute,
    DenseArrayAttr,
    DenseElementsAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from mlir_lsp.ir.operation import Operation, Region, Value
from mlir_lsp.ir.types import I1, INDEX, FunctionType, IntegerType, Type, VectorType, bit_width, element_or_self
from mlir_lsp.rewrite.casts import CAST
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.instrument.whole_buffers import WholeBuffers
from mlir_lsp.transforms.strided_metadata import extract_metadata
from mlir_lsp.transforms.tensor_ops import is_tensor
from mlir_lsp.transforms.vector.building import is_scalable
from mlir_lsp.transforms.vector.limits import refuse_huge_vectors

#: The attribute of a check's call that holds the message, with `{}` for each value.
FAULT_MESSAGE = "mlir_lsp.fault"

#: An i1 value, or a truth value that is known at compile time.
Condition = Value | bool
Check = Callable[["Checker", Operation], None]
CHECKS: dict[str, Check] = {}

#: Whether each comparison holds for all values in two ranges.
_ALWAYS: dict[str, Callable[[Range, Range], bool]] = {
    "eq": lambda left, right: len({*left, *right}) == 1,
    "sge": lambda left, right: left.least >= right.greatest,
    "ult": lambda left, right: left.least >= 0 and left.greatest < right.least,
}


def checks(*op_names: str) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        CHECKS.update(dict.fromkeys(op_names, check))
        return check

    return register


def insert_runtime_checks(b: Rewriter, root: Operation) -> list[Operation]:
    for module in ("shape_checks", "vector_checks"):
        import_module(f"{__package__}.{module}")
    refuse_huge_vectors(root)
    checker = Checker(b, root)
    with b.recording() as made:
        for op in [op for op in root.walk() if op.name in CHECKS]:
            b.at(op)
            CHECKS[op.name](checker, op)
    return made


class Checker(IndexMath):
    """Builds run-time checks. It folds what is known at compile time, so a check that cannot fail costs nothing."""

    def __init__(self, b: Rewriter, root: Operation) -> None:
        super().__init__(b)
        self.whole_buffers = WholeBuffers(root)
        self._ranges = IndexRanges()
        self._declared: set[tuple[Operation, str]] = set()

    def folded(self, number: int) -> int:
        """Keeps the exact number: one that wrapped around could pass for being in bounds."""
        return number

    def test(self, predicate: str, left: Index, right: Index) -> Condition:
        if self.is_known(predicate, left, right):
            return True
        if isinstance(left, int) and isinstance(right, int):
            return False
        return self.compare(predicate, left, right)

    def is_known(self, predicate: str, left: Index, right: Index) -> bool:
        """Whether the comparison is known at compile time to hold."""
        first = self._ranges.of(left)
        second = self._ranges.of(right)
        return bool(first and second and _ALWAYS[predicate](first, second))

    def both(self, left: Condition, right: Condition) -> Condition:
        if isinstance(left, bool):
            return left and right
        return (right and left) if isinstance(right, bool) else self.b.binary("arith.andi", left, right)

    def all_of(self, conditions: Sequence[Condition]) -> Condition:
        always: Condition = True
        return reduce(self.both, conditions, always)

    def either(self, left: Condition, right: Condition) -> Condition:
        if isinstance(left, bool):
            return left or right
        return (right or left) if isinstance(right, bool) else self.b.binary("arith.ori", left, right)

    def choose(self, condition: Condition, if_true: Index, if_false: Index) -> Index:
        if isinstance(condition, bool):
            return if_true if condition else if_false
        return self.b.select(condition, self.value(if_true), self.value(if_false))

    def reach(self, size: Index, stride: Index) -> tuple[Index, Condition]:
        """The distance from a dimension's first element to its last, and whether computing it did not overflow."""
        steps = self.add(size, -1)
        if stride in (0, 1) or (isinstance(steps, int) and isinstance(stride, int)):
            return self.multiply(steps, stride), True
        low, high = self.b.create("arith.mulsi_extended", self.values([steps, stride]), [INDEX, INDEX]).results
        return low, self.compare("eq", high, self.binary("arith.shrsi", low, 63))

    def layout(self, memref: Value) -> tuple[Index, Sequence[Index]]:
        """The offset and strides of a strided memref."""
        _, offset, _, strides = extract_metadata(self.b, memref)
        return offset, strides

    def require(self, conditions: Sequence[Condition], *message: str | Index) -> None:
        """Builds a check that all the conditions hold. Values in the message are filled in when it fails."""
        if (holds := self.all_of(conditions)) is True:
            return
        operands = [holds or self.b.integer(0, I1), *(part for part in message if isinstance(part, Value))]
        text = "".join("{}" if isinstance(p, Value) else str(p).replace("{", "{{").replace("}", "}}") for p in message)
        callee = SymbolRefAttr((self._declare([value.type for value in operands]),))
        self.b.create("func.call", operands, (), {"callee": callee, FAULT_MESSAGE: StringAttr(text)})

    def _declare(self, types: Sequence[Type]) -> str:
        name = f"mlir_lsp.check{len(types) - 1}"
        holder = self.b.block.parent_op
        assert holder is not None
        table = holder if holder.has_trait("SymbolTable") else nearest_symbol_table(holder)
        if (table, name) not in self._declared and all(op.symbol_name != name for op in table.body.ops):
            attributes: dict[str, Attribute] = {
                "sym_name": StringAttr(name),
                "sym_visibility": StringAttr("private"),
                "function_type": TypeAttr(FunctionType(tuple(types), ())),
            }
            with self.b.insertion_guard():
                self.b.at_start(table.body).create("func.func", attributes=attributes, regions=[Region()])
        self._declared.add((table, name))
        return name


def listed(items: Sequence[Index], separator: str = ", ") -> list[str | Index]:
    return [part for item in items for part in (separator, folded_index(item))][1:]


@checks("memref.load", "memref.store", "memref.atomic_rmw", "memref.generic_atomic_rmw")
def _access(c: Checker, op: Operation) -> None:
    indices = op.operand_group("indices")
    sizes = c.sizes(op.operand("memref"))
    within = [c.test("ult", index, size) for index, size in zip(indices, sizes, strict=True)]
    c.require(within, "index [", *listed(indices), "] is out of bounds for shape ", *listed(sizes, "x"))


@checks("memref.subview")
def _subview(c: Checker, op: Operation) -> None:
    lists = mixed_slice(op)
    shape = c.sizes(op.operands[0])
    within: list[Condition] = []
    is_empty: list[Condition] = []
    for start, size, step, extent in zip(*(map(folded_index, entries) for entries in lists), shape, strict=True):
        reach, is_exact = c.reach(size, step)
        within += [is_exact, c.test("sge", size, 0)]
        within += [c.test("ult", end, extent) for end in (start, c.add(start, reach))]
        is_empty.append(c.test("eq", size, 0))
    holds = reduce(c.either, is_empty, c.all_of(within))
    written = [part for entries in lists for part in (" [", *listed(entries), "]")]
    c.require([holds], "the subview", *written, " is out of bounds for shape ", *listed(shape, "x"))


@checks("scf.for")
def _step(c: Checker, op: Operation) -> None:
    lower, upper, step = op.operands[:3]
    if step.type is INDEX and "unsignedCmp" not in op.attributes and (moves := c.test("sge", step, 1)) is not True:
        ends = c.either(moves, c.test("sge", lower, upper))
        c.require([ends], "the step must be positive, but is ", folded_index(step))


@checks("cf.assert")
def _assertion(c: Checker, op: Operation) -> None:
    c.require(op.operands, f"assertion failed: {op.attribute('msg', StringAttr).value}")
    c.b.erase(op)


_SIGNED = ("divs", "ceildivs", "floordivs")
_DIVISIONS = (*_SIGNED, "divu", "ceildivu", "rems", "remu")


@checks(*(f"arith.{name}i" for name in _DIVISIONS), *(f"index.{name}" for name in _DIVISIONS))
def _division(c: Checker, op: Operation) -> None:
    dividend, divisor = op.operands
    type_ = divisor.type
    if is_tensor(divisor) or is_scalable(type_):
        return

    def differs(value: Value, number: int) -> Value:
        if isinstance(type_, VectorType):
            return c.compare("ne", value, c.b.constant(dense.splat(type_, number)))
        return c.compare("ne", value, c.b.integer(number, type_))

    if _may_hold(divisor, 0):
        c.require(_lanes(c.b, differs(divisor, 0)), "integer division by zero")
    if op.name.partition(".")[2].removesuffix("i") in _SIGNED and _may_hold(divisor, -1):
        lowest = -(1 << (bit_width(element_or_self(type_)) or 1) - 1)
        fits = c.b.binary("arith.ori", differs(dividend, lowest), differs(divisor, -1))
        c.require(_lanes(c.b, fits), f"integer division overflows: {lowest} / -1")


def _may_hold(value: Value, number: int) -> bool:
    known = constant_of(value)
    if isinstance(known, DenseElementsAttr):
        return number in dense.stored_elements(known)
    return known.value == number if isinstance(known, IntegerAttr) else True


def _lanes(b: Rewriter, holds: Value) -> list[Value]:
    """Returns a condition for each row of a vector: that all its lanes are true."""
    if not isinstance(holds.type, VectorType):
        return [holds]
    # The llvm dialect holds an n-D vector as nested arrays of rows.
    *outer, width = holds.type.shape or (1,)
    row = VectorType(I1, (width,))
    type_ = reduce(lambda inner, size: llvm.array(size, inner), reversed(outer), cast(Type, row))
    rows = [whole := b.cast_to(CAST, holds, type_)]
    if outer:
        positions = (DenseArrayAttr(IntegerType(64), at) for at in product(*map(range, outer)))
        rows = [b.value("llvm.extractvalue", [whole], row, {"position": at}) for at in positions]
    return [b.value("llvm.intr.vector.reduce.and", [row], I1) for row in rows]
