"""Advice on slips: habits from other languages or an older MLIR, recognised by the text around an error."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mlir_lsp.document.advice import (
    LONGEST_HEAD,
    Advice,
    Suggestion,
    advises,
    culprit_of,
    guessing,
    head_of,
    underlined,
)
from mlir_lsp.document.old_syntax import modernised
from mlir_lsp.document.part import Part
from mlir_lsp.ir.floats import to_bits
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, ExpectedOneOf, ExpectedToken, Problem, Reason, Unsatisfied, Why
from mlir_lsp.ir.types import FloatType
from mlir_lsp.source.similarity import closest
from mlir_lsp.syntax.old_names import new_names
from mlir_lsp.syntax.parser import Parser
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.store import Holder

#: The codes of errors that a statement in an older syntax may get.
OLD_SYNTAX_CODES = ("syntax", "invalid-type", "unknown-type", "arity", "missing-attribute")
_LONGEST_QUOTED = 120


class Slip(NamedTuple):
    """A mistake that a pattern finds in the user's text, with its advice and its fix."""

    #: Searched for in the statement, with `‸` where the error starts.
    pattern: str
    #: `{}` stands for the replacement. Empty where the message says enough.
    advice: str
    #: Replaces all that the pattern matched. Any `‸` is left out.
    replacement: str | Callable[[re.Match[str]], str] | None = None
    is_safe: bool = False


_NUMBER = r"-?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?"
_C_TYPES = {
    **dict.fromkeys(("int", "int32", "int32_t", "unsigned", "u32"), "i32"),
    **dict.fromkeys(("long", "int64", "int64_t", "u64"), "i64"),
    **dict.fromkeys(("char", "int8", "u8"), "i8"),
    **dict.fromkeys(("size_t", "usize"), "index"),
    **dict.fromkeys(("float", "float32", "fp32"), "f32"),
    **dict.fromkeys(("double", "float64", "fp64"), "f64"),
    **dict.fromkeys(("half", "float16", "fp16"), "f16"),
    "bool": "i1",
    "ptr": "!llvm.ptr",
}
_TYPE_WORDS = ("index", "tensor", "memref", "vector", "complex", "tuple", "none")


def _with_points(found: re.Match[str]) -> str:
    return re.sub(r"(?<![\w.])(?<![eE][-+])\d+(?![\w.])", r"\g<0>.0", found[0])


def _values_then_types(found: re.Match[str]) -> str:
    pairs = [pair.partition(":") for pair in re.split(r", *‸?(?=%)", found[0])]
    return " : ".join(", ".join(filter(None, (pair[side].strip() for pair in pairs))) for side in (0, 2))


def _as_bits(found: re.Match[str]) -> str:
    return f"0x{to_bits(float(found[1].replace('‸', '') + found[2]), FloatType(found[3])):X}"


def _as_dense(found: re.Match[str]) -> str:
    return f"dense<{found[1]}> : tensor<{found[1].count(',') + 1}xi64>"


def _quoted(found: re.Match[str]) -> str:
    return re.sub(r"\w+", r'"\g<0>"', found[0])


_BARE_FUNCTION_NAME = Slip(r"‸([A-Za-z_]\w*)(?=\()", "a function's name starts with '@': {}", r"@\1")
_LITERAL_OPERAND = Slip(
    rf"‸({_NUMBER}|true\b|false\b)", "this op takes only values, so name the literal with 'arith.constant'"
)
_LINALG_OPERANDS = Slip(
    r"linalg\.\w+ *‸[%(]|^‸%[^=]*= *linalg\.\w+ *\(",
    "its operands are written 'ins(%a, %b : types) outs(%c : type)', and on tensors '-> type' follows",
)
_INF_OR_NAN = Slip(
    r"(-?‸-?)(inf|nan)\b(?=[^:]*: *(?:\w+<[\dx]*)?(bf16|f16|f32|f64)\b)",
    "MLIR has no word for this number, so write its bits: {}",
    _as_bits,
    True,
)
#: The slips to look for, by a problem's reason and then by its code. The first that matches wins.
_SLIPS: dict[Reason | str | None, list[Slip]] = {
    Why.INTEGER_FOR_FLOAT: [Slip(r"dense<[^>]*‸[^>]*>|‸-?\d+", "", _with_points, True)],
    Why.NUMBER_FOR_OTHER_TYPE: [
        Slip(r"‸(-?\d+)\.0*(?![\w.])(?= *: *(i|si|ui))", "write {}", r"\1", True),
        Slip(r"‸\S+ *: *(i|si|ui)", "write a whole number, or a float type such as f32"),
        Slip(r"‸(-?\d+)(?= *: *(tensor|vector)<[\dx]*b?f)", "to fill it, write {}", r"dense<\1.0>"),
        Slip(rf"‸({_NUMBER})(?= *: *(tensor|vector)<)", "to fill it, write {}", r"dense<\1>"),
    ],
    Why.EXPECTED_ATTRIBUTE: [
        Slip(r"‸(\.\d+)", "a float starts with a digit: {}", r"0\1", True),
        _BARE_FUNCTION_NAME,
        Slip(r"(?<=\[) *‸(parallel|reduction)\b[\w, ]*(?=\])", "iterator types are strings: [{}]", _quoted, True),
    ],
    Why.EXPECTED_END_OF_STATEMENT: [
        Slip(r"(true|false) *‸: *i1\b", "'{}' is an i1 already, and takes no type", r"\1", True),
        Slip(r" *‸;(?= *(//|\n|$))", "MLIR has no semicolons", "", True),
        Slip(r"(?<=: )([^:,]+)‸(?:, *\1)+$", "this op states its type just once", r"\1", True),
        Slip(r'(?<=vector\.print )‸"', "text is printed with 'str'", 'str "', True),
        Slip(r'(?<=") *‸(?=%)', "a comma goes before the values", ", ", True),
        _LINALG_OPERANDS,
        Slip(
            r"(?<=\]) *‸->.*?(?= *(\{| loc\(|$))",
            "this op does not state its result's type, which is that of its 'outs'",
            "",
            True,
        ),
    ],
    Why.EXPECTED_OP_NAME: [
        Slip(r"^‸#(?= )", "a comment starts with //", "//"),
        Slip(r"^‸/\*", "a comment starts with // and ends with its line"),
        Slip(r"= *‸%", "there is no assignment: use that value by its own name"),
        Slip(r"= *‸-?\d", "a number becomes a value through 'arith.constant', as in 'arith.constant 1 : i32'"),
    ],
    Why.NO_RESULT_TO_NAME: [
        Slip(
            r"(?s)^‸%.*\bouts *\([^:]*: *(tensor<[^()]*>) *\)$",
            "on tensors, this op states its result's type at its end",
            r"\g<0> -> \1",
            True,
        ),
        _LINALG_OPERANDS,
        Slip(
            r"^‸%[^=]*= *(scf|affine)\.if\b",
            "to give results, state their types before the body, as in '-> (i32)', and yield them in both branches",
        ),
        Slip(
            r"^‸%[^=]*= *(scf|affine)\.for\b",
            "a loop gives the values that it carries, as in 'iter_args(%sum = %zero) -> (i32)'",
        ),
        Slip(r"^‸%[^=]*= *", "leave out the name and the '='", ""),
    ],
    Why.EXPECTED_OPERAND: [
        Slip(r" *‸\((%[^()]*)\)", "this op's operands take no parentheses", r" \1", True),
        _LITERAL_OPERAND,
        Slip(r"‸([A-Za-z_]\w*)(?![\w.])", "a value's name starts with '%': {}", r"%\1"),
    ],
    Why.EXPECTED_SYMBOL: [_BARE_FUNCTION_NAME],
    Why.EXPECTED_TYPE: [
        Slip(r" *-> *‸void\b", "with no result, leave out the arrow", "", True),
        Slip(rf"‸({'|'.join(_C_TYPES)})\b", "in MLIR that is '{}'", lambda m: _C_TYPES[m[1]]),
        Slip(
            r"(?<=\()%[^():]*:[^():]*, *‸%[^()]*(?=\))",
            "the values come first, and then their types: ({})",
            _values_then_types,
            True,
        ),
        Slip(r"(?<=[<x])‸[A-Za-z]\w*?(?=x[\w?])", "a size is a number, or '?' if it is dynamic", "?"),
    ],
    Why.PUBLIC_DECLARATION: [Slip(r"^(‸[\w.]+) +(?:public +)?(?=@)", "", r"\1 private ")],
    ExpectedToken("ins"): [_LINALG_OPERANDS],
    ExpectedToken("]"): [_LITERAL_OPERAND],
    ExpectedToken(")"): [_LITERAL_OPERAND],
    ExpectedToken(":"): [
        Slip(r"\]‸\[", "all subscripts go in one pair of brackets", ", "),
        Slip(r"‸.$", "an op states its types at its end, after a colon"),
    ],
    ExpectedToken("("): [
        Slip(r"(?<=\w) *‸(?=:)", "the parentheses are needed even when empty", "() ", True),
        Slip(r"(?<=->) *‸([^()<>]+)(?=>)", "a map's results go in parentheses", r" (\1)", True),
    ],
    ExpectedToken("step"): [Slip("‸", "this loop needs its step written out, as a value")],
    ExpectedToken("->"): [Slip(r"‸\)$", "with no result, end the type with '-> ()'", ") -> ()")],
    ExpectedToken("x"): [
        Slip(r"<[\d?]+‸,[\w?, ]*>", "write {}", lambda m: re.sub(", *", "x", m[0])),
        Slip(r"‸>", "the element type comes last, as in <4x4xf32>"),
        Slip(r"(?<=[\d?])‸(?=(b?f|[su]?i)\d|index)", "an 'x' goes before the element type", "x", True),
    ],
    Unsatisfied("TypedAttr"): [
        Slip(r"(‸[\w.]+ +)(\[.*\])(?= *:)", "elements go inside dense<...>", r"\1dense<\2>", True)
    ],
    Unsatisfied("MemRefType"): [Slip(r"‸.*\] *: *\w+$", "the type after the colon is the memref's, not its element's")],
    # Before `ins` these are a linalg op's strides and dilations, which are of i64.
    Unsatisfied("DenseIntElementsAttr"): [Slip(r"‸(\[[\d, ]+\])(?=[^{]*\}\s*ins\b)", "write {}", _as_dense, True)],
    "unknown-op": [Slip(r"^‸(\w+)(?= *= *[\w\"])", "a result's name starts with '%': {}", r"%\1")],
    "syntax": [
        Slip(r"(\.store +)(%[\w.$-]+)‸(\[[^]]*\]), *(%[\w.$#-]+)", "the value comes first", r"\1\4, \2\3", True),
        Slip(r"(%[\w.$-]+)‸\[(\d+)\]", "one of several results is written {}", r"\1#\2"),
    ],
}
#: Slips in how a float is spelt, which cause all kinds of errors. They are looked for first.
_FLOAT_SPELLINGS = [
    Slip(r"(?<![\w.])(\d+)‸([eE][-+]?\d+)", "a float needs a point: {}", r"\1.0\2", True),
    Slip(r"(\d+\.\d*)‸[fF]\b", "a float takes no suffix: {}", r"\1", True),
]


def old_syntax(problem: Problem, node: Holder, part: Part) -> list[Suggestion]:
    """Returns the ways to write a statement of an older MLIR in today's syntax."""
    node = culprit_of(problem, node)
    if (head := head_of(node)) is None or (isinstance(node, Operation) and node.is_read):
        return []
    text = part.buffer.slice(*head.shifted(node.start)).rstrip()
    is_known_op = isinstance(node, Operation) and node.definition.known
    is_whole = isinstance(node, Operation) and not node.regions
    return [Suggestion(new, At("range", (0, len(text)), node)) for new in modernised(text, is_known_op, is_whole)]


@advises("old-spelling")
def _old_declaration(problem: Problem, node: Holder, part: Part) -> Advice | None:
    if not isinstance(node, Operation) or new_names(node.name) != ["func.func"] or node.regions:
        return None
    return Advice("a function with no body must also be private, so start it with 'func.func private'")


def _parses(head: str, node: Holder, part: Part) -> bool:
    """Whether the node would be read with this text up to its first region. A block's label is taken on trust."""
    if not isinstance(node, Operation):
        return True
    rest = part.buffer.slice(node.start, node.start + min(node.length, LONGEST_HEAD))
    first = next((region.offset for region in node.regions if region.length), len(rest))
    op = Parser(f"{head} {rest[first:]}", part.registry, part.aliases.above(node.start)).statement()
    return not any(flaw.at.part == "range" and flaw.at.key[0] < len(head) for flaw in op.source.flaws)


@advises(*OLD_SYNTAX_CODES)
def _old_syntax(problem: Problem, node: Holder, part: Part) -> Advice | None:
    found = old_syntax(problem, node, part)
    if not found or problem.reason is Why.TYPED_POINTER:
        return None
    text = found[0].text
    is_quoted = len(text) <= _LONGEST_QUOTED and "\n" not in text and _parses(text, culprit_of(problem, node), part)
    return Advice("this is the syntax of an older MLIR" + f", and is now written: {text}" * is_quoted)


@advises("syntax", "invalid-attribute", "attribute-constraint", "unknown-op", "invalid-op", "operand-type")
def _slip(problem: Problem, node: Holder, part: Part) -> Advice | None:
    places = Places(part)
    holder = culprit_of(problem, node)
    start = places.start(holder)
    at = places.resolve(problem.at, node).start - start
    head = head_of(holder)
    text = places.text(head.shifted(start)) if head else "‸"
    if "‸" in text or not 0 <= at <= len(text):
        return None
    for slip in (*_FLOAT_SPELLINGS, *_SLIPS.get(problem.reason, ()), *_SLIPS.get(problem.code, ()), _INF_OR_NAN):
        if found := re.search(slip.pattern, f"{text[:at]}‸{text[at:]}"):
            if slip.replacement is None:
                return Advice(slip.advice)
            new = found.expand(slip.replacement) if isinstance(slip.replacement, str) else slip.replacement(found)
            new = new.replace("‸", "")
            where = At("range", (found.start(), found.end() - 1), holder)
            return Advice(slip.advice.replace("{}", new), (), (Suggestion(new, where, slip.is_safe),))
    return None


@advises("syntax", "invalid-attribute")
def _misspelt_keyword(problem: Problem, node: Holder, part: Part) -> Advice | None:
    word = underlined(problem, node, part)
    if isinstance(problem.reason, ExpectedOneOf):
        words = problem.reason.keywords
        return guessing([other for other in words if other[1:] == word] or closest(word, words))
    return guessing(closest(word, _TYPE_WORDS)) if problem.reason is Why.EXPECTED_TYPE else None
