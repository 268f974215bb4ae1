"""Translates allocas. One in a loop reuses its memory, unless an earlier iteration's may still be in use."""

from mlir_lsp.execution.translation.body import Body
from mlir_lsp.execution.translation.instructions import alignment_text, translates
from mlir_lsp.execution.translation.pointers import is_helper
from mlir_lsp.execution.translation.spelling import lanes_in, size_text, type_text
from mlir_lsp.interfaces.constants import folded_index
from mlir_lsp.ir.attributes import TypeAttr
from mlir_lsp.ir.graphs import reachable
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import Type

#: A buffer of up to this many elements, or of vectors, may be kept in registers, which a claimed write would prevent.
_MOST_ZEROED = 1024


@translates("alloca")
def _alloca(body: Body, op: Operation) -> None:
    element = op.attribute("elem_type", TypeAttr).value
    count = folded_index(op.operands[0])
    name = body.name(op.result)
    text = f"alloca {type_text(element)}, {body.typed(*op.operands)}{alignment_text(op)}"
    is_reused = _is_reused(body, op)
    if isinstance(count, int) and (is_reused or op.parent is body.region.blocks[0]):
        body.prologue.append(f"{name} = {text}")
    elif is_reused:
        _grow_when_needed(body, op, element)
    else:
        body.write(f"{name} = {text}")
    # A helper writes its buffers before it reads them.
    if not body.unit.is_run or is_helper(body.region.parent):
        return
    # LLVM would drop all code that depends on a read of fresh memory, so that is zeroed, or is claimed to be written.
    if isinstance(count, int) and count >= 0 and (lanes_in(element) or count <= _MOST_ZEROED):
        body.write(f"call void @llvm.memset(ptr {name}, i8 0, i64 {size_text(element, count)}, i1 false)")
    else:
        effects = "nounwind willreturn memory(argmem: write)"
        body.write(f'call void asm "", "=*m"(ptr elementtype(i8) captures(none) {name}) {effects}')


def _grow_when_needed(body: Body, op: Operation, element: Type) -> None:
    """Writes an alloca of a dynamic size that takes new memory, at least twice as much, only when it must."""
    count = body.name(op.operands[0])
    integer = type_text(op.operands[0].type)
    capacity_slot = _capacity_slot(body, op)
    pointer_slot = body.fresh("%slot")
    body.prologue += [f"{pointer_slot} = alloca ptr", f"store ptr null, ptr {pointer_slot}"]
    capacity = body.compute(f"load {integer}, ptr {capacity_slot}")
    grows = body.compute(f"icmp ugt {integer} {count}, {capacity}")
    doubled = body.compute(f"shl {integer} {capacity}, 1")
    larger = body.compute(f"call {integer} @llvm.umax({integer} {count}, {integer} {doubled})")
    taken = body.compute(f"select i1 {grows}, {integer} {larger}, {integer} 0")
    new = body.compute(f"alloca {type_text(element)}, {integer} {taken}{alignment_text(op)}")
    old = body.compute(f"load ptr, ptr {pointer_slot}")
    body.write(f"{body.name(op.result)} = select i1 {grows}, ptr {new}, ptr {old}")
    body.write(f"store ptr {body.name(op.result)}, ptr {pointer_slot}")
    held = body.compute(f"select i1 {grows}, {integer} {larger}, {integer} {capacity}")
    body.write(f"store {integer} {held}, ptr {capacity_slot}")


def _capacity_slot(body: Body, alloca: Operation) -> str:
    if alloca not in body.capacities:
        slot = body.capacities[alloca] = body.fresh("%capacity")
        body.prologue += [f"{slot} = alloca {type_text(alloca.operands[0].type)}", _forgetting(slot, alloca)]
    return body.capacities[alloca]


def _forgetting(slot: str, alloca: Operation) -> str:
    """Returns the store that resets an alloca's capacity to zero."""
    return f"store {type_text(alloca.operands[0].type)} 0, ptr {slot}"


@translates("intr.stackrestore")
def _restore(body: Body, op: Operation) -> None:
    """Restores the stack, and resets each dynamic alloca's capacity, as its memory may have been freed."""
    body.write(f"call void @llvm.stackrestore({body.typed(*op.operands)})")
    for alloca in body.dynamic_allocas:
        body.write(_forgetting(_capacity_slot(body, alloca), alloca))


def _is_reused(body: Body, alloca: Operation) -> bool:
    block = alloca.parent
    assert block is not None
    if block not in reachable(body.predecessors[block], body.predecessors.__getitem__):
        return False
    reach = body.unit.flow.reach([alloca.result])
    return not reach.escapes and not any(_is_live_at(body, value, alloca) for value in reach.values)


def _is_live_at(body: Body, value: Value, op: Operation) -> bool:
    """Whether what the value holds when `op` starts may be used later."""
    home = value.block
    block = op.parent
    maker = value.defining_op
    assert home is not None and block is not None
    if home.parent is not body.region:
        return False
    if home is block:
        return maker is None or block.ops.index(maker) < block.ops.index(op)
    using = [user.parent for user in value.users if user.parent and user.parent is not home]
    # The search stops at the value's own block, which gives it anew.
    return block in reachable(using, lambda later: set(body.predecessors[later]) - {home})
