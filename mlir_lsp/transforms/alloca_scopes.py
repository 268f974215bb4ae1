"""Inlines alloca scopes. A memref.alloca_scope holds one block only, so it goes before its loops become blocks."""

from collections.abc import Sequence

from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import UnrankedMemRefType
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter

SCOPE = "memref.alloca_scope"


def inline_alloca_scopes(rewriter: Rewriter, root: Operation) -> list[Operation]:
    return Patterns({SCOPE: inline_scope}).apply_once(rewriter, root.walk())


def holds_control_flow(op: Operation) -> bool:
    return op.name == SCOPE and any(inner.definition.dialect == "scf" for inner in op.walk())


def inline_scope(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    """Replaces the scope with its body, between saving and restoring the stack."""
    saved = rewriter.value("llvm.intr.stacksave", (), llvm.PTR)
    results = rewriter.inline_body(op.body)
    # The descriptor of an unranked memref lies on the stack, and must outlive the scope.
    if not any(isinstance(type_, UnrankedMemRefType) for type_ in op.result_types):
        rewriter.create("llvm.intr.stackrestore", [saved])
    return results
