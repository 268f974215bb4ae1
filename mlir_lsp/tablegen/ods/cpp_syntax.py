"""Reads the small part of C++ that ODS predicates are written in. What it cannot read becomes ("unknown",).

("constant", value)   ("name", text, template arguments)   ("member", object, name, template arguments)
("call", callee, arguments)   ("operator", symbol, *operands)   ("list", items)
("lambda", parameters, body)   ("let", name, value, body)
"""

import re
from typing import Any

Node = tuple[Any, ...]
UNKNOWN: Node = ("unknown",)

_TOKEN = re.compile(
    r"""\s+ | //[^\n]* | /\*.*?\*/
    | ( "(?:\\.|[^"\\])*" | \d[\w.]*
      | (?:::\s*)?[$A-Za-z_]\w*(?:::\w+)* (?:<[\w:\s,*]*(?:<[\w:\s,*]*>)?>(?=\s*[({]|\s+[A-Za-z_]))?
      | && | \|\| | [=!<>]= | -> | << | >> | \S )""",
    re.VERBOSE | re.DOTALL,
)
_NAME = re.compile(r"(?:::\s*)?([$A-Za-z_][\w:]*)(?:<(.*)>)?", re.DOTALL)
_INTEGER = re.compile(r"(0[xX][\da-fA-F]+|[1-9]\d*|0)[uUlL]*")
_LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class _Unreadable(Exception):
    pass


def parse_expression(code: str) -> Node:
    reader = _Reader(code.strip().rstrip(";"))
    try:
        node = reader.expression()
    except (_Unreadable, RecursionError):
        return UNKNOWN
    return UNKNOWN if reader.peek() else node


def parse_body(code: str) -> Node:
    """What the function body at the start of `code`, in its braces, returns."""
    try:
        return _Reader(code).body()
    except (_Unreadable, RecursionError):
        return UNKNOWN


class _Reader:
    def __init__(self, code: str) -> None:
        self.tokens: list[str] = [token for token in _TOKEN.findall(code) if token]
        self.position = 0

    def peek(self) -> str:
        return self.tokens[self.position] if self.position < len(self.tokens) else ""

    def take(self) -> str:
        token = self.peek()
        if not token:
            raise _Unreadable
        self.position += 1
        return token

    def accept(self, token: str) -> bool:
        found = self.peek() == token
        self.position += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise _Unreadable

    def skip_group(self, opener: str) -> list[str]:
        """Moves past the bracket that closes `opener`, and gives the tokens before it."""
        start = self.position
        depth = 1
        while depth:
            token = self.take()
            depth += (token == opener) - (token == _CLOSERS[opener])
        return self.tokens[start : self.position - 1]

    def expression(self) -> Node:
        node = self.binary(0)
        if not self.accept("?"):
            return node
        then = self.expression()
        self.expect(":")
        return ("operator", "?", node, then, self.expression())

    def binary(self, level: int) -> Node:
        node = self.unary()
        while _PRECEDENCE.get(self.peek(), -1) >= level:
            symbol = self.take()
            operands = [node, self.binary(_PRECEDENCE[symbol] + 1)]
            while symbol in ("&&", "||") and self.accept(symbol):
                operands.append(self.binary(_PRECEDENCE[symbol] + 1))
            node = ("operator", symbol, *operands)
        return node

    def unary(self) -> Node:
        if self.peek() in ("!", "-", "~", "*"):
            return ("operator", self.take(), self.unary())
        node = self.primary()
        while True:
            if self.accept("("):
                node = ("call", node, self.items(")"))
            elif node[0] == "name" and self.accept("{"):
                node = ("call", node, [("list", self.items("}"))])
            elif self.accept(".") or self.accept("->"):
                node = ("member", node, *self.name(self.take())[1:])
            elif self.accept("["):
                node = ("operator", "[]", node, *self.items("]"))
            else:
                return node

    def items(self, closer: str) -> list[Node]:
        items: list[Node] = []
        while not self.accept(closer):
            if items:
                self.expect(",")
            items.append(self.expression())
        return items

    def primary(self) -> Node:
        token = self.take()
        if token == "(":
            return self.parenthesised()
        if token == "{":
            return ("list", self.items("}"))
        if token == "[":
            return self.function()
        if token in ("true", "false"):
            return ("constant", token == "true")
        if token[0] == '"' and len(token) > 1 and "\\" not in token:
            return ("constant", token[1:-1])
        if integer := _INTEGER.fullmatch(token):
            return ("constant", int(integer[1], 0))
        return self.name(token)

    def name(self, token: str) -> Node:
        match = _NAME.fullmatch(token)
        if not match:
            raise _Unreadable
        return ("name", match[1], [part.strip() for part in (match[2] or "").split(",") if part.strip()])

    def parenthesised(self) -> Node:
        """Each CPred stands in parentheses, so one that is unreadable does not spoil its neighbours."""
        start = self.position
        try:
            node = self.expression()
            self.expect(")")
        except _Unreadable:
            self.position = start
            self.skip_group("(")
            return UNKNOWN
        return node

    def function(self) -> Node:
        self.skip_group("[")
        declared = self.skip_group("(") if self.accept("(") else []
        parameters = [part.split()[-1] for part in " ".join(declared).split(",") if part.strip()]
        if self.accept("->"):
            self.take()
        return ("lambda", parameters, self.body())

    def body(self) -> Node:
        self.expect("{")
        node = self.statements()
        self.skip_group("{")
        return node

    def statements(self) -> Node:
        """Declarations and early returns, up to the return that ends them."""
        while self.accept(";"):
            pass
        if self.accept("return"):
            node = self.expression()
            self.expect(";")
            return node
        if self.accept("if"):
            self.expect("(")
            condition = self.parenthesised()
            if self.peek() not in ("{", "return"):
                raise _Unreadable
            then = self.body() if self.peek() == "{" else self.statements()
            return ("operator", "?", condition, then, self.statements())
        words = []
        while _NAME.fullmatch(self.peek()):
            words.append(self.take())
        if len(words) < 2 or words[0] in ("else", "for", "while", "do"):
            raise _Unreadable
        if self.accept("["):
            self.expect("]")
        if self.accept("("):
            value: Node = ("call", self.name(words[-2]), self.items(")"))
        else:
            self.expect("=")
            value = self.expression()
        self.expect(";")
        return ("let", words[-1], value, self.statements())
