"""Parses an assembly format to a JSON tree, so that using the format needs no grammar. Its elements are:

["literal", text]              a keyword or punctuation; also " ", "" and "\\n" for spacing
["var", name]                  $name
["type", element]              type(...), of a var, ["operands"] or ["results"]
["qualified", element]         qualified(...)
["ref", element]               ref(...), inside custom
["functional-type", inputs, results]
["custom", name, [argument, ...]]       a C++ string argument is ["code", text]
["optional", [element, ...], [else element, ...], anchor]      anchor indexes the first list,
                                                               or the second as -1 - index
["oilist", [[literal, element, ...], ...]]
["struct", [element, ...]]     in types and attributes
["attr-dict"], ["attr-dict-with-keyword"], ["prop-dict"], ["operands"], ["results"], ["regions"],
["successors"], ["params"]
"""

from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from mlir_lsp.source.grammars import read_grammar

Element = list[Any]


class FormatError(ValueError):
    pass


@v_args(inline=True)
class _Builder(Transformer[Token, list[Element]]):
    def start(self, elements: list[Element]) -> list[Element]:
        return _unanchored(elements)

    def elements(self, *elements: Element) -> list[Element]:
        return list(elements)

    def arguments(self, *elements: Element) -> list[Element]:
        return _unanchored(list(elements))

    def literal(self, token: Token) -> Element:
        return ["literal", token[1:-1].replace("\\n", "\n")]

    def var(self, token: Token) -> Element:
        return ["var", token[1:]]

    def code(self, token: Token) -> Element:
        return ["code", token[1:-1].replace('\\"', '"')]

    def keyword(self, token: Token) -> Element:
        return [str(token)]

    def wrapper_name(self, token: Token) -> str:
        return str(token)

    def wrapper(self, name: str, element: Element) -> Element:
        return [name, *_unanchored([element])]

    def functional_type(self, *sides: Element) -> Element:
        return ["functional-type", *_unanchored(list(sides))]

    def custom(self, name: Token, arguments: list[Element]) -> Element:
        return ["custom", str(name), arguments]

    def struct(self, arguments: list[Element]) -> Element:
        return ["struct", arguments]

    def oilist(self, *clauses: list[Element]) -> Element:
        if not all(clause and clause[0][0] == "literal" for clause in clauses):
            raise FormatError("each clause of an oilist must begin with a literal")
        return ["oilist", [_unanchored(clause) for clause in clauses]]

    def anchor(self, element: Element) -> Element:
        return ["anchor", element]

    def optional(self, then: list[Element], otherwise: list[Element] | None) -> Element:
        otherwise = otherwise or []
        anchors = [index for index, element in enumerate(then) if element[0] == "anchor"]
        anchors += [-1 - index for index, element in enumerate(otherwise) if element[0] == "anchor"]
        if len(anchors) != 1:
            raise FormatError("an optional group must have exactly one anchor, marked with ^")
        groups = ([item[1] if item[0] == "anchor" else item for item in group] for group in (then, otherwise))
        return ["optional", *groups, anchors[0]]


def _unanchored(elements: list[Element]) -> list[Element]:
    if any(element[0] == "anchor" for element in elements):
        raise FormatError("^ may only mark an element of an optional group")
    return elements


@cache
def _parser() -> Lark:
    return Lark(read_grammar("assembly_format"), parser="lalr", transformer=_Builder())


def parse_format(text: str) -> list[Element]:
    try:
        tree: Any = _parser().parse(text)
    except UnexpectedInput as error:
        rest = text[error.pos_in_stream or 0 :].split()
        raise FormatError(f"cannot read the assembly format at '{rest[0] if rest else text}'") from error
    return list(tree)
