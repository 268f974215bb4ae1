"""What has no sigil: keywords, enum cases, attributes and types."""

from collections.abc import Iterator

from mlir_lsp.ide.completion import attributes
from mlir_lsp.ide.completion.items import Item, Request
from mlir_lsp.ide.completion.types import CONTAINERS, element_types, signature, types
from mlir_lsp.ide.forms import enum_in_format, required
from mlir_lsp.ide.snippets import snippet_of
from mlir_lsp.ide.statements import Statement
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.syntax.directives import ALIAS, alias_name

_ARRAY_ELEMENTS = ("i64", "i32", "i1", "i8", "i16", "f32", "f64")
_USUAL = ("attributes", "private", "public", "ins", "outs", "loc")
_LEVELS = ("dense", "compressed", "singleton", "loose_compressed", "batch", "structured", "nonunique", "nonordered")
#: What stands in the brackets of these, by the bracket and the word before it.
_KEYWORDS = {
    ("<", "dense"): ("true", "false"),
    ("<", "strided"): ("offset",),
    ("(", "loc"): ("unknown", "callsite", "fused"),
    ("(", "callsite"): ("at", "unknown"),
}


def words(request: Request, statement: Statement) -> Iterator[Item]:
    bracket, last = statement.bracket, statement.last
    openers = {statement.word_before(index): index for index in statement.opened if statement.words[index] == "<"}
    opener = statement.opener
    if start := openers.get("affine_map") or openers.get("affine_set"):
        yield from attributes.affine_words(statement, start + 1)
    elif "#sparse_tensor.encoding" in openers and bracket == "(":
        yield from _in_level_map(statement)
    elif (bracket, opener) in _KEYWORDS:
        yield from (Item(word, "keyword") for word in _KEYWORDS[bracket, opener])
    elif bracket == "<" and opener.endswith((*CONTAINERS, "array")) and opener[0] not in "#!":
        yield from _in_builtin(request, statement, opener)
    elif bracket == "{" and last in ("{", ","):
        yield from attributes.attribute_names(request, statement)
    elif named := [name for name in openers if name[:1] in ("#", "!")]:
        yield from _in_dialects(request, statement, named[-1], openers[named[-1]])
    elif _is_in_attribute(statement):
        yield from _types_or_attributes(request, statement)
    else:
        yield from _by_form(request, statement)


def _is_in_attribute(statement: Statement) -> bool:
    return statement.op.definition is ALIAS or any(statement.words[index] == "{" for index in statement.opened)


def _types_or_attributes(request: Request, statement: Statement) -> Iterator[Item]:
    if statement.last in (":", "->") or (alias_name(statement.op) or request.lead.lstrip()).startswith("!"):
        yield from types(request, None)
    elif statement.last in ("", "=", "[", ","):
        yield from attributes.attribute_values(request, statement)
        yield from types(request, None) if request.prefix else ()


def _in_builtin(request: Request, statement: Statement, opener: str) -> Iterator[Item]:
    if opener == "array" and statement.inside:
        yield from (Item(name, "keyword") for name in ("true", "false"))
    elif opener == "array":
        yield from (Item(name, "type") for name in _ARRAY_ELEMENTS)
    elif opener == "tuple":
        yield from types(request, None)
    elif statement.last == ",":
        layouts = ("strided", "affine_map") if opener.endswith("memref") else ()
        yield from (item for name in layouts for item in attributes.builtin_attributes(request) if item.label == name)
    else:
        yield from element_types(request, statement)


def _in_level_map(statement: Statement) -> Iterator[Item]:
    if statement.last == ":" or statement.opener in _LEVELS:
        yield from (Item(name, "case") for name in _LEVELS)
    elif "map" in statement.words:
        yield from attributes.affine_words(statement, statement.words.index("map") + 2)


def _in_dialects(request: Request, statement: Statement, opener: str, start: int) -> Iterator[Item]:
    """In the body of a dialect's type or attribute."""
    registry, sigil = request.registry, opener[0]
    if "." not in opener and start == len(statement.words) - 1:
        dialect = registry.dialect(opener[1:])
        names = () if dialect is None else dialect.types if sigil == "!" else dialect.attributes
        yield from (Item(name.partition(".")[2], "literal") for name in names)
    # `#gpu<dim x>` is `#gpu.dim<x>`.
    name = ".".join([opener[1:], *statement.words[start + 1 :][: "." not in opener]])
    if definition := (registry.type if sigil == "!" else registry.attribute)(name):
        own = list(attributes.parameters(definition, statement))
        yield from own
        if own and len(definition.parameters) == 1:
            return
    if sigil == "!" or statement.last == ":":
        yield from element_types(request, statement)
    yield from _guesses(request, statement, opener)


def _by_form(request: Request, statement: Statement) -> Iterator[Item]:
    op, form, expected = statement.op, statement.form, statement.expected
    for index, piece in zip(statement.progress.expected, expected, strict=True):
        field = op.definition.attributes.get(piece.name) if piece.kind == "attribute" else None
        enum, shape = enum_in_format(field, request.registry) if field else (None, "")
        if piece.choices:
            yield from (Item(choice, "case") for choice in piece.choices)
        elif piece.kind == "literal" and piece.name.isidentifier():
            yield _keyword(request, statement, index)
        elif enum:
            yield from attributes.cases(enum, "{}" if statement.bracket == "<" else shape)
        elif piece.kind == "attribute" and request.prefix:
            yield from attributes.attribute_values(request, statement)
    if statement.last == ":" and (not form or [piece.name for piece in expected] == ["("]):
        yield from signature(request, statement)
    if statement.expects("type") or _is_at_type(statement):
        yield from types(request, statement)
    elif statement.bracket == "[" and op.definition.dialect == "affine" and request.prefix:
        is_after_term = statement.last[0] in "%)" or statement.last.isdigit()
        yield from attributes.affine_operators() if is_after_term else [Item("symbol", "keyword", "", "", "symbol($1)")]
    if statement.may_be_over and form:
        return
    # Clauses may come in any order.
    clauses = [index for index, piece in enumerate(form) if piece.group and piece.kind == "literal"]
    for index in clauses if request.prefix and not statement.opened and op.definition.format else ():
        if form[index].name.isidentifier() and form[index].name not in statement.words:
            yield _keyword(request, statement, index)
    if statement.may_be_over:
        yield from (Item(word, "keyword") for word in request.nearby.clauses() if request.prefix)
    elif not form or any(piece.kind in ("custom", "attribute") and not piece.choices for piece in expected):
        yield from _guesses(request, statement, op.name)


def _keyword(request: Request, statement: Statement, index: int) -> Item:
    """One that starts an option comes with the rest of it."""
    first, *rest = statement.form[index : index + (statement.form[index].group or 1)]
    if not rest or request.rest.strip()[:1] not in ("", "{", ":"):
        return Item(first.name, "keyword")
    snippet = snippet_of([first._replace(is_spaced=False), *required(rest)], statement.op.definition, request.registry)
    return Item(first.name, "keyword", snippet=snippet)


def _is_at_type(statement: Statement) -> bool:
    """Going by punctuation alone."""
    if statement.last in (":", "->"):
        return True
    if statement.last not in ("(", ",") or statement.bracket not in ("", "("):
        return False
    start = statement.opened[-1] if statement.opened else 0
    if statement.word_before(start).startswith("@"):
        return not statement.form or is_function(statement.op)
    is_after_colon = any(word in (":", "->") for word in statement.words[max(0, start - 1) :])
    return is_after_colon and not statement.expects("operand", "successor")


def _guesses(request: Request, statement: Statement, marker: str) -> Iterator[Item]:
    """Where the syntax is not known."""
    if request.prefix:
        builtin = [*attributes.builtin_attributes(request)]
        special = {*CONTAINERS, *(item.label for item in builtin)}
        yield from (Item(word, "keyword") for word in request.nearby.words(marker) if word not in special)
        yield from (*types(request, statement), *builtin, *(Item(word, "keyword") for word in _USUAL))
