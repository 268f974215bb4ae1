"""The passes that prepare memref ops for the llvm dialect."""

from collections.abc import Iterator

from mlir_lsp.dialects.shared.reshapes import reassociation
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Pass, Stage, Upstream, on_first_call


class ExpandStridedMetadata(Pass):
    name = "expand-strided-metadata"
    summary = "Spell out the offsets, sizes and strides of memref views"
    applies_to = ("memref.subview", "memref.expand_shape", "memref.collapse_shape")
    dependent_dialects = ("arith", "memref")
    stages = (Stage(140, "llvm"),)
    upstream = Upstream(after=("lower-affine",))
    implementation = "mlir_lsp.transforms.strided_metadata.expand_strided_metadata"

    def upstream_gaps(self, root: Operation) -> Iterator[str]:
        for op in root.walk():
            for group in reassociation(op) if op.name == "memref.expand_shape" else ():
                if sum(ranked(op.result.type).shape[dimension] is None for dimension in group) > 1:
                    yield "the lowering of an 'expand_shape' that splits a dimension into several dynamic ones"


class InlineAllocaScopes(Pass):
    name = "inline-alloca-scopes"
    summary = "Replace each memref.alloca_scope with its body, between saving and restoring the stack"
    applies_to = ("memref.alloca_scope",)
    dependent_dialects = ("llvm",)
    stages = (Stage(150, "cf", on_first_call("mlir_lsp.transforms.alloca_scopes.holds_control_flow")),)
    upstream = None
    implementation = "mlir_lsp.transforms.alloca_scopes.inline_alloca_scopes"


PASSES = (ExpandStridedMetadata(), InlineAllocaScopes())
