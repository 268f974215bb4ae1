"""Compiles an op's assembly format to a parser: one closure for each element."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from mlir_lsp.ir.attributes import UNIT, DenseArrayAttr
from mlir_lsp.ir.definitions import AttrField, FormatElement, OpDef, ValueDef
from mlir_lsp.ir.operation import Block, Region
from mlir_lsp.ir.segments import RESULT_SEGMENTS
from mlir_lsp.ir.types import I32, UNKNOWN, FunctionType
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax import hooks
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.formats import elements
from mlir_lsp.syntax.formats.attributes import attribute_reader
from mlir_lsp.syntax.formats.elements import SPACING, find_part, is_list, subject, unqualified
from mlir_lsp.syntax.formats.inference import Types, plan_types, resolver
from mlir_lsp.syntax.literals.classes import is_handwritten
from mlir_lsp.syntax.op_parser import OpParser

#: The operands, regions and successors read so far: a list under each name.
Parts = dict[str, list[Any]]
#: Parses one element. At the head of an optional group, it returns whether the element was there.
Step = Callable[[OpParser, Parts, Types], object]

_WHOLE_LISTS = {"operands": "operand", "regions": "region", "successors": "successor"}
_READERS: dict[str, tuple[str, Callable[[OpParser], Any]]] = {
    "operand": ("%", lambda p: p.operand()),
    "region": ("{", lambda p: p.region()),
    "successor": ("^", lambda p: p.successor()),
}


def parser_for(definition: OpDef, registry: Registry) -> hooks.OpParse | None:
    """Returns the parser of an op's custom form: its hook, or its compiled format. None if we have neither."""
    if "parse" not in definition.compiled:
        parse = hooks.parses.get(definition.hook_key)
        if parse is None and definition.format is not None:
            with suppress(Unreadable):
                parse = _Format(definition, definition.format, registry).parse
        elif parse is None and not definition.has_cpp_syntax:
            parse = _no_custom_form
        definition.compiled["parse"] = parse
    found: hooks.OpParse | None = definition.compiled["parse"]
    return found


def _no_custom_form(p: OpParser, draft: Draft) -> None:
    p.fail_op(f'has no custom assembly form: write it as "{draft.definition.name}"(...) : (...) -> ...')


class _Format:
    """An assembly format, compiled to a list of steps that each parse one element."""

    def __init__(self, definition: OpDef, format_: Sequence[FormatElement], registry: Registry) -> None:
        self.definition = definition
        self.registry = registry
        self.steps = self._steps(format_)
        written = {subject(element) for element in elements.nested(format_) if element[0] == "type"}
        for whole, groups in (("operands", definition.operands), ("results", definition.results)):
            if ["type", [whole]] in list(elements.nested(format_)):
                written.update(group.name for group in groups)
        self.resolvers = [
            (name, resolver(definition, rule)) for name, rule in plan_types(definition, written, registry)
        ]
        typed = written.union(name for name, _ in self.resolvers)
        unwritten = [group for group in definition.results if group.name not in written]
        self.infer = hooks.infers.get(definition.hook_key) if unwritten else None
        # Only a derivation can tell how many values a variadic result has.
        sized = {derivation.target for derivation in definition.derivations}
        #: Some result types are inferred by C++ that we lack. The op is parsed, and then treated as opaque.
        self.untyped_results = not self.infer and any(
            group.name not in typed or (group.arity != "one" and group.name not in sized) for group in unwritten
        )
        self.resolvers += [(g.name, lambda p, types: (UNKNOWN,)) for g in definition.operands if g.name not in typed]
        self.result_keys = ["*results", *(group.name for group in definition.results)]
        self.segments = "AttrSizedOperandSegments" in definition.traits
        customs = [element for element in elements.nested(format_) if element[0] == "custom"]
        #: MLIR adds no block or terminator to a region that a custom directive reads.
        self.read_by_hooks = {element[1] for element in elements.nested(customs) if element[0] == "var"}
        #: The size attributes of variadic-of-variadic groups, which stay empty when the text leaves one out.
        self.inner_segments = [group.segments for group in definition.operands if group.segments]

    def parse(self, p: OpParser, draft: Draft) -> None:
        parts: Parts = {}
        types: Types = {}
        for step in self.steps:
            step(p, parts, types)
        if "*operands" in types or "*results" in types:
            self._share_out(parts, types)
        for name, resolve in self.resolvers:
            found = resolve(p, types)
            types[name] = [*found] * len(parts[name]) if name in parts and len(found) == 1 else found
        self._operands(draft, parts, types)
        self._results(p, draft, types)
        if self.definition.regions:
            self._regions(p, draft, parts)
        if self.definition.successors:
            draft.successors = self._in_order(parts, "*successors", self.definition.successors)

    def _share_out(self, parts: Parts, types: Types) -> None:
        """Divides `type(operands)` and `type(results)` among the groups, so that other types can follow from them."""
        rest = list(types.get("*operands", ()))
        for group in self.definition.operands if rest else ():
            count = len(parts.get(group.name, ())) if "*operands" not in parts else 1
            types[group.name] = rest[:count]
            rest = rest[count:]
        for index, group in enumerate(self.definition.results if "*results" in types else ()):
            types[group.name] = types["*results"][index : None if is_list(group) else index + 1]

    @staticmethod
    def _in_order(parts: Parts, whole: str, groups: Sequence[Any]) -> list[Any]:
        return parts[whole] if whole in parts else [item for group in groups for item in parts.get(group.name, ())]

    def _operands(self, draft: Draft, parts: Parts, types: Types) -> None:
        groups = self.definition.operands
        if "*operands" in types:
            draft.add_operands(self._in_order(parts, "*operands", groups), types["*operands"])
        elif "*operands" in parts:
            stated = [type_ for group in groups for type_ in types.get(group.name, ())]
            draft.add_operands(parts["*operands"], stated[0] if len(stated) == 1 else stated)
        else:
            for group in groups:
                uses = parts.get(group.name, ())
                if uses or not any(name == group.name for name, _ in self.resolvers):
                    stated = [*types.get(group.name, ())]
                    draft.add_operands(uses, UNKNOWN if stated == [UNKNOWN] else stated)
        for name in self.inner_segments:
            draft.attributes.setdefault(name, DenseArrayAttr(I32, ()))
        if self.segments and "*operands" not in parts:
            draft.set_segments(*[len(parts.get(group.name, ())) for group in groups])

    def _results(self, p: OpParser, draft: Draft, types: Types) -> None:
        groups = self.definition.results
        if UNKNOWN in draft.operand_types:
            draft.is_untyped = True
        is_lost = self.untyped_results or (draft.is_untyped and self.definition.uses_hooks)
        if is_lost or any(UNKNOWN in types.get(name, ()) for name in self.result_keys):
            draft.result_types += [UNKNOWN] * sum(count for _, count in draft.result_names)
            draft.is_untyped = True
        elif self.infer:
            inferred = self.infer(draft.operand_types, draft.attributes)
            if inferred is None:
                p.fail_op("failed to infer returned types from its operands and attributes", "type-relation")
            draft.result_types += inferred
        elif "*results" in types:
            draft.result_types += types["*results"]
        else:
            for group in groups:
                draft.result_types += types.get(group.name, ())
            if "AttrSizedResultSegments" in self.definition.traits:
                sizes = tuple(len(types.get(group.name, ())) for group in groups)
                draft.attributes[RESULT_SEGMENTS] = DenseArrayAttr(I32, sizes)

    def _regions(self, p: OpParser, draft: Draft, parts: Parts) -> None:
        traits = self.definition.traits
        for group in self.definition.regions:
            if not group.variadic and not parts.get(group.name):
                parts[group.name] = [Region()]
        draft.regions = self._in_order(parts, "*regions", self.definition.regions)
        as_read = {item for name in self.read_by_hooks for item in parts.get(name, ())}
        for region in [region for region in draft.regions if region not in as_read]:
            if region.length and "SingleBlockImplicitTerminator" in traits:
                p.ensure_terminator(region, traits["SingleBlockImplicitTerminator"][0])
            elif region.length and not region.blocks and "SingleBlock" in traits:
                region.append(Block())

    def _steps(self, sequence: Sequence[FormatElement], in_group: bool = False) -> list[Step]:
        wanted = (e for e in sequence if not (e[0] == "literal" and e[1] in SPACING))
        return [self._step(element, None if in_group else False) for element in wanted]

    def _step(self, element: FormatElement, probing: bool | None) -> Step:
        """Compiles one element. `probing` is True at the head of an optional group, None in its rest, else False."""
        element, qualified = unqualified(element)
        match element:
            case ["literal", text]:
                return _literal(text, bool(probing))
            case ["var", name]:
                return self._variable(name, qualified, probing)
            case ["type", _]:
                return self._type(element, qualified, bool(probing))
            case ["functional-type", inputs, results]:
                return _functional_type(self._key(inputs), self._key(results))
            case ["optional", then, otherwise, anchor]:
                return self._optional(then, otherwise, anchor)
            case ["oilist", clauses]:
                return self._oilist(clauses)
            case ["custom", name, arguments]:
                return self._custom(name, arguments)
            case ["attr-dict"]:
                return lambda p, parts, types: p.attr_dict()
            case ["attr-dict-with-keyword"]:
                return lambda p, parts, types: p.attr_dict_with_keyword()
            case ["prop-dict"]:
                return lambda p, parts, types: p.properties()
            case [whole] if whole in _WHOLE_LISTS:
                return _values(f"*{whole}", _WHOLE_LISTS[whole], many=True, optional=True)
        raise Unreadable

    @staticmethod
    def _key(element: FormatElement) -> str:
        """Returns an element's key in Parts and Types. `operands` and the like get a `*`: a group may be so named."""
        while element[0] in ("type", "ref", "qualified"):
            element = element[1]
        return str(element[1]) if element[0] == "var" else f"*{element[0]}"

    def _variable(self, name: str, qualified: bool, probing: bool | None) -> Step:
        kind, part = find_part(self.definition, name)
        if isinstance(part, AttrField):
            optional = probing or (probing is False and part.optional and not part.has_default)
            read = attribute_reader(self.definition, part, self.registry, qualified, bool(optional))

            def attribute(p: OpParser, parts: Parts, types: Types) -> bool:
                found = read(p)
                if found is not None:
                    p.draft.attributes[name] = found
                return found is not None

            return attribute
        if isinstance(part, ValueDef) and part.arity == "variadic_of_variadic":
            store = self._store(["var", name])
            return lambda p, parts, types: store(p, parts, types, _groups(p, lambda: p.operands("()")))
        optional = probing or is_list(part) or (isinstance(part, ValueDef) and part.arity == "optional")
        return _values(name, kind, is_list(part), bool(optional))

    def _type(self, element: FormatElement, qualified: bool, probing: bool) -> Step:
        key = self._key(element)
        part = None if key[0] == "*" else find_part(self.definition, key)[1]
        arity = part.arity if isinstance(part, ValueDef) else "variadic"
        storage = elements.dialect_storage(part.constraint.storage) if isinstance(part, ValueDef) else None

        def one(p: OpParser, parts: Parts, types: Types) -> None:
            # A type with no definition is written by hand in C++, and has no short form.
            is_short = storage and not qualified and p.registry.type(storage)
            types[key] = (p.stripped_type(storage) if storage and is_short else p.type(),)

        def handwritten(p: OpParser, parts: Parts, types: Types) -> None:
            assert isinstance(part, ValueDef)
            types[key] = (elements.handwritten(p, "!", p.type, part.constraint.test),)

        def some(p: OpParser, parts: Parts, types: Types) -> bool:
            first = p.optional_type()
            rest = p.type_list() if first and arity == "variadic" and p.accept(",") else ()
            types[key] = [first, *rest] if first else []
            return first is not None

        def lists(p: OpParser, parts: Parts, types: Types) -> bool:
            groups = _groups(p, lambda: p.delimited("()", p.type))
            types[key] = list(chain(*groups))
            return bool(groups)

        if arity != "one" or probing:
            return lists if arity == "variadic_of_variadic" else some
        may_be_short = isinstance(part, ValueDef) and is_handwritten(part.constraint.storage) and not qualified
        return handwritten if may_be_short and not self.definition.uses_hooks else one

    def _branch(self, sequence: Sequence[FormatElement], anchor: FormatElement | None) -> list[Step]:
        """Compiles a branch of an optional group. A unit attribute as its anchor is not written, but is set."""
        if anchor is None or not elements.is_unit(self.definition, anchor):
            return self._steps(sequence, in_group=True)
        name = anchor[1]
        rest = self._steps([element for element in sequence if element is not anchor], in_group=True)
        return [lambda p, parts, types: p.draft.attributes.update({name: UNIT}), *rest]

    def _optional(self, then: Sequence[FormatElement], otherwise: Sequence[FormatElement], anchor: int) -> Step:
        first = next(n for n, e in enumerate(then) if not (e[0] == "literal" and e[1] in SPACING))
        head = self._step(then[first], probing=True)
        present = self._branch(then[first + 1 :], then[anchor] if anchor > first else None)
        absent = self._branch(otherwise, otherwise[-1 - anchor] if anchor < 0 else None)

        def optional(p: OpParser, parts: Parts, types: Types) -> None:
            for step in present if head(p, parts, types) else absent:
                step(p, parts, types)

        return optional

    def _oilist(self, clauses: Sequence[Sequence[FormatElement]]) -> Step:
        compiled = [
            (head[1], _literal(head[1], True), self._branch(rest, rest[0] if len(rest) == 1 else None))
            for head, *rest in clauses
        ]

        def oilist(p: OpParser, parts: Parts, types: Types) -> None:
            seen = set()
            while clause := next((c for c in compiled if c[1](p, parts, types)), None):
                if clause[0] in seen:
                    p.fail(f"the '{clause[0]}' clause can appear at most once", p.end - len(clause[0]))
                seen.add(clause[0])
                for step in clause[2]:
                    step(p, parts, types)

        return oilist

    def _custom(self, name: str, arguments: Sequence[FormatElement]) -> Step:
        hook = hooks.parses_directive.for_dialect(self.definition.dialect, name)
        given = [argument for argument in arguments if argument[0] in ("ref", "code")]
        stores = [self._store(argument) for argument in arguments if argument[0] not in ("ref", "code")]

        def custom(p: OpParser, parts: Parts, types: Types) -> bool:
            if hook is None:
                raise Unreadable
            found = hook(p, *[self._load(argument, p, parts, types) for argument in given])
            if found is not None and stores:
                for store, value in zip(stores, [found] if len(stores) == 1 else found, strict=True):
                    store(p, parts, types, value)
            return found is not None

        return custom

    def _load(self, argument: FormatElement, p: OpParser, parts: Parts, types: Types) -> Any:
        """Returns the value of a `ref(...)` or string argument of a custom directive."""
        if argument[0] == "code":
            return argument[1]
        key = self._key(argument)
        referred = unqualified(argument[1])[0]
        if key in self.definition.attributes or key.endswith("-dict"):
            return p.draft.attributes if key[0] == "*" else p.draft.attributes.get(key)
        found = (types if referred[0] == "type" else parts).get(key, [])
        return found if key[0] == "*" or is_list(find_part(self.definition, key)[1]) else next(iter(found), None)

    def _store(self, argument: FormatElement) -> Callable[[OpParser, Parts, Types, Any], bool]:
        """Returns a function that stores what a custom directive parsed for one argument."""
        key = self._key(argument)
        is_type = unqualified(argument)[0][0] == "type"
        part = None if key[0] == "*" else find_part(self.definition, key)[1]

        def store(p: OpParser, parts: Parts, types: Types, value: Any) -> bool:
            if value is None:
                return False
            if key.endswith("-dict") or isinstance(part, AttrField):
                p.draft.attributes.update({key: value} if part else value)
                return True
            if value is UNKNOWN:
                types[key] = (UNKNOWN,)
                return True
            if isinstance(part, ValueDef) and part.arity == "variadic_of_variadic":
                if not is_type and part.segments:
                    p.draft.attributes[part.segments] = DenseArrayAttr(I32, tuple(map(len, value)))
                value = chain(*value)
            (types if is_type else parts)[key] = found = list(value) if part is None or is_list(part) else [value]
            return bool(found)

        return store


def _groups(p: OpParser, group: Callable[[], list[Any]]) -> list[list[Any]]:
    return p.separated(group) if p.at("(") else []


def _literal(text: str, probing: bool) -> Step:
    if text[0].isalpha() or text[0] == "_":
        return (lambda p, _, __: p.accept_keyword(text)) if probing else (lambda p, _, __: p.expect_keyword(text))
    return (lambda p, _, __: p.accept(text)) if probing else (lambda p, _, __: p.expect(text))


def _values(key: str, kind: str, many: bool, optional: bool) -> Step:
    if kind not in _READERS:
        raise Unreadable
    opening, read = _READERS[kind]

    def values(p: OpParser, parts: Parts, types: Types) -> bool:
        found = parts[key] = [] if optional and not p.at(opening) else [read(p)]
        while many and found and p.accept(","):
            found.append(read(p))
        return bool(found)

    return values


def _functional_type(inputs: str, results: str) -> Step:
    def functional_type(p: OpParser, parts: Parts, types: Types) -> None:
        start = p.pos
        found = p.type()
        if not isinstance(found, FunctionType):
            p.fail("expected a function type such as (i32) -> i32", start)
        types[inputs] = found.inputs
        types[results] = found.results

    return functional_type
