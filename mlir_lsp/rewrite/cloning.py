"""Deep copies of ops and modules."""

from collections.abc import Sequence
from dataclasses import replace

from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import Block, Operation, Region, Value


def clone_op(op: Operation, mapping: dict[Value, Value] | None = None) -> Operation:
    """Returns a copy that is in no block. `mapping` replaces operands, and gains the copy of each defined value."""
    values = {} if mapping is None else mapping
    blocks: dict[Block, Block] = {}
    copies: dict[Operation, Operation] = {}

    def map_values(old: Sequence[Value], new: Sequence[Value]) -> None:
        for original, copy in zip(old, new, strict=True):
            copy.name = original.name
            copy.location = original.location
            values[original] = copy

    for original in op.walk():
        regions = [Region(Block(block.argument_types) for block in region.blocks) for region in original.regions]
        copy = Operation.create(original.definition, (), original.result_types, original.attributes, regions)
        copy.take_place_of(original)
        map_values(original.results, copy.results)
        for old_region, new_region in zip(original.regions, regions, strict=True):
            for old, new in zip(old_region.blocks, new_region.blocks, strict=True):
                blocks[old] = new
                new.label = old.label
                map_values(old.arguments, new.arguments)
        if original is not op and original.parent is not None:
            blocks[original.parent].append(copy)
        copies[original] = copy
    # Operands come last, because a use may stand before its definition in the text.
    for original, copy in copies.items():
        copy.operands = [values.get(value, value) for value in original.operands]
        copy.successors = [blocks.get(block, block) for block in original.successors]
        for value in copy.operands:
            value.users.append(copy)
    return copies[op]


def clone_module(module: Module) -> Module:
    """A copy that passes can change while the original stays as it is."""
    root = clone_op(module.op)
    copies = dict(zip(module.op.walk(), root.walk(), strict=True))
    for op in module.unread:
        copies[op].source = op.source
    return replace(module, op=root, unread={copies[op]: text for op, text in module.unread.items()})
