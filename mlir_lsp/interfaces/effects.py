"""What an op does to memory. Clean-up, dependences, lints and the verifier all ask here."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mlir_lsp.interfaces.base import OpInterface
from mlir_lsp.ir.definitions import Verdict
from mlir_lsp.ir.operation import Operation, Value


class Effect(NamedTuple):
    #: "read", "write", "alloc" or "free".
    kind: str
    #: The operand that it acts on. None stands for any memory, and for output such as printing.
    value: Value | None = None


#: The effects of an op that does not state its own.
ANYTHING = (Effect("read"), Effect("write"))

_EFFECTS = OpInterface[Callable[[Operation], Sequence[Effect]]]()
#: Registers the effects of ops whose `.td` definition leaves them to C++.
has_effects = _EFFECTS.implement


def effects_of(op: Operation) -> Sequence[Effect]:
    """The op's own effects, without those of the ops in its regions."""
    traits = op.definition.traits
    if not op.is_read:
        return ANYTHING
    if "NoMemoryEffect" in traits:
        return ()
    try:
        if method := _EFFECTS.method_of(op):
            return method(op)
        if "MemoryEffects" in traits:
            return [effect for declared in traits["MemoryEffects"] for effect in _declared(op, declared)]
    except KeyError:
        # In an open document, an op may have operands that do not fit its groups.
        return ANYTHING
    return () if "RecursiveMemoryEffects" in traits and "MemoryEffectOpInterface" not in traits else ANYTHING


def _declared(op: Operation, declared: str) -> Iterator[Effect]:
    """Reads a catalogue entry such as "read:memref"."""
    kind, _, group_name = declared.partition(":")
    if any(group.name == group_name for group in op.definition.operands):
        return (Effect(kind, value) for value in op.operand_group(group_name))
    return iter([Effect(kind)])


def has_effect(op: Operation, *kinds: str) -> Verdict:
    """Whether MLIR holds the op to have one of these effects, or any. None where only its C++ could tell."""
    effects = effects_of(op)
    if effects is ANYTHING and (not op.is_read or not op.definition.known or op.has_trait("MemoryEffectOpInterface")):
        return None
    return any(not kinds or effect.kind in kinds for effect in effects)


def may_write(op: Operation) -> bool:
    """Whether the op, or one within it, may change or free memory."""
    return any(effect.kind in ("write", "free") for inner in op.walk() for effect in effects_of(inner))
