"""The smt dialect."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

from mlir_lsp.dialects.shared.accessors import argument_types, integer, is_a, items, last_op, part
from mlir_lsp.dialects.shared.expectations import all_equal, has_readable_types
from mlir_lsp.ir.attributes import Attribute, IntegerAttr, type_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import UNKNOWN, DialectType, IntegerType, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import infers, parses
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.verify.rules import Findings, require, rule


@rule("smt.solver", "smt.check", when=has_readable_types)
def _yields_results(op: Operation) -> Findings:
    for last in filter(None, map(last_op, op.regions)):
        yield all_equal("types of yielded values and results", last.operand_types, op.result_types)
    if op.name == "smt.solver":
        yield all_equal("block argument types and 'inputs'", argument_types(op.regions[0]), op.operand_types)


@rule("smt.forall", "smt.exists", when=has_readable_types)
def _quantifier(op: Operation) -> Findings:
    body, *patterns = op.regions
    bound = argument_types(body)
    if "boundVarNames" in op.attributes and len(items(op, "boundVarNames")) != len(bound):
        yield "needs one bound variable name for each block argument"
    yield require(not any(is_a(type_, "smt.func") for type_ in bound), "cannot bind a function")
    if last := last_op(body):
        yield all_equal("yielded values", last.operand_types, [DialectType("smt.bool")])
    if patterns and "noPattern" in op.attributes:
        yield "cannot have both patterns and the no_pattern attribute"
    for index, pattern in enumerate(patterns):
        yield all_equal(f"block arguments of 'body' and 'patterns' region #{index}", argument_types(pattern), bound)
        last = last_op(pattern)
        yield require(last is None or last.operands, f"'patterns' region #{index} must have at least one yielded value")
        for inner in (each for block in pattern.blocks for top in block.ops for each in top.walk() if each.is_read):
            if inner.definition.dialect != "smt" or inner.name in ("smt.forall", "smt.exists"):
                yield f"'patterns' region #{index} may hold only smt ops that bind no variable, not '{inner.name}'"


@hooks.verifier("!smt.bv")
def _has_bits(type_: DialectType) -> str | None:
    return "bit-vector must have at least a width of one" if type_.get("width") < 1 else None


@hooks.verifier("!smt.array", "!smt.func", "!smt.sort")
def _holds_smt_types(type_: DialectType) -> str | None:
    kinds = ["smt.bool", "smt.bv", "smt.int", "smt.array", "smt.sort", *["smt.func"] * (type_.name == "smt.array")]
    for _, value in type_.parameters:
        for held in value if isinstance(value, tuple) else (value,):
            if isinstance(held, Type) and held is not UNKNOWN and not is_a(held, *kinds):
                wanted = "SMT types" if "smt.func" in kinds else "SMT types other than functions"
                return f"!{type_.name} takes only {wanted}, not '{held}'"
    return None


@parses("smt.eq", "smt.distinct")
def _parse_comparison(p: OpParser, draft: Draft) -> None:
    uses = p.operands()
    p.attr_dict()
    draft.add_operands(uses, p.colon_type())
    draft.result_types.append(DialectType("smt.bool"))


@rule("smt.eq", "smt.distinct", when=has_readable_types)
def _comparison(op: Operation) -> Findings:
    yield require(len(op.operands) > 1, f"'inputs' must have at least size 2, but got {len(op.operands)}")


def _bit_vector(width: int) -> Type:
    return DialectType("smt.bv", (("width", width),))


@infers("smt.bv.concat")
def _concatenated(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> list[Type]:
    widths = [part(type_, "width") for type_ in operands]
    return [UNKNOWN if None in widths else _bit_vector(sum(widths))]


@parses("smt.bv.repeat")
def _parse_repeat(p: OpParser, draft: Draft) -> None:
    start, count = p.pos, p.integer()
    if count < 1:
        p.fail("the count must be positive", start)
    p.expect_keyword("times")
    use = p.operand()
    p.attr_dict()
    draft.add_operand(use, p.colon_type())
    width = part(draft.operand_types[0], "width")
    if width and count * width >= 2**63:
        p.fail_op("result bit-width must fit into 63 bits")
    draft.result_types.append(_bit_vector(count * width) if width else UNKNOWN)


@rule("smt.bv.extract", when=has_readable_types)
def _extract(op: Operation) -> Findings:
    end = (integer(op, "lowBit") or 0) + part(op.result.type, "width")
    width = part(op.operands[0].type, "width")
    yield require(end <= width, f"range to be extracted is too big: it ends at bit {end}, but the input has {width}")


@parses("smt.int.constant")
def _parse_integer(p: OpParser, draft: Draft) -> None:
    """MLIR holds it as two's complement in an unsigned type, with four bits for each digit that was written."""
    start, value = p.pos, p.integer()
    digits = p.text[start : p.end].rpartition("x")[2].lstrip("- \t\n0")
    width = max(4 * len(digits), abs(value).bit_length() + 1) if value else 64
    draft.attributes["value"] = IntegerAttr(value % 2**width, IntegerType(width, "u"))
    p.attr_dict()
    draft.result_types.append(DialectType("smt.int"))


@hooks.parser("#smt.bv")
def _check_bits(p: LiteralParser, head: hooks.Head) -> NoReturn:
    """The attribute is kept as text."""
    p.expect("<")
    start, value, width = p.pos, p.integer(), part(head.type, "width")
    if width and (value.bit_length() if value >= 0 else (~value).bit_length() + 1) > width:
        p.fail(f"integer value out of range for given bit-vector type '{head.type}'", start, code="invalid-attribute")
    raise Unreadable


@infers("smt.bv.constant")
def _constant_type(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> list[Type]:
    value = attributes.get("value")
    return [(type_of(value) if value else None) or UNKNOWN]
