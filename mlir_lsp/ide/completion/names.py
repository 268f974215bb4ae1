"""What follows `@`, `^`, `#` or `!`. Each source yields its best first, and only as far as it is read."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, islice

from mlir_lsp.dialects.shared.functions import function_type
from mlir_lsp.ide.completion.attributes import key_of
from mlir_lsp.ide.completion.items import REACH, Item, Request
from mlir_lsp.ide.completion.types import called_for, whole
from mlir_lsp.ide.markdown import LONGEST_DETAIL, brief
from mlir_lsp.ide.op_docs import dialect_summary
from mlir_lsp.ide.referents import declares_symbol, symbol_in, tables_around
from mlir_lsp.ide.statements import Statement
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.affine import AffineMap, IntegerSet
from mlir_lsp.ir.attributes import LocationAttr
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.directives import alias_value
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.strings import keyword_or_string

#: Telling whether a dialect has types means loading it.
_MOST_LOADED = 3
#: How many of the symbols or aliases that start with what was typed are looked at.
_MOST_MATCHES = 5 * REACH
_MOST_WHOLE = 8
#: Types that one hook reads for their whole dialect, so that no table has their names.
_UNLISTED = {
    "gpu": "async.token mma_matrix",
    "quant": "uniform any calibrated",
    "spirv": "ptr struct array rtarray coopmatrix matrix image sampled_image",
}
_outer_symbols = re.compile(r'(?:@(?:[\w$.]+|"[^"]*")::)*$').search
_symbol_names = re.compile(r'@(?:([\w$.]+)|"([^"]*)")').findall
_in_location = re.compile(r"\bloc\((?:[^()]|\([^()]*\))*(?:\([^()]*)?$").search
#: By the start of an op's name or an attribute's: the kind of attribute that an alias there stands for.
_ALIASED = {"affine.if": IntegerSet, "affine.": AffineMap, "indexing_maps": AffineMap, "permutation_map": AffineMap}


def symbols(request: Request, statement: Statement) -> Iterator[Item]:
    """Functions come first, but for an op about globals. The one that the cursor is in comes after the others."""
    op, places, prefix = statement.op, request.places, request.prefix[1:]
    if any(piece.name == "sym_name" for piece in statement.expected):
        return
    regions = list(tables_around(op))
    path = _outer_symbols(request.lead[-400:])
    for names in _symbol_names(path[0] if path else ""):
        outer = (symbol_in(region, "".join(names), places) for region in regions)
        regions = [found.regions[0] for found in outer if found and found.regions][:1]
    tables = (places.part.verifier.context.symbols.table(region) for region in regions)
    matches = ((name, ops) for table in tables for name, ops in table.items() if name.startswith(prefix))
    declared = [
        (name, found)
        for name, ops in islice(matches, REACH)
        if (found := next((other for other in ops if other is not op and declares_symbol(other)), None))
    ]
    wants_function = "global" not in op.name
    declared.sort(key=lambda each: (is_function(each[1]) != wants_function, op.is_within(each[1])))
    for name, found in declared:
        yield Item(f"@{keyword_or_string(name)}", "symbol", brief(function_type(found) or found.name))


def blocks(request: Request, block: Block) -> Iterator[Item]:
    """The ones below come first. Nothing may branch to the first."""
    others = block.parent.blocks if block.parent else []
    index = bisect_right(others, block.local_start, key=lambda other: other.local_start)
    for at in chain(range(index, len(others)), range(index - 1, 0, -1)):
        label = others[at].label
        if label and label != "^" and label.startswith(request.prefix):
            yield Item(label, "block", brief(", ".join(map(str, others[at].argument_types))))


def awaited_labels(block: Block) -> Iterator[Item]:
    """For a new block: those that the branches above it name, and that no block has."""
    others = block.parent.blocks if block.parent else []
    index = bisect_right(others, block.local_start, key=lambda other: other.local_start)
    for op in (op for other in reversed(others[max(0, index - REACH) : index]) for op in other.ops[-2:]):
        for label, target in zip(op.source.labels, op.successors, strict=False):
            if target.parent is None or target is block:
                yield Item(label, "block")


def literals(request: Request, statement: Statement | None) -> Iterator[Item]:
    """Aliases, and dialects' types or attributes."""
    sigil, prefix = request.prefix[0], request.prefix
    seen = [text for text in request.nearby.literals(sigil) if text.startswith(prefix)]
    if _in_location(request.lead):
        yield from _aliases(request, seen, LocationAttr)
        return
    if statement and sigil == "!":
        yield from whole(request, called_for(request, statement))
    yield from _aliases(request, seen, _aliased(statement) if statement else None)
    # A name without a dot is an alias's, unless a body follows it.
    spelt = [text for text in seen if "." in text or "<" in text]
    yield from (item._replace(kind="literal") for item in whole(request, spelt[:_MOST_WHOLE]))
    defined = list(_of_dialect(request)) if "." in prefix else []
    heads = {text.partition("<")[0]: None for text in spelt if "." in text.partition("<")[0]}
    yield from (item for head in heads for item in defined if item.label == head)
    yield from (Item(head, "literal") for head in heads)
    yield from defined if "." in prefix else _dialects(request)


def _aliased(statement: Statement) -> type | None:
    place = key_of(statement) if statement.opened else statement.op.name
    return next((kind for start, kind in _ALIASED.items() if place.startswith(start)), None)


def _aliases(request: Request, seen: list[str], wanted: type | None) -> Iterator[Item]:
    """Only a location's alias may be defined further down."""
    places, is_location = request.places, wanted is LocationAttr
    definitions = places.part.aliases.definitions
    matches = islice((name for name in definitions if name.startswith(request.prefix)), _MOST_MATCHES)
    found: list[tuple[str, Operation]] = [
        (name, op)
        for name in dict.fromkeys([*seen, *matches])
        if (op := definitions.get(name)) and isinstance(alias_value(op), LocationAttr) == is_location
    ]
    for name, op in sorted(found, key=lambda each: wanted is not None and not isinstance(alias_value(each[1]), wanted)):
        start, end = places.span(op)
        if is_location or end < request.start:
            written = places.text(Span(start, min(end, start + len(name) + 2 * LONGEST_DETAIL)))
            yield Item(name, "alias", brief(" ".join(written.partition("=")[2].split())))


def _of_dialect(request: Request) -> Iterator[Item]:
    sigil, name = request.prefix[0], request.prefix[1:].partition(".")[0]
    dialect = request.registry.dialect(name)
    if dialect is not None:
        table = dialect.types if sigil == "!" else dialect.attributes
        yield from (Item(sigil + n, "literal", table[n].summary) for n in table if n.startswith(request.prefix[1:]))
        # Those that only C++ defines.
        others = [*hooks.parser, *(f"!{name}.{mnemonic}" for mnemonic in _UNLISTED.get(name, "").split())]
        yield from (Item(each, "literal") for each in others if each.startswith(f"{sigil}{name}."))


def _dialects(request: Request) -> Iterator[Item]:
    registry, sigil = request.registry, request.prefix[0]
    names = [name for name in registry.dialect_names() if name.startswith(request.prefix[1:]) and name != "builtin"]
    for name in names:
        dialect = registry.dialect(name) if len(names) <= _MOST_LOADED else None
        has_types = dialect is None or dialect.types or dialect.has_cpp_types
        if has_types if sigil == "!" else dialect is None or dialect.attributes or dialect.has_cpp_attributes:
            yield Item(sigil + name, "dialect", dialect_summary(name))
