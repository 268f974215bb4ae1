"""Prints rewritten IR, using the old text of every op that still has the same to say."""

import re
from collections.abc import Mapping
from itertools import zip_longest

from mlir_lsp.ide.rewriting.changes import Changes
from mlir_lsp.ide.rewriting.edits import line_edits
from mlir_lsp.ide.rewriting.gaps import Seam, fill_seams
from mlir_lsp.ide.rewriting.snapshot import Item
from mlir_lsp.ide.tokens import TOKEN, renamed
from mlir_lsp.ir.module import Alias
from mlir_lsp.ir.operation import IMPLICIT, Block, Operation, Region, Value
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.syntax.printer import Printer


class _Place(str):
    """Holds a seam's place in the output until all of them are known."""

    seam: Seam


class KeepingPrinter(Printer):
    def __init__(self, registry: Registry, changes: Changes, directives: Mapping[Span, Alias | None]) -> None:
        super().__init__(registry, changes.namer)
        self.changes, self.before = changes, changes.before
        self._directives = directives
        self._waiting_aliases = [(span.start, alias) for span, alias in directives.items() if alias][::-1]
        self._alias_names = {alias.value: alias.name for _, alias in self._waiting_aliases}
        self.checkpoint: Checkpoint | None = None
        self._reprinted: set[Operation] = set()
        self._by_span = {old.span: op for op, old in self.before.ops.items()}
        self._step = next(filter(None, map(self.before.indent_step, self.before.regions)), "  ")

    def edits(self) -> list[TextEdit]:
        """Returns the edits that make the snapshot's text say what the IR says now."""
        if self.before.root in self.changes.untouched:
            return []
        start, end = self.before.span
        return line_edits(self.before.text[start:end], self._module_text(), start)

    def _module_text(self) -> str:
        """Returns the new text of the snapshot's `span`. No op may hold aliases or metadata, so those may move."""
        root = self.before.root
        self._allow_aliases(self.before.span.start)
        self.indent = self.before.buffer.indent_at(self.before.span.start)
        stays_bare = self.before.is_bare and root in self.changes.kept
        start, end = self.before.span
        hoisted = [] if stays_bare else [span for span in self._directives if start <= span.start < end]
        self.write(*(f"{self.before.text[slice(*span)]}\n" for span in hoisted))
        if stays_bare:
            self._contents(root.regions[0], False, True, "")
        else:
            self._op(root, False)
        seams = [piece.seam for piece in self._out if isinstance(piece, _Place)]
        fill_seams(seams, self.changes, self._reprinted, hoisted)
        pieces = [piece.seam.text if isinstance(piece, _Place) else piece for piece in self._out]
        if stays_bare:
            pieces[0], pieces[-1] = pieces[0].removeprefix("\n"), re.sub(r"\n[ \t]*\Z", "", pieces[-1])
        return "".join(pieces)

    def _allow_aliases(self, offset: int) -> None:
        while self._waiting_aliases and self._waiting_aliases[-1][0] < offset:
            self.use_aliases([self._waiting_aliases.pop()[1]])

    def _op(self, op: Operation, before_result: bool) -> None:
        if self.checkpoint and op.origin:
            self.checkpoint(op.origin.start / len(self.before.text))
        old = self.before.ops.get(op)
        source = op if old else self._by_span.get(op.origin) if op.origin else None
        if source and op.origin and self.before.ops[source].region is self.before.root.regions[0]:
            self._allow_aliases(op.origin.start)
        # A bare `vector.print` would take the result on the next line as its operand.
        may_run_on = before_result and old and old.span and old.span.end - old.span.start == len(op.name)
        if old and old.span and self._may_keep(op) and not (may_run_on and op.is_read):
            indent = self.before.own_indent(old.span.start, self.indent)
            if op in self.changes.untouched:
                self.write(self._moved(self.before.text[slice(*old.span)], indent))
            else:
                self._kept_op(op, indent)
            return
        self._reprinted.add(op)
        super()._op(op, before_result)
        if source and source.location and self.before.ops[source].span:
            tail = self.before.own_text(source)[-1]
            self.write(" ", tail[max(token.start() for token in TOKEN.finditer(tail) if token["location"]) :])

    def argument_location(self, argument: Value) -> str:
        """Only a location that the user wrote. As a whole location, an alias may be used above its definition."""
        if argument.location is None:
            return ""
        return f" loc({self._alias_names.get(argument.location) or self.inner_location(argument.location)})"

    def _may_keep(self, op: Operation) -> bool:
        region = self.before.ops[op].region
        if op not in self.changes.kept and op not in self.changes.untouched:
            return False
        # A `return` needs its dialect when it is no longer directly in a func.func.
        had_no_prefix = region and region.default_dialect == op.definition.dialect != self.default_dialect
        return not (had_no_prefix and op.name not in self.before.own_text(op)[0])

    def _moved(self, text: str, old_indent: str) -> str:
        return text if old_indent == self.indent else re.sub(rf"\n{old_indent}(?=.)", f"\n{self.indent}", text)

    def _kept_op(self, op: Operation, indent: str) -> None:
        for text, written in zip_longest(self.before.own_text(op), self.before.written_regions(op)):
            self.write(self._moved(renamed(text, self.changes.kept[op]), indent))
            if written:
                region = written[1]
                blocks = [self.before.blocks[block] for block in self.before.regions[region].blocks]
                was_implicit = blocks and blocks[-1].ops and blocks[-1].ops[-1].source is IMPLICIT
                terminator = not (was_implicit and self.is_implicit_terminator(region))
                self._inner_dialect = region.default_dialect or ""
                self._contents(region, bool(blocks and blocks[0].label), terminator, self._step)

    def region(
        self, region: Region, entry_arguments: bool = True, terminator: bool = True, label_empty: bool = False
    ) -> None:
        entry = region.blocks[0] if region.blocks else None
        labelled = entry_arguments and entry and (entry.arguments or (label_empty and not entry.ops))
        self.write("{")
        self._contents(region, bool(labelled), terminator, self._step)
        self.write("}")

    def _contents(self, region: Region, entry_label: bool, terminator: bool, usual_step: str) -> None:
        """From brace to brace, without them."""
        before, outer = self.before, (self.indent, self.default_dialect, self._inner_dialect)
        old, is_wrapped = before.regions.get(region), before.is_bare and region.parent is before.root and usual_step
        is_steady = old is not None and old.outer_indent == self.indent and not is_wrapped
        step = None if is_wrapped else before.indent_step(region)
        inner = self.indent + (usual_step if step is None else step)
        self.default_dialect = self._inner_dialect if usual_step else self.default_dialect
        previous: Item = region

        def start(item: Item, indent: str, stays: bool) -> None:
            nonlocal previous
            place = _Place("\n")
            place.seam = Seam(previous, item, indent, inner if item is region else indent, is_steady and stays)
            self._out.append(place)
            previous, self.indent = item, indent

        for index, block in enumerate(region.blocks):
            if index or entry_label:
                start(block, outer[0], old is not None and block in before.blocks)
                self._label(block)
            ops = block.ops if terminator or block is not region.blocks[-1] else block.ops[:-1]
            for op, following in zip_longest(ops, ops[1:]):
                was = before.ops.get(op)
                span = was.span if was and was.region is region and is_steady else None
                start(op, before.own_indent(span.start, inner) if span else inner, span is not None)
                self._op(op, bool(following and following.results))
        start(region, outer[0], True)
        self.indent, self.default_dialect, self._inner_dialect = outer

    def _label(self, block: Block) -> None:
        if block in self.changes.kept and (span := self.before.blocks[block].label):
            self.write(renamed(self.before.text[slice(*span)], self.changes.kept[block]))
        else:
            arguments = ", ".join(map(self.argument, block.arguments))
            self.write(self.namer.label(block), f"({arguments})" if arguments else "", ":")
