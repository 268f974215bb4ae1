"""Reading, writing and copying the elements of memrefs."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple, cast

from mlir_lsp.conversions.to_llvm.arith import FLOAT_EXTREMES
from mlir_lsp.conversions.to_llvm.descriptors import Memref, row_major
from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import is_small_float, lowered_type
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.attributes import TRUE, UNIT, Attribute, IntegerAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I1, I32, IntegerType, MemRefType, Type, VectorType, bit_width, element_or_self
from mlir_lsp.rewrite.patterns import NoMatch

_ATOMICS = {
    "addf": "fadd",
    "addi": "add",
    "andi": "and",
    "ori": "or",
    "xori": "xor",
    "assign": "xchg",
    "maxs": "max",
    "maxu": "umax",
    "mins": "min",
    "minu": "umin",
    **FLOAT_EXTREMES,
}


def _address(b: Lowering, op: Operation, flags: str = "inbounds") -> Value:
    return Memref(b, op.operand("memref")).address(b.operands(op, "indices"), flags)


def _access_attributes(op: Operation) -> dict[str, Attribute]:
    attributes = {"alignment": op.attributes["alignment"]} if "alignment" in op.attributes else {}
    if isinstance(element_or_self(op.operand("memref").type), VectorType):
        # A vector.type_cast may have made the memref from one of scalars, which is aligned for those only.
        attributes.setdefault("alignment", IntegerAttr(1))
    return attributes | ({"nontemporal": UNIT} if op.attributes.get("nontemporal") is TRUE else {})


@lowers("memref.load")
def _load(b: Lowering, op: Operation) -> Value:
    return b.llvm("load", [_address(b, op)], lowered_type(op.result.type), **_access_attributes(op))


@lowers("memref.store")
def _store(b: Lowering, op: Operation) -> None:
    b.emit("store", [b.converted(op.operands[0]), _address(b, op)], **_access_attributes(op))


@lowers("memref.prefetch")
def _prefetch(b: Lowering, op: Operation) -> None:
    names = {"rw": "isWrite", "hint": "localityHint", "cache": "isDataCache"}
    attributes = {theirs: IntegerAttr(op.attribute(own, IntegerAttr).value, I32) for theirs, own in names.items()}
    b.emit("intr.prefetch", [_address(b, op, "none")], **attributes)


def _atomic_width(op: Operation) -> int:
    width = bit_width(op.result.type) or 0
    if width < 8 or width & (width - 1) or is_small_float(op.result.type):
        raise NoMatch(f"LLVM has no atomic operations on '{op.result.type}'")
    return width


@lowers("memref.atomic_rmw")
def _atomic(b: Lowering, op: Operation) -> Value:
    kind = case_of(op, "kind")
    width = _atomic_width(op)
    address = _address(b, op)
    value = b.converted(op.operands[0])
    if kind in _ATOMICS:
        return b.llvm("atomicrmw", [address, value], value.type, bin_op=_ATOMICS[kind], ordering="acq_rel")

    def write(place: Value, factor: Value) -> Value:
        times = "fmul" if kind == "mulf" else "mul"
        return _exchange(b, place, factor.type, width, lambda old: b.compute(times, old, factor))

    generic = b.cast("addrspacecast", address, llvm.PTR)
    return b.call_helper(f"atomic_multiply_{value.type}", [generic, value], value.type, write)[0]


@lowers("memref.generic_atomic_rmw")
def _generic_atomic(b: Lowering, op: Operation) -> Value:
    def update(old: Value) -> Value:
        return b.converted(b.inline_body(op.body, [b.materialize(old, op.result.type)])[0])

    return _exchange(b, _address(b, op), lowered_type(op.result.type), _atomic_width(op), update)


def _exchange(b: Lowering, address: Value, type_: Type, width: int, update: Callable[[Value], Value]) -> Value:
    """Builds a compare-and-swap loop, and returns the value that was replaced."""
    bits = IntegerType(width)

    def attempt(values: Sequence[Value]) -> list[Value]:
        new = b.cast("bitcast", update(b.cast("bitcast", values[0], type_)), bits)
        orderings = {"success_ordering": "acq_rel", "failure_ordering": "monotonic"}
        outcome = b.llvm("cmpxchg", [address, values[0], new], llvm.struct([bits, I1]), **orderings)
        return [b.extract(outcome, 0), b.extract(outcome, 1)]

    old, _ = b.loop([b.load(address, bits), b.number(0, I1)], lambda values: b.test("eq", values[1], 0), attempt)
    return b.cast("bitcast", old, type_)


@lowers("memref.copy")
def _copy(b: Lowering, op: Operation) -> None:
    source, target = (Memref(b, value) for value in op.operands)
    if not (isinstance(source.type, MemRefType) and isinstance(target.type, MemRefType)):
        size = b.operand(b.size_of(source.element))
        b.call_external("memrefCopy", [size, b.spill(source.unranked()), b.spill(target.unranked())])
    elif source.type.layout is None and target.type.layout is None:
        count = reduce(b.multiply, source.sizes, cast(Index, 1))
        b.copy_bytes(target.address(), source.address(), b.size_of(source.element, count))
    else:
        _strided_copy(b, source, target)


def _strided_copy(b: Lowering, source: Memref, target: Memref) -> None:
    """Copies element by element. Views that may overlap go through a temporary buffer, so the old values are read."""
    element = source.element
    rank = len(source.sizes)

    def write(read: Value, written: Value, *layout: Value) -> None:
        sizes = layout[:rank]
        origin = _Strided(read, layout[rank : 2 * rank])
        destination = _Strided(written, layout[2 * rank :])
        overlaps = _may_overlap(b, element, sizes, origin, destination)
        head, tail = b.cut()
        direct = b.new_block(head)
        staged = b.new_block(head)
        b.branch_if(overlaps, (staged, ()), (direct, ()))
        _copy_elements(b.at_end(direct), element, sizes, origin, destination)
        b.branch(tail)
        b.at_end(staged)
        size = b.size_of(element, reduce(b.multiply, sizes, cast(Index, 1)))
        temporary = _Strided(b.call_external("malloc", [b.operand(size)], llvm.PTR)[0], row_major(b, sizes))
        _copy_elements(b, element, sizes, origin, temporary)
        _copy_elements(b, element, sizes, temporary, destination)
        b.call_external("free", [temporary.start])
        b.branch(tail)
        b.at_end(tail)

    pointers = [b.cast("addrspacecast", memref.address(), llvm.PTR) for memref in (source, target)]
    layout = [b.operand(part) for part in (*source.sizes, *source.strides, *target.strides)]
    b.call_helper(f"copy_{rank}d_{element}", [*pointers, *layout], llvm.VOID, write)


class _Strided(NamedTuple):
    """One side of a copy."""

    start: Value
    strides: Sequence[Index]


def _may_overlap(b: Lowering, element: Type, sizes: Sequence[Value], *sides: _Strided) -> Value:
    """Whether the ranges of addresses that the two sides span have any in common."""
    lowest = []
    highest = []
    for start, strides in sides:
        low = high = start
        for size, stride in zip(sizes, strides, strict=True):
            reach = b.compute("mul", b.compute("sub", size, 1), stride)
            low = b.advance(low, element, b.compute("intr.smin", reach, 0))
            high = b.advance(high, element, b.compute("intr.smax", reach, 0))
        lowest.append(low)
        highest.append(high)
    return b.compute("and", b.test("ule", lowest[0], highest[1]), b.test("ule", lowest[1], highest[0]))


def _copy_elements(b: Lowering, element: Type, sizes: Sequence[Value], source: _Strided, target: _Strided) -> None:
    def part(side: _Strided, index: Value) -> _Strided:
        return _Strided(b.advance(side.start, element, b.multiply(index, side.strides[0])), side.strides[1:])

    if sizes:
        b.count_up(0, sizes[0], lambda at: _copy_elements(b, element, sizes[1:], part(source, at), part(target, at)))
    else:
        b.store(b.load(source.start, element), target.start)


@lowers("memref.dma_start")
def _start_transfer(b: Lowering, op: Operation) -> None:
    """Lowers a DMA to a plain copy, so there is nothing to wait for."""
    rest = list(op.operands)

    def take_place() -> tuple[Memref, Value]:
        memref = Memref(b, rest.pop(0))
        return memref, memref.address([b.converted(rest.pop(0)) for _ in memref.strides])

    source, read = take_place()
    target, written = take_place()
    count, tag, *others = rest
    assert isinstance(tag.type, MemRefType)
    is_dense = all(isinstance(side.type, MemRefType) and side.type.layout is None for side in (source, target))
    if len(others) > tag.type.rank or not is_dense or source.element is not target.element:
        raise NoMatch("only a transfer without strides, between dense buffers of one element type, is lowered")
    b.copy_bytes(written, read, b.size_of(source.element, b.converted(count)))


@lowers("memref.dma_wait")
def _await_transfer(b: Lowering, op: Operation) -> None:
    if any(user.name.endswith(".dma_start") for user in op.operands[0].users):
        raise NoMatch("the transfer that it waits for was not lowered")
