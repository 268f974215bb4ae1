"""Numbers `%7` and `%arg3` afresh, in the order of the text. Values with real names keep them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from mlir_lsp.ide.excerpts import keeping
from mlir_lsp.ide.refactorings.base import Refactoring, require_same_ir
from mlir_lsp.ide.referents import ValueReferent, resolve
from mlir_lsp.ide.tokens import Token, own_tokens
from mlir_lsp.ir.operation import Block, Operation, Status, Value
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.source.faults import Checkpoint, Refused
from mlir_lsp.verify.names import enclosing
from mlir_lsp.verify.places import Places

_numbered = re.compile(r"(%(?:arg)?)[0-9]+").fullmatch
_ISOLATED = "IsIsolatedFromAbove"


def renumberings(places: Places, node: Operation | Block, _: Span) -> Iterator[Refactoring]:
    op = node.parent_op if isinstance(node, Block) else node
    if op is None or op.source.status is Status.DIRECTIVE:
        return
    unit = next((outer for outer in (op, *op.ancestors()) if outer.has_trait(_ISOLATED)), places.part.root)
    if (op is unit and op.parent and any(region.blocks for region in op.regions)) or any(
        map(_is_numbered, [*op.results, *op.operands])
    ):
        where = f"@{unit.symbol_name}" if unit.symbol_name else f"this {unit.name}" if unit.parent else "this part"
        yield Refactoring(f"Renumber the values in {where}", "rewrite", partial(_renumber, places, unit))


def _is_numbered(value: Value) -> bool:
    return bool(_numbered(value.name or ""))


def _renumber(places: Places, unit: Operation, checkpoint: Checkpoint) -> list[TextEdit]:
    tokens: defaultdict[Value | None, list[Token]] = defaultdict(list)
    defined: set[Value] = set()
    for index, op in enumerate(unit.walk()):
        if not index % 200:
            checkpoint(0.4 * op.start / max(1, len(places.part.buffer)))
        if op.source.status is Status.BROKEN:
            raise Refused(f"first fix the syntax error in '{op.name}'" if op.name else "first fix the syntax error")
        blocks = [block for region in op.regions for block in region.blocks]
        defined.update(op.results if op is not unit else (), *(block.arguments for block in blocks))
        nodes: list[Operation | Block] = [op, *(block for block in blocks if block.label)]
        for node in nodes if op.parent else ():
            for token, value in _mentions(node, places):
                tokens[value].append(token)
    # Names from outside, those that nothing defines, and those that an op we cannot read may bind.
    taken = {token.name for value in tokens.keys() - defined for token in tokens[value]}
    taken.update(name for region, _ in enclosing(unit) for name in region.names)
    names: dict[Value, str] = {}

    def give(values: Iterable[Value], counts: dict[str, int]) -> None:
        for value in values:
            if value in tokens and (found := _numbered(value.name or "")):
                while value not in names or names[value] in taken:
                    names[value] = f"{found[1]}{counts[found[1]]}"
                    counts[found[1]] += 1

    def visit(op: Operation, counts: dict[str, int]) -> None:
        for block in (block for region in op.regions for block in region.blocks):
            give(block.arguments, counts)
            for inner in block.ops:
                give(inner.results, counts)
                visit(inner, dict(counts) if inner.has_trait(_ISOLATED) else counts)

    visit(unit, {"%": 0, "%arg": 0})
    changed = (value for value, name in names.items() if name != value.name)
    edits = [TextEdit(token.span, names[value]) for value in changed for token in tokens[value]]
    # Each edit follows a binding, so the check is a safeguard alone, and of a large unit it would take seconds.
    if edits and unit.length <= keeping.LARGE:
        require_same_ir(places.part, edits, checkpoint, [unit])
    return edits


def _mentions(node: Operation | Block, places: Places) -> Iterator[tuple[Token, Value | None]]:
    """The full search is needed only where the statement has two values of one name, or cannot be read."""
    values: list[Value | None] = list(node.arguments) if isinstance(node, Block) else []
    if isinstance(node, Operation) and node.is_read:
        entries = [region.blocks[0] for region in node.regions if region.blocks and not region.blocks[0].label]
        values += [*node.results, *(value.target for value in node.operands)]
        values += (value for entry in entries for value in entry.arguments)
    by_name: defaultdict[str | None, set[Value]] = defaultdict(set)
    for value in filter(None, values):
        by_name[value.name].add(value)
    for token in own_tokens(node, places):
        if _numbered(token.name):
            if len(by_name[token.name]) == 1 and not token.number:
                yield token, next(iter(by_name[token.name]))
            else:
                found = resolve(token, places)
                yield token, found.first if isinstance(found, ValueReferent) else None
