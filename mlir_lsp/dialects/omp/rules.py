"""Rules for constructs, their clauses, and how they nest."""

from mlir_lsp.dialects.omp.clauses import HINTS
from mlir_lsp.dialects.shared import atomics
from mlir_lsp.dialects.shared.demands import Demands, demands, first_unmet, integer, items, lacks, named, part
from mlir_lsp.dialects.shared.enums import enum_cases, enum_word
from mlir_lsp.ir.operation import Operation
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Finding, context_rule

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


@demands("omp", "critical.declare atomic.read atomic.write atomic.update atomic.capture")
def _hints(op: Operation) -> Demands:
    hint = integer(op, "hint") or 0
    for one, other in (("uncontended", "contended"), ("nonspeculative", "speculative")):
        message = f"the hints omp_sync_hint_{one} and omp_sync_hint_{other} cannot be combined"
        yield not (hint & HINTS[one] and hint & HINTS[other]), message


@demands("omp", "atomic.read atomic.write atomic.update")
def _memory_order(op: Operation) -> Demands:
    kind = op.name.rpartition(".")[2]
    barred = "acq_rel", _BARRED_ORDERS[kind]
    yield (
        enum_word(op, "memory_order") not in barred,
        f"memory-order must not be {' or '.join(barred)} for atomic {kind}s",
    )


@demands("omp", "atomic.capture")
def _captured_clauses(op: Operation) -> Demands:
    for inner in op.body.ops:
        yield not integer(inner, "hint"), "operations inside capture region must not have hint clause"
        yield (
            "memory_order" not in inner.attributes,
            "operations inside capture region must not have memory_order clause",
        )


@demands("omp", " ".join(_WRAPS))
def _wrapper(op: Operation) -> Demands:
    inside = op.body.ops if op.regions[0].blocks else []
    if not all(inner.is_read for inner in inside):
        return
    yield len(inside) == 1, "loop wrapper does not contain exactly one nested op"
    kind, is_composite = op.name.removeprefix("omp."), "omp.composite" in op.attributes
    allowed = named("omp", f"loop_nest {_WRAPS[kind]}")
    yield inside[0].name in allowed, f"must wrap an {' or '.join(map(repr, allowed))} directly, not '{inside[0].name}'"
    if inside[0].name != "omp.loop_nest":
        yield is_composite, "'omp.composite' attribute missing from composite wrapper"
    elif kind in ("distribute", "taskloop"):
        yield not is_composite, "'omp.composite' attribute present in non-composite wrapper"


@context_rule("omp.simd", "omp.wsloop")
def _inner_wrapper(op: Operation, context: Context) -> Finding:
    parent, is_composite = context.parent(), "omp.composite" in op.attributes
    if parent is None or parent.has_trait("LoopWrapperInterface") == is_composite:
        return None
    if not is_composite:
        return "'omp.composite' attribute missing from composite wrapper"
    return "'omp.composite' attribute present in non-composite wrapper" if op.name == "omp.simd" else None


@context_rule("omp.loop_nest", code="wrong-parent")
def _wrapped(op: Operation, context: Context) -> Finding:
    parent = context.parent()
    if parent and lacks(parent, "LoopWrapperInterface"):
        return f"expects parent op to be a loop wrapper, not '{parent.name}'"
    return None


@demands("omp", "simd")
def _simd(op: Operation) -> Demands:
    length, safe = integer(op, "simdlen"), integer(op, "safelen")
    yield not (length and safe and length > safe), f"simdlen ({length}) must be less than or equal to safelen ({safe})"
    fits = len(items(op, "alignments")) == len(op.operand_group("aligned_vars"))
    yield fits, "expected as many alignment values as aligned variables"


@context_rule("omp.simd")
def _named_once(op: Operation, context: Context) -> Finding:
    for clause in ("aligned", "nontemporal"):
        variables = op.operand_group(f"{clause}_vars")
        if len(set(variables)) < len(variables):
            return f"{clause} variable used more than once"
    return None


@demands("omp", "parallel teams sections single distribute taskloop")
def _allocators(op: Operation) -> Demands:
    fits = len(op.operand_group("allocate_vars")) == len(op.operand_group("allocator_vars"))
    yield fits, "expected equal sizes for allocate and allocator variables"


@demands("omp", "task target target_enter_data target_exit_data target_update")
def _dependences(op: Operation) -> Demands:
    fits = len(items(op, "depend_kinds")) == len(op.operand_group("depend_vars"))
    yield fits, "expected as many depend values as depend variables"


@demands("omp", "taskloop")
def _taskloop(op: Operation) -> Demands:
    has_both = op.operand_group("grainsize") and op.operand_group("num_tasks")
    yield not has_both, "the grainsize clause and num_tasks clause are mutually exclusive"
    reduces = op.operand_group("reduction_vars")
    yield not (reduces and "nogroup" in op.attributes), "cannot have both a reduction clause and the nogroup clause"


@demands("omp", "scan")
def _scan(op: Operation) -> Demands:
    has_one = bool(op.operand_group("inclusive_vars")) != bool(op.operand_group("exclusive_vars"))
    yield has_one, "Exactly one of EXCLUSIVE or INCLUSIVE clause is expected"


@demands("omp", "sections")
def _sections(op: Operation) -> Demands:
    for inner in op.body.ops if op.regions[0].blocks else ():
        fits = inner.name in ("omp.section", "omp.terminator") or not inner.is_read
        yield fits, f"expected omp.section op or terminator op inside region, not '{inner.name}'"


def _map_types(op: Operation, context: Context) -> Demands:
    for entry in filter(None, map(context.definer, op.operand_group("map_vars"))):
        yield entry.name == "omp.map.info", f"map argument is not a map entry operation: it comes from '{entry.name}'"
        if (bits := part(entry.attributes["map_type"], "value")) is not None:
            flags = {flag for flag, case in enum_cases("omp.clause_map_flags").items() if case.get("value") & bits}
            for flag in _BARRED_MAP_TYPES[op.name]:
                yield flag not in flags, f"does not permit the map type '{flag}'"
            if op.name == "omp.target_update":
                yield len(flags & {"to", "from"}) == 1, "needs exactly one of the to and from map types in each entry"


@context_rule(*_BARRED_MAP_TYPES)
def _map_clause(op: Operation, context: Context) -> Finding:
    return first_unmet(_map_types(op, context))
