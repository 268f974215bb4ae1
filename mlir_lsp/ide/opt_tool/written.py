"""Where a part's ops and aliases are written: plain data, which another thread may use while the part is edited."""

from typing import NamedTuple

from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.directives import ALIAS, METADATA, alias_name, alias_value

#: Modules within modules are followed this far.
_DEEPEST = 8


class WrittenOp(NamedTuple):
    span: Span
    #: The ops inside, and the region from brace to brace. Set only for an op like a module, whose ops share no values.
    ops: "list[WrittenOp]"
    region: Span | None = None


class WrittenAlias(NamedTuple):
    name: str
    span: Span
    value: object


class Written(NamedTuple):
    text: str
    ops: list[WrittenOp]
    #: Whether the ops are written with no `module` around them.
    is_bare: bool
    aliases: list[WrittenAlias]
    metadata: list[Span]


def written_in(part: Part) -> Written:
    statements = part.root.body.ops
    ops = [op for op in statements if op.definition not in (ALIAS, METADATA)]
    return Written(
        part.buffer.text,
        [_written(op, 0) for op in ops],
        [op.name for op in ops] != ["builtin.module"],
        [WrittenAlias(name, op.span, alias_value(op)) for op in statements if (name := alias_name(op))],
        [op.span for op in statements if op.definition is METADATA],
    )


def _written(op: Operation, depth: int) -> WrittenOp:
    blocks = [block for region in op.regions for block in region.blocks]
    if depth == _DEEPEST or len(op.regions) != 1 or len(blocks) != 1 or op.results or op.operands:
        return WrittenOp(op.span, [])
    if blocks[0].arguments or any(inner.results for inner in blocks[0].ops):
        return WrittenOp(op.span, [])
    ops = [_written(inner, depth + 1) for inner in blocks[0].ops if inner.length]
    return WrittenOp(op.span, ops, op.regions[0].span)
