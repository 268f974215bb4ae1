"""Chooses the ops of a large part that an action or a trial needs to see."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from mlir_lsp.document.window import written_ops
from mlir_lsp.ide.tokens import own_spans, tokens_in
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.attributes import LocationAttr
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.syntax.directives import ALIAS, METADATA, alias_value
from mlir_lsp.verify.places import Places

#: An op up to this many characters is kept whole or not at all.
LARGE = 100_000
#: The ops that define the operands of kept ops are kept too, nearest first, up to this many characters.
DEFINERS = 10_000
#: Limits on the excerpt for a trial: its `LARGE`, its length, and the number of references that are followed.
SMALL = 3_000
LONGEST_ROUGH = 200_000
_MOST_FOLLOWED = 60
_MOST_SEARCHES = 30
#: Limits on the spare aliases, which no kept op mentions but new ops may be printed with.
_MOST_SPARE = 300
_LONGEST_SPARE = 1_000


class TooMuch(Exception):
    """An excerpt would be no quicker than the whole part, or could hide something that matters."""


class Keeping:
    """The ops that an excerpt keeps: those asked for, the ops around them, and what these refer to."""

    #: Whether the excerpt must be valid IR that shows every use of a kept value.
    is_exact = True

    def __init__(self, places: Places, with_callers: bool = False) -> None:
        """A pass needs `with_callers`, as the callers decide whether two arguments may be the same memory."""
        self.places = places
        self.part = places.part
        #: The ops that are kept with all that they hold.
        self.whole: dict[Operation, None] = {}
        #: The ops that are kept with only some of what they hold.
        self.opened: dict[Operation, None] = {}
        #: The blocks of opened ops that are kept, each with at least its label and its terminator.
        self.blocks: dict[Block, None] = {}
        self._with_callers = with_callers
        self._needed: deque[Operation] = deque()
        #: Ops to keep only as far as the allowance goes.
        self._wanted: deque[Operation] = deque()
        self._searched: set[str] = set()
        self._large = LARGE
        self._room = len(self.part.buffer) // 2 + LARGE
        self._allowance = DEFINERS
        self._open(self.part.root)

    def keep(self, whole: Iterable[Operation], at_least_own_text: Iterable[Operation]) -> None:
        """Keeps the ops and what they refer to. An op's own text is its text without its regions."""
        self._needed += at_least_own_text
        for op in whole:
            self._keep(op, whole=True)
            self._ask_for_callers(op)
            self._needed += neighbours(op)
        while self._needed or self._wanted:
            if self._needed:
                self._keep(self._needed.popleft(), whole=False)
            elif not self._has(op := self._wanted.popleft()):
                self._keep_if_allowed(op)

    def _keep_if_allowed(self, op: Operation) -> None:
        if op.length <= self._allowance:
            self._allowance -= op.length
            self._keep(op, whole=True)

    def spare_aliases(self) -> list[Operation]:
        short = (op for op in self.part.aliases.definitions.values() if op.length <= _LONGEST_SPARE)
        return list(islice((op for op in short if not isinstance(alias_value(op), LocationAttr)), _MOST_SPARE))

    def is_within_whole(self, op: Operation) -> bool:
        return any(outer in self.whole for outer in (op, *op.ancestors()))

    def _has(self, op: Operation) -> bool:
        return op in self.opened or self.is_within_whole(op)

    def _keep(self, op: Operation, whole: bool) -> None:
        if self.is_within_whole(op) or (op in self.opened and not whole):
            return
        while (outer := op.parent_op) and outer not in self.opened and self._is_indivisible(outer):
            op = outer
            whole = True
        if op.regions and op.length > self._large and not whole:
            self._open(op)
            return
        if op.length > self._room or op.parent is None:
            raise TooMuch
        self._room -= op.length
        self.whole[op] = None
        self._keep_block(op.parent)
        if op.length and op.definition is not METADATA:
            self._follow_names(op, self.places.text(self.places.span(op)))
        for inner in op.walk():
            self._follow_operands(inner)

    def _is_indivisible(self, op: Operation) -> bool:
        return op.length <= self._large and not op.has_trait("SymbolTable")

    def _open(self, op: Operation) -> None:
        if op in self.opened:
            return
        self.opened[op] = None
        if op.parent:
            self._keep_block(op.parent)
            self._follow_operands(op)
            self._follow_own_text(op, op)
        for region in op.regions:
            for block in region.blocks if self.is_exact else (*region.blocks[:1], *region.blocks[-1:]):
                self._keep_block(block)

    def _keep_block(self, block: Block) -> None:
        if block in self.blocks or (holder := block.parent_op) is None:
            return
        self.blocks[block] = None
        self._open(holder)
        if block.label:
            self._follow_own_text(holder, block)
        if holder.parent and not holder.has_trait("NoTerminator"):
            self._needed += block.ops[-1:]

    def _follow_own_text(self, user: Operation, node: Operation | Block) -> None:
        self._follow_names(user, " ".join(map(self.places.text, own_spans(node, self.places))))

    def _follow_operands(self, op: Operation) -> None:
        self._wanted += (definer for value in op.operands if value.target and (definer := value.target.defining_op))

    def _follow_names(self, user: Operation, text: str) -> None:
        self._needed += self._aliases_and_symbols(user, text)
        if "dense_resource" in text:
            self._needed += (op for op in self.part.root.body.ops if op.definition is METADATA)

    def _aliases_and_symbols(self, user: Operation, text: str) -> Iterator[Operation]:
        """Returns the definitions of the aliases and symbols that the text mentions."""
        tokens = [token for token in tokens_in(text, 0) if token.sigil in "#!@"]
        aliases = (self.part.aliases.definitions.get(token.name) for token in tokens)
        paths = {token.path: None for token in tokens if token.path}
        symbols = (self.part.verifier.context.symbols.lookup(user, path).op for path in paths)
        return filter(None, (*aliases, *symbols))

    def _ask_for_callers(self, op: Operation) -> None:
        for outer in (op, *op.ancestors()) if self._with_callers else ():
            name = outer.symbol_name
            if name is None or name in self._searched or not is_function(outer):
                continue
            self._searched.add(name)
            if len(self._searched) > _MOST_SEARCHES:
                raise TooMuch
            for user in self._mentioning(name, outer):
                # Any indirect call, or any user of the alias, may then be a call of it.
                if user.name == "func.constant" or user.definition is ALIAS:
                    raise TooMuch
                if user.parent_op and not self._has(user):
                    # Kept whole, a caller would bring in all else that it calls.
                    self._open(user.parent_op)
                self._keep(user, whole=False)
                self._ask_for_callers(user)

    def _mentioning(self, name: str, definition: Operation) -> Iterator[Operation]:
        """Returns the ops that mention a symbol, or may do so: a quoted name can be spelt in many ways."""
        escaped = re.escape(name)
        pattern = rf'@(?:{escaped}(?![\w$.])|"{escaped}"|"[^"\n\\]*\\)'
        for found in re.finditer(pattern, self.part.buffer.text):
            node = self.places.node_at(self.part.start + found.start())
            if isinstance(node, Operation) and node is not definition:
                yield node


class RoughKeeping(Keeping):
    """A keeping of bounded size for the trial of a fix, which ignores errors that the excerpt has without the fix.

    It leaves out blocks that nothing mentions, and follows references only for a few steps.
    """

    is_exact = False

    def __init__(self, places: Places) -> None:
        super().__init__(places)
        self._large = SMALL
        self._room = LONGEST_ROUGH
        self._allowance = _MOST_FOLLOWED

    def keep_edited(self, culprit: Operation, offsets: Iterable[int], new_text: str) -> None:
        """Keeps the culprit, the ops at or beside the offsets, some of their users, and what the new text names."""
        edited = dict.fromkeys(neighbours(culprit) or [culprit])
        for offset in offsets:
            node = self.places.node_at(offset)
            if isinstance(node, Operation):
                edited[node] = None
            else:
                after = bisect_left(node.ops, offset, hi=written_ops(node), key=self.places.start)
                self._keep_block(node)
                edited.update(dict.fromkeys(node.ops[max(0, after - 1) : after + 1]))
        users = (user for op in edited for result in op.results for user in result.users)
        self._keep(culprit, whole=False)
        self._follow_names(culprit, new_text)
        self.keep((), [*edited, *islice(users, _MOST_FOLLOWED)])

    def _follow_names(self, user: Operation, text: str) -> None:
        """Also follows values and blocks, as new text and broken ops have no operands or successors to go by."""
        self._wanted += self._aliases_and_symbols(user, text)
        for name in dict.fromkeys(token.name for token in tokens_in(text, 0) if token.sigil in "%^"):
            if name[0] == "%":
                value = self.part.names.find(name, user)[0]
                owner = value.owner if value else None
            else:
                blocks = user.parent.parent.blocks if user.parent and user.parent.parent else []
                owner = next((block for block in blocks if block.label == name), None)
            if isinstance(owner, Operation):
                self._wanted.append(owner)
            elif owner and owner.parent_op in self.opened and self._allowance > 0 and owner not in self.blocks:
                self._allowance -= 1
                self._keep_block(owner)

    def _keep_if_allowed(self, op: Operation) -> None:
        if self._allowance > 0:
            self._allowance -= 1
            self._keep(op, whole=False)

    def _keep(self, op: Operation, whole: bool) -> None:
        with suppress(TooMuch):
            super()._keep(op, whole)


def neighbours(op: Operation) -> list[Operation]:
    """Returns the op and those beside it, as an op can run on: a bare `vector.print` takes the next line's result."""
    if op.parent is None or op.has_trait("IsIsolatedFromAbove"):
        return []
    index = index_of(op)
    return op.parent.ops[max(0, index - 1) : index + 2]


def index_of(op: Operation) -> int:
    """Returns the op's index among the written ops of its block."""
    assert op.parent is not None
    return bisect_left(op.parent.ops, op.local_start, hi=written_ops(op.parent), key=lambda other: other.local_start)
