"""Rules for asynchronous copies and prefetches."""

from mlir_lsp.dialects.llvm.types import address_space, is_pointer
from mlir_lsp.dialects.shared.hardware import Settings, one_of, settings_rule
from mlir_lsp.verify.rules import Finding

_GENERIC, _GLOBAL, _SHARED, _CONSTANT, _LOCAL, _CLUSTER = 0, 1, 3, 4, 5, 7
_TENSOR = "nvvm.cp.async.bulk.tensor."
_LOADS = (f"{_TENSOR}prefetch", f"{_TENSOR}shared.cluster.global")
_MULTICASTS = {"shape_64x128b": ("warpx2_01_23", "warpx2_02_13"), "shape_32x128b": ("warpx4",)}


def space_is(s: Settings, operand: str, allowed: tuple[int, ...], when: str = "") -> str | None:
    type_ = s.op.operand(operand).type
    return (
        one_of(f"the address space of '{operand}'", address_space(type_), allowed, when) if is_pointer(type_) else None
    )


@settings_rule("nvvm.cp.async.shared.global")
def _async_copy(s: Settings) -> Finding:
    cache = s.word("modifier")
    sizes = (16,) if cache == "cg" else (4, 8, 16)
    return one_of("the cache modifier", cache, ("ca", "cg")) or one_of(
        "byte size", s.number("size"), sizes, f"for {cache}"
    )


@settings_rule(*_LOADS, f"{_TENSOR}reduce", f"{_TENSOR}global.shared.cta")
def _coordinates(s: Settings) -> Finding:
    mode, rank = s.word("mode") or "", s.count("coordinates")
    if s.op.name.endswith("shared.cta") and s.count("predicate"):
        return one_of("mode", mode, ("tile",), "with a predicate")
    ranks = range(3, 6) if mode.startswith("im2col") else range(1, 6) if mode == "tile" else (5,)
    found = one_of("the number of coordinates", rank, ranks, f"in {mode} mode")
    if found or s.op.name not in _LOADS:
        return found
    offsets = rank - 2 if mode == "im2col" else 2 if mode.startswith("im2col") else 0
    return one_of("the number of im2col offsets", s.count("im2colOffsets"), (offsets,), f"in {mode} mode")


@settings_rule(f"{_TENSOR}shared.cluster.global")
def _tensor_destination(s: Settings) -> Finding:
    is_local = s.number("isCTAOnly")
    if s.count("predicate"):
        if is_local:
            return "predicate is supported only for shared::cluster mode"
        return one_of("mode", s.word("mode"), ("tile", "im2col"), "with a predicate")
    if is_local and (s.count("multicastMask") or s.word("group")):
        return "neither multicast nor a CTA group is supported with shared::cta mode"
    return space_is(
        s, "dstMem", (_SHARED if is_local else _CLUSTER,), f"for shared::{'cta' if is_local else 'cluster'}"
    )


@settings_rule("nvvm.st.bulk")
def _bulk_store(s: Settings) -> Finding:
    return one_of("initVal", s.number("initVal"), (0,))


@settings_rule("nvvm.tcgen05.cp")
def _tensor_memory_copy(s: Settings) -> Finding:
    shape = s.word("shape") or ""
    return one_of("multicast", s.word("multicast"), _MULTICASTS.get(shape, ("none",)), f"for {shape}")


@settings_rule("nvvm.prefetch")
def _prefetch(s: Settings) -> Finding:
    level, priority = s.word("cacheLevel"), s.word("evictPriority")
    if s.number("tensormap"):
        if level or priority:
            return "cannot have a cache level or an eviction priority with tensormap"
        return space_is(s, "addr", (_GENERIC,) if s.number("in_param_space") else (_GENERIC, _CONSTANT))
    if level is None:
        return "requires either tensormap or a cache level"
    if s.count("predicate"):
        return "predicate supported only on prefetch tensormap"
    if s.number("uniform"):
        when = "for the uniform cache"
        if found := one_of("the cache level", level, ("L1",), when) or space_is(s, "addr", (_GENERIC,), when):
            return found
    if priority is None:
        return space_is(s, "addr", (_GENERIC, _GLOBAL, _LOCAL))
    when = "with an eviction priority"
    return (
        one_of("the cache level", level, ("L2",), when)
        or space_is(s, "addr", (_GLOBAL,), when)
        or one_of("the eviction priority", priority, ("evict_normal", "evict_last"))
    )
