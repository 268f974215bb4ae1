"""The rewriter: the only way for a pass to change IR. It keeps uses and parents right, and tells its listeners."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.segments import OPERAND_SEGMENTS, RESULT_SEGMENTS
from mlir_lsp.ir.types import Type
from mlir_lsp.rewrite.builder import Builder, Operands
from mlir_lsp.rewrite.cloning import clone_op
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Span


class StillInUse(Exception):
    """A pass tried to erase a value that an op still uses. This is a fault of the pass, not of its input."""


def discardable_attributes(op: Operation) -> dict[str, Attribute]:
    """The attributes that are no part of the op's definition, such as a user's own."""
    inherent = (*op.definition.attributes, OPERAND_SEGMENTS, RESULT_SEGMENTS)
    return {name: value for name, value in op.attributes.items() if name not in inherent}


def _require_unused(values: Iterable[Value], going: Collection[Operation] = ()) -> None:
    for value in values:
        for user in value.users:
            if user not in going:
                raise StillInUse(f"'{user.name}' still uses {value.name or 'a value'}")


class Rewriter(Builder):
    def warn(self, code: str, message: str, op: Operation) -> None:
        self.context.warnings.append(Diagnostic(code, CODES[code].severity, message, op.origin or Span(0, 0)))

    def _modified(self, op: Operation | None) -> None:
        if op is not None:
            for listener in self.context.listeners:
                listener.modified(op)

    def _blocks_modified(self, region: Region | None) -> None:
        if region is not None:
            region.dominators = None
            self._modified(region.parent)

    # New ops

    def carried_attributes(self, op: Operation, op_name: str) -> dict[str, Attribute]:
        """The op's discardable attributes, except any that would mean something to an op of the given name."""
        inherent = self.definition(op_name).attributes
        return {name: value for name, value in discardable_attributes(op).items() if name not in inherent}

    def create_in_place_of(
        self,
        op: Operation,
        op_name: str,
        operands: Operands = (),
        result_types: Iterable[Type] | None = None,
        attributes: Mapping[str, Attribute] | None = None,
        regions: Iterable[Region] = (),
    ) -> Operation:
        """Like `create`, and the new op takes over the user's attributes. The caller still has to replace `op`."""
        attributes = {**self.carried_attributes(op, op_name), **(attributes or {})}
        return self.create(op_name, operands, result_types, attributes, regions)

    def clone(self, op: Operation, mapping: dict[Value, Value] | None = None) -> Operation:
        """Inserts a copy of the op. See `clone_op` for `mapping`."""
        return self.insert(clone_op(op, mapping))

    # Changes in place

    def set_attributes(self, op: Operation, attributes: Mapping[str, Attribute | None]) -> None:
        """Sets these attributes, and removes those given as None. The op's others stay."""
        merged = {name: value for name, value in {**op.attributes, **attributes}.items() if value is not None}
        if merged != op.attributes:
            op.attributes = merged
            self._modified(op)

    def set_operand(self, op: Operation, index: int, value: Value) -> None:
        if op.operands[index] is not value:
            self._forget_use(op.operands[index], op)
            op.operands[index] = value
            value.users.append(op)
            self._modified(op)

    def set_operands(self, op: Operation, values: Iterable[Value]) -> None:
        """Replaces all the operands. The caller must keep any segment sizes right."""
        values = list(values)
        for value in op.operands:
            self._forget_use(value, op)
        op.operands = values
        for value in values:
            value.users.append(op)
        self._modified(op)

    def _forget_use(self, value: Value, op: Operation) -> None:
        del value.users[self.position(value.users, op)]

    def set_successors(self, op: Operation, blocks: Iterable[Block]) -> None:
        op.successors = list(blocks)
        self._modified(op)
        self._blocks_modified(op.parent.parent if op.parent else None)

    def set_type(self, value: Value, type_: Type) -> None:
        if value.type is not type_:
            value.type = type_
            for op in (value.owner.parent_op if isinstance(value.owner, Block) else value.owner, *value.users):
                self._modified(op)

    def erase_results(self, op: Operation) -> None:
        """Leaves the op without results. They must have no uses."""
        _require_unused(op.results)
        op.results = []
        self._modified(op)

    # Replacing, erasing and moving

    def replace_uses(self, old: Value, new: Value, where: Callable[[Operation], bool] | None = None) -> None:
        """Makes the users of `old`, or those that `where` accepts, use `new`."""
        if old is new:
            return
        chosen = dict.fromkeys(filter(where, old.users))
        new.users += [user for user in old.users if user in chosen]
        old.users = [user for user in old.users if user not in chosen]
        for user in chosen:
            user.operands = [new if value is old else value for value in user.operands]
            self._modified(user)

    def replace_value(self, old: Value, new: Value) -> None:
        """Replaces all uses of a value that is going away. A `new` that has no name takes its place."""
        new.take_place_of(old)
        self.replace_uses(old, new)

    def replace(self, op: Operation, values: Sequence[Value]) -> None:
        """Replaces the op's results with the values, and erases it."""
        if any(value.owner is op for value in values):
            # MLIR allows this in a graph region, and in a block that is never reached.
            raise PassError(f"this '{op.name}' cannot be rewritten: its result is defined as itself", op.origin)
        for listener in self.context.listeners:
            listener.replaced(op, values)
        for old, new in zip(op.results, values, strict=True):
            self.replace_value(old, new)
        self.erase(op)

    def erase(self, *ops: Operation) -> None:
        """Erases the ops with all that they hold, leaving each without a parent. No other op may still use them."""
        going = {inner: None for op in ops if op.parent for inner in op.walk()}
        for op in going:
            _require_unused(op.results, going)
        for op in ops:
            if op.parent is not None:
                for listener in self.context.listeners:
                    listener.erased(op)
                self._detach(op)
        for op in going:
            for value in op.operands:
                self._forget_use(value, op)
            op.operands = []
            op.parent = None

    def _detach(self, op: Operation) -> None:
        assert op.parent is not None
        if self.anchor is op:
            self.after(op)
        if op.successors and op.parent.parent:
            op.parent.parent.dominators = None
        del op.parent.ops[self.position(op.parent.ops, op)]
        op.parent = None

    def move(self, op: Operation) -> Operation:
        """Moves the op to the insertion point."""
        self._detach(op)
        self._place([op])
        self._modified(op)
        return op

    # Blocks and regions

    def add_argument(self, block: Block, type_: Type, name: str | None = None, index: int | None = None) -> Value:
        """Gives the block one more argument, at `index` or else at the end."""
        argument = Value(type_, block, name)
        block.arguments.insert(len(block.arguments) if index is None else index, argument)
        self._modified(block.parent_op)
        return argument

    def erase_arguments(self, block: Block, arguments: Iterable[Value]) -> None:
        """Removes these arguments of the block. They must have no uses."""
        going = set(arguments)
        _require_unused(going)
        block.arguments = [argument for argument in block.arguments if argument not in going]
        self._modified(block.parent_op)

    def replace_arguments(self, block: Block, values: Sequence[Value]) -> None:
        """Replaces the block's first arguments with the values, and removes those arguments."""
        for argument, value in zip(block.arguments, values, strict=False):
            self.replace_value(argument, value)
        self.erase_arguments(block, block.arguments[: len(values)])

    def inline_block(self, block: Block, arguments: Sequence[Value] = ()) -> None:
        """Moves all the block's ops, its terminator too, to the insertion point. `arguments` replace its own."""
        for old, new in zip(block.arguments, arguments, strict=True):
            self.replace_value(old, new)
        ops = block.ops
        block.ops = []
        self._place(ops)
        for op in ops:
            self._modified(op)

    def inline_body(self, block: Block, arguments: Sequence[Value] = ()) -> list[Value]:
        """Like `inline_block`, but erases the terminator, and returns what that yielded."""
        end = block.ops[-1]
        self.inline_block(block, arguments)
        yielded = list(end.operands)
        self.erase(end)
        return yielded

    def take_region(self, op: Operation, index: int = 0) -> Region:
        """Detaches a region, for another op to own. An empty region is left in its place."""
        regions = list(op.regions)
        taken = regions[index]
        taken.parent = None
        regions[index] = Region()
        regions[index].parent = op
        op.regions = regions
        self._modified(op)
        return taken

    def insert_blocks(self, region: Region, index: int, blocks: Sequence[Block]) -> None:
        region.blocks[index:index] = blocks
        for block in blocks:
            block.parent = region
        self._blocks_modified(region)

    def _insert_after(self, after: Block, blocks: Sequence[Block]) -> None:
        assert after.parent is not None
        self.insert_blocks(after.parent, self.position(after.parent.blocks, after) + 1, blocks)

    def new_block(self, after: Block, argument_types: Iterable[Type] = ()) -> Block:
        block = Block(argument_types)
        self._insert_after(after, [block])
        return block

    def new_entry_block(self, region: Region, argument_types: Iterable[Type] = ()) -> Block:
        block = Block(argument_types)
        self.insert_blocks(region, 0, [block])
        return block

    def erase_blocks(self, region: Region, blocks: Collection[Block]) -> None:
        """Erases blocks of the region that no remaining block branches to."""
        self.erase(*(op for block in blocks for op in reversed(block.ops)))
        going = set(blocks)
        region.blocks = [block for block in region.blocks if block not in going]
        self._blocks_modified(region)

    def inline_region(self, region: Region, after: Block) -> list[Block]:
        """Moves the region's blocks, as they are, into the region of `after`."""
        blocks = region.blocks
        region.blocks = []
        self._blocks_modified(region)
        if blocks:
            # Nothing could branch to the entry block, so its label was a formality, and is most likely taken.
            blocks[0].label = None
        self._insert_after(after, blocks)
        return blocks

    def split_block(self, block: Block, before: Operation | None, argument_types: Iterable[Type] = ()) -> Block:
        """Moves the ops from `before` onwards into a new block that follows this one.

        It costs what it moves, so split a long block from its end backwards.
        """
        tail = self.new_block(block, argument_types)
        index = self.position(block.ops, before) if before else len(block.ops)
        for op in block.ops[index:]:
            tail.append(op)
        del block.ops[index:]
        return tail
