"""Which ops can be removed or shared. Whatever is not known to be harmless is left alone."""

from collections.abc import Iterator

from mlir_lsp.dialects.shared.effects import declared_effects, is_silent
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import MemRefType, UnrankedMemRefType
from mlir_lsp.rewrite.rewriter import discardable_attributes

#: The dialects whose regions hold free-standing code. Others may prescribe what is in theirs, as `vector.mask` does.
_PLAIN_REGIONS = ("affine", "builtin", "func", "gpu", "scf", "tensor")
_READING = ("affine", "memref", "vector")
#: C++ works out their effects, which are on their memref operands alone.
_ON_OPERANDS = ("vector.transfer_read", "vector.transfer_write")


def effects_of(op: Operation) -> frozenset[str] | None:
    """Without those of the ops within it. None if they are not known."""
    if op.has_trait("NoMemoryEffect"):
        return frozenset()
    if op.has_trait("LinalgOp") or op.name in _ON_OPERANDS:
        if not any(isinstance(type_, MemRefType | UnrankedMemRefType) for type_ in op.operand_types):
            return frozenset()
        return frozenset(["read" if op.name == "vector.transfer_read" else "write"])
    effects = None if is_silent(op.definition) else declared_effects(op.definition)
    return None if effects and op.definition.dialect not in _READING else effects


def may_write(op: Operation) -> bool:
    return any((effects := effects_of(inner)) is None or effects - {"read", "alloc"} for inner in op.walk())


def is_marked_loop(op: Operation) -> bool:
    """It has an attribute of the user's, which would go with it."""
    return op.has_trait("LoopLikeOpInterface") and bool(discardable_attributes(op))


def is_dead(op: Operation) -> bool:
    if any(result.users for result in op.results) or op.has_trait("IsTerminator") or op.symbol_name is not None:
        return False
    return not may_write(op) and not any(_may_never_end(inner) or is_marked_loop(inner) for inner in op.walk())


def _may_never_end(op: Operation) -> bool:
    return op.name == "scf.while" or any(len(region.blocks) > 1 for region in op.regions)


def holds_plain_code(op: Operation) -> bool:
    return (
        op.definition.dialect in _PLAIN_REGIONS
        or op.name in ("linalg.generic", "memref.alloca_scope")
        or op.has_trait("FunctionOpInterface")
    )


def plain_ops(root: Operation) -> Iterator[Operation]:
    """Those within `root` that may be rewritten, each before the ops that it holds."""
    pending = [root]
    while pending:
        if (op := pending.pop()) is not root:
            yield op
        if op.regions and holds_plain_code(op):
            pending += reversed([inner for region in op.regions for block in region.blocks for inner in block.ops])
