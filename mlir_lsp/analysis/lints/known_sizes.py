"""The sizes that types and constants settle."""

import math
from collections.abc import Iterable, Sequence

from mlir_lsp.analysis.intervals import number_of
from mlir_lsp.analysis.lints.base import Survey
from mlir_lsp.analysis.shape_claims import CountOf, Entry, Product, SizeOf, Sum, Term
from mlir_lsp.dialects.shared.index_lists import mixed_list
from mlir_lsp.dialects.shared.slices import mixed_slice
from mlir_lsp.interfaces import constants
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import DenseElementsAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, RankedType

_LONGEST_CHAIN = 40


class KnownSizes:
    """Evaluates terms from types and constants. None stands for a value that is known only at run time."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey

    def value(self, term: Term) -> int | None:
        match term:
            case int():
                return term
            case Value():
                return self._integer(term)
            case SizeOf(shaped, dimension):
                shape = self._shape(shaped)
                return shape[dimension] if shape and dimension < len(shape) else None
            case CountOf(shaped):
                return _product(self._shape(shaped))
            case Entry(sizes, position):
                entries = self._entries(sizes)
                return entries[position] if entries else None
            case Sum(terms):
                found = [value for each in terms if (value := self.value(each)) is not None]
                return sum(found) if len(found) == len(terms) else None
            case Product(factors):
                return _product(map(self.value, factors))
        return _product(self._entries(term.sizes))

    def definer(self, value: Value) -> Operation | None:
        op = value.defining_op
        return op if op and self._survey.is_sound(op) else None

    def _integer(self, value: Value) -> int | None:
        if value.type is INDEX:
            return number_of(self._survey.intervals.of(value))
        return constants.constant_integer(value, self)

    def _entries(self, sizes: Value) -> Sequence[int | None] | None:
        op = self.definer(sizes)
        if op and op.name == "tensor.from_elements":
            return [self._integer(element) for element in op.operands]
        held = constants.constant_of(sizes, self)
        if isinstance(held, DenseElementsAttr) and (held.type.count or 0) <= _LONGEST_CHAIN:
            return dense.elements(held)
        return None

    def _shape(self, shaped: Value, depth: int = 0) -> Sequence[int | None] | None:
        """The type's shape, with the dynamic sizes that the op that made the value settles."""
        op = self.definer(shaped)
        stated = shaped.type.shape if isinstance(shaped.type, RankedType) else None
        if op is None or depth > _LONGEST_CHAIN or (stated is not None and None not in stated):
            return stated
        made: Sequence[int | None] | None = None
        if op.name in ("tensor.cast", "memref.cast"):
            made = self._shape(op.operands[0], depth + 1)
        elif op.name in ("tensor.extract_slice", "memref.subview", "memref.reinterpret_cast"):
            made = [self.value(size) for size in mixed_slice(op)[1]]
        elif op.name in ("tensor.expand_shape", "memref.expand_shape"):
            made = [self.value(size) for size in mixed_list(op, "output_shape")]
        elif op.name in ("tensor.empty", "memref.alloc", "memref.alloca") and stated:
            dynamic = iter(op.operand_group("dynamicSizes"))
            made = [self.value(next(dynamic)) if size is None else size for size in stated]
        if stated is None or made is None or len(made) != len(stated):
            return made if stated is None else stated
        return [found if size is None else size for size, found in zip(stated, made, strict=True)]


def _product(factors: Iterable[int | None] | None) -> int | None:
    listed = [None] if factors is None else list(factors)
    return None if None in listed else math.prod(factor for factor in listed if factor is not None)
