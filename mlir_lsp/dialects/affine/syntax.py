"""The syntax of the affine ops that have no regions."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from mlir_lsp.dialects.affine.operands import access_text, applied_text, parse_access, parse_form, parse_inputs
from mlir_lsp.ir.affine import AffineMap, Dim, Symbol
from mlir_lsp.ir.attributes import FALSE, TRUE, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I32, INDEX, MemRefType, Type, VectorType
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

T = TypeVar("T", bound=Type)

_PREFETCH_ATTRIBUTES = ("map", "isWrite", "localityHint", "isDataCache")


@parses("affine.apply")
def _parse_apply(p: OpParser, draft: Draft) -> None:
    map_ = draft.attributes["map"] = parse_form(p, AffineMap)
    draft.add_operands(parse_inputs(p, map_, "dimension or symbol index mismatch"), INDEX)
    p.attr_dict()
    draft.result_types += [INDEX] * len(map_.results)


@parses("affine.min", "affine.max")
def _parse_extremum(p: OpParser, draft: Draft) -> None:
    # Only the total has to fit the map, which the verifier sees to.
    draft.attributes["map"] = parse_form(p, AffineMap)
    draft.add_operands(p.operands("()") + p.optional_operands("[]"), INDEX)
    p.attr_dict()
    draft.result_types.append(INDEX)


@prints("affine.apply", "affine.min", "affine.max")
def _print_applied_map(p: Printer, op: Operation) -> None:
    p.write(" ", applied_text(p, op.attribute("map", AffineMap), op.operands))
    p.attr_dict(op, ("map",))


def _type_of_kind(p: OpParser, kind: type[T], noun: str) -> T:
    start, found = p.pos, p.type()
    if not isinstance(found, kind):
        p.fail(f"invalid kind of type specified: expected {noun}, but found '{found}'", start, code="operand-type")
    return found


def _parse_tail(p: OpParser, draft: Draft) -> tuple[MemRefType, Type]:
    """`{attributes} : memref<...>`. Gives that type, and the type of what is moved."""
    p.attr_dict()
    p.expect(":", "and a type")
    memref = _type_of_kind(p, MemRefType, "a ranked memref")
    if not draft.definition.name.startswith("affine.vector_"):
        return memref, memref.element
    p.expect(",", "and the vector's type")
    return memref, _type_of_kind(p, VectorType, "a vector")


def add_access(draft: Draft, uses: Sequence[Use], memref: Type) -> None:
    draft.add_operands(uses, [memref] + [INDEX] * (len(uses) - 1))


@parses("affine.load", "affine.vector_load")
def _parse_load(p: OpParser, draft: Draft) -> None:
    uses = parse_access(p)
    memref, loaded = _parse_tail(p, draft)
    add_access(draft, uses, memref)
    draft.result_types.append(loaded)


@parses("affine.store", "affine.vector_store")
def _parse_store(p: OpParser, draft: Draft) -> None:
    value = p.operand()
    p.expect(",")
    uses = parse_access(p)
    memref, stored = _parse_tail(p, draft)
    draft.add_operand(value, stored)
    add_access(draft, uses, memref)


@lru_cache(maxsize=1024)
def _ignores_an_input(map_: AffineMap) -> bool:
    used = {part for result in map_.results for part in result.walk() if isinstance(part, Dim | Symbol)}
    return len(used) < map_.dims + map_.symbols


@prints("affine.load", "affine.vector_load", "affine.store", "affine.vector_store")
def _print_access(p: Printer, op: Operation) -> None:
    moved, access = (op.result, op.operands) if op.results else (op.operands[0], op.operands[1:])
    map_ = op.attribute("map", AffineMap)
    # Subscripts cannot show an operand that the map ignores. One that the author wrote is not dropped.
    if op.length and _ignores_an_input(map_):
        raise Unreadable
    p.write(" " if op.results else f" {p.value(moved)}, ", access_text(p, map_, access))
    p.attr_dict(op, ("map",))
    p.write(" : ", p.type(access[0].type), f", {p.type(moved.type)}" if "vector" in op.name else "")


def _parse_flag(p: OpParser, yes: str, no: str, what: str) -> IntegerAttr:
    p.expect(",")
    word = p.optional_keyword((yes, no)) or p.fail(f"{what} has to be '{no}' or '{yes}'")
    return TRUE if word == yes else FALSE


@parses("affine.prefetch")
def _parse_prefetch(p: OpParser, draft: Draft) -> None:
    uses = parse_access(p)
    draft.attributes["isWrite"] = _parse_flag(p, "write", "read", "rw specifier")
    p.expect(",")
    p.expect_keyword("locality")
    draft.attributes["localityHint"] = p.enclosed("<>", lambda: p.attribute(I32))
    draft.attributes["isDataCache"] = _parse_flag(p, "data", "instr", "cache type")
    add_access(draft, uses, _parse_tail(p, draft)[0])


@prints("affine.prefetch")
def _print_prefetch(p: Printer, op: Operation) -> None:
    is_write, locality, is_data = (op.attribute(name, IntegerAttr).value for name in _PREFETCH_ATTRIBUTES[1:])
    p.write(" ", access_text(p, op.attribute("map", AffineMap), op.operands))
    p.write(f", {'write' if is_write else 'read'}, locality<{locality}>, {'data' if is_data else 'instr'}")
    p.attr_dict(op, _PREFETCH_ATTRIBUTES)
    p.write(" : ", p.type(op.operands[0].type))
