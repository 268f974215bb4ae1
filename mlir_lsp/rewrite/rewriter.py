"""Changes IR, keeping `Value.users` and parents right. Every pass is handed a Rewriter."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.segments import OPERAND_SEGMENTS, RESULT_SEGMENTS
from mlir_lsp.ir.types import Type
from mlir_lsp.rewrite.builder import Builder, Operands
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Span

#: Called with the builder just before the op. It gives the values that replace the op's results, upon which the op is
#: erased, or None when it has left the op or dealt with it itself.
Pattern = Callable[["Rewriter", Operation], Sequence[Value] | None]


def discardable_attributes(op: Operation) -> dict[str, Attribute]:
    """Those that are no part of the op's definition, such as a user's own."""
    inherent = (*op.definition.attributes, OPERAND_SEGMENTS, RESULT_SEGMENTS)
    return {name: value for name, value in op.attributes.items() if name not in inherent}


class Rewriter(Builder):
    def __init__(self, registry: Registry, loaded: Collection[str], pass_name: str) -> None:
        super().__init__(registry, loaded, pass_name)
        self.warnings: list[Diagnostic] = []

    def warn(self, code: str, message: str, op: Operation) -> None:
        self.warnings.append(Diagnostic(code, CODES[code].severity, message, op.origin or Span(0, 0)))

    def each_root(self, roots: Iterable[Operation]) -> Iterator[Operation]:
        """The ops that a pass is run on, in turn. One that has gone with an earlier one around it is skipped."""
        for number, root in enumerate(roots):
            if number == 0 or root.parent is not None:
                self.origin = root.origin
                yield root

    def apply(self, patterns: Mapping[str, Pattern], ops: Iterable[Operation]) -> None:
        """Once for each of the ops, such as `root.walk()`, that has a pattern and has not been erased by its turn."""
        for op in [op for op in ops if op.name in patterns]:
            if op.parent is not None and (values := patterns[op.name](self.at(op), op)) is not None:
                self.replace(op, values)

    def carried_attributes(self, op: Operation, op_name: str) -> dict[str, Attribute]:
        """The op's discardable attributes, but for any that would mean something to an op of the given name."""
        inherent = self.definition(op_name).attributes
        return {name: value for name, value in discardable_attributes(op).items() if name not in inherent}

    def create_in_place_of(
        self,
        op: Operation,
        op_name: str,
        operands: Operands = (),
        result_types: Iterable[Type] = (),
        attributes: Mapping[str, Attribute] | None = None,
        regions: Iterable[Region] = (),
    ) -> Operation:
        """Like `create`, and the new op takes over the user's attributes. `op` is still the caller's to replace."""
        attributes = {**self.carried_attributes(op, op_name), **(attributes or {})}
        return self.create(op_name, operands, result_types, attributes, regions)

    def set_operand(self, op: Operation, index: int, value: Value) -> None:
        self._forget_use(op.operands[index], op)
        op.operands[index] = value
        value.users.append(op)

    def set_operands(self, op: Operation, values: Iterable[Value]) -> None:
        """Segment sizes are the caller's to keep right."""
        values = list(values)
        for value in op.operands:
            self._forget_use(value, op)
        op.operands = values
        for value in values:
            value.users.append(op)

    def _forget_use(self, value: Value, op: Operation) -> None:
        del value.users[self.position(value.users, op)]

    def replace_uses(self, old: Value, new: Value, where: Callable[[Operation], bool] | None = None) -> None:
        if old is new:
            return
        users, old.users = old.users, []
        for user in users:
            (new if where is None or where(user) else old).users.append(user)
        for user in dict.fromkeys(users):
            if where is None or where(user):
                user.operands = [new if value is old else value for value in user.operands]

    def replace_value(self, old: Value, new: Value) -> None:
        """For a value that is going away. It hands its name on, if `new` has none."""
        new.name = new.name or old.name
        self.replace_uses(old, new)

    def replace(self, op: Operation, values: Sequence[Value]) -> None:
        for old, new in zip(op.results, values, strict=True):
            self.replace_value(old, new)
        self.erase(op)

    def detach(self, op: Operation) -> Operation:
        """Takes the op out of its block. It still uses its operands, and can be inserted again."""
        assert op.parent is not None
        if self.anchor is op:
            self.after(op)
        del op.parent.ops[self.position(op.parent.ops, op)]
        op.parent = None
        return op

    def erase(self, op: Operation) -> None:
        """With all that it holds. Each erased op has no parent."""
        if op.parent is not None:
            self.detach(op)
        for inner in list(op.walk()) if op.regions else (op,):
            self.set_operands(inner, ())
            inner.parent = None

    def move(self, op: Operation) -> Operation:
        """To the insertion point."""
        return self.insert(self.detach(op))

    def clone(self, op: Operation, mapping: dict[Value, Value] | None = None) -> Operation:
        """At the insertion point. `mapping` replaces operands, and learns the copy of each value that is defined."""
        values = {} if mapping is None else mapping
        blocks: dict[Block, Block] = {}
        copies: list[tuple[Operation, Operation]] = []

        def copy_values(old: Sequence[Value], new: Sequence[Value]) -> None:
            for original, copy in zip(old, new, strict=True):
                copy.name, values[original] = original.name, copy

        for original in op.walk():
            regions = [Region(Block(block.argument_types) for block in region.blocks) for region in original.regions]
            copy = Operation.create(original.definition, (), original.result_types, original.attributes, regions)
            copy.take_place_of(original)
            copy_values(original.results, copy.results)
            for old_region, new_region in zip(original.regions, regions, strict=True):
                for old, new in zip(old_region.blocks, new_region.blocks, strict=True):
                    blocks[old], new.label = new, old.label
                    copy_values(old.arguments, new.arguments)
            if original is not op and original.parent is not None:
                blocks[original.parent].append(copy)
            copies.append((original, copy))
        # Only now: a use may come before its definition in the text.
        for original, copy in copies:
            self.set_operands(copy, [values.get(value, value) for value in original.operands])
            copy.successors = [blocks.get(block, block) for block in original.successors]
        return self.insert(copies[0][1])

    def take_region(self, op: Operation, index: int = 0) -> Region:
        """For another op to own. An empty region is left in its place."""
        regions = list(op.regions)
        taken, regions[index] = regions[index], Region()
        taken.parent, regions[index].parent, op.regions = None, op, regions
        return taken

    def add_argument(self, block: Block, type_: Type, name: str | None = None) -> Value:
        block.arguments.append(Value(type_, block, name))
        return block.arguments[-1]

    def inline_block(self, block: Block, arguments: Sequence[Value] = ()) -> None:
        """Moves all its ops, the terminator too, to the insertion point. `arguments` replace its own."""
        for old, new in zip(block.arguments, arguments, strict=True):
            self.replace_value(old, new)
        ops, block.ops = block.ops, []
        self.insert_all(ops)

    def inline_body(self, block: Block, arguments: Sequence[Value] = ()) -> list[Value]:
        """Like `inline_block`, but its terminator goes. Gives what that yielded."""
        end = block.ops[-1]
        self.inline_block(block, arguments)
        yielded = list(end.operands)
        self.erase(end)
        return yielded

    def insert_blocks(self, blocks: Sequence[Block], after: Block) -> None:
        region = after.parent
        assert region is not None
        index = self.position(region.blocks, after) + 1
        region.blocks[index:index] = blocks
        for block in blocks:
            block.parent = region

    def new_block(self, after: Block, argument_types: Iterable[Type] = ()) -> Block:
        block = Block(argument_types)
        self.insert_blocks([block], after)
        return block

    def inline_region(self, region: Region, after: Block) -> list[Block]:
        """Moves its blocks, as they are, into the region of `after`."""
        blocks, region.blocks = region.blocks, []
        if blocks:
            # Nothing could branch to it, so its label is a formality, and most likely one that is taken.
            blocks[0].label = None
        self.insert_blocks(blocks, after)
        return blocks

    def split_block(self, block: Block, before: Operation | None, argument_types: Iterable[Type] = ()) -> Block:
        """The new block follows the old one, and has its ops from `before` on.

        It costs what it moves, so split a long block from its end backwards.
        """
        tail = self.new_block(block, argument_types)
        index = self.position(block.ops, before) if before else len(block.ops)
        for op in block.ops[index:]:
            tail.append(op)
        del block.ops[index:]
        return tail
