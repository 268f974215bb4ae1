"""What completion offers, and what each source of it is told."""

from typing import Literal, NamedTuple

from mlir_lsp.ide.completion.nearby import Nearby
from mlir_lsp.schema.registry import Registry
from mlir_lsp.verify.places import Places

MOST_ITEMS = 100
#: How many ops, blocks or names are looked at in each search.
REACH = 200

Kind = Literal["value", "op", "dialect", "literal", "symbol", "block", "alias", "type", "attribute", "case", "keyword"]


class Item(NamedTuple):
    label: str
    kind: Kind
    detail: str = ""
    #: What is inserted, where that is not the label.
    text: str = ""
    #: The same for an editor that takes snippets.
    snippet: str = ""


class Request(NamedTuple):
    places: Places
    nearby: Nearby
    #: Where the word at the cursor starts, its part before the cursor, and all of it. All with any sigil.
    start: int
    prefix: str
    word: str
    #: The line before the word, and after it.
    lead: str
    rest: str

    @property
    def registry(self) -> Registry:
        return self.places.part.registry
