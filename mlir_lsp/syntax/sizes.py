"""Makes a line's template from that of a line that differs only in the sizes of its tensors, memrefs and vectors.

This is right for a syntax that merely copies the types that it reads. The new op is still verified by itself.
"""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from mlir_lsp.ir.attributes import TypeAttr
from mlir_lsp.ir.interning import Interned
from mlir_lsp.ir.operation import Operation, Source
from mlir_lsp.ir.types import FunctionType, RankedType, Type
from mlir_lsp.syntax import hooks
from mlir_lsp.syntax.formats import elements
from mlir_lsp.syntax.stamps import HeaderTemplate, Key, Template

if TYPE_CHECKING:
    from mlir_lsp.syntax.parser import Parser

Entry = TypeVar("Entry", Template, HeaderTemplate)

#: A type must follow a space or a `(`. That is tested after its six letters, as a search for letters is much quicker.
_split_types = re.compile(r"((?:tensor|memref|vector)(?<=[ (].{6})<(?:[0-9]+x)+(?![0-9]+x)\w+>)").split
#: Finds an alias or an unusual spelling. It may equal one of the line's types, and would not be resized with it.
_may_spell_a_type = re.compile(r"![\w$-]+(?![\w$.-])|(?:tensor|memref|vector)\s*<\s*[0-9](?![0-9x]*\?)").search
_SIGNATURE = "function_type"
_MOST_PARTS = 200


class SizedLine(NamedTuple):
    """A line, split into its statically shaped types and the text around them."""

    #: A key that is equal for lines whose types are of the same kinds, and repeat in the same places.
    outline: Hashable
    #: The text around the types.
    text: Sequence[str]
    spellings: Sequence[str]
    types: Sequence[Type]


class Resizer:
    """A cache of templates by outline, from which it makes templates for other sizes."""

    def __init__(self) -> None:
        self._kinds: dict[str, tuple[Type, Hashable]] = {}
        #: For each outline, the template that is resized and its line. None if such lines must each be parsed.
        self._models: dict[Hashable, tuple[Template | HeaderTemplate, SizedLine] | None] = {}

    def read(self, parser: "Parser", key: Key) -> SizedLine | None:
        """Splits a line. Returns None if it has no shaped type, or one that is not plain."""
        pieces = _split_types("\n".join([piece or "" for piece in key]))
        spellings = pieces[1::2]
        types = []
        kinds = []
        for spelling in spellings:
            if (known := self._kinds.get(spelling)) is None:
                if not isinstance(type_ := parser.plain_type(spelling), RankedType):
                    return None
                known = self._kinds[spelling] = type_, (type(type_), len(type_.shape), type_.element)
            types.append(known[0])
            kinds.append(known[1])
        text = pieces[::2]
        return SizedLine((*text, *kinds, *map(types.index, types)), text, spellings, types) if types else None

    def template(self, line: SizedLine) -> Template | HeaderTemplate | None:
        if (found := self._models.get(line.outline)) is None:
            return None
        model, old = found
        types = dict(zip(old.types, line.types, strict=True))
        if isinstance(model, Template):
            return _resized(model, types)
        header = _copy(model)
        spellings = dict(zip(old.spellings, line.spellings, strict=True))
        header.arguments = [(slot, types.get(type_, type_), location) for slot, type_, location in model.arguments]
        header.endings = {
            (_respelt(rest or "", spellings), following): _resized(closing, types)
            for (rest, following), closing in model.endings.items()
            if isinstance(closing, Template)
        }
        return header

    def wants_model(self, line: SizedLine, op: Operation, is_generic: bool) -> bool:
        if line.outline not in self._models and not _copies_its_types(op, is_generic, line):
            self._models[line.outline] = None
        return line.outline not in self._models

    def learn(self, line: SizedLine, model: Template | HeaderTemplate) -> None:
        """Keeps `model`, the template of the op that `wants_model` accepted, for lines with this outline."""
        text = [*line.text]
        if isinstance(model, HeaderTemplate):
            text += (piece for key in model.endings for piece in _split_types(key[0] or "")[::2])
            # Other endings may be learnt for it later, of other ops.
            model = _copy(model)
            model.endings = dict(model.endings)
        endings = list(model.endings.values()) if isinstance(model, HeaderTemplate) else [model]
        is_fit = len(endings) == 1 and isinstance(endings[0], Template) and not endings[0].trailing_length
        self._models[line.outline] = (model, line) if is_fit and not any(map(_may_spell_a_type, text)) else None


def _copies_its_types(op: Operation, is_generic: bool, line: SizedLine) -> bool:
    """Whether the op's syntax puts the written types into the op unchanged, and derives nothing from their sizes."""
    definition = op.definition
    if not definition.known:
        is_copying = True
    elif not op.is_read or op.source.flaws:
        is_copying = False
    elif is_generic or definition.hook_key in hooks.PARSERS:
        is_copying = is_generic or definition.hook_key in hooks.BLIND_TO_SIZES
    else:
        is_copying = (
            all(element[0] != "custom" for element in elements.nested(definition.format or ()))
            and definition.hook_key not in hooks.INFERENCES
            and not any("<" in (each.constraint.buildable or "") for each in definition.operands + definition.results)
            and all(derivation.same for derivation in definition.derivations)
        )
    return is_copying and not any(_is_hidden_in(each, line) for each in _all_but_written_types(op, line))


def _all_but_written_types(op: Operation, line: SizedLine) -> Iterator[object]:
    entries = [region.blocks[0] for region in op.regions if region.blocks and not region.blocks[0].label]
    types = [*op.source.operand_types, *op.result_types, *(t for entry in entries for t in entry.argument_types)]
    for name, value in op.attributes.items():
        if name == _SIGNATURE and isinstance(value, TypeAttr) and isinstance(value.value, FunctionType):
            types += *value.value.inputs, *value.value.results
        else:
            yield name, value
    yield op.location
    yield from (argument.location for entry in entries for argument in entry.arguments)
    yield from (type_ for type_ in types if type_ not in line.types)


def _is_hidden_in(thing: object, line: SizedLine) -> bool:
    """Whether one of the line's types may be nested in `thing`, where resizing would miss it."""
    pending = [thing]
    for _ in range(_MOST_PARTS):
        if not pending:
            return False
        part = pending.pop()
        if part in line.types or (isinstance(part, str) and any(spelling in part for spelling in line.spellings)):
            return True
        if isinstance(part, Interned):
            pending += (getattr(part, field) for field in type(part).fields)
        elif isinstance(part, tuple):
            pending += part
    return True


def _copy(entry: Entry) -> Entry:
    made = object.__new__(type(entry))
    made.__dict__ = entry.__dict__.copy()
    return made


def _respelt(text: str, spellings: Mapping[str, str]) -> str:
    return "".join([spellings.get(piece, piece) for piece in _split_types(text)])


def _resized(model: Template, types: Mapping[Type, Type]) -> Template:
    old = model.source
    swap = types.get
    if not old.is_parsed:
        return model
    template = _copy(model)
    source = template.source = Source(old.status, [swap(type_, type_) for type_ in old.operand_types])
    source.flaws = old.flaws
    template.results = [(slot, suffix, swap(type_, type_)) for slot, suffix, type_ in model.results]
    if isinstance(stated := model.attributes.get(_SIGNATURE), TypeAttr) and isinstance(stated.value, FunctionType):
        inputs, results = (tuple([swap(t, t) for t in side]) for side in (stated.value.inputs, stated.value.results))
        template.attributes = {**model.attributes, _SIGNATURE: TypeAttr(FunctionType(inputs, results))}
    return template
