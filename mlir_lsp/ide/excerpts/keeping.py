"""Which ops of a large part an action needs to see."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from mlir_lsp.document.window import written_ops
from mlir_lsp.ide.tokens import own_spans, tokens_in
from mlir_lsp.ir.attributes import LocationAttr
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.syntax.directives import ALIAS, METADATA, alias_value
from mlir_lsp.verify.places import Places

#: An op up to this many characters is kept whole or not at all.
LARGE = 100_000
#: What defines the operands of kept ops is kept too, nearest first, up to this many characters.
DEFINERS = 10_000
_MOST_SEARCHES = 30
#: Aliases that nothing kept mentions, but that new ops may be printed with.
_MOST_SPARE, _LONGEST_SPARE = 300, 1_000


class TooMuch(Exception):
    """An excerpt would be no quicker than the whole part, or could hide something that matters."""


class Keeping:
    def __init__(self, places: Places, with_callers: bool) -> None:
        """Whether two arguments may be the same memory depends on the callers, so a pass must see them."""
        self.places, self.part, self._with_callers = places, places.part, with_callers
        #: Kept with all that they hold.
        self.whole: dict[Operation, None] = {}
        #: Kept with their labels and the last op of each block. Of the rest, some is left out.
        self.opened: dict[Operation, None] = {}
        self._needed: deque[Operation] = deque()
        self._wanted: deque[Operation] = deque()
        self._searched: set[str] = set()
        self._room, self._allowance = len(self.part.buffer) // 2 + LARGE, DEFINERS
        self._open(self.part.root)

    def keep(self, whole: Iterable[Operation], at_least_own_text: Iterable[Operation]) -> None:
        """With what they rest on."""
        self._needed += at_least_own_text
        for op in whole:
            self._keep(op, whole=True)
            self._ask_for_callers(op)
            self._needed += _neighbours(op)
        while self._needed or self._wanted:
            if self._needed:
                self._keep(self._needed.popleft(), whole=False)
            elif not self._has(op := self._wanted.popleft()) and op.length <= self._allowance:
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
        while (outer := op.parent_op) and outer not in self.opened and _is_indivisible(outer):
            op, whole = outer, True
        if op.regions and op.length > LARGE and not whole:
            self._open(op)
            return
        self._room -= op.length
        if self._room < 0 or outer is None:
            raise TooMuch
        self.whole[op] = None
        self._open(outer)
        if op.length and op.definition is not METADATA:
            self._follow_names(op, self.places.text(self.places.span(op)))
        for inner in op.walk():
            self._follow_operands(inner)

    def _open(self, op: Operation) -> None:
        if op in self.opened:
            return
        self.opened[op] = None
        blocks = [block for region in op.regions for block in region.blocks]
        if outer := op.parent_op:
            self._open(outer)
            self._follow_operands(op)
            written: list[Operation | Block] = [op, *(block for block in blocks if block.label)]
            for node in written:
                self._follow_names(op, " ".join(map(self.places.text, own_spans(node, self.places))))
            if not op.has_trait("NoTerminator"):
                self._needed += (block.ops[-1] for block in blocks if block.ops)

    def _follow_operands(self, op: Operation) -> None:
        self._wanted += (definer for value in op.operands if value.target and (definer := value.target.defining_op))

    def _follow_names(self, user: Operation, text: str) -> None:
        """The aliases and symbols that the text mentions."""
        tokens = [token for token in tokens_in(text, 0) if token.sigil in "#!@"]
        aliases = (self.part.aliases.definitions.get(token.name) for token in tokens)
        paths = {token.path: None for token in tokens if token.path}
        symbols = (self.part.verifier.context.symbols.lookup(user, path).op for path in paths)
        self._needed += filter(None, (*aliases, *symbols))
        if "dense_resource" in text:
            self._needed += (op for op in self.part.root.body.ops if op.definition is METADATA)

    def _ask_for_callers(self, op: Operation) -> None:
        for outer in (op, *op.ancestors()) if self._with_callers else ():
            name = outer.symbol_name
            if name is None or name in self._searched or not outer.has_trait("FunctionOpInterface"):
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
        """Or that may: a quoted name can be spelt in many ways."""
        escaped = re.escape(name)
        pattern = rf'@(?:{escaped}(?![\w$.])|"{escaped}"|"[^"\n\\]*\\)'
        for found in re.finditer(pattern, self.part.buffer.text):
            node = self.places.node_at(self.part.start + found.start())
            if isinstance(node, Operation) and node is not definition:
                yield node


def _is_indivisible(op: Operation) -> bool:
    return op.length <= LARGE and not op.has_trait("SymbolTable")


def _neighbours(op: Operation) -> list[Operation]:
    """An op can run on into the next line: a bare `vector.print` takes the result there as its operand."""
    if op.parent is None or op.has_trait("IsIsolatedFromAbove"):
        return []
    index = index_of(op)
    return op.parent.ops[max(0, index - 1) : index + 2]


def index_of(op: Operation) -> int:
    """Among the written ops of its block."""
    assert op.parent is not None
    return bisect_left(op.parent.ops, op.local_start, hi=written_ops(op.parent), key=lambda other: other.local_start)
