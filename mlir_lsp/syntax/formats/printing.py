"""Prints an op by its assembly format."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.definitions import AttrField, FormatElement, ValueDef
from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.ir.segments import OPERAND_SEGMENTS, RESULT_SEGMENTS
from mlir_lsp.syntax import hooks
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.formats import elements
from mlir_lsp.syntax.formats.attributes import spell_attribute
from mlir_lsp.syntax.formats.elements import SPACING, default_of, find_part, implied_value, is_list, unqualified

if TYPE_CHECKING:
    from mlir_lsp.syntax.printer import Printer

_SEGMENTS = (OPERAND_SEGMENTS, RESULT_SEGMENTS)
#: Marks the place of an optional operand that is absent.
_NO_OPERAND = ["no-operand"]
_NO_STRING = ["no-string"]


class FormatPrinter:
    """Prints one op by its assembly format. Raises Unreadable if the text would not read back as the same op."""

    def __init__(self, p: "Printer", op: Operation, format_: Sequence[FormatElement]) -> None:
        self.p = p
        self.op = op
        self.definition = op.definition
        #: The attributes that the syntax shows, which the attribute dictionary then leaves out.
        self.shown = {group.segments for group in op.definition.operands if group.segments}
        self.sequence = list(self._present(format_))
        self.shown.update(element[1] for element in elements.nested(self.sequence) if element[0] == "var")
        if ["operands"] in self.sequence and OPERAND_SEGMENTS in op.attributes:
            raise Unreadable
        self.wants_space = True
        self.after_punctuation = False

    def print(self) -> None:
        for element in self.sequence:
            self._print(*unqualified(element))

    def _present(self, sequence: Sequence[FormatElement]) -> Iterator[FormatElement]:
        """Yields the elements to print, with each optional group replaced by the branch that applies."""
        for element in sequence:
            if element[0] == "optional":
                _, then, otherwise, anchor = element
                anchored = then[anchor] if anchor >= 0 else otherwise[-1 - anchor]
                chosen = then if self._is_set(anchored) == (anchor >= 0) else otherwise
                if chosen is otherwise and then[0][0] == "var":
                    field = self.definition.attributes.get(then[0][1])
                    if field is None or field.constraint.storage == "StringAttr":
                        yield _NO_STRING if field else _NO_OPERAND
                yield from self._without_unit(chosen, None if anchored is then[0] else anchored)
            elif element[0] == "oilist":
                for clause in element[1]:
                    if any(self._is_set(part) for part in clause if part[0] != "literal"):
                        yield from self._without_unit(clause, clause[1] if len(clause) == 2 else None)
            else:
                yield element

    def _without_unit(self, group: Sequence[FormatElement], anchor: FormatElement | None) -> Iterator[FormatElement]:
        if anchor and elements.is_unit(self.definition, anchor):
            self.shown.add(anchor[1])
            group = [element for element in group if element is not anchor]
        return self._present(group)

    def _is_set(self, element: FormatElement) -> bool:
        if element[0] in ("custom", "functional-type", "optional"):
            inner = list(elements.nested([element]))[1:]
            return any(self._is_set(part) for part in inner if part[0] in ("var", "type"))
        name = elements.subject(element)
        if name in self.definition.attributes:
            return self.op.attributes.get(name) not in (None, implied_value(self.definition, name, self.p.registry))
        return any(not isinstance(item, Region) or item.blocks for item in self._items(element))

    def _items(self, element: FormatElement) -> Sequence[Any]:
        """Returns the values, types, regions or blocks that an element stands for."""
        op = self.op
        match unqualified(element)[0]:
            case ["ref", inner]:
                return self._items(inner)
            case ["type", inner]:
                return [value.type for value in self._items(inner)]
            case ["var", name]:
                kind, part = find_part(self.definition, name)
                if kind in ("operand", "result"):
                    return op.operand_group(name) if kind == "operand" else op.result_group(name)
                index = list(getattr(self.definition, f"{kind}s")).index(part)
                return list(getattr(op, f"{kind}s"))[index : None if is_list(part) else index + 1]
            case [whole]:
                return list(getattr(op, whole))
        raise Unreadable

    def _argument(self, element: FormatElement) -> Any:
        if element[0] == "code":
            return element[1]
        name = elements.subject(element)
        if name.endswith("-dict"):
            return {key: value for key, value in self.op.attributes.items() if key not in {*self.shown, *_SEGMENTS}}
        if name in self.definition.attributes:
            return self.op.attributes.get(name) or default_of(self.definition, name, self.p.registry)
        items = self._items(element)
        try:
            part = find_part(self.definition, name)[1]
        except Unreadable:
            return items
        if isinstance(part, ValueDef) and part.segments:
            sizes = self.op.attribute(part.segments, DenseArrayAttr).values
            return [items[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]
        return items if is_list(part) else next(iter(items), None)

    def _space(self) -> None:
        if self.wants_space or not self.after_punctuation:
            self.p.space()
        self.wants_space = True
        self.after_punctuation = False

    def _print(self, element: FormatElement, qualified: bool) -> None:
        p = self.p
        op = self.op
        match element:
            case ["literal", text]:
                self._literal(text)
            case ["no-string"]:
                # At the end, it would take the name of a following op in generic form.
                rest = self.sequence[self.sequence.index(element) + 1 :]
                if all(later[0] == "attr-dict" or later[-1] in SPACING for later in rest):
                    raise Unreadable
            case ["no-operand"]:
                p.leave_operand_open()
            case ["attr-dict" | "attr-dict-with-keyword" as kind]:
                in_properties = self.definition.attributes if ["prop-dict"] in self.sequence else ()
                p.attr_dict(op, {*self.shown, *in_properties}, keyword=kind != "attr-dict")
            case ["prop-dict"]:
                p.properties(op, {*self.shown, *_SEGMENTS})
            case ["custom", name, arguments]:
                self._hook(name, *map(self._argument, arguments))
            case ["functional-type", inputs, results]:
                self._space()
                p.write(p.functional_type(self._items(["type", inputs]), self._items(["type", results])))
            case ["var", name] if name in self.definition.attributes:
                self._attribute(self.definition.attributes[name], qualified)
            case _:
                self._list(element, qualified)

    def _hook(self, name: str, *arguments: Any) -> None:
        hook = hooks.prints_directive.for_dialect(self.definition.dialect, name)
        if hook is None:
            raise Unreadable
        self._space()
        with self.p.kept_apart():
            hook(self.p, self.op, *arguments)

    def _attribute(self, field: AttrField, qualified: bool) -> None:
        value = self._argument(["var", field.name])
        if hooks.prints_directive.for_dialect(self.definition.dialect, f"${field.name}"):
            self._hook(f"${field.name}", value)
        elif value is not None:
            spelt = spell_attribute(self.p, field, value, qualified)
            if not spelt.startswith("<"):
                self._space()
            if spelt[:1].isalpha():
                self.p.end_word()
            self.p.write(spelt)
            self.wants_space = True
            self.after_punctuation = False
        elif field.has_default:
            raise Unreadable

    def _list(self, element: FormatElement, qualified: bool) -> None:
        p = self.p
        found = self._argument(element)
        self._space()
        if element[0] == "type" and isinstance(found, list) and not found:
            # MLIR reads no empty list of types.
            raise Unreadable
        if not found and element[0] != "type":
            p.leave_operand_open()
        single = not isinstance(found, list | tuple)
        for index, item in enumerate(filter(None, [found]) if single else found):
            p.write(", " if index else "")
            if isinstance(item, Region):
                p.region(item, terminator=not p.is_implicit_terminator(item))
            elif element[0] != "type":
                p.write(f"({p.values(item)})" if isinstance(item, list) else p.reference(item))
            elif isinstance(item, list):
                p.write(f"({p.types(item)})")
            else:
                p.write(p.stripped_type(item) if not qualified and self._is_stripped(element) else p.type(item))

    def _is_stripped(self, element: FormatElement) -> bool:
        part = find_part(self.definition, element[1][1])[1] if element[1][0] == "var" else None
        return isinstance(part, ValueDef) and part.arity == "one" and "." in (part.constraint.storage or "")

    def _literal(self, text: str) -> None:
        if text == "\n":
            self.p.newline()
        elif text in SPACING:
            self.p.write(text)
            self.wants_space = False
            self.after_punctuation = True
        else:
            clings = ">)}]," if self.after_punctuation else "<>(){}[],"
            if self.wants_space and (len(text) > 1 or text not in clings):
                self.p.space()
            self.p.write(text)
            self.wants_space = text not in ("<", "(", "{", "[")
            self.after_punctuation = not (text[0].isalpha() or text[0] == "_")
