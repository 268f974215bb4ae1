"""Proves an access out of bounds, and finds a witness. Importing this module loads islpy.

The loops and guards that are understood exactly, from the access outwards, are its nest. The access is reported if the
nest goes out of bounds whenever it reaches the access at all, whatever the values from outside the nest.
"""

from collections.abc import Hashable

from mlir_lsp.analysis.accesses import Access, accesses_of
from mlir_lsp.analysis.domains import Condition, Model, Term, TooComplex, bounded_effort, example, isl, number
from mlir_lsp.analysis.lints.base import Soundness
from mlir_lsp.analysis.loops import is_defined_within
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import At, Problem, at_value

#: The limit on isl's work for one access. It is low, because an edit waits for the proof that is under way.
_MOST_OPERATIONS = 200_000
#: isl's work grows steeply with the steps and divisions in a set, in ways that its count of operations misses.
_MOST_STEPS = 8
_MOST_DIVISIONS = 3


def find_overrun(op: Operation, is_sound: Soundness) -> Problem | None:
    try:
        with bounded_effort(_MOST_OPERATIONS):
            return _find(accesses_of(op)[0], Model(is_sound))
    except TooComplex:
        return None


def _find(access: Access, model: Model) -> Problem | None:
    assert access.memref is not None
    indices, lanes = model.element(access)
    reached = model.domain(access.op).condition & lanes
    if _divisions(reached) > _MOST_STEPS or reached.is_empty():
        return None
    outermost, counters = _nest(access.op, model)
    varying: list[Hashable] = [*counters, *((access.op, position) for position in range(len(indices)))]
    for position, index in enumerate(indices):
        if any(piece.dim(isl.dim_type.div) > _MOST_DIVISIONS for _, piece in index.get_pieces()):
            continue
        size = model.size(access.memref, position)
        for outside in (index.lt_set(number(0)), index.ge_set(size)):
            bad = reached & outside
            unknowns = [*model.unknowns(reached), *model.unknowns(outside)]
            inputs = [meaning for meaning in dict.fromkeys(unknowns) if meaning not in varying]
            is_exact = all(_is_fixed(meaning, outermost) for meaning in inputs)
            if not is_exact or bad.is_empty():
                continue
            if not inputs or model.without(reached, varying).is_subset(model.without(bad, varying)):
                values = [*(meaning for meaning in inputs if isinstance(meaning, Value)), *counters]
                return _report(access, position, model, bad, values, (index, size))
    return None


def _divisions(condition: Condition) -> int:
    return sum(piece.dim(isl.dim_type.div) for piece in condition.get_basic_sets())


def _nest(op: Operation, model: Model) -> tuple[Operation, list[Value]]:
    """Returns the outermost loop of the op's nest (or the op, if it has none) and the nest's counters."""
    outermost = op
    counters: list[Value] = []
    while op.parent and (region := op.parent.parent) and region.parent and len(region.blocks) == 1:
        op = region.parent
        step = model.entering(region)
        if op.has_trait("IsIsolatedFromAbove") or not step.is_exact:
            break
        if step.counters:
            outermost = op
            counters = [*step.counters, *counters]
    return outermost, counters


def _is_fixed(meaning: Hashable, loop: Operation) -> bool:
    """Whether it is a value, or a size of one, that stays the same throughout the loop."""
    value = meaning[0] if isinstance(meaning, tuple) else meaning
    return isinstance(value, Value) and value.block is not None and not is_defined_within(value, loop)


def _report(
    access: Access, position: int, model: Model, bad: Condition, values: list[Value], terms: tuple[Term, Term]
) -> Problem | None:
    assert access.memref is not None
    found = example(bad, [*map(model.term, values), *terms])
    if found is None:
        return None
    *witness, index, size = found
    settings = [(value, setting) for value, setting in zip(values, witness, strict=True) if value.name]
    when = ", ".join(f"{value.name} = {setting}" for value, setting in settings)
    what = "writes" if access.is_write else "reads"
    where = f" in dimension {position}" if len(access.extents) > 1 else ""
    limit = "indices start at 0" if index < 0 else f"the size is {size}"
    if 0 < size <= index:
        limit += f", so the last index is {size - 1}"
    message = (
        f"'{access.op.name}' is out of bounds{when and f' when {when}'}: "
        f"it {what} index {index}{where} of {access.memref.name}, but {limit}"
    )
    notes = [(at_value(value), f"{value.name} is {setting} then") for value, setting in settings]
    notes.append((at_value(access.memref), f"{access.memref.name} has type '{access.memref.type}'"))
    place = access.op.operand_slice("memref").start
    return Problem("out-of-bounds", message, At("subscript", (place, position)), tuple(notes))
