"""The builder: creates ops at an insertion point."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self, TypeVar

from mlir_lsp.interfaces.constants import Index
from mlir_lsp.interfaces.result_types import infer_result_types
from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr, IntegerAttr, type_of, wrap_integer
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import I32, INDEX, IntegerType, Type
from mlir_lsp.rewrite.context import Listener, RewriteContext
from mlir_lsp.rewrite.errors import NotLoaded, PassError
from mlir_lsp.source.diagnostics import Span

T = TypeVar("T")
#: An op's operands: all in a row, or by the names of the definition's groups. A group that is left out is empty.
Operands = Iterable[Value] | Mapping[str, Value | Sequence[Value] | None]
#: A branch's target, with the values for its arguments.
Successor = tuple[Block, Sequence[Value]]

_SHORT_LIST = 32


class _Recorder(Listener):
    def __init__(self) -> None:
        self.ops: list[Operation] = []

    def inserted(self, op: Operation) -> None:
        self.ops.append(op)


class Builder:
    branch_dialect = "cf"

    def __init__(self, context: RewriteContext) -> None:
        self.context = context
        self.registry = context.registry
        #: The insertion point: new ops go in this block, before `anchor`, or at its end when that is None.
        self.block = Block()
        self.anchor: Operation | None = None
        self._last_found: dict[int, int] = {}

    @property
    def origin(self) -> Span | None:
        """The source text of the op being rewritten."""
        return self.context.subject.origin if self.context.subject else None

    def standing_for(self, op: Operation) -> Self:
        """From now on, new ops take the location and origin of `op`."""
        self.context.subject = op
        return self

    def at(self, op: Operation) -> Self:
        """Builds before `op`, and standing for it."""
        return self.standing_for(op).before(op)

    def before(self, op: Operation) -> Self:
        assert op.parent is not None
        return self._point_at(op.parent, op)

    def after(self, op: Operation) -> Self:
        assert op.parent is not None
        return self._point_at(op.parent, self.next_op(op))

    def at_start(self, block: Block) -> Self:
        return self._point_at(block, block.ops[0] if block.ops else None)

    def at_end(self, block: Block) -> Self:
        return self._point_at(block, None)

    def _point_at(self, block: Block, anchor: Operation | None) -> Self:
        self.block = block
        self.anchor = anchor
        return self

    @property
    def insertion_block(self) -> Block:
        """The block that new ops go in. It follows the anchor when a block is split."""
        return (self.anchor and self.anchor.parent) or self.block

    @contextmanager
    def insertion_guard(self) -> Iterator[Self]:
        """Restores the insertion point, and the op being stood for, on exit."""
        block = self.block
        anchor = self.anchor
        subject = self.context.subject
        try:
            yield self
        finally:
            self._point_at((anchor and anchor.parent) or block, anchor)
            self.context.subject = subject

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        self.context.listeners.append(listener)
        try:
            yield
        finally:
            self.context.listeners.remove(listener)

    @contextmanager
    def recording(self) -> Iterator[list[Operation]]:
        """Yields a list that collects the ops that are created meanwhile."""
        recorder = _Recorder()
        with self.listening(recorder):
            yield recorder.ops

    def position(self, items: list[T], item: T) -> int:
        """Returns the item's index. It searches outwards from the last find, as passes work along a block."""
        if len(items) <= _SHORT_LIST:
            return items.index(item)
        near = self._last_found.get(id(items), 0)
        reach = _SHORT_LIST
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
        """Inserts a new op, which must be in no block."""
        self._place([op])
        for listener in self.context.listeners:
            listener.inserted(op)
        return op

    def _place(self, ops: Sequence[Operation]) -> None:
        block = self.block = self.insertion_block
        index = self.position(block.ops, self.anchor) if self.anchor else len(block.ops)
        block.ops[index:index] = ops
        for op in ops:
            op.parent = block

    def definition(self, op_name: str) -> OpDef:
        """The definition of an op that this pass may build. Raises PassError for any other."""
        dialect = op_name.partition(".")[0]
        found = self.registry.op(op_name)
        building = f"'{self.context.pass_name}' builds '{op_name}', but"
        if not self.registry.knows(dialect):
            cause = "no .td or IRDL file of the project defines it"
            raise PassError(f"{building} the dialect '{dialect}' is not known: {cause}", self.origin)
        if found is None:
            raise PassError(f"{building} the dialect '{dialect}' has no such op", self.origin)
        if dialect not in self.context.loaded:
            raise NotLoaded(self.context.pass_name, op_name, [dialect], self.origin)
        return found

    def create(
        self,
        op_name: str,
        operands: Operands = (),
        result_types: Iterable[Type] | None = None,
        attributes: Mapping[str, Attribute] | None = None,
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
        name: str | None = None,
    ) -> Operation:
        """Creates and inserts an op. Without `result_types`, they are inferred.

        `name`, with its `%`, is a hint for the first result. An op with segment sizes needs its operands by group.
        """
        definition = self.definition(op_name)
        op = Operation.create(definition, _flat(definition, operands), (), None, regions, successors)
        op.attributes.update(attributes or {})
        if isinstance(operands, Mapping) and "AttrSizedOperandSegments" in definition.traits:
            sizes = tuple(len(as_values(operands.get(group.name))) for group in definition.operands)
            op.attributes[OPERAND_SEGMENTS] = DenseArrayAttr(I32, sizes)
        if result_types is None:
            result_types = infer_result_types(op, self.registry)
        op.results = [Value(type_, op) for type_ in result_types]
        if self.context.subject:
            op.take_place_of(self.context.subject)
        if name:
            op.result.name = name
        return self.insert(op)

    def value(
        self,
        op_name: str,
        operands: Operands,
        type_: Type | None = None,
        attributes: Mapping[str, Attribute] | None = None,
        name: str | None = None,
    ) -> Value:
        """Creates an op with one result, and returns that. Without `type_`, it is inferred."""
        return self.create(op_name, operands, [type_] if type_ else None, attributes, name=name).result

    def binary(self, op_name: str, left: Value, right: Value, name: str | None = None) -> Value:
        return self.value(op_name, [left, right], left.type, name=name)

    def constant(self, value: Attribute, name: str | None = None) -> Value:
        return self.value("arith.constant", (), type_of(value), {"value": value}, name)

    def integer(self, value: int, type_: Type) -> Value:
        name = f"%c{value}" if type_ is INDEX else f"%c{value}_{type_}"
        return self.constant(IntegerAttr(wrap_integer(value, type_), type_), name)

    def index(self, index: Index) -> Value:
        """Returns the index as a value: a number becomes a constant."""
        return index if isinstance(index, Value) else self.integer(index, INDEX)

    def cast_to(self, op_name: str, value: Value, type_: Type) -> Value:
        """Builds the named cast, unless the value has that type already."""
        return value if value.type is type_ else self.value(op_name, [value], type_)

    def enum_case(self, op_name: str, attribute: str, case: str) -> IntegerAttr:
        """The attribute for a case of an enum that is held in an integer, such as a comparison's predicate."""
        enum = self.definition(op_name).attributes[attribute].constraint.enum
        assert enum is not None
        return IntegerAttr(enum.cases[case], IntegerType(enum.width))

    def compare(self, predicate: str, left: Value, right: Value) -> Value:
        """Creates an arith.cmpi."""
        attributes = {"predicate": self.enum_case("arith.cmpi", "predicate", predicate)}
        return self.value("arith.cmpi", [left, right], attributes=attributes)

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        return self.value("arith.select", [condition, if_true, if_false])

    def branch(self, target: Block, values: Operands = (), attributes: Mapping[str, Attribute] | None = None) -> None:
        self.create(f"{self.branch_dialect}.br", values, attributes=attributes, successors=[target])

    def branch_if(self, condition: Value, if_true: Successor, if_false: Successor) -> None:
        operands = {"condition": [condition], "trueDestOperands": if_true[1], "falseDestOperands": if_false[1]}
        self.create(f"{self.branch_dialect}.cond_br", operands, successors=[if_true[0], if_false[0]])


def as_values(values: Value | Sequence[Value] | None) -> Sequence[Value]:
    return [values] if isinstance(values, Value) else values or ()


def _flat(definition: OpDef, operands: Operands) -> Iterable[Value]:
    if not isinstance(operands, Mapping):
        return operands
    if unknown := operands.keys() - {group.name for group in definition.operands}:
        raise KeyError(f"'{definition.name}' has no operand group {sorted(unknown)}")
    return [value for group in definition.operands for value in as_values(operands.get(group.name))]
