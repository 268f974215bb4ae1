"""`!pdl.range`, and the directives of pdl. pdl_interp has some of the same."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.parameters import Parameters, parses_parameters
from mlir_lsp.dialects.shared.printing import no_other_attributes
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, StringAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import DialectType, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

VALUE = DialectType("pdl.value")
OPERATION = DialectType("pdl.operation")
_ELEMENTS = ("attribute", "operation", "type", "value")
_NAMED_OPERANDS = ("pdl.OperationOpAttributes", "pdl_interp.CreateOperationOpAttributes")
_RANGE_TYPE = ("pdl.RangeType", "pdl_interp.RangeType")


def range_of(element: Type) -> DialectType:
    return DialectType("pdl.range", (("elementType", element),))


def range_element(type_: Type) -> Type:
    """The type itself, if it is no range."""
    found: Type = type_.get("elementType", type_) if isinstance(type_, DialectType) else type_
    return found


@parses_parameters("!pdl.range")
def _parse_range(p: LiteralParser) -> Parameters:
    if p.peek_keyword() == "range":
        p.fail("element of pdl.range cannot be another range", code="invalid-type")
    element = p.optional_keyword(_ELEMENTS) or p.expected("'attribute', 'operation', 'type' or 'value'")
    return {"elementType": DialectType(f"pdl.{element}")}


@hooks.printer("!pdl.range")
def _print_range(p: LiteralPrinter, type_: DialectType) -> str:
    return f"<{str(range_element(type_)).removeprefix('!pdl.')}>"


@parses_directive(*_NAMED_OPERANDS)
def _parse_named_operands(p: OpParser) -> tuple[Sequence[Use], ArrayAttr]:
    """`{"name" = %value, ...}`, if present."""

    def name() -> Attribute:
        start = p.pos
        found = p.attribute()
        return found if isinstance(found, StringAttr) else p.fail("expected an attribute's name in quotes", start)

    names, uses = p.enclosed("{}", lambda: p.columns("", name, "=", p.operand)) if p.at("{") else ((), ())
    return uses, ArrayAttr(names)


@prints_directive(*_NAMED_OPERANDS)
def _print_named_operands(p: Printer, op: Operation, values: Sequence[Value], names: ArrayAttr) -> None:
    if len(values) != len(names.items):
        raise Unreadable
    if values:
        entries = (f"{p.attribute(name)} = {p.value(value)}" for name, value in zip(names.items, values, strict=True))
        p.write("{", ", ".join(entries), "}")
    else:
        # The op's own dictionary would be read as this list.
        no_other_attributes(op)


@parses_directive(*_RANGE_TYPE)
def _parse_range_type(p: OpParser, arguments: Sequence[Type]) -> Type:
    return range_of(range_element(arguments[0])) if arguments else p.colon_type()


@prints_directive(*_RANGE_TYPE)
def _print_range_type(p: Printer, op: Operation, arguments: Sequence[Type], result: Type) -> None:
    if not arguments:
        p.write(": ", p.type(result))


@parses_directive("pdl.ResultsValueType")
def _parse_results_type(p: OpParser, index: Attribute | None) -> Type:
    if index is None:
        return range_of(VALUE)
    p.expect("->", "and the results' type")
    return p.type()


@prints_directive("pdl.ResultsValueType")
def _print_results_type(p: Printer, op: Operation, index: Attribute | None, result: Type) -> None:
    if index is not None:
        p.write("-> ", p.type(result))
