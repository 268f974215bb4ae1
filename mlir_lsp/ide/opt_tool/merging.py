"""Puts what a pass changed into the text as it was written. The other ops keep their text, and every comment stays.

What changed is what differs between the tool's output without the pass and with it. Each result here is a proposal:
the caller has the tool read it.
"""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from mlir_lsp.ide.opt_tool.aliases import Meanings, Renamer
from mlir_lsp.ide.opt_tool.printed import Printed, indent_of
from mlir_lsp.ide.opt_tool.written import Written, WrittenOp
from mlir_lsp.ide.tokens import TOKEN, comments_in
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.diagnostics import Span, TextEdit, apply_edits
from mlir_lsp.syntax.braces import STRING

#: Returns the source line of each line of the output that has one. A call costs a run of the tool.
Origins = Callable[[], dict[int, int]]

_symbol = re.compile(rf"@(?:{STRING}|[\w$.-]+)").search
_is_about_next_op = re.compile(r"[ \t]*//(?! -----|.*(?:RUN|DEFINE):)").match


def proposals(written: Written, before: Printed, after: Printed, origins: Origins) -> Iterator[str]:
    """Yields merged texts, from the one that keeps most of the written text to one that keeps only its comments."""
    if written.ops:
        yield _Merge(written, before, after, origins).by_op()
        yield _Merge(written, before, after, origins).as_one()
    yield "\n".join([*comments_in(written.text), *after.lines, after.metadata]).rstrip("\n") + "\n"


class _Merge:
    def __init__(self, written: Written, before: Printed, after: Printed, origins: Origins) -> None:
        self._written = written
        self._before = before
        self._after = after
        self._origins = origins
        self._buffer = TextBuffer(written.text)
        self._edits = list[TextEdit]()
        numbers = dict[str, int]()
        self._old = Meanings(before.aliases, numbers).spell
        self._new = Meanings(after.aliases, numbers).spell
        self._top = self._buffer.start_of_run(written.ops[0].span.start, _is_about_next_op)
        self._renamer = Renamer(written, after.aliases, self._top)

    def by_op(self) -> str:
        written = self._written
        old = self._before.module
        new = self._after.module
        if not written.is_bare:
            self._merge(written.ops[0], old, new)
        elif not self._merge_all(written.ops, self._before.ops_in(old), self._after.ops_in(new)):
            return self.as_one()
        return self._text()

    def as_one(self) -> str:
        """Replaces all ops at once. Ops that share values need this, so that they agree on the values' names."""
        ops = self._written.ops
        new = self._after.module
        self._replace(Span(ops[0].span.start, ops[-1].span.end), new[1:-1] if self._written.is_bare else new)
        return self._text()

    def _text(self) -> str:
        written = self._written
        after = self._after
        buffer = self._buffer
        end = buffer.line_end(written.ops[-1].span.end)
        body = apply_edits(written.text[self._top : end], [TextEdit(s.shifted(-self._top), t) for s, t in self._edits])
        opening, closing = (self._renamer.rename(line, self._top) for line in after.ends(after.module))
        only, *others = after.ops_in(after.module) or [after.module]
        # A lone module would be taken for the outermost.
        is_lone_module = only != after.module and not others and after.ends(only)[0].startswith("module ")
        if written.is_bare and ((opening, closing) != ("module {", "}") or is_lone_module):
            body = f"{opening}\n{textwrap.indent(body, '  ')}\n{closing}"
        rest = written.text[end:]
        if after.metadata != self._before.metadata:
            stale = [TextEdit(span.shifted(-end), "") for span in written.metadata if span.start > end]
            rest = f"{apply_edits(rest, stale).rstrip()}\n\n{after.metadata}".rstrip() + "\n"
        return f"{written.text[: self._top]}{self._renamer.definitions()}{body}{rest}"

    def _merge(self, op: WrittenOp, old: range, new: range) -> None:
        before = self._before
        after = self._after
        if self._old(before.text(old)) == self._new(after.text(new)):
            return
        inside = after.ops_in(new)
        # In a function, new ops may share values and blocks with old ones.
        is_like_module = inside is not None and not any("%" in after.ends(inner)[0].split(" ")[0] for inner in inside)
        if not (op.region and is_like_module and self._merge_all(op.ops, before.ops_in(old), inside)):
            self._replace(op.span, new)
        elif [*map(self._old, before.ends(old))] != [*map(self._new, after.ends(new))]:
            self._replace(Span(op.span.start, op.region.start + 1), new[:1])
            self._replace(Span(op.region.end - 1, op.span.end), new[-1:])

    def _merge_all(self, ops: Sequence[WrittenOp], old: Sequence[range] | None, new: Sequence[range] | None) -> bool:
        """Merges each op. Does nothing and returns False if the written ops cannot be paired with the printed ones."""
        if not ops or old is None or new is None or len(ops) != len(old):
            return False
        old_keys = [_key(self._old(self._before.ends(op)[0])) for op in old]
        new_keys = [_key(self._new(self._after.ends(op)[0])) for op in new]
        for _, start, end, new_start, new_end in SequenceMatcher(None, old_keys, new_keys).get_opcodes():
            for index, made in zip_longest(range(start, end), new[new_start:new_end]):
                if index is None:
                    self._insert(ops, end, made)
                elif made is None:
                    self._replace(ops[index].span, range(0))
                else:
                    self._merge(ops[index], old[index], made)
        return True

    def _insert(self, ops: Sequence[WrittenOp], index: int, new: range) -> None:
        neighbour = ops[max(0, index - 1)].span
        buffer = self._buffer
        at = buffer.line_end(neighbour.end) if index else buffer.start_of_run(neighbour.start, _is_about_next_op)
        text = self._renamer.rename(self._indented(self._after.text(new), neighbour.start), at)
        self._edits.append(TextEdit(Span(at, at), f"\n{text}" if index else f"{text}\n"))

    def _replace(self, span: Span, new: range) -> None:
        buffer = self._buffer
        comments = self._comments(span, new)
        lines = []
        for index in new:
            line = self._after.lines[index]
            indent = indent_of(line) + "  " * line.lstrip().startswith("}")
            lines += [*(indent + comment for comment in comments[index]), line]
        text = self._indented("\n".join(lines or comments[0]), span.start).lstrip()
        whole = Span(buffer.line_start(span.start), buffer.line_end(span.end))
        if not text and buffer.slice(*whole).strip() == buffer.slice(*span):
            # Also remove the line end before it, and a blank line there.
            above = buffer.slice(max(self._top, whole.start - 2), whole.start)
            span = Span(whole.start - above.count("\n"), whole.end)
        self._edits.append(TextEdit(span, self._renamer.rename(text, span.start)))

    def _comments(self, span: Span, new: range) -> dict[int, list[str]]:
        """Returns the span's comments, by the new line that each goes above: the next from its line or a later one.

        They keep their order, which FileCheck depends on.
        """
        found = [token for token in TOKEN.finditer(self._written.text, *span) if token["comment"]]
        origins = self._origins() if found else {}
        is_op = (index for index in new if index in origins and not self._after.lines[index].lstrip().startswith("}"))
        waiting = sorted(((origins[index], index) for index in is_op), reverse=True)
        placed = defaultdict[int, list[str]](list)
        at = new.start
        for comment in found:
            line = self._buffer.position(comment.start())[0]
            while waiting and (waiting[-1][0] < line or waiting[-1][1] < at):
                waiting.pop()
            at = waiting[-1][1] if waiting else max(new, default=0)
            placed[at].append(comment[0])
        return placed

    def _indented(self, text: str, like: int) -> str:
        return textwrap.indent(textwrap.dedent(text), self._buffer.indent_at(like))


def _key(first_line: str) -> str:
    """Returns a key that finds an op again after a pass: `func.func @f` may have become `llvm.func @f`."""
    return found[0] if (found := _symbol(first_line)) else first_line
