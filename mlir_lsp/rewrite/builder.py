"""Creates ops at an insertion point."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self, TypeVar

from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr, IntegerAttr, type_of, wrap_integer
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import I1, I32, INDEX, IntegerType, Type, shaped_like
from mlir_lsp.rewrite.errors import NotLoaded, PassError
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Span

T = TypeVar("T")
#: All in a row, or by the names of the definition's groups. A group that is left out is empty.
Operands = Iterable[Value] | Mapping[str, Value | Sequence[Value] | None]
_SHORT_LIST = 32


class Builder:
    def __init__(self, registry: Registry, loaded: Collection[str], pass_name: str) -> None:
        self.registry, self.loaded, self.pass_name = registry, loaded, pass_name
        #: New ops go in this block, before `anchor`, or at its end when that is None.
        self.block = Block()
        self.anchor: Operation | None = None
        #: Given to each new op.
        self.origin: Span | None = None
        self._last_found: dict[int, int] = {}

    def at(self, op: Operation) -> Self:
        """Builds before `op`, and in its name: new ops take its origin."""
        self.origin = op.origin
        return self.before(op)

    def before(self, op: Operation) -> Self:
        assert op.parent is not None
        self.block, self.anchor = op.parent, op
        return self

    def after(self, op: Operation) -> Self:
        assert op.parent is not None
        self.block, self.anchor = op.parent, self.next_op(op)
        return self

    def at_start(self, block: Block) -> Self:
        self.block, self.anchor = block, block.ops[0] if block.ops else None
        return self

    def at_end(self, block: Block) -> Self:
        self.block, self.anchor = block, None
        return self

    @contextmanager
    def excursion(self) -> Iterator[Self]:
        """Comes back to the present insertion point and origin."""
        block, anchor, origin = self.block, self.anchor, self.origin
        try:
            yield self
        finally:
            self.block, self.anchor, self.origin = (anchor and anchor.parent) or block, anchor, origin

    def position(self, items: list[T], item: T) -> int:
        """`items.index(item)`, searching outwards from the last find: passes work their way along a block."""
        if len(items) <= _SHORT_LIST:
            return items.index(item)
        near, reach = self._last_found.get(id(items), 0), _SHORT_LIST
        while True:
            try:
                found = self._last_found[id(items)] = items.index(item, max(0, near - reach), near + reach)
                return found
            except ValueError:
                if reach > len(items) + near:
                    raise
                reach *= 4

    def next_op(self, op: Operation) -> Operation | None:
        assert op.parent is not None
        ops = op.parent.ops
        index = self.position(ops, op) + 1
        return ops[index] if index < len(ops) else None

    def insert(self, op: Operation) -> Operation:
        """For an op that is in no block."""
        self.insert_all([op])
        return op

    def insert_all(self, ops: Sequence[Operation]) -> None:
        block = self.block = (self.anchor and self.anchor.parent) or self.block
        index = self.position(block.ops, self.anchor) if self.anchor else len(block.ops)
        block.ops[index:index] = ops
        for op in ops:
            op.parent = block

    def definition(self, op_name: str) -> OpDef:
        dialect, found = op_name.partition(".")[0], self.registry.op(op_name)
        building = f"'{self.pass_name}' builds '{op_name}', but"
        if not self.registry.knows(dialect):
            cause = "no .td or IRDL file of the project defines it"
            raise PassError(f"{building} the dialect '{dialect}' is not known: {cause}", self.origin)
        if found is None:
            raise PassError(f"{building} the dialect '{dialect}' has no such op", self.origin)
        if dialect not in self.loaded:
            raise NotLoaded(self.pass_name, op_name, [dialect], self.origin)
        return found

    def create(
        self,
        op_name: str,
        operands: Operands = (),
        result_types: Iterable[Type] = (),
        attributes: Mapping[str, Attribute] | None = None,
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
        name: str | None = None,
    ) -> Operation:
        """`name`, with its `%`, is a wish for the first result's. An op with segment sizes needs operands by group."""
        definition = self.definition(op_name)
        op = Operation.create(definition, _flat(definition, operands), result_types, None, regions, successors)
        op.attributes.update(attributes or {})
        if isinstance(operands, Mapping) and "AttrSizedOperandSegments" in definition.traits:
            sizes = tuple(len(_group(operands.get(group.name))) for group in definition.operands)
            op.attributes[OPERAND_SEGMENTS] = DenseArrayAttr(I32, sizes)
        op.origin = self.origin
        if name:
            op.result.name = name
        return self.insert(op)

    def value(
        self,
        op_name: str,
        operands: Operands,
        type_: Type,
        attributes: Mapping[str, Attribute] | None = None,
        name: str | None = None,
    ) -> Value:
        """Creates an op with one result."""
        return self.create(op_name, operands, [type_], attributes, name=name).result

    def binary(self, op_name: str, left: Value, right: Value, name: str | None = None) -> Value:
        return self.value(op_name, [left, right], left.type, name=name)

    def constant(self, value: Attribute, name: str | None = None) -> Value:
        type_ = type_of(value)
        assert type_ is not None
        return self.value("arith.constant", (), type_, {"value": value}, name)

    def integer(self, value: int, type_: Type) -> Value:
        name = f"%c{value}" if type_ is INDEX else f"%c{value}_{type_}"
        return self.constant(IntegerAttr(wrap_integer(value, type_), type_), name)

    def index(self, value: int) -> Value:
        return self.integer(value, INDEX)

    def enum_case(self, op_name: str, attribute: str, case: str) -> IntegerAttr:
        """For an enum that is held in an integer, such as a comparison's predicate."""
        enum = self.definition(op_name).attributes[attribute].constraint.enum
        assert enum is not None
        return IntegerAttr(enum.cases[case], IntegerType(enum.width))

    def compare(self, predicate: str, left: Value, right: Value) -> Value:
        """An arith.cmpi."""
        attributes = {"predicate": self.enum_case("arith.cmpi", "predicate", predicate)}
        return self.value("arith.cmpi", [left, right], shaped_like(left.type, I1), attributes)

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        return self.value("arith.select", [condition, if_true, if_false], if_true.type)


def _group(values: Value | Sequence[Value] | None) -> Sequence[Value]:
    return [values] if isinstance(values, Value) else values or ()


def _flat(definition: OpDef, operands: Operands) -> Iterable[Value]:
    if not isinstance(operands, Mapping):
        return operands
    if unknown := operands.keys() - {group.name for group in definition.operands}:
        raise KeyError(f"'{definition.name}' has no operand group {sorted(unknown)}")
    return [value for group in definition.operands for value in _group(operands.get(group.name))]
