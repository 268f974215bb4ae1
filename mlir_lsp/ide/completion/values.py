"""The values in scope: first those of the right type, among them those that nothing has used yet, then the nearest."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain

from mlir_lsp.ide.completion.fitting import BEST, ranking
from mlir_lsp.ide.completion.items import REACH, Item, Request
from mlir_lsp.ide.markdown import brief
from mlir_lsp.ide.statements import Statement
from mlir_lsp.interfaces.loops import is_loop
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import UNKNOWN
from mlir_lsp.verify.dominance import dominators
from mlir_lsp.verify.names import Names, values_of

MOST_VALUES = 30
#: A value with more users than this is taken to have one above the cursor.
_MOST_USERS = 8
#: A block, and how many of its ops come before the cursor.
_Scope = tuple[Block, int]


def values(request: Request, node: Operation | Block, statement: Statement | None) -> tuple[list[Item], bool]:
    """And whether there were more. The `%` need not have been typed."""
    part, prefix = request.places.part, f"%{request.prefix.removeprefix('%')}"
    rank, offset = ranking(statement, request.places, request.word), request.start - part.start
    scopes = list(_scopes(node, offset))
    found: dict[str, Value] = {}
    is_cut, fitting = False, 0
    for value in _near(scopes):
        if value is None:
            is_cut = True
        elif fitting > MOST_VALUES or len(found) > 2 * REACH:
            break
        elif value.name and value.name not in found and f"{value.name}#0".startswith(prefix):
            found[value.name] = value
            fitting += rank(value.type) == BEST
    if (is_cut or fitting > MOST_VALUES) and (len(found) < MOST_VALUES or len(prefix) > 1):
        for value in _far(scopes, part.names.starting_with(prefix.removesuffix("#0").removesuffix("#"), REACH)):
            if f"{value.name}#0".startswith(prefix):
                found.setdefault(value.name or "", value)
    best = sorted(found.values(), key=lambda value: (value.name != prefix, rank(value.type)))[:MOST_VALUES]
    written, here = set(statement.words if statement else ()), node.start if isinstance(node, Operation) else offset
    counters = _counters(scopes) if statement and statement.bracket == "[" else []

    def likelihood(value: Value) -> tuple[int, bool, int, bool]:
        is_used = len(value.users) > _MOST_USERS or any(user.start < here for user in value.users)
        order = counters.index(value) if value in counters else len(counters)
        return rank(value.type), _label(value) in written or value.name in written, order, is_used

    best.sort(key=likelihood)
    items = [Item(_label(value), "value", "" if value.type is UNKNOWN else brief(value.type)) for value in best]
    return items, is_cut or len(found) > MOST_VALUES


def _label(value: Value) -> str:
    """The first of a group is `%r#0`, as MLIR prints it."""
    name, op = value.name or "", value.defining_op
    is_grouped = op and len(op.results) > 1 and any(other.name == f"{name}#1" for other in values_of(op)[:REACH])
    return f"{name}#0" if is_grouped else name


def _counters(scopes: list[_Scope]) -> list[Value]:
    """Of the loops around the cursor, outermost first, which is how subscripts mostly go."""
    bodies = (block for block, _ in reversed(scopes) if (op := block.parent_op) and is_loop(op))
    return [value for body in bodies for value in body.arguments]


def _scopes(node: Operation | Block, offset: int) -> Iterator[_Scope]:
    """From the cursor outwards, as far as values may come from. `offset` counts from the part's start."""
    block = node.parent if isinstance(node, Operation) else node
    while block is not None:
        local = (node.start if isinstance(node, Operation) else offset) - block.start
        yield block, bisect_left(block.ops, local, key=lambda op: op.local_start)
        holder = block.parent_op
        if holder is None or holder.has_trait("IsIsolatedFromAbove"):
            return
        node, block = holder, holder.parent


def _dominating(block: Block) -> Iterator[Block]:
    """The blocks above it in the text that always run before it, nearest first."""
    region = block.parent
    if region is not None and len(region.blocks) > 1:
        index = bisect_left(region.blocks, block.local_start, key=lambda other: other.local_start)
        near = [*reversed(region.blocks[max(1, index - REACH) : index]), *region.blocks[: min(1, index)]]
        yield from (other for other in near if dominators(region).dominates(other, block))


def _near(scopes: list[_Scope]) -> Iterator[Value | None]:
    """Values, nearest first, from the last ops of each block. None marks where some were passed over."""
    for block, count in scopes:
        for source, end in chain([(block, count)], ((other, len(other.ops)) for other in _dominating(block))):
            for op in reversed(source.ops[max(0, end - REACH) : end]):
                yield from op.results
            if end > REACH:
                yield None
            yield from source.arguments
        if (holder := block.parent_op) and holder.source.loose:
            yield from (value for name, value in holder.source.loose.items() if not Names.find(name, holder)[1])


def _far(scopes: list[_Scope], names: list[str]) -> Iterator[Value]:
    for block, count in scopes:
        region = block.parent
        assert region is not None
        for value in filter(None, map(region.names.get, names)):
            op = value.defining_op
            if value.block is block:
                if op is None or (count and op.local_start <= block.ops[count - 1].local_start):
                    yield value
            elif value.block and dominators(region).dominates(value.block, block):
                yield value
