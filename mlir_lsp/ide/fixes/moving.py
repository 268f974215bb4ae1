"""Takes statements out, and moves them up to the top level of their affine scope."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import takewhile

from mlir_lsp.analysis.accesses import accesses_of, accesses_within
from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.loops import counters_of, is_defined_within
from mlir_lsp.dialects.affine.purity import is_pure
from mlir_lsp.dialects.affine.reasons import NotAffine
from mlir_lsp.dialects.affine.validity import Validity
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ide.fixes.trial import has_room_for
from mlir_lsp.ide.fixes.user_text import annotations_in
from mlir_lsp.ide.rewriting.edits import removal
from mlir_lsp.ide.tokens import comments_in, renamed
from mlir_lsp.interfaces.constants import constant_integer, is_constant
from mlir_lsp.interfaces.effects import effects_of
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.verify.names import base_name

_MOST_MOVED = 20
_is_division = re.compile(r"(arith|index)\.\w*(div|rem)[su]").match
#: Pure ops of other dialects may trap, or depend on where they stand, as `gpu.thread_id` does.
_PLAIN_DIALECTS = ("arith", "index", "math", "complex", "memref", "tensor")


def is_sound(site: Site, op: Operation) -> bool:
    return op.definition.known and site.part.verifier.context.is_sound(op)


def commented_span(site: Site, op: Operation) -> Span:
    """The op's span. If it has its lines to itself, also the comments right above it and at its end."""
    start, end = site.places.span(op)
    buffer = site.document.buffer
    rest = buffer.line_after(end)
    if buffer.line_before(start).strip() or rest.lstrip()[:2] not in ("", "//"):
        return Span(start, end)
    first = buffer.start_of_run(start, lambda line: line.lstrip().startswith("//"), site.part.start)
    return Span(buffer.past_indent(first), end + len(rest.rstrip()))


def is_annotated(site: Site, op: Operation) -> bool:
    """Whether it has a comment, a location or a dictionary of attributes."""
    text = site.text(commented_span(site, op))
    return bool(comments_in(text) or annotations_in(text))


class Hoisting:
    """Makes values available at the top level of the affine scope around the site's op."""

    def __init__(self, site: Site) -> None:
        self.site, self._validity = site, Validity()
        self._scope = self._validity.scope(site.op)
        within = (op for op in (site.op, *site.op.ancestors()) if op.parent and op.parent.parent is self._scope)
        #: The statement at the top level that holds the op. What is moved goes above it.
        self.anchor = next(within, site.op)
        self.moved: list[Operation] = []
        self._renamed: dict[str, str] = {}

    def take(self, values: Sequence[Value]) -> bool:
        """False if one of them may change within the anchor, cannot be computed before it, or cannot be renamed."""
        pending = list(values)
        while pending:
            value = pending.pop()
            op = value.defining_op
            if value.block is None:
                return False
            if op in self.moved or not is_defined_within(value, self.anchor):
                continue
            if op is None or len(self.moved) >= _MOST_MOVED or not self._can_move(op):
                return False
            self.moved.append(op)
            pending += op.operands
        self.moved.sort(key=lambda op: op.start)
        for value in (result for op in self.moved for result in op.results):
            if value.name and value.name == base_name(value.name) and self._would_clash(value):
                if not has_room_for(self.site, value.users):
                    return False
                self._renamed[value.name] = self.site.fresh_name(value.name)
        return len({op.result.name for op in self.moved}) == len(self.moved)

    @property
    def is_plain(self) -> bool:
        return not self._renamed and all(map(self._is_harmless, self.moved))

    def name_of(self, value: Value) -> str:
        name = str(value.name)
        return self._renamed.get(name, name) if value.defining_op in self.moved else name

    def edits(self, *then: str, leave: Container[Span] = ()) -> list[TextEdit]:
        """`then` goes below the moved statements. Uses at `leave` are the caller's to edit."""
        site, places = self.site, self.site.places
        moved = [commented_span(site, op) for op in self.moved]
        lines = [line.lstrip() for span in moved for line in renamed(site.text(span), self._renamed).split("\n")]
        edits = [
            site.insert_before(self.anchor, *lines, *then),
            *(removal(site.document.buffer, span) for span in moved),
        ]
        for value in (result for op in self.moved for result in op.results if self.name_of(result) != result.name):
            for user in dict.fromkeys(user for user in value.users if user not in self.moved):
                spans = (span.shifted(places.start(user)) for n, span in places.layout(user).uses if n == value.name)
                edits += [TextEdit(span, self.name_of(value)) for span in spans if span not in leave]
        return edits

    def _would_clash(self, value: Value) -> bool:
        others = (other.owner for other in self.site.part.names.definitions[str(value.name)] if other is not value)
        start = self.anchor.start
        return any(node and self._scope and node.is_within(self._scope) and node.start >= start for node in others)

    def _can_move(self, op: Operation) -> bool:
        if op.regions or not is_sound(self.site, op):
            return False
        if self._is_harmless(op):
            return True
        # It may trap, so it must have run anyway; and what it reads must not change on the way.
        return self._always_runs(op) and self._reads_what_stays(op)

    def _is_harmless(self, op: Operation) -> bool:
        """MLIR takes some ops to be pure that may trap all the same."""
        if op.name == "tensor.extract":
            shape = getattr(op.operands[0].type, "shape", ())
            places = zip((constant_integer(index, self._validity) for index in op.operands[1:]), shape, strict=False)
            return all(index is not None and 0 <= index < (size or 0) for index, size in places)
        if _is_division(op.name):
            return (constant_integer(op.operands[-1], self._validity) or 0) > 0
        if op.name in ("affine.apply", "affine.min", "affine.max"):
            return all(result.is_pure_affine for result in op.attribute("map", AffineMap).results)
        is_plain = op.definition.dialect in _PLAIN_DIALECTS or is_constant(op)
        return is_plain and bool(is_pure(op, self._validity))

    def _always_runs(self, op: Operation) -> bool:
        around = [*takewhile(lambda outer: outer is not self.anchor, op.ancestors()), self.anchor]
        return all(map(self._always_enters, around))

    def _always_enters(self, op: Operation) -> bool:
        if not is_sound(self.site, op) or len(op.regions) != 1 or len(op.regions[0].blocks) != 1:
            return False
        if op.name == "scf.for":
            lower, upper = (constant_integer(bound, self._validity) for bound in op.operands[:2])
            return lower is not None and upper is not None and 0 <= lower < upper
        if counters := counters_of(op):
            return all(counter.step > 0 and counter.trip_count for counter in counters)
        return op.name in ("scf.execute_region", "memref.alloca_scope")

    def _reads_what_stays(self, op: Operation) -> bool:
        if not op.regions and not effects_of(op):
            return True
        reads = accesses_of(op)
        sources = [read.memref for read in reads if read.memref and not read.is_write]
        if not reads or len(sources) < len(reads):
            return False
        aliases = Aliases(op)
        writes = [each for each in accesses_within(self.anchor) if each.is_write and each.op.name != "vector.print"]
        return not any(not w.memref or aliases.may_alias(w.memref, source) for w in writes for source in sources)


@fixes("affine-dimension", "affine-symbol")
def _hoist(site: Site) -> Iterator[Fix]:
    """Hoists the first value in the chain of reasons that can move. The values before it then follow from a symbol."""
    reason = site.problem.reason_as(NotAffine)
    for link in reason.chain():
        hoisting = Hoisting(site)
        if hoisting.take([link.value]) and hoisting.moved:
            title = f"Hoist {link.value.name} out of the '{hoisting.anchor.name}', which makes it a symbol"
            yield Fix(title, hoisting.edits(), hoisting.is_plain)
            return
        if link is not reason and link.op and link.op.definition.dialect != "affine":
            return
