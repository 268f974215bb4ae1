"""Which ops clean-up may remove or merge. Whatever is not known to be harmless is left alone."""

from itertools import filterfalse

from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.interfaces.effects import effects_of
from mlir_lsp.interfaces.loops import is_loop
from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.rewrite.greedy import ops_within
from mlir_lsp.rewrite.rewriter import Rewriter, discardable_attributes
from mlir_lsp.verify.dominance import Dominators

#: The dialects whose regions may hold any code. Others may prescribe their contents, as `vector.mask` does.
_PLAIN_REGIONS = ("affine", "builtin", "func", "gpu", "scf", "tensor")
#: The dialects whose reads and allocations do nothing else. Elsewhere a "read" may be a prefetch or a device's clause.
_PLAIN_MEMORY = ("affine", "memref", "vector")


def has_only(op: Operation, *kinds: str) -> bool:
    """Whether the op itself has no effects but plain ones of these kinds."""
    return all(effect.kind in kinds and op.definition.dialect in _PLAIN_MEMORY for effect in effects_of(op))


def is_marked_loop(op: Operation) -> bool:
    """Whether it is a loop with an attribute of the user's, which would be lost with it."""
    return is_loop(op) and bool(discardable_attributes(op))


def is_dead(op: Operation) -> bool:
    if any(result.users for result in op.results) or op.has_trait("IsTerminator") or op.symbol_name is not None:
        return False
    return all(
        has_only(inner, "read", "alloc") and not _may_never_end(inner) and not is_marked_loop(inner)
        for inner in op.walk()
    )


def _may_never_end(op: Operation) -> bool:
    return op.name == "scf.while" or any(len(region.blocks) > 1 for region in op.regions)


def holds_plain_code(op: Operation) -> bool:
    """Whether the ops in its regions may be rewritten freely."""
    is_exception = op.name in ("linalg.generic", "memref.alloca_scope")
    return is_exception or op.definition.dialect in _PLAIN_REGIONS or is_function(op)


def remove_dead_code(rewriter: Rewriter, root: Operation) -> None:
    for op in reversed(list(ops_within(root, holds_plain_code))):
        if op.parent is not None and is_dead(op):
            rewriter.erase(op)


def erase_unreachable_blocks(rewriter: Rewriter, region: Region) -> bool:
    """Returns whether there were any."""
    unreachable = list(filterfalse(Dominators(region).reaches, region.blocks)) if len(region.blocks) > 1 else []
    if unreachable:
        rewriter.erase_blocks(region, unreachable)
    return bool(unreachable)
