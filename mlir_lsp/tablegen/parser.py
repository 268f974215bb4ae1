"""Preprocessed TableGen text to its syntax tree."""

import re
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from mlir_lsp.source.grammars import read_grammar
from mlir_lsp.tablegen import nodes
from mlir_lsp.tablegen.nodes import Expression, Piece, Statement
from mlir_lsp.tablegen.records import Place, TableGenError
from mlir_lsp.tablegen.values import bits_of, wrap

_path: ContextVar[str] = ContextVar("path")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
_STATEMENT_START = re.compile(r"^(?:def(?:m|set|type|var)?|class|multiclass|include|let|foreach)\b", re.MULTILINE)
_TERMINAL_NAMES = {"ID": "a name", "STRING": "a string", "INT": "an integer", "VARIABLE": "a $name"}


def _place(token: Token) -> Place:
    return Place(_path.get(), token.line or 1, token.column or 1)


def _integer(token: Token) -> int:
    # Python refuses to convert very long digit strings; these are out of range in any case.
    number = int(token[:100], {"0x": 16, "0b": 2}.get(token[:2], 10))
    if not -(1 << 63) <= number < 1 << 64:
        raise TableGenError("this number does not fit in 64 bits", _place(token))
    return wrap(number)


@v_args(inline=True)
class _TreeBuilder(Transformer[Token, list[Statement]]):
    """One method for each rule of the grammar, called as the parser reduces it."""

    def _gather(self, *items: Any) -> list[Any]:
        return list(items)

    def _only(self, item: Any) -> Any:
        return item

    def more(self, items: list[Any], item: Any) -> list[Any]:
        items.append(item)
        return items

    no_statements = single_statement = first = clause = _gather
    body = parameters = parents = arguments = bindings = dag_arguments = _gather
    start = block = _only
    more_statements = more

    def include(self, keyword: Token, _name: Token) -> Statement:
        return nodes.Include(_place(keyword))

    def class_(self, name: Token, parameters: Any, parents: Any, body: Any) -> Statement:
        return nodes.Class(name.value, parameters or [], parents or [], body, _place(name))

    def multiclass(self, name: Token, parameters: Any, parents: Any, body: Any) -> Statement:
        return nodes.Multiclass(name.value, parameters or [], parents or [], body, _place(name))

    def def_(self, keyword: Token, parts: Any, parents: Any, body: Any) -> Statement:
        place = parts[0].place if parts and isinstance(parts[0], nodes.Name) else _place(keyword)
        return nodes.Def(parts and nodes.Paste(parts, place), parents or [], body, place)

    def defm(self, keyword: Token, parts: Any, parents: Any) -> Statement:
        return nodes.Defm(parts and nodes.Paste(parts, _place(keyword)), parents, _place(keyword))

    record_name = _gather

    def defset(self, type_name: nodes.TypeName, name: Token, body: Any) -> Statement:
        return nodes.Defset(type_name, name.value, body, _place(name))

    def deftype(self, name: Token, type_name: nodes.TypeName) -> Statement:
        return nodes.Deftype(name.value, type_name, _place(name))

    def defvar(self, name: Token, value: Expression) -> Statement:
        return nodes.Defvar(name.value, value, _place(name))

    def let(self, bindings: list[nodes.Binding], body: Any) -> Statement:
        return nodes.Let(bindings, body, bindings[0].place)

    def foreach(self, name: Token, items: Piece, body: Any) -> Statement:
        return nodes.Foreach(name.value, items, body, _place(name))

    def if_(self, keyword: Token, condition: Expression, then: Any, otherwise: Any) -> Statement:
        return nodes.If(condition, then, otherwise or [], _place(keyword))

    def assert_(self, keyword: Token, condition: Expression, message: Expression) -> Statement:
        return nodes.Assert(condition, message, _place(keyword))

    def dump(self, keyword: Token, message: Expression) -> Statement:
        return nodes.Dump(message, _place(keyword))

    def declaration(self, type_name: nodes.TypeName, name: Token, value: Expression | None) -> nodes.Declaration:
        return nodes.Declaration(type_name, name.value, value, _place(name))

    def binding(self, name: Token, bits: list[Piece] | None, value: Expression) -> nodes.Binding:
        return nodes.Binding(name.value, bits, value, _place(name))

    def instantiation(self, name: Token, arguments: Any) -> Expression:
        return nodes.Instantiation(name.value, arguments or [], _place(name))

    parent = instantiation

    def positional(self, value: Expression) -> tuple[None, Expression]:
        return None, value

    def named(self, name: Token, value: Expression) -> tuple[str, Expression]:
        return name.value, value

    def named_type(self, name: Token) -> nodes.TypeName:
        return nodes.TypeName(name.value, _place(name))

    def bits_type(self, width: Token) -> nodes.TypeName:
        return nodes.TypeName("bits", _place(width), width=_integer(width))

    def list_type(self, element: nodes.TypeName) -> nodes.TypeName:
        return nodes.TypeName("list", element.place, element=element)

    def name(self, name: Token) -> Expression:
        return nodes.Name(name.value, _place(name))

    def integer(self, token: Token) -> Expression:
        number = _integer(token)
        return nodes.Literal(bits_of(number, len(token) - 2) if token.startswith("0b") else number)

    def string(self, *tokens: Token) -> Expression:
        try:
            return nodes.Literal(_ESCAPE.sub(lambda match: _ESCAPED[match[1]], "".join(part[1:-1] for part in tokens)))
        except KeyError as error:
            raise TableGenError(f"unknown escape '\\{error.args[0]}' in a string", _place(tokens[0])) from None

    def code(self, token: Token) -> Expression:
        return nodes.Literal(token[2:-2])

    def true(self) -> Expression:
        return nodes.Literal(1)

    def false(self) -> Expression:
        return nodes.Literal(0)

    def unset(self) -> Expression:
        return nodes.Literal(None)

    def paste(self, left: Expression, sign: Token, right: Expression) -> Expression:
        return nodes.Paste([left, *(right.parts if isinstance(right, nodes.Paste) else [right])], _place(sign))

    def trailing_paste(self, left: Expression, sign: Token) -> Expression:
        return nodes.Paste([left], _place(sign))

    def bits(self, brace: Token, pieces: list[Piece] | None) -> Expression:
        return nodes.BitsLiteral(pieces or [], _place(brace))

    def list_(self, bracket: Token, items: list[Expression] | None, element: nodes.TypeName | None) -> Expression:
        return nodes.ListLiteral(items or [], element, _place(bracket))

    def dag(self, operator: Any, arguments: Any) -> Expression:
        return nodes.DagLiteral([operator, *(arguments or [])])

    def dag_argument(self, value: Expression, name: Token | None) -> tuple[Expression, str | None]:
        return value, name[1:] if name else None

    def dag_name(self, name: Token) -> tuple[Expression, str]:
        return nodes.Literal(None), name[1:]

    def field_access(self, record: Expression, name: Token) -> Expression:
        return nodes.FieldAccess(record, name.value, _place(name))

    def slice(self, sequence: Expression, bracket: Token, pieces: list[Piece], comma: Token | None) -> Expression:
        return nodes.Slice(sequence, pieces, comma is not None, _place(bracket))

    def bit_slice(self, bits: Expression, brace: Token, pieces: list[Piece]) -> Expression:
        return nodes.BitSlice(bits, pieces, _place(brace))

    def operation(self, name: Token, type_name: nodes.TypeName | None, operands: Any) -> Expression:
        return nodes.Operation(name[1:], type_name, operands or [], _place(name))

    def cond(self, name: Token, clauses: list[list[Expression]]) -> Expression:
        return nodes.Operation("cond", None, [part for clause in clauses for part in clause], _place(name))

    def span(self, first: Expression, last: Expression) -> Piece:
        return nodes.Span(first, last)

    def hyphenated_span(self, first: Expression, last: Token) -> Piece:
        # In `1-3` the lexer takes the hyphen for a sign.
        if not last.startswith("-"):
            raise TableGenError(f"unexpected '{last}'; expected ',' or '...'", _place(last))
        return nodes.Span(first, nodes.Literal(-_integer(last)))


@cache
def _parser() -> Lark:
    return Lark(read_grammar("tablegen"), parser="lalr", lexer="basic", transformer=_TreeBuilder())


def _syntax_error(error: UnexpectedToken | UnexpectedCharacters) -> TableGenError:
    place = Place(_path.get(), error.line, error.column)
    if isinstance(error, UnexpectedCharacters):
        unclosed = error.char == '"'
        return TableGenError("this string is not closed" if unclosed else f"unexpected character {error.char!r}", place)
    message = "unexpected end of file" if error.token.type == "$END" else f"unexpected '{error.token[:40]}'"
    expected = sorted(
        _TERMINAL_NAMES.get(name) or f"'{_parser().get_terminal(name).pattern.value}'"
        for name in error.expected - {"$END", "BANG", "CODE"}
    )
    return TableGenError(f"{message}; expected {' or '.join(expected)}" if 0 < len(expected) <= 4 else message, place)


def parse(text: str, path: str) -> tuple[list[Statement], list[TableGenError]]:
    """The statements and the syntax errors. After an error, parsing resumes at the next unindented statement."""
    _path.set(path)
    statements: list[Statement] = []
    errors: list[TableGenError] = []
    while True:
        run: Any = _parser().parse_interactive(text)  # lark leaves its methods untyped
        try:
            return statements + run.resume_parse(), errors
        except (UnexpectedToken, UnexpectedCharacters) as error:
            errors.append(_syntax_error(error))
            between_tokens = True
        except TableGenError as error:
            errors.append(error)
            between_tokens = False
        # The last whole statement joins the list at the bottom of the stack only once a valid token follows it.
        stack = run.parser_state.value_stack
        finished = stack[0] if stack else []
        if between_tokens:
            with suppress(UnexpectedToken, TableGenError):
                run.feed_eof()
        statements += finished
        place = errors[-1].place
        offset = sum(len(line) + 1 for line in text.split("\n")[: place.line - 1]) + place.column - 1
        already_tried = len(text) - len(text.lstrip())
        resume = _STATEMENT_START.search(text, max(offset, already_tried + 1))
        if resume is None:
            return statements, errors
        text = "\n" * text.count("\n", 0, resume.start()) + text[resume.start() :]
