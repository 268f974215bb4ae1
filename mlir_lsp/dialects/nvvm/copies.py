"""Rules for asynchronous copies and prefetches."""

from mlir_lsp.dialects.llvm.types import address_space, is_pointer
from mlir_lsp.dialects.shared.accessors import number
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import is_fully_readable, one_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.verify.rules import Findings, require, rule

_GENERIC, _GLOBAL, _SHARED, _CONSTANT, _LOCAL, _CLUSTER = 0, 1, 3, 4, 5, 7
_TENSOR = "nvvm.cp.async.bulk.tensor."
_LOADS = (f"{_TENSOR}prefetch", f"{_TENSOR}shared.cluster.global")
_MULTICASTS = {"shape_64x128b": ("warpx2_01_23", "warpx2_02_13"), "shape_32x128b": ("warpx4",)}


def space_is(op: Operation, operand: str, allowed: tuple[int, ...], when: str = "") -> str | None:
    type_ = op.operand(operand).type
    name = f"the address space of '{operand}'"
    return one_of(name, address_space(type_), allowed, when) if is_pointer(type_) else None


@rule("nvvm.cp.async.shared.global", when=is_fully_readable)
def _async_copy(op: Operation) -> Findings:
    cache = case_of(op, "modifier")
    sizes = (16,) if cache == "cg" else (4, 8, 16)
    yield one_of("the cache modifier", cache, ("ca", "cg"))
    yield one_of("byte size", number(op, "size"), sizes, f"for {cache}")


@rule(*_LOADS, f"{_TENSOR}reduce", f"{_TENSOR}global.shared.cta", when=is_fully_readable)
def _coordinates(op: Operation) -> Findings:
    mode, rank = case_of(op, "mode"), len(op.operand_group("coordinates"))
    if op.name.endswith("shared.cta") and op.operand_group("predicate"):
        yield one_of("mode", mode, ("tile",), "with a predicate")
        return
    when = f"in {mode} mode"
    ranks = range(3, 6) if mode.startswith("im2col") else range(1, 6) if mode == "tile" else (5,)
    yield one_of("the number of coordinates", rank, ranks, when)
    if op.name in _LOADS:
        offsets = rank - 2 if mode == "im2col" else 2 if mode.startswith("im2col") else 0
        yield one_of("the number of im2col offsets", len(op.operand_group("im2colOffsets")), (offsets,), when)


@rule(f"{_TENSOR}shared.cluster.global", when=is_fully_readable)
def _tensor_destination(op: Operation) -> Findings:
    is_local = number(op, "isCTAOnly")
    if op.operand_group("predicate"):
        yield require(not is_local, "predicate is supported only for shared::cluster mode")
        yield one_of("mode", case_of(op, "mode"), ("tile", "im2col"), "with a predicate")
        return
    if is_local and (op.operand_group("multicastMask") or case_of(op, "group")):
        yield "neither multicast nor a CTA group is supported with shared::cta mode"
    when = f"for shared::{'cta' if is_local else 'cluster'}"
    yield space_is(op, "dstMem", (_SHARED if is_local else _CLUSTER,), when)


@rule("nvvm.st.bulk", when=is_fully_readable)
def _bulk_store(op: Operation) -> Findings:
    yield one_of("initVal", number(op, "initVal"), (0,))


@rule("nvvm.tcgen05.cp", when=is_fully_readable)
def _tensor_memory_copy(op: Operation) -> Findings:
    shape = case_of(op, "shape")
    yield one_of("multicast", case_of(op, "multicast"), _MULTICASTS.get(shape, ("none",)), f"for {shape}")


@rule("nvvm.prefetch", when=is_fully_readable)
def _prefetch(op: Operation) -> Findings:
    level, priority = case_of(op, "cacheLevel"), case_of(op, "evictPriority")
    if number(op, "tensormap"):
        if level or priority:
            yield "cannot have a cache level or an eviction priority with tensormap"
        yield space_is(op, "addr", (_GENERIC,) if number(op, "in_param_space") else (_GENERIC, _CONSTANT))
        return
    yield require(level, "requires either tensormap or a cache level")
    yield require(not op.operand_group("predicate"), "predicate supported only on prefetch tensormap")
    if number(op, "uniform"):
        when = "for the uniform cache"
        yield one_of("the cache level", level, ("L1",), when) or space_is(op, "addr", (_GENERIC,), when)
    if not priority:
        yield space_is(op, "addr", (_GENERIC, _GLOBAL, _LOCAL))
        return
    when = "with an eviction priority"
    yield one_of("the cache level", level, ("L2",), when)
    yield space_is(op, "addr", (_GLOBAL,), when)
    yield one_of("the eviction priority", priority, ("evict_normal", "evict_last"))
