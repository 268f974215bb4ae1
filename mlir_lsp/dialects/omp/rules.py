"""Rules for constructs, their clauses, and how they nest."""

from mlir_lsp.dialects.omp.clauses import HINTS
from mlir_lsp.dialects.shared import atomics
from mlir_lsp.dialects.shared.accessors import integer, items, lacks, named, ops_in
from mlir_lsp.dialects.shared.enums import case_of, enum_number, flags_of
from mlir_lsp.dialects.shared.expectations import has_readable_types
from mlir_lsp.ir.operation import Operation
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule

atomics.add_rules("omp")

_BARRED_ORDERS = {"read": "release", "write": "acquire", "update": "acquire"}
#: The wrappers that each loop wrapper may hold in place of a loop nest.
_WRAPS = {"distribute": "wsloop simd", "wsloop": "simd", "taskloop": "simd", "simd": "", "loop": ""}
_BARRED_MAP_TYPES = {
    "omp.target": ("del",),
    "omp.target_data": ("del",),
    "omp.target_enter_data": ("from", "del"),
    "omp.target_exit_data": ("to",),
    "omp.target_update": ("del", "always", "close", "implicit"),
}


@rule(*named("omp", "critical.declare atomic.read atomic.write atomic.update atomic.capture"), when=has_readable_types)
def _hints(op: Operation) -> Findings:
    hint = integer(op, "hint") or 0
    for one, other in (("uncontended", "contended"), ("nonspeculative", "speculative")):
        message = f"the hints omp_sync_hint_{one} and omp_sync_hint_{other} cannot be combined"
        yield require(not (hint & HINTS[one] and hint & HINTS[other]), message)


@rule("omp.atomic.read", "omp.atomic.write", "omp.atomic.update", when=has_readable_types)
def _memory_order(op: Operation) -> Findings:
    kind = op.name.rpartition(".")[2]
    barred = "acq_rel", _BARRED_ORDERS[kind]
    if case_of(op, "memory_order") in barred:
        yield f"memory-order must not be {' or '.join(barred)} for atomic {kind}s"


@rule("omp.atomic.capture", when=has_readable_types)
def _captured_clauses(op: Operation) -> Findings:
    for inner in op.body.ops:
        yield require(not integer(inner, "hint"), "operations inside capture region must not have hint clause")
        if "memory_order" in inner.attributes:
            yield "operations inside capture region must not have memory_order clause"


@rule(*named("omp", " ".join(_WRAPS)), when=has_readable_types)
def _wrapper(op: Operation) -> Findings:
    inside = ops_in(op.regions[0])
    if not all(inner.is_read for inner in inside):
        return
    yield require(len(inside) == 1, "loop wrapper does not contain exactly one nested op")
    kind, is_composite = op.name.removeprefix("omp."), "omp.composite" in op.attributes
    allowed = named("omp", f"loop_nest {_WRAPS[kind]}")
    if inside[0].name not in allowed:
        yield f"must wrap an {' or '.join(map(repr, allowed))} directly, not '{inside[0].name}'"
    if inside[0].name != "omp.loop_nest":
        yield require(is_composite, "'omp.composite' attribute missing from composite wrapper")
    elif kind in ("distribute", "taskloop"):
        yield require(not is_composite, "'omp.composite' attribute present in non-composite wrapper")


@context_rule("omp.simd", "omp.wsloop")
def _inner_wrapper(op: Operation, context: Context) -> Findings:
    parent, is_composite = context.parent(), "omp.composite" in op.attributes
    if parent is not None and parent.has_trait("LoopWrapperInterface") != is_composite:
        yield require(is_composite, "'omp.composite' attribute missing from composite wrapper")
        if op.name == "omp.simd":
            yield "'omp.composite' attribute present in non-composite wrapper"


@context_rule("omp.loop_nest", code="wrong-parent")
def _wrapped(op: Operation, context: Context) -> Findings:
    parent = context.parent()
    if parent and lacks(parent, "LoopWrapperInterface"):
        yield f"expects parent op to be a loop wrapper, not '{parent.name}'"


@rule("omp.simd", when=has_readable_types)
def _simd(op: Operation) -> Findings:
    length, safe = integer(op, "simdlen"), integer(op, "safelen")
    if length and safe and length > safe:
        yield f"simdlen ({length}) must be less than or equal to safelen ({safe})"
    fits = len(items(op, "alignments")) == len(op.operand_group("aligned_vars"))
    yield require(fits, "expected as many alignment values as aligned variables")


@context_rule("omp.simd")
def _named_once(op: Operation, context: Context) -> Findings:
    for clause in ("aligned", "nontemporal"):
        variables = op.operand_group(f"{clause}_vars")
        yield require(len(set(variables)) == len(variables), f"{clause} variable used more than once")


@rule(*named("omp", "parallel teams sections single distribute taskloop"), when=has_readable_types)
def _allocators(op: Operation) -> Findings:
    fits = len(op.operand_group("allocate_vars")) == len(op.operand_group("allocator_vars"))
    yield require(fits, "expected equal sizes for allocate and allocator variables")


@rule(*named("omp", "task target target_enter_data target_exit_data target_update"), when=has_readable_types)
def _dependences(op: Operation) -> Findings:
    fits = len(items(op, "depend_kinds")) == len(op.operand_group("depend_vars"))
    yield require(fits, "expected as many depend values as depend variables")


@rule("omp.taskloop", when=has_readable_types)
def _taskloop(op: Operation) -> Findings:
    has_both = op.operand_group("grainsize") and op.operand_group("num_tasks")
    yield require(not has_both, "the grainsize clause and num_tasks clause are mutually exclusive")
    if op.operand_group("reduction_vars") and "nogroup" in op.attributes:
        yield "cannot have both a reduction clause and the nogroup clause"


@rule("omp.scan", when=has_readable_types)
def _scan(op: Operation) -> Findings:
    has_one = bool(op.operand_group("inclusive_vars")) != bool(op.operand_group("exclusive_vars"))
    yield require(has_one, "Exactly one of EXCLUSIVE or INCLUSIVE clause is expected")


@rule("omp.sections", when=has_readable_types)
def _sections(op: Operation) -> Findings:
    for inner in ops_in(op.regions[0]):
        fits = inner.name in ("omp.section", "omp.terminator") or not inner.is_read
        yield require(fits, f"expected omp.section op or terminator op inside region, not '{inner.name}'")


@context_rule(*_BARRED_MAP_TYPES)
def _map_types(op: Operation, context: Context) -> Findings:
    for entry in filter(None, map(context.definer, op.operand_group("map_vars"))):
        if entry.name != "omp.map.info":
            yield f"map argument is not a map entry operation: it comes from '{entry.name}'"
        if enum_number(entry, "map_type") is not None:
            flags = set(flags_of(entry, "map_type"))
            for flag in _BARRED_MAP_TYPES[op.name]:
                yield require(flag not in flags, f"does not permit the map type '{flag}'")
            if op.name == "omp.target_update" and len(flags & {"to", "from"}) != 1:
                yield "needs exactly one of the to and from map types in each entry"
