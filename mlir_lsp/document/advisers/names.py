"""Advice on values, blocks, symbols and aliases that are misspelt, or defined out of reach."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

from mlir_lsp.document.advice import Advice, advises, guessing, underlined
from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Node, Operation, Value
from mlir_lsp.ir.problems import At, Problem, Undefined, at_op, at_value
from mlir_lsp.ir.types import FunctionType, may_be_equal
from mlir_lsp.source.similarity import closest
from mlir_lsp.syntax.directives import alias_name
from mlir_lsp.verify.names import base_name, enclosing
from mlir_lsp.verify.store import Holder
from mlir_lsp.verify.symbols import defined_symbol

N = TypeVar("N", bound=Node)

#: How many ops or blocks are looked at on each side of a use, and at the start of their list.
_NEARBY = 40
_MOST_VALUES = 150
_numbers = re.compile(r"[0-9]+").findall


def _nearby(siblings: Sequence[N], node: Node, below: bool = False) -> list[N]:
    """Returns the siblings nearest to the node, and then the first few, where constants and declarations gather."""
    index = bisect_left(siblings, node.local_start, key=lambda sibling: sibling.local_start)
    first = max(0, index - _NEARBY)
    after = siblings[index : index + _NEARBY] if below else ()
    return [*reversed(siblings[first:index]), *after, *siblings[: min(first, _NEARBY)]]


def values_in_reach(op: Operation) -> Iterator[Value]:
    """Yields a bounded number of the values that the op may use, nearest first."""
    for region, inner in enclosing(op):
        assert inner.parent is not None and region.parent is not None
        for earlier in _nearby(inner.parent.ops, inner):
            yield from earlier.results
        yield from inner.parent.arguments
        if inner.parent is not (entry := region.blocks[0]):
            yield from (result for earlier in entry.ops[: -_NEARBY - 1 : -1] for result in earlier.results)
            yield from entry.arguments
        if region.parent.has_trait("IsIsolatedFromAbove"):
            return


def _like(name: str, names: Sequence[str]) -> list[str]:
    """Returns the names closest to this one. Numbered names are all much alike, so other numbers are left out."""
    numbers: tuple[list[str], list[str]] = ([], _numbers(name))
    others = [other[1:] for other in names if other[0] == name[0] and (not numbers[1] or _numbers(other) in numbers)]
    return [name[0] + other for other in closest(name[1:], others)]


@advises("undefined-value")
def _out_of_its_region(problem: Problem, node: Holder, part: Part) -> Advice | None:
    assert isinstance(node, Operation)
    name = base_name(problem.reason_as(Undefined).name)
    if part.names.find(name, node)[0] or name not in part.names.definitions:
        return None
    for _, inner in islice(enclosing(node), 3):
        assert inner.parent is not None
        for holder in _nearby(inner.parent.ops, inner):
            if value := next((r.names[name] for r in holder.regions if name in r.names), None):
                if holder.has_trait("IsIsolatedFromAbove"):
                    cure = f"it belongs to another '{holder.name}', so pass it as an argument or a result"
                else:
                    cure = f"it lives only inside the '{holder.name}' above, so yield it and use that op's result"
                return Advice(cure, ((at_value(value), f"{name} is defined here"),))
    return None


@advises("undefined-value")
def _misspelt_value(problem: Problem, node: Holder, part: Part) -> Advice | None:
    assert isinstance(node, Operation)
    wanted = node.source.operand_types[problem.at.key]
    values = islice(values_in_reach(node), _MOST_VALUES)
    fitting = {value.name: value for value in values if value.name and may_be_equal(value.type, wanted)}
    names = _like(problem.reason_as(Undefined).name, list(fitting))
    return guessing(names, tuple((at_value(fitting[name]), f"{name} is defined here") for name in names))


@advises("redefined-value")
def _assigned_again(problem: Problem, node: Holder, part: Part) -> Advice:
    return Advice("a value is assigned only once, so give this one a new name (a loop updates one through iter_args)")


@advises("dominance")
def _not_yet_defined(problem: Problem, node: Holder, part: Part) -> Advice | None:
    value = node.operands[problem.at.key] if isinstance(node, Operation) and problem.at.part == "operand" else None
    if value is None or value.owner is None or value.block is None:
        return None
    if node.is_within(value.owner):
        return Advice("an op cannot use its own result")
    if node.is_within(value.block):
        return Advice("move its definition above this op")
    return Advice("some path gets here without passing its block, so hand it over as a block argument")


@advises("undefined-block")
def _misspelt_block(problem: Problem, node: Holder, part: Part) -> Advice | None:
    assert isinstance(node, Operation) and node.parent is not None and node.parent.parent is not None
    blocks = _nearby(node.parent.parent.blocks, node.parent, below=True)
    labels = [block.label for block in blocks if block.label]
    return guessing(_like(problem.reason_as(Undefined).name, labels))


@advises("undefined-symbol")
def _misspelt_symbol(problem: Problem, node: Holder, part: Part) -> Advice | None:
    written = underlined(problem, node, part)
    if not isinstance(node, Operation) or problem.notes or not written.startswith("@") or "::" in written:
        return None
    for region, inner in enclosing(node):
        if region.parent and inner.parent and region.parent.has_trait("SymbolTable"):
            symbols = map(defined_symbol, _nearby(inner.parent.ops, inner, below=True))
            guess = guessing(_like(written, [f"@{symbol}" for symbol in symbols if symbol]))
            if guess or node.name != "func.call":
                return guess
            signature = FunctionType(node.operand_types, node.result_types)
            return Advice(f"if it is defined elsewhere, declare it: func.func private {written}{signature}")
    return None


@advises("undefined-alias")
def _misspelt_alias(problem: Problem, node: Holder, part: Part) -> Advice | None:
    written = underlined(problem, node, part)
    if (later := part.aliases.definitions.get(written)) and later.start > node.start and problem.reason is None:
        note = (At("text", written, later), "it is defined here")
        return Advice("an alias must be defined above its first use", (note,))
    top: Node = node
    while top.parent is not None and top.parent is not part.root.body:
        top = top.parent
    aliases = {name: op for op in _nearby(part.root.body.ops, top) if (name := alias_name(op))}
    names = _like(written, list(aliases))
    return guessing(names, tuple((at_op(aliases[name]), f"{name} is defined here") for name in names))
