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
from mlir_lsp.syntax.stamps import Key, Opening, Template

if TYPE_CHECKING:
    from mlir_lsp.syntax.parser import Parser

Entry = TypeVar("Entry", Template, Opening)

_split_types = re.compile(r"(?<=[ (])((?:tensor|memref|vector)<(?:[0-9]+x)+(?![0-9]+x)\w+>)").split
#: An alias, or an unusual spelling, that may stand for a type of the line and yet not change with it.
_may_spell_a_type = re.compile(r"![\w$-]+(?![\w$.-])|(?:tensor|memref|vector)\s*<\s*[0-9](?![0-9x]*\?)").search
_SIGNATURE = "function_type"
_MOST_PARTS = 200


class Sized(NamedTuple):
    #: The same for lines whose types are of the same kinds, and equal in the same places.
    outline: Hashable
    #: Without those types.
    text: Sequence[str]
    spellings: Sequence[str]
    types: Sequence[Type]


class Resizer:
    def __init__(self) -> None:
        self._kinds: dict[str, tuple[Type, Hashable]] = {}
        #: By outline. None for lines that each need their own parse.
        self._models: dict[Hashable, tuple[Template | Opening, Sized] | None] = {}

    def read(self, parser: "Parser", key: Key) -> Sized | None:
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
        return Sized((*text, *kinds, *map(types.index, types)), text, spellings, types) if types else None

    def template(self, line: Sized) -> Template | Opening | None:
        if (found := self._models.get(line.outline)) is None:
            return None
        model, old = found
        types = dict(zip(old.types, line.types, strict=True))
        if isinstance(model, Template):
            return _resized(model, types)
        opening = _copy(model)
        spellings = dict(zip(old.spellings, line.spellings, strict=True))
        opening.arguments = [(slot, types.get(type_, type_), location) for slot, type_, location in model.arguments]
        opening.then = {
            (_respelt(rest or "", spellings), following): _resized(closing, types)
            for (rest, following), closing in model.then.items()
            if isinstance(closing, Template)
        }
        return opening

    def wants_model(self, line: Sized, op: Operation, is_generic: bool) -> bool:
        if line.outline not in self._models and not _copies_its_types(op, is_generic, line):
            self._models[line.outline] = None
        return line.outline not in self._models

    def learn(self, line: Sized, model: Template | Opening) -> None:
        """From the template of the op that `wants_model` was asked about."""
        text = [*line.text]
        if isinstance(model, Opening):
            text += (piece for key in model.then for piece in _split_types(key[0] or "")[::2])
            # Other endings may be learnt for it later, of other ops.
            model = _copy(model)
            model.then = dict(model.then)
        endings = list(model.then.values()) if isinstance(model, Opening) else [model]
        is_fit = len(endings) == 1 and isinstance(endings[0], Template) and not endings[0].tail
        self._models[line.outline] = (model, line) if is_fit and not any(map(_may_spell_a_type, text)) else None


def _copies_its_types(op: Operation, is_generic: bool, line: Sized) -> bool:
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


def _all_but_written_types(op: Operation, line: Sized) -> Iterator[object]:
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


def _is_hidden_in(thing: object, line: Sized) -> bool:
    """Whether a type of the line may be part of this, where resizing would miss it."""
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
