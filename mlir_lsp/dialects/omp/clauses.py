"""The syntax of the clauses that bind no region arguments."""

from functools import partial
from typing import Any

from mlir_lsp.dialects.shared.enums import enum_case, enum_cases
from mlir_lsp.ir.attributes import UNIT, ArrayAttr, Attribute, DialectAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

HINTS = {"uncontended": 1, "contended": 2, "nonspeculative": 4, "speculative": 8}
_MAP_FLAGS = ("to", "from", "always", "implicit", "close", "present", "ompx_hold", "return_param", "storage")
_MAP_WORDS = {flag: (flag,) for flag in _MAP_FLAGS} | {
    "tofrom": ("to", "from"),
    "delete": ("del",),
    "exit_release_or_enter_alloc": (),
}


def read_case(p: OpParser, name: str) -> DialectAttr:
    """Parses the enum attribute "omp.mnemonic", written as a bare keyword."""
    start = p.pos
    word = p.keyword()
    cases = enum_cases(name)
    return cases.get(word) or p.fail(f"invalid clause value: '{word}' is not one of {', '.join(cases)}", start)


@parses_directive("omp.ClauseAttr")
def _parse_enum_clause(p: OpParser) -> Attribute:
    fields = p.draft.definition.attributes
    name = next(name for name in ("memory_order", "cancel_directive", "bind_kind", "proc_bind_kind") if name in fields)
    return read_case(p, fields[name].constraint.storage or "")


@prints_directive("omp.ClauseAttr")
def _print_enum_clause(p: Printer, op: Operation, held: DialectAttr) -> None:
    p.write(enum_case(held, held.name) or "")


parses_directive("omp.CaptureType")(partial(read_case, name="omp.variable_capture_kind"))


@parses_directive("omp.MapClause")
def _map_flags(p: OpParser) -> Attribute:
    written = p.separated(p.keyword)
    cases = enum_cases("omp.clause_map_flags")
    if not _MAP_WORDS.keys() >= set(written):
        raise Unreadable
    bits = {cases[flag].get("value") for word in written for flag in _MAP_WORDS[word]}
    return DialectAttr("omp.clause_map_flags", (("value", sum(bits)),))


@parses_directive("omp.SynchronizationHint")
def _hint(p: OpParser) -> Attribute:
    def bit() -> int:
        start = p.pos
        word = p.keyword()
        return HINTS.get(word) or p.not_one_of(f"{word} is not a valid hint:", HINTS, start)

    return IntegerAttr(0 if p.accept_keyword("none") else sum(set(p.separated(bit))))


@parses_directive("omp.AllocateAndAllocator")
def _allocate(p: OpParser) -> tuple[Any, ...]:
    allocators, allocator_types, uses, types = p.columns("", p.operand, p.colon_type, "->", p.operand, p.colon_type)
    return uses, types, allocators, allocator_types


@parses_directive("omp.AlignedClause")
def _aligned(p: OpParser) -> tuple[Any, ...]:
    uses, types, alignments = p.columns("", p.operand, p.colon_type, "->", p.attribute)
    return uses, types, ArrayAttr(alignments)


@parses_directive("omp.LinearClause")
def _linear(p: OpParser) -> tuple[Any, ...]:
    uses, steps, types = p.columns("", p.operand, "=", p.operand, p.colon_type)
    return uses, types, steps


@parses_directive("omp.Copyprivate")
def _copyprivate(p: OpParser) -> tuple[Any, ...]:
    uses, functions, types = p.columns("", p.operand, "->", p.attribute, p.colon_type)
    return uses, types, ArrayAttr(functions)


@parses_directive("omp.DependVarList")
def _depend(p: OpParser) -> tuple[Any, ...]:
    kinds, uses, types = p.columns("", lambda: read_case(p, "omp.clause_task_depend"), "->", p.operand, p.colon_type)
    return uses, types, ArrayAttr(kinds)


@parses_directive("omp.OrderClause")
def _order(p: OpParser) -> tuple[Any, ...]:
    modifier = enum_cases("omp.order_mod").get(p.optional_keyword(enum_cases("omp.order_mod")) or "")
    if modifier:
        p.expect(":")
    return read_case(p, "omp.orderkind"), modifier


@parses_directive("omp.MembersIndex")
def _members(p: OpParser) -> Attribute:
    def path() -> Attribute:
        return ArrayAttr(tuple(map(IntegerAttr, p.delimited("[]", p.integer))))

    return ArrayAttr(tuple(p.separated(path)))


def _granularity(kind: str, p: OpParser) -> tuple[Any, ...]:
    modifier = read_case(p, kind) if p.peek_keyword() else None
    if modifier:
        p.expect(",")
    return modifier, *p.typed_operand()


parses_directive("omp.GrainsizeClause")(partial(_granularity, "omp.grainsizetype"))
parses_directive("omp.NumTasksClause")(partial(_granularity, "omp.numtaskstype"))


@parses_directive("omp.ScheduleClause")
def _schedule(p: OpParser) -> tuple[Any, ...]:
    takes_chunk = p.peek_keyword() in ("static", "dynamic", "guided")
    kind = read_case(p, "omp.schedulekind")
    chunk = p.typed_operand() if takes_chunk and p.accept("=") else (None, None)
    start = p.pos
    cases = enum_cases("omp.sched_mod")
    modifiers = p.separated(lambda: read_case(p, "omp.sched_mod")) if p.accept(",") else []
    is_simd = modifiers[-1:] == [cases["simd"]]
    others = modifiers[:-1] if is_simd else modifiers
    if len(others) > 1 or cases["simd"] in others:
        p.fail("incorrect modifier order: expected at most one modifier, and then 'simd'", start)
    modifier = others[0] if others else cases["none"] if is_simd else None
    return kind, modifier, UNIT if is_simd else None, *chunk


@parses_directive("omp.LoopTransformClis")
def _transformed_loops(p: OpParser) -> tuple[list[Use], list[Use]]:
    generated = p.optional_operands("()")
    p.expect("<")
    p.expect("-")
    return generated, p.operands("()")
