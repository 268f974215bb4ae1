"""Applies the llvm patterns. An op that none matches stays, joined to the rest by casts."""

from mlir_lsp.conversions.to_llvm import (  # noqa: F401 - each registers its patterns
    access,
    allocation,
    arith,
    cf,
    complex,
    floats,
    func,
    math,
    printing,
    vector,
    views,
)
from mlir_lsp.conversions.to_llvm.lowering import PATTERNS, Lowering
from mlir_lsp.ir.operation import Operation
from mlir_lsp.rewrite.conversion import apply_conversion
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.vector.limits import refuse_huge_vectors


def convert_to_llvm(rewriter: Rewriter, root: Operation, dialect: str | None, is_full: bool) -> list[Operation]:
    """Converts the ops within `root`. Given a dialect, converts only its ops and those that their patterns build."""
    refuse_huge_vectors(root)
    lowering = Lowering(rewriter.context)
    ops = (op for op in root.walk() if dialect in (None, op.definition.dialect))
    # Symbols go first, so that a pattern that needs one finds it converted.
    made = apply_conversion(lowering, PATTERNS, sorted(ops, key=lambda op: op.symbol_name is None), is_full)
    lowering.erase(*(op for value in lowering.constants.values() if not value.users and (op := value.defining_op)))
    return [op for op in made if op.parent]
