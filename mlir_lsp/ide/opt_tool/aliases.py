"""Matches the tool's aliases to each other and to the file's, as it names them afresh each time that it prints."""

import re
from collections.abc import Callable, Mapping
from itertools import count

from mlir_lsp.ide.opt_tool.written import Written
from mlir_lsp.syntax.braces import STRING

_tokens = re.compile(rf"{STRING}|(?P<alias>[#!][\w$.-]+)(?![\w$.<-])")


def replace_aliases(text: str, rename: Callable[[str], str]) -> str:
    return _tokens.sub(lambda token: rename(token[0]) if token["alias"] else token[0], text)


class Meanings:
    """A numbering of one text's aliases. Aliases with equal values get one number in all texts that share `numbers`."""

    def __init__(self, aliases: Mapping[str, str], numbers: dict[str, int]) -> None:
        self.of: dict[str, str] = {}
        for name, value in aliases.items():
            self.of[name] = f"\0{numbers.setdefault(self.spell(value), len(numbers))}\0"

    def spell(self, text: str) -> str:
        return replace_aliases(text, lambda name: self.of.get(name, name))


class Renamer:
    """Puts the tool's text in terms of the file's aliases, and collects those that the file lacks."""

    def __init__(self, written: Written, printed: Mapping[str, str], first_op: int) -> None:
        self._printed = printed
        self._first_op = first_op
        numbers = dict[str, int]()
        values = {}
        for name, span, value in written.aliases:
            text = written.text[slice(*span)].partition("=")[2].strip()
            is_plain = not any(token["alias"] for token in _tokens.finditer(text))
            # As the tool would spell it: `(i) -> (i)` is `(d0) -> (d0)`.
            values[name] = str(value) if is_plain else text
        self._meanings = Meanings(printed, numbers).of
        ours = Meanings(values, numbers).of
        self._existing = {ours[alias.name]: alias for alias in reversed(written.aliases)}
        self._taken = {*values}
        self._added = dict[str, str]()

    def rename(self, text: str, offset: int, is_op: bool = True) -> str:
        """Renames the aliases in text that goes at `offset`. Only an op's location may use an alias defined below."""

        def name_for(name: str) -> str:
            if name not in self._printed:
                return name
            existing = self._existing.get(self._meanings[name])
            if existing and (existing.span.end <= offset or (is_op and self._printed[name].startswith("loc("))):
                return existing.name
            if name not in self._added:
                spellings = (f"{name}_{number}" if number else name for number in count())
                self._added[name] = next(new for new in spellings if new not in self._taken)
                self._taken.add(self._added[name])
            return self._added[name]

        return replace_aliases(text, name_for)

    def definitions(self) -> str:
        """Returns the definitions to add above the first op. Works backwards, as each may need earlier ones."""
        lines = [
            f"{self._added[name]} = {self.rename(value, self._first_op, is_op=False)}\n"
            for name, value in reversed([*self._printed.items()])
            if name in self._added
        ]
        return "".join(reversed(lines))
