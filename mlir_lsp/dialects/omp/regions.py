"""The syntax of loops, and of the clauses that bind a region's arguments."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from mlir_lsp.dialects.omp.clauses import read_case
from mlir_lsp.ir.attributes import UNIT, ArrayAttr, DenseArrayAttr, IntegerAttr
from mlir_lsp.ir.types import I1, I64, DialectType
from mlir_lsp.syntax.draft import Argument, Draft
from mlir_lsp.syntax.hooks import parses, parses_directive
from mlir_lsp.syntax.op_parser import OpParser

_LOOP_HANDLE = DialectType("omp.cli")
#: The clauses that bind a region's arguments, for each directive.
_REGIONS = {
    "PrivateRegion": "private",
    "PrivateReductionRegion": "private reduction",
    "TargetOpRegion": "has_device_addr host_eval in_reduction map_entries private",
    "UseDeviceAddrUseDevicePtrRegion": "use_device_addr use_device_ptr",
    "InReductionPrivateRegion": "in_reduction private",
    "TaskReductionRegion": "task_reduction",
    "InReductionPrivateReductionRegion": "in_reduction private reduction",
}


def _binding_clause(p: OpParser, clause: str, arguments: list[Argument]) -> Iterator[Any]:
    """Gives the clause's values in the order of its directive's arguments."""
    is_reduction, is_private = clause.endswith("reduction"), clause == "private"
    has_maps = is_private and "private_maps" in p.draft.definition.attributes
    modifier, uses, types, by_reference, symbols, maps = None, [], [], [], [], []
    if p.accept_keyword(clause):
        p.expect("(")
        if clause == "reduction" and p.accept_keyword("mod"):
            p.expect(":")
            modifier = read_case(p, "omp.reduction_modifier")
            p.expect(",")
        bound: list[Argument] = []
        while not bound or p.accept(","):
            by_reference.append(int(is_reduction and p.accept_keyword("byref")))
            if is_reduction or is_private:
                symbols.append(p.attribute())
            uses.append(p.operand())
            p.expect("->")
            bound.append(p.argument())
            maps.append(_map_index(p) if has_maps and p.accept("[") else -1)
        types = p.colon_types()
        if len(types) != len(uses):
            p.fail_op(f"needs one type for each variable of its '{clause}' clause", "arity")
        p.expect(")")
        for argument, type_ in zip(bound, types, strict=True):
            argument.type = type_
        arguments += bound
    if clause == "reduction":
        yield modifier
    yield from (uses, types)
    if is_reduction:
        yield DenseArrayAttr(I1, tuple(by_reference)) if uses else None
    if is_reduction or is_private:
        yield ArrayAttr(tuple(symbols)) if uses else None
    if is_private:
        yield UNIT if uses and p.accept_keyword("private_barrier") else None
    if has_maps:
        yield DenseArrayAttr(I64, tuple(maps)) if uses else None


def _map_index(p: OpParser) -> int:
    p.expect_keyword("map_idx")
    p.expect("=")
    index = p.integer()
    p.expect("]")
    return index


def _parse_region(clauses: str, p: OpParser) -> tuple[Any, ...]:
    arguments: list[Argument] = []
    values = [value for clause in clauses.split() for value in _binding_clause(p, clause, arguments)]
    return p.region(arguments), *values


for _name, _clauses in _REGIONS.items():
    parses_directive(f"omp.{_name}")(partial(_parse_region, _clauses))


@parses("omp.loop_nest")
def _parse_loop_nest(p: OpParser, draft: Draft) -> None:
    counters, type_ = p.delimited("()", p.argument), p.colon_type()

    def one_for_each_loop() -> None:
        start, uses = p.pos, p.operands("()")
        if len(uses) != len(counters):
            p.fail(f"expected {len(counters)} operands, one for each loop", start, code="arity")
        draft.add_operands(uses, type_)

    p.expect("=")
    one_for_each_loop()
    p.expect_keyword("to")
    one_for_each_loop()
    p.unit_keyword("inclusive", "loop_inclusive")
    p.expect_keyword("step")
    one_for_each_loop()
    if p.accept_keyword("collapse"):
        p.expect("(")
        if (depth := p.integer()) > 1:
            draft.attributes["collapse_num_loops"] = IntegerAttr(depth)
        p.expect(")")
    if p.accept_keyword("tiles"):
        draft.attributes["tile_sizes"] = DenseArrayAttr(I64, tuple(p.delimited("()", p.integer)))
    draft.regions.append(p.region([Argument(counter.use, type_, counter.location) for counter in counters]))
    p.attr_dict()


@parses("omp.canonical_loop")
def _parse_canonical_loop(p: OpParser, draft: Draft) -> None:
    handles = p.optional_operands("()")
    counter = p.typed_argument()
    p.expect_keyword("in")
    p.expect_keyword("range")
    draft.add_operand(p.enclosed("()", p.operand), counter.type)
    draft.add_operands(handles, _LOOP_HANDLE)
    draft.regions.append(p.region([counter]))
    p.attr_dict()


@parses("omp.unroll_heuristic")
def _parse_unroll(p: OpParser, draft: Draft) -> None:
    draft.add_operands(p.operands("()"), _LOOP_HANDLE)
    if p.accept("->"):
        p.expect("(")
        p.expect(")")
    p.attr_dict()
