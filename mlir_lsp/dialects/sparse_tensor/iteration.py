"""Iteration spaces, and the loop over one."""

from mlir_lsp.dialects.shared.accessors import integer, is_a, last_op, part
from mlir_lsp.dialects.shared.expectations import all_equal, has_readable_types
from mlir_lsp.ir.attributes import Attribute, IntegerAttr
from mlir_lsp.ir.base import Opaque, Unknown
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX, DialectType
from mlir_lsp.syntax.cursor import Cursor, Unreadable
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import parses, parses_directive, prints
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.printer import LiteralPrinter
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import Findings, require, rule


def _level_range(p: Cursor) -> tuple[int, int]:
    start, low = p.pos, p.integer()
    high = p.integer() if p.accept_keyword("to") else low + 1
    if high <= low:
        p.fail("expect larger level upper bound than lower bound", start)
    return low, high


hooks.directive_parser("sparse_tensor.LevelRange")(_level_range)


@hooks.directive_printer("sparse_tensor.LevelRange")
def _level_range_text(p: LiteralPrinter, low: int, high: int) -> str:
    return str(low) if high == low + 1 else f"{low} to {high}"


@parses_directive("sparse_tensor.LevelRange")
def _level_attributes(p: OpParser) -> tuple[Attribute, ...]:
    return tuple(IntegerAttr(level, INDEX) for level in _level_range(p))


@rule("sparse_tensor.extract_iteration_space", when=has_readable_types)
def _space(op: Operation) -> Findings:
    low, parent = integer(op, "loLvl") or 0, op.optional_operand("parentIter")
    yield require(low < (integer(op, "hiLvl") or 0), "expected smaller level low than level high")
    yield require((parent is None) == (low == 0), "needs a parent iterator exactly when its first level is not 0")
    if parent:
        is_next = part(parent.type, "hiLvl") == part(op.result.type, "loLvl")
        yield require(is_next, "parent iterator should be used to extract an iteration space from a consecutive level")


@parses("sparse_tensor.iterate")
def _parse_iterate(p: OpParser, draft: Draft) -> None:
    iterator = p.argument()
    p.expect_keyword("in")
    space = p.operand()
    slots = (
        p.delimited("()", lambda: None if p.accept_keyword("_") else p.argument(INDEX))
        if p.accept_keyword("at")
        else []
    )
    if len(slots) > 62:
        raise Unreadable
    draft.attributes["crdUsedLvls"] = IntegerAttr(sum(1 << level for level, slot in enumerate(slots) if slot))
    has_results = p.accept_keyword("iter_args")
    carried, initial = p.assignments() if has_results else ([], [])
    start, type_ = p.pos, p.colon_type()
    if not is_a(type_, "sparse_tensor.iter_space"):
        if isinstance(type_, Opaque | Unknown):
            raise Unreadable
        p.fail(f"expected a sparse_tensor.iter_space type, found '{type_}'", start, code="invalid-type")
    iterator.type = DialectType("sparse_tensor.iterator", type_.parameters)
    if has_results:
        p.expect("->")
        draft.result_types += p.result_types()
    draft.add_operands([space, *initial], [type_, *draft.result_types])
    for argument, result in zip(carried, draft.result_types, strict=True):
        argument.type = result
    draft.regions.append(p.region([*carried, *filter(None, slots), iterator]))
    p.ensure_terminator(draft.regions[0], "sparse_tensor.yield")
    p.attr_dict()


@rule("sparse_tensor.iterate", when=has_readable_types)
def _iterate(op: Operation) -> Findings:
    space = op.operands[0].type
    levels = part(space, "hiLvl") - part(space, "loLvl")
    if (integer(op, "crdUsedLvls") or 0).bit_length() > levels:
        yield f"asks for coordinates beyond its {levels} level(s)"
    if last := last_op(op.regions[0]):
        yield all_equal("yielded values and results", last.operand_types, op.result_types)


@prints("sparse_tensor.yield")
def _print_yield(p: Printer, op: Operation) -> None:
    """Its format cannot be read back without operands."""
    if not op.operands:
        raise Unreadable
    p.write(" ", p.values(op.operands))
    p.attr_dict(op)
    p.write(" : ", p.types(op.operand_types))
