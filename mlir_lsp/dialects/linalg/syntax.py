"""Reads and prints the structured ops and `linalg.yield`."""

from collections.abc import Container
from functools import cache, lru_cache

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.dialects.linalg import bodies
from mlir_lsp.dialects.linalg.contractions import default_maps
from mlir_lsp.dialects.linalg.indexing import ITERATOR_TYPES, inits, inputs, iterator_types, shape_of
from mlir_lsp.dialects.linalg.named import MATMULS, NAMED
from mlir_lsp.dialects.linalg.scalars import Unbuildable
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DialectAttr,
    DictionaryAttr,
    StringAttr,
)
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import I64, TensorType, Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import SUFFIX, Unreadable, token
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.formats.elements import default_of
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.syntax.unknown import unknown_op

_ITERATORS: dict[Attribute, Attribute] = {
    StringAttr(name): DialectAttr("linalg.iterator_type", (("value", value),))
    for value, name in enumerate(ITERATOR_TYPES)
}
#: The attributes that a generic has before its operands.
_LEADING = ("doc", "indexing_maps", "iterator_types", "library_call")
#: The `name = [...]` that follows the operands.
_LISTS = {"linalg.reduce": "dimensions", "linalg.transpose": "permutation", "linalg.broadcast": "dimensions"}
_WITH_MAPS = (*MATMULS, "linalg.contract", "linalg.elementwise")
#: `ins(%a, %b :` in one step, as exported models have tens of thousands of these.
_USUAL_OPENINGS = {word: token(rf"{word}\((%{SUFFIX})(?:, (%{SUFFIX}))? :") for word in ("ins", "outs")}


def _parse_group(parser: OpParser, draft: Draft, keyword: str) -> list[Type]:
    if usual := parser.memoise and parser.match(_USUAL_OPENINGS[keyword]):
        uses = [Use(usual[group], *usual.span(group)) for group in (2, 3) if usual[group]]
        types = parser.type_list()
    elif parser.accept_keyword(keyword):
        parser.expect("(")
        uses = parser.operands()
        types = parser.colon_types()
    else:
        return []
    parser.expect(")")
    draft.add_operands(uses, types)
    return types


def _parse_operands(parser: OpParser, draft: Draft) -> tuple[list[Type], list[Type]]:
    if not parser.at("i"):
        parser.properties()
        parser.attr_dict()
    return _parse_group(parser, draft, "ins"), _parse_group(parser, draft, "outs")


def _print_operands(printer: Printer, op: Operation) -> None:
    for keyword, values in (("ins", inputs(op)), ("outs", inits(op))):
        if values:
            printer.write(f" {keyword}({printer.typed_values(values)})")


def _print_results(printer: Printer, op: Operation) -> None:
    if op.results:
        printer.write(" ", printer.arrow_types(op.result_types))


def _attributes_but(op: Operation, elided: Container[str]) -> dict[str, Attribute]:
    return {name: value for name, value in op.attributes.items() if name not in elided and name != OPERAND_SEGMENTS}


@lru_cache(maxsize=256)
def _iterators(names: ArrayAttr) -> ArrayAttr:
    """Raises KeyError with the first item that names no iterator."""
    return ArrayAttr(tuple(_ITERATORS[name] for name in names.items))


def _parse_leading_attributes(parser: OpParser) -> dict[str, Attribute]:
    start = parser.pos
    if parser.at("{"):
        found = parser.dictionary()
    elif isinstance(alias := parser.attribute(), DictionaryAttr):
        found = dict(alias.entries)
    else:
        parser.fail("expected a dictionary with indexing_maps and iterator_types", start)
    names = found.get("iterator_types")
    if not isinstance(names, ArrayAttr):
        parser.fail('expected "iterator_types" array attribute', start, code="missing-attribute")
    try:
        found["iterator_types"] = _iterators(names)
    except KeyError as error:
        message = f'unexpected iterator_type ({error.args[0]}): it must be "parallel" or "reduction"'
        at = parser.text.find(str(error.args[0]), start, parser.end)
        first, end = (at, parser.token_end(at)) if at >= 0 else (start, parser.end)
        parser.fail(message, first, end, "attribute-constraint")
    return found


@parses("linalg.generic")
def _parse_generic(parser: OpParser, draft: Draft) -> None:
    draft.attributes.update(_parse_leading_attributes(parser))
    ins, outs = _parse_operands(parser, draft)
    draft.set_segments(len(ins), len(outs))
    if parser.accept_keyword("attrs"):
        parser.expect("=")
        parser.attr_dict()
    draft.regions.append(parser.region())
    draft.result_types += parser.optional_arrow_types()


@prints("linalg.generic")
def _print_generic(printer: Printer, op: Operation) -> None:
    if not op.operands:
        # Its body would be taken for attributes.
        raise Unreadable
    leading = {name: op.attributes[name] for name in _LEADING if name in op.attributes}
    leading["iterator_types"] = ArrayAttr(tuple(map(StringAttr, iterator_types(op))))
    printer.write(" ", printer.dictionary(leading))
    _print_operands(printer, op)
    if rest := _attributes_but(op, _LEADING):
        printer.write(" attrs = ", printer.dictionary(rest))
    printer.write(" ")
    printer.region(op.regions[0])
    _print_results(printer, op)


@cache
def _matmul_maps(name: str) -> ArrayAttr:
    return ArrayAttr(default_maps(name))


def _identity_maps(types: list[Type]) -> ArrayAttr:
    return ArrayAttr((AffineMap.identity(len(shape_of(types[-1]))),) * len(types) if types else ())


def _parse_maps(parser: OpParser) -> Attribute | None:
    if not parser.accept_keyword("indexing_maps"):
        return None
    parser.expect("=")
    if not parser.at("["):
        return parser.attribute()
    return ArrayAttr(tuple(parser.delimited("[]", lambda: _parse_map(parser))))


def _parse_map(parser: OpParser) -> Attribute:
    start, found = parser.pos, parser.attribute()
    if not isinstance(found, AffineMap):
        parser.fail("expected affine map attribute in indexing_maps", start, code="attribute-constraint")
    return found


@parses(*NAMED)
def _parse_named(parser: OpParser, draft: Draft) -> None:
    ins, outs = _parse_operands(parser, draft)
    if not ins and not outs and parser.at("%"):
        parser.expected("'ins'", "ins")
    draft.set_segments(len(ins), len(outs))
    parser.attr_dict()
    draft.result_types += parser.optional_arrow_types()


@parses(*MATMULS)
def _parse_matmul(parser: OpParser, draft: Draft) -> None:
    draft.attributes["indexing_maps"] = _parse_maps(parser) or _matmul_maps(draft.definition.name)
    _parse_named(parser, draft)


@parses("linalg.contract")
def _parse_contract(parser: OpParser, draft: Draft) -> None:
    draft.attributes["indexing_maps"] = _parse_maps(parser) or parser.expected("'indexing_maps' attribute")
    _parse_named(parser, draft)


@parses("linalg.elementwise")
def _parse_elementwise(parser: OpParser, draft: Draft) -> None:
    start = parser.pos
    parser.expect_keyword("kind")
    parser.expect("=")
    draft.attributes["kind"] = parser.attribute()
    maps = _parse_maps(parser)
    _parse_named(parser, draft)
    parser.add_attributes({"indexing_maps": maps or _identity_maps(draft.operand_types)}, start)


@prints(*NAMED, *_WITH_MAPS)
def _print_named(printer: Printer, op: Operation) -> None:
    _require_implied_body(op, printer.registry)
    elided: Container[str] = ()
    if op.name in _WITH_MAPS:
        elided, default = ("indexing_maps",), _matmul_maps(op.name) if op.name in MATMULS else None
        if op.name == "linalg.elementwise":
            elided, default = ("indexing_maps", "kind"), _identity_maps(list(op.operand_types))
            printer.write(" kind=", printer.attribute(op.attributes["kind"]))
        if (maps := op.attributes.get("indexing_maps")) and maps is not default:
            printer.write(" indexing_maps = ", printer.attribute(maps))
    # Even those at their default: MLIR does not put them back.
    if shown := _attributes_but(op, elided):
        printer.write(" ", printer.dictionary(shown))
    _print_operands(printer, op)
    _print_results(printer, op)


def _require_implied_body(op: Operation, registry: Registry) -> None:
    """The generic form can give an op another body, which the custom form would lose."""
    try:
        if len(inputs(op)) != len(op.operands) - 1 or len(inputs(op)) != bodies.recipe(op).inputs:
            raise Unreadable
        if op.regions and _outline(op.body, registry) != _outline(bodies.implied_body(op), registry):
            raise Unreadable
    except Unbuildable:
        raise Unreadable from None


def _outline(block: Block, registry: Registry) -> list[object]:
    numbers = {value: n for n, value in enumerate([*block.arguments, *(v for op in block.ops for v in op.results)])}
    return [
        (
            op.name,
            [numbers.get(value) for value in op.operands],
            op.result_types,
            {k: v for k, v in op.attributes.items() if v is not default_of(op.definition, k, registry)},
        )
        for op in block.ops
    ]


def _parse_payload(parser: OpParser) -> Attribute:
    """`arith.addf {attributes} }`"""
    start = parser.pos
    name = parser.optional_keyword() or parser.expected("an operation's name")
    definition = parser.registry.op(name)
    fault = unknown_op(name, parser.registry, "", False) if definition is None else None
    if fault and fault.code in ("unknown-op", "old-spelling"):
        parser.fail(fault.message, start, code=fault.code)
    if definition is None or definition is not bundled_registry().op(name):
        raise Unreadable
    attributes = parser.dictionary() if parser.at("{") else {}
    parser.expect("}")
    return bodies.payload(name, attributes)


@parses("linalg.map", *_LISTS)
def _parse_rearranging(parser: OpParser, draft: Draft) -> None:
    name = draft.definition.name
    if name in bodies.WITH_PAYLOAD and parser.accept("{"):
        draft.attributes[bodies.PAYLOAD] = _parse_payload(parser)
    _, outs = _parse_operands(parser, draft)
    draft.result_types += [type_ for type_ in outs if isinstance(type_, TensorType)]
    if list_name := _LISTS.get(name):
        parser.expect_keyword(list_name)
        parser.expect("=")
        draft.attributes[list_name] = DenseArrayAttr(I64, tuple(parser.delimited("[]", parser.integer)))
    parser.attr_dict()
    if name in bodies.WITH_PAYLOAD and bodies.PAYLOAD not in draft.attributes:
        draft.regions.append(parser.region(parser.delimited("()", lambda: parser.typed_argument(True))))


def _sole_payload(op: Operation) -> Operation | None:
    """The op that the short form would name, if that says all there is in the body."""
    if len(op.body.ops) != 2:
        return None
    step, terminator = op.body.ops
    is_plain = step.is_read and not (step.regions or terminator.attributes or OPERAND_SEGMENTS in step.attributes)
    takes_arguments = step.operands and step.operands == bodies.payload_operands(op.name, op.body.arguments)
    is_yielded = len(step.results) == 1 and terminator.operands == [step.result]
    return step if is_plain and takes_arguments and is_yielded and bundled_registry().op(step.name) else None


@prints("linalg.map", *_LISTS)
def _print_rearranging(printer: Printer, op: Operation) -> None:
    has_body = op.name in bodies.WITH_PAYLOAD
    if not has_body:
        _require_implied_body(op, printer.registry)
    elif step := _sole_payload(op):
        has_body = False
        printer.write(" { ", step.name)
        printer.attr_dict(step)
        printer.write(" }")
    _print_operands(printer, op)
    if list_name := _LISTS.get(op.name):
        printer.write(f" {list_name} = {list(op.attribute(list_name, DenseArrayAttr).values)}")
    printer.attr_dict(op, (list_name,) if list_name else ())
    if has_body:
        printer.write(f" ({', '.join(map(printer.argument, op.body.arguments))}) ")
        printer.region(op.regions[0], entry_arguments=False)


@parses("linalg.yield")
def _parse_yield(parser: OpParser, draft: Draft) -> None:
    uses = parser.operands()
    parser.attr_dict()
    if uses:
        draft.add_operands(uses, parser.colon_types())


@prints("linalg.yield")
def _print_yield(printer: Printer, op: Operation) -> None:
    if op.operands:
        printer.write(" ", printer.values(op.operands))
    printer.attr_dict(op)
    if op.operands:
        printer.write(" : ", printer.types(op.operand_types))
