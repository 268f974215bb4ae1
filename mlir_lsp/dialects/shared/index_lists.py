"""Lists such as `[%i, 4]`: an array holds the static entries, with DYNAMIC wherever the next operand stands."""

from collections.abc import Sequence
from typing import TypeVar

from mlir_lsp.ir.attributes import DYNAMIC, DenseArrayAttr
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import I1, I64, Shape, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.formats import elements
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import problem

T = TypeVar("T")

_BRACKETS = {"Paren": "()", "Square": "[]", "LessGreater": "<>", "Braces": "{}"}


def mixed(values: Sequence[T], static: DenseArrayAttr) -> list[T | int]:
    """Returns the list as it is written. There must be a value for each dynamic entry."""
    pending = iter(values)
    return [next(pending) if entry == DYNAMIC else entry for entry in static.values]


def mixed_list(op: Operation, group: str) -> list[Value | int]:
    """Returns the list that is held in an operand group and in the attribute `static_<group>`."""
    return mixed(op.operand_group(group), op.attribute(f"static_{group}", DenseArrayAttr))


def split(entries: Sequence[Value | int]) -> tuple[list[Value], DenseArrayAttr]:
    """The inverse of `mixed`."""
    static = tuple([entry if isinstance(entry, int) else DYNAMIC for entry in entries])
    return [entry for entry in entries if not isinstance(entry, int)], DenseArrayAttr(I64, static)


def static_entries(op: Operation, attribute: str) -> Shape:
    """Returns an array attribute's entries, with None for the dynamic ones."""
    return tuple([None if entry == DYNAMIC else entry for entry in op.attribute(attribute, DenseArrayAttr).values])


def check_index_list(op: Operation, noun: str, length: int, attribute: str, operands: str) -> Problem | None:
    """Checks that the list has `length` entries, and an operand for each dynamic one."""
    static = op.attribute(attribute, DenseArrayAttr).values
    if len(static) != length:
        return problem(op, f"expected {length} {noun} values, got {len(static)}", At("attribute", attribute), "arity")
    wanted = static.count(DYNAMIC)
    given = len(op.operand_group(operands))
    if wanted != given:
        return problem(op, f"expected {wanted} dynamic {noun} values, got {given}", code="arity")
    return None


def parse_index_list(
    p: OpParser, brackets: str = "[]", scalable: list[int] | None = None, types: list[Type] | None = None
) -> tuple[list[Use], DenseArrayAttr]:
    """Parses a list. `scalable` gets a flag for each entry, set for `[4]`. Given `types`, each value has a type."""
    uses: list[Use] = []

    def entry() -> int:
        use = p.optional_operand()
        is_scalable = p.accept("[")
        if use:
            uses.append(use)
            if types is not None:
                types.append(p.colon_type())
        value = DYNAMIC if use else _static_entry(p)
        if is_scalable:
            p.expect("]")
        if scalable is not None:
            scalable.append(int(is_scalable))
        return value

    return uses, DenseArrayAttr(I64, tuple(p.delimited(brackets, entry)))


def _static_entry(p: OpParser) -> int:
    start = p.pos
    value = p.optional_integer()
    if value is None:
        p.expected("SSA value or integer")
    if not DYNAMIC <= value < -DYNAMIC:
        p.fail("integer value too large for 64 bits", start)
    return value


def print_index_list(
    p: Printer,
    values: Sequence[Value],
    static: DenseArrayAttr,
    brackets: str = "[]",
    scalable: Sequence[int] = (),
    typed: bool = False,
) -> None:
    if static.values.count(DYNAMIC) != len(values):
        raise Unreadable
    texts = mixed([f"{p.value(v)} : {p.type(v.type)}" if typed else p.value(v) for v in values], static)
    flags = [*scalable, *[0] * len(texts)]
    entries = (f"[{text}]" if flag else str(text) for text, flag in zip(texts, flags, strict=False))
    p.write(brackets[0], ", ".join(entries), brackets[1])


def _brackets(arguments: Sequence[object]) -> str:
    """Returns the brackets that a trailing C++ argument such as `AsmParser::Delimiter::Paren` asks for."""
    last = arguments[-1] if arguments else None
    return _BRACKETS.get(last.rpartition(":")[2], "[]") if isinstance(last, str) else "[]"


def _extra_outputs(definition: OpDef) -> tuple[str, ...]:
    """Returns what the op's lists hold besides values and integers: "var" for scalable flags, and "type"."""
    if "index lists" not in definition.compiled:
        definition.compiled["index lists"] = {
            tuple(elements.unqualified(argument)[0][0] for argument in element[2][2:] if argument[0] != "code")
            for element in elements.nested(definition.format or ())
            if element[0] == "custom" and element[1] == "DynamicIndexList"
        }
    variants: set[tuple[str, ...]] = definition.compiled["index lists"]
    if len(variants) != 1:
        raise Unreadable
    return next(iter(variants))


@parses_directive("DynamicIndexList")
def _parse_directive(p: OpParser, *code: str) -> tuple[object, ...]:
    extras = _extra_outputs(p.draft.definition)
    if not extras:
        return parse_index_list(p, _brackets(code))
    scalable: list[int] = []
    types: list[Type] | None = [] if "type" in extras else None
    found = parse_index_list(p, _brackets(code), scalable, types)
    return *found, *[types if extra == "type" else DenseArrayAttr(I1, tuple(scalable)) for extra in extras]


@prints_directive("DynamicIndexList")
def _print_directive(
    p: Printer, op: Operation, values: Sequence[Value], static: DenseArrayAttr | None, *rest: object
) -> None:
    scalable = next((extra.values for extra in rest if isinstance(extra, DenseArrayAttr)), ())
    typed = "type" in _extra_outputs(op.definition)
    print_index_list(p, values, static or DenseArrayAttr(I64, ()), _brackets(rest), scalable, typed)


@parses_directive("DimensionList")
def _parse_dimensions(p: OpParser) -> DenseArrayAttr:
    if p.accept("["):
        p.expect("]", "as only an empty dimension list has brackets")
        return DenseArrayAttr(I64, ())
    sizes = p.dimensions(trailing_x=False) or p.expected("a dimension list such as 2x?, or [] for an empty one")
    return DenseArrayAttr(I64, tuple(DYNAMIC if size is None else size for size in sizes))


@prints_directive("DimensionList")
def _print_dimensions(p: Printer, op: Operation, sizes: DenseArrayAttr) -> None:
    p.write("x".join("?" if size == DYNAMIC else str(size) for size in sizes.values) or "[]")
