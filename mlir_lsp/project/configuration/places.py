"""Finds the span of each key and value in a valid TOML text. Neither tomllib nor tomlkit gives these."""

import re
import tomllib
from typing import NamedTuple

from mlir_lsp.project.configuration.reading import KeyPath
from mlir_lsp.source.diagnostics import Span

_STRING = r""""{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\'"""
_tokens = re.compile(rf"#[^\n]*|({_STRING}|[][{{}}=,.]|[^][{{}}=,.#\s\"']+)", re.DOTALL).finditer
#: A number, a truth value or a date, any of which may be several tokens.
_plain_value = re.compile(r"[^]},#\n]*[^]},#\s]").match


class Place(NamedTuple):
    #: The key's span or, for an item of a list, the item's.
    key: Span
    #: None for a table that appears only in a header or a dotted key.
    value: Span | None


def find_places(text: str) -> dict[KeyPath, Place]:
    """Returns the places in the order of the text. The tables of a `[[list]]` share one path."""
    return _Scanner(text).file()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.places = dict[KeyPath, Place]()
        #: The tokens that are left, in reverse order.
        self.tokens = [found for found in _tokens(text) if found[1]][::-1]

    def at(self, token: str) -> bool:
        return bool(self.tokens) and self.tokens[-1][0] == token

    def accept(self, token: str) -> bool:
        return self.at(token) and bool(self.tokens.pop())

    def file(self) -> dict[KeyPath, Place]:
        table: KeyPath = ()
        while self.tokens:
            if self.accept("["):
                self.accept("[")
                table = self.key(())
                while self.accept("]"):
                    pass
            else:
                self.pair(table)
        return self.places

    def key(self, path: KeyPath) -> KeyPath:
        token = self.tokens.pop()
        path = (*path, *tomllib.loads(f"{token[0]} = 0"))
        self.places.setdefault(path, Place(Span(*token.span()), None))
        return self.key(path) if self.accept(".") else path

    def pair(self, table: KeyPath) -> None:
        path = self.key(table)
        self.accept("=")
        self.places[path] = Place(self.places[path].key, self.value(path))

    def value(self, path: KeyPath) -> Span:
        first = self.tokens.pop()
        if first[0] not in ("[", "{"):
            end = ((first[0][0] not in "\"'" and _plain_value(self.text, first.start())) or first).end()
            while self.tokens and self.tokens[-1].start() < end:
                self.tokens.pop()
            return Span(first.start(), end)
        index = 0
        while not self.at("]") and not self.at("}"):
            if first[0] == "{":
                self.pair(path)
            else:
                item = self.value((*path, index))
                self.places[*path, index] = Place(item, item)
            self.accept(",")
            index += 1
        return Span(first.start(), self.tokens.pop().end())
