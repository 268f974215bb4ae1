"""Turns arithmetic in a subscript, as in `memref.load %m[%i + 1]`, into arith ops above the op."""

import ast
import re
from collections.abc import Iterator

from mlir_lsp.document.advisers.arithmetic import statement_of
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.syntax.cursor import VALUE

_OPS = {ast.Add: "addi", ast.Sub: "subi", ast.Mult: "muli", ast.FloorDiv: "floordivsi"}
#: How these round below zero is a guess.
_GUESSED_OPS = {ast.Div: "divsi", ast.Mod: "remsi"}
_LONGEST = 200
_subscripts = re.compile(r"[^,\s](?:[^,]*[^,\s])?").finditer
#: Directly after an operand, `%` is the operator.
_values = re.compile(rf"(?<![\w)]){VALUE}")
_is_arithmetic = re.compile(r"(?:v\d+|[-+*/%()\d ])+").fullmatch


class _Expansion:
    """The ops that compute some subscripts. Python's parser reads those, as its operators bind as MLIR's do."""

    def __init__(self, site: Site) -> None:
        self.site = site
        #: The name of each op's result, by the op's text.
        self.results: dict[str, str] = {}
        self.is_sure = True
        self._names: list[str] = []

    def value_of(self, subscript: str) -> str:
        """Raises SyntaxError for what is no arithmetic."""
        text = _values.sub(self._placeholder, subscript).replace("floordiv", "//")
        if len(text) > _LONGEST or not _is_arithmetic(text) or re.search(r"(?<![\w%])v", subscript):
            raise SyntaxError
        return self._value(ast.parse(text, mode="eval").body)

    def _placeholder(self, name: re.Match[str]) -> str:
        self._names.append(name[0])
        return f"v{len(self._names) - 1}"

    def _value(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name):
                return self._names[int(name[1:])]
            case ast.Constant(int(number)):
                return self._result(f"arith.constant {number} : index", f"c{number}")
            case ast.UnaryOp(ast.USub(), operand):
                return self._value(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
            case ast.BinOp(left, operator, right) if op_name := (_OPS | _GUESSED_OPS).get(type(operator)):
                self.is_sure &= type(operator) in _OPS
                return self._result(f"arith.{op_name} {self._value(left)}, {self._value(right)} : index", "index")
        raise SyntaxError

    def _result(self, op: str, wish: str) -> str:
        if op not in self.results:
            self.results[op] = self.site.fresh_name(wish)
        return self.results[op]


@fixes("syntax", "undefined-value")
def _compute_subscripts(site: Site) -> Iterator[Fix]:
    statement = statement_of(site.problem, site.node, site.part)
    if statement is None or not (groups := statement.computed_subscripts()):
        return
    takes_numbers = any(name.startswith("static_") for name in site.op.definition.attributes)
    expansion, edits = _Expansion(site), []
    for group in groups:
        for subscript in _subscripts(statement.text, *group.span(1)):
            if takes_numbers and subscript[0].isdigit():
                continue
            try:
                name = expansion.value_of(statement.spaced(subscript[0]))
            except SyntaxError:
                return
            if name != subscript[0]:
                edits.append(TextEdit(Span(*subscript.span()).shifted(site.places.start(site.op)), name))
    ops = site.insert_before(site.op, *(f"{name} = {op}" for op, name in expansion.results.items()))
    yield Fix(
        "Compute the subscripts with arith ops", [ops, *edits], expansion.is_sure and not statement.may_be_misspelt
    )
