"""Lowers bufferization.clone and bufferization.dealloc to memref ops."""

from collections.abc import Sequence
from functools import partial, reduce

from mlir_lsp.conversions.bufferize.memrefs import duplicate_as
from mlir_lsp.dialects.memref.view_types import any_memref
from mlir_lsp.ir.attributes import FALSE, TRUE
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.scf_building import guarded


def convert_bufferization_to_memref(b: Rewriter, root: Operation) -> list[Operation]:
    patterns = Patterns({"bufferization.clone": _clone, "bufferization.dealloc": _dealloc})
    return patterns.apply_once(b, root.walk())


def _clone(b: Rewriter, op: Operation) -> Sequence[Value]:
    return [duplicate_as(b, op.operands[0], any_memref(op.result.type))]


def _dealloc(b: Rewriter, op: Operation) -> Sequence[Value]:
    """Frees each buffer once, if one of its conditions holds and it is not retained."""
    memrefs = op.operand_group("memrefs")
    conditions = op.operand_group("conditions")
    freed, retained = (
        [b.value("memref.extract_aligned_pointer_as_index", [memref], INDEX) for memref in group]
        for group in (memrefs, op.operand_group("retained"))
    )

    def any_of(tests: Sequence[Value]) -> Value:
        return reduce(partial(b.binary, "arith.ori"), tests) if tests else b.constant(FALSE)

    def claims(address: Value, count: int) -> list[Value]:
        """Builds a test for each of the first `count` memrefs: it has this address, and its condition holds."""
        pairs = zip(freed[:count], conditions, strict=False)
        return [b.binary("arith.andi", b.compare("eq", address, other), holds) for other, holds in pairs]

    def free(memref: Value) -> Sequence[Value]:
        return b.create("memref.dealloc", [memref]).results

    for index, (memref, address, condition) in enumerate(zip(memrefs, freed, conditions, strict=True)):
        if reasons := [*claims(address, index), *(b.compare("eq", address, kept) for kept in retained)]:
            condition = b.binary("arith.andi", condition, b.binary("arith.xori", any_of(reasons), b.constant(TRUE)))
        guarded(b, [condition], partial(free, memref))
    return [any_of(claims(address, len(freed))) for address in retained]
