"""Which values are valid affine dimensions and symbols.

A symbol is an index that stays the same throughout the affine scope: one defined at the scope's top level or
above, a constant, a pure op on symbols, or the size of a value that is known not to change. A dimension is a
symbol, an affine loop's induction variable, or the result of an affine op on dimensions.
"""

from collections.abc import Generator, Hashable
from typing import Any, Literal

from mlir_lsp.dialects.affine.purity import is_pure
from mlir_lsp.dialects.affine.reasons import Cause, NotAffine, Role
from mlir_lsp.interfaces.constants import constant_integer, is_constant
from mlir_lsp.interfaces.effects import effects_of
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX, UNKNOWN, MemRefType, UnrankedMemRefType
from mlir_lsp.verify.context import Context

#: Valid, invalid for a reason, or None: an op that we cannot read, or an undefined value, has a say.
Verdict = Literal[True] | NotAffine | None
_Question = tuple[Role, Value, Region | None]
#: Yields the questions that its own depends on, and is sent their answers.
_Inquiry = Generator[_Question, Verdict, Verdict]

_KEEPS_DIMENSIONS = frozenset({"affine.apply", "affine.delinearize_index", "affine.linearize_index"})
#: The ops that say what a memref's dynamic sizes are, and the operand group that does.
_SIZE_OPERANDS = {"memref.alloc": "dynamicSizes", "memref.view": "sizes", "memref.subview": "sizes"}


def is_induction_variable(value: Value) -> bool:
    block = value.owner
    if not isinstance(block, Block) or (loop := block.parent_op) is None:
        return False
    name = loop.definition.name
    return (name == "affine.for" and block.arguments[0] is value) or name == "affine.parallel"


class Validity:
    """Remembers its answers. Without a Context nothing makes it forget, so take a new one once the IR changes."""

    def __init__(self, context: Context | None = None) -> None:
        self._context = context
        self._facts: dict[Hashable, Any] = context.facts if context else {}
        #: The fact being worked out.
        self._fact: Hashable = None

    def dimension(self, value: Value, user: Operation) -> Verdict:
        """Whether `value` could be a dimension in the place of `user`."""
        return self._answer((Role.DIMENSION, value, self.scope(user)))

    def symbol(self, value: Value, user: Operation) -> Verdict:
        return self._answer((Role.SYMBOL, value, self.scope(user)))

    def scope(self, op: Operation) -> Region | None:
        """The region of the nearest op around `op` that starts an affine scope, or that may for all we know."""
        region = op.parent.parent if op.parent else None
        key = "affine scope", region
        self._fact = None
        self.watch(key)
        if key not in self._facts:
            self._fact = key
            while region is not None and self._starts_scope(region) is False:
                block = region.parent.parent if region.parent else None
                region = block.parent if block else None
            self._facts[key], self._fact = region, None
        found: Region | None = self._facts[key]
        return found

    def watch(self, key: Hashable) -> None:
        if self._context:
            self._context.watch(key, self._fact)

    def is_sound(self, op: Operation) -> bool:
        return self._context.is_sound(op) if self._context else op.is_read

    def definer(self, value: Value) -> Operation | None:
        self.watch(value)
        op = value.defining_op
        return op if op and self.is_sound(op) else None

    def is_known(self, value: Value) -> bool:
        return isinstance(value.owner, Block) or self.definer(value) is not None

    def _starts_scope(self, region: Region) -> bool | None:
        self.watch(region)
        op = region.parent
        return op.has_trait("AffineScope") if op and op.is_read else None

    def _answer(self, question: _Question) -> Verdict:
        """Keeps its own stack, as a chain of definitions may be thousands long."""
        facts, stack = self._facts, []
        asked: _Question | None = question
        answer: Verdict = None
        while True:
            if asked is not None:
                self.watch(asked)
                if asked not in facts:
                    # Unknown until it is answered, which is what a cycle of definitions comes to.
                    facts[asked] = None
                    stack.append((asked, self._inquire(*asked)))
                answer = facts[asked]
            if not stack:
                self._fact = None
                return answer
            self._fact, inquiry = stack[-1]
            try:
                asked = inquiry.send(answer)
            except StopIteration as finished:
                answer = facts[stack.pop()[0]] = finished.value
                asked = None

    def _inquire(self, role: Role, value: Value, scope: Region | None) -> _Inquiry:
        self.watch(value)
        block, op = value.block, value.defining_op
        if block is None or block.parent is None or block.is_broken or value.type is UNKNOWN:
            return None
        if op and not self.is_sound(op):
            return None
        if value.type is not INDEX:
            return NotAffine(value, role, Cause.TYPE)
        if scope is not None and scope.is_within(block.parent):
            self.watch(block.parent)
            is_certain = self._starts_scope(scope) or self._starts_scope(block.parent)
            return True if is_certain else None
        if op is None:
            return self._argument(role, value, block)
        if role is Role.SYMBOL:
            return (yield from self._symbol(value, op, scope))
        return (yield from self._dimension(value, op, scope))

    def _argument(self, role: Role, value: Value, block: Block) -> Verdict:
        self.watch(block.parent)
        op = block.parent_op
        if op is None or not self.is_sound(op):
            return None
        if is_induction_variable(value):
            return role is Role.DIMENSION or NotAffine(value, role, Cause.INDUCTION)
        if op.name == "scf.parallel" or (op.name in ("scf.for", "scf.forall") and _is_counter(value, op, block)):
            return NotAffine(value, role, Cause.COUNTER)
        is_carried = op.name in ("affine.for", "scf.for", "scf.while")
        return NotAffine(value, role, Cause.CARRIED if is_carried else Cause.ARGUMENT)

    def _dimension(self, value: Value, op: Operation, scope: Region | None) -> _Inquiry:
        # Every symbol is a dimension, so for these ops there is no need to ask about symbols too.
        if op.name in _KEEPS_DIMENSIONS:
            return (yield from _all_operands(Role.DIMENSION, value, op, scope))
        found = yield Role.SYMBOL, value, scope
        if not isinstance(found, NotAffine):
            return found
        cause = Cause.NOT_AFFINE if found.cause is Cause.OPERAND else found.cause
        return NotAffine(value, Role.DIMENSION, cause, found.because)

    def _symbol(self, value: Value, op: Operation, scope: Region | None) -> _Inquiry:
        if is_constant(op):
            return True
        if op.has_trait("ShapedDimOpInterface"):
            return (yield from self._size(value, op, scope))
        pure = is_pure(op, self)
        if pure is False:
            return NotAffine(value, Role.SYMBOL, _impurity(op))
        found = yield from _all_operands(Role.SYMBOL, value, op, scope)
        return pure if found is True else found

    def _size(self, value: Value, op: Operation, scope: Region | None) -> _Inquiry:
        if len(op.operands) != 2:
            return None
        (shaped, position), varies = op.operands, NotAffine(value, Role.SYMBOL, Cause.SIZE)
        self.watch(shaped)
        region = shaped.block.parent if shaped.block else None
        is_top_level = self._starts_scope(region) if region else None
        if is_top_level is not False:
            return is_top_level
        if not self.is_known(position):
            return None
        index, maker = constant_integer(position, self), self._maker(shaped)
        if index is None or maker is False:
            return varies
        if maker is None:
            return None
        memref = maker.results[0].type
        if maker.name not in _SIZE_OPERANDS or not isinstance(memref, MemRefType) or not 0 <= index < memref.rank:
            return varies
        if memref.shape[index] is not None:
            return True
        sizes, place = maker.operand_group(_SIZE_OPERANDS[maker.name]), memref.shape[:index].count(None)
        found = (yield Role.SYMBOL, sizes[place], scope) if place < len(sizes) else None
        return NotAffine(value, Role.SYMBOL, Cause.SIZE, found) if isinstance(found, NotAffine) else found

    def _maker(self, shaped: Value) -> Operation | Literal[False] | None:
        """The op that defines `shaped`, seen through casts from ranked memrefs; False if there is none."""
        seen = set()
        while (op := self.definer(shaped)) and op.name == "memref.cast" and op not in seen:
            seen.add(op)
            shaped = op.operands[0]
            if isinstance(shaped.type, UnrankedMemRefType):
                return False
        return False if isinstance(shaped.owner, Block) else op


def _impurity(op: Operation) -> Cause:
    if op.name.endswith(".load"):
        return Cause.LOAD
    return Cause.DIVISION if "div" in op.name and not effects_of(op) else Cause.IMPURE


def _is_counter(value: Value, loop: Operation, body: Block) -> bool:
    return body.arguments.index(value) < len(body.arguments) - len(loop.results)


def _all_operands(role: Role, value: Value, op: Operation, scope: Region | None) -> _Inquiry:
    for operand in op.operands:
        found = yield role, operand, scope
        if found is not True:
            return found and NotAffine(value, role, Cause.CAST if found.cause is Cause.TYPE else Cause.OPERAND, found)
    return True
