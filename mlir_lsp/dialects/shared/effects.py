"""What an op's definition tells of its effects on memory."""

from mlir_lsp.ir.definitions import OpDef


def declared_effects(definition: OpDef) -> frozenset[str] | None:
    """Of "read", "write", "alloc" and "free", without those of nested ops. None where C++ works them out.

    An op that says nothing about its effects gets an empty set, though it may have any: ask `is_silent`.
    """
    traits = definition.traits
    if "MemoryEffects" in traits:
        return frozenset(effect.partition(":")[0] for effect in traits["MemoryEffects"])
    return None if "MemoryEffectOpInterface" in traits and "NoMemoryEffect" not in traits else frozenset()


def is_silent(definition: OpDef) -> bool:
    """Whether the op says nothing about its effects."""
    return definition.traits.keys().isdisjoint(("MemoryEffects", "MemoryEffectOpInterface", "RecursiveMemoryEffects"))
