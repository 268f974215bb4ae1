"""The syntax of the clauses that bind no region arguments."""

from functools import partial
from typing import Any

from mlir_lsp.dialects.shared.clauses import clause, columns, typed_operand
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


clause("omp.CaptureType")(partial(read_case, name="omp.variable_capture_kind"))


@clause("omp.MapClause")
def _map_flags(p: OpParser) -> Attribute:
    written, cases = p.separated(p.keyword), enum_cases("omp.clause_map_flags")
    if not _MAP_WORDS.keys() >= set(written):
        raise Unreadable
    bits = {cases[flag].get("value") for word in written for flag in _MAP_WORDS[word]}
    return DialectAttr("omp.clause_map_flags", (("value", sum(bits)),))


@clause("omp.SynchronizationHint")
def _hint(p: OpParser) -> Attribute:
    def bit() -> int:
        start, word = p.pos, p.keyword()
        return HINTS.get(word) or p.not_one_of(f"{word} is not a valid hint:", HINTS, start)

    return IntegerAttr(0 if p.accept_keyword("none") else sum(set(p.separated(bit))))


@clause("omp.AllocateAndAllocator")
def _allocate(p: OpParser) -> tuple[Any, ...]:
    def row() -> tuple[Any, ...]:
        allocator = typed_operand(p)
        p.expect("->")
        return *typed_operand(p), *allocator

    return columns(p, row)


@clause("omp.AlignedClause")
def _aligned(p: OpParser) -> tuple[Any, ...]:
    def row() -> tuple[Any, ...]:
        variable = typed_operand(p)
        p.expect("->")
        return *variable, p.attribute()

    uses, types, alignments = columns(p, row)
    return uses, types, ArrayAttr(alignments)


@clause("omp.LinearClause")
def _linear(p: OpParser) -> tuple[Any, ...]:
    def row() -> tuple[Any, ...]:
        variable = p.operand()
        p.expect("=")
        step, type_ = typed_operand(p)
        return variable, type_, step

    return columns(p, row)


@clause("omp.Copyprivate")
def _copyprivate(p: OpParser) -> tuple[Any, ...]:
    def row() -> tuple[Any, ...]:
        variable = p.operand()
        p.expect("->")
        return variable, p.attribute(), p.colon_type()

    uses, functions, types = columns(p, row)
    return uses, types, ArrayAttr(functions)


@clause("omp.DependVarList")
def _depend(p: OpParser) -> tuple[Any, ...]:
    def row() -> tuple[Any, ...]:
        kind = read_case(p, "omp.clause_task_depend")
        p.expect("->")
        return *typed_operand(p), kind

    uses, types, kinds = columns(p, row)
    return uses, types, ArrayAttr(kinds)


@clause("omp.OrderClause")
def _order(p: OpParser) -> tuple[Any, ...]:
    modifier = enum_cases("omp.order_mod").get(p.optional_keyword(enum_cases("omp.order_mod")) or "")
    if modifier:
        p.expect(":")
    return read_case(p, "omp.orderkind"), modifier


@clause("omp.MembersIndex")
def _members(p: OpParser) -> Attribute:
    def path() -> Attribute:
        return ArrayAttr(tuple(map(IntegerAttr, p.delimited("[]", p.integer))))

    return ArrayAttr(tuple(p.separated(path)))


def _granularity(kind: str, p: OpParser) -> tuple[Any, ...]:
    modifier = read_case(p, kind) if p.peek_keyword() else None
    if modifier:
        p.expect(",")
    return modifier, *typed_operand(p)


clause("omp.GrainsizeClause")(partial(_granularity, "omp.grainsizetype"))
clause("omp.NumTasksClause")(partial(_granularity, "omp.numtaskstype"))


@clause("omp.ScheduleClause")
def _schedule(p: OpParser) -> tuple[Any, ...]:
    takes_chunk = p.peek_keyword() in ("static", "dynamic", "guided")
    kind = read_case(p, "omp.schedulekind")
    chunk = typed_operand(p) if takes_chunk and p.accept("=") else (None, None)
    start, cases = p.pos, enum_cases("omp.sched_mod")
    modifiers = p.separated(lambda: read_case(p, "omp.sched_mod")) if p.accept(",") else []
    is_simd = modifiers[-1:] == [cases["simd"]]
    others = modifiers[:-1] if is_simd else modifiers
    if len(others) > 1 or cases["simd"] in others:
        p.fail("incorrect modifier order: expected at most one modifier, and then 'simd'", start)
    modifier = others[0] if others else cases["none"] if is_simd else None
    return kind, modifier, UNIT if is_simd else None, *chunk


@clause("omp.LoopTransformClis")
def _transformed_loops(p: OpParser) -> tuple[list[Use], list[Use]]:
    generated = p.optional_operands("()")
    p.expect("<")
    p.expect("-")
    return generated, p.operands("()")
