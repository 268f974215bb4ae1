"""What else must change when a memref's type gets its true layout, and whether that change is safe."""

from collections.abc import Iterator

from mlir_lsp.ide.fixes.base import Site
from mlir_lsp.ir.attributes import StridedLayoutAttr, SymbolRefAttr
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import MemRefType, Shape, Type, UnrankedMemRefType

_IGNORE_THE_OFFSET = (
    "memref.reinterpret_cast",
    "memref.extract_aligned_pointer_as_index",
    "builtin.unrealized_conversion_cast",
)


def _layout(type_: Type) -> Shape | None:
    """A ranked memref's strides, and then its offset."""
    found = strides_and_offset(type_) if isinstance(type_, MemRefType) else None
    return (*found[0], found[1]) if found else None


def casts_retyped(value: Value, new: Type) -> Iterator[tuple[Value, Type]]:
    """The results of `memref.cast` whose types would promise a stride or an offset that the value may not have."""
    known = _layout(new)
    for cast in value.users:
        target = cast.result.type if cast.name == "memref.cast" and cast.is_read else None
        if isinstance(target, UnrankedMemRefType):
            yield from casts_retyped(cast.result, new)
        elif known and isinstance(target, MemRefType) and (promised := _layout(target)) and len(promised) == len(known):
            kept = tuple(said if said == real else None for said, real in zip(promised, known, strict=True))
            if kept != promised:
                weaker = MemRefType(target.element, target.shape, StridedLayoutAttr(kept[:-1], kept[-1]), target.space)
                yield cast.result, weaker
                yield from casts_retyped(cast.result, weaker)


def only_states_layout(old: Type, new: Type) -> bool:
    """Whether `new` only adds to the layout. If two numbers disagree, the mistake may be in the op's operands."""
    if not isinstance(old, MemRefType) or not isinstance(new, MemRefType):
        return False
    if (old.shape, old.element, old.space) != (new.shape, new.element, new.space):
        return False
    if old.layout is None:
        return True
    written, computed = _layout(old), _layout(new)
    if written is None or computed is None:
        return False
    # An offset that is left out reads as 0.
    stated = (*written[:-1], written[-1] or None)
    return all(said == real or None in (said, real) for said, real in zip(stated, computed, strict=True))


def goes_by_the_type(site: Site, user: Operation) -> bool:
    """Whether the op surely finds the same elements in a memref, whatever layout its type states."""
    if not user.is_read or not user.definition.known or user.name in _IGNORE_THE_OFFSET:
        return False
    if user.name != "memref.cast":
        return not user.has_trait("CastOpInterface")
    # Whoever gives an unranked memref its rank back states a layout, which nothing checks.
    is_unranked = isinstance(user.result.type, UnrankedMemRefType)
    return not is_unranked or all(_calls_a_declaration(site, other) for other in user.result.users)


def _calls_a_declaration(site: Site, op: Operation) -> bool:
    """Such as `@printMemrefF32`, which reads the layout at run time."""
    callee = op.attributes.get("callee")
    found = site.part.verifier.context.symbols.lookup(op, callee.path).op if isinstance(callee, SymbolRefAttr) else None
    return found is not None and not any(region.blocks for region in found.regions)
