"""Passes and options that MLIR has renamed or removed, and that old tutorials and tests still use."""

RENAMED = {
    "affine-vectorize": "affine-super-vectorize",
    "convert-loop-to-std": "convert-scf-to-cf",
    "convert-memref-to-llvm": "finalize-memref-to-llvm",
    "convert-scf-to-std": "convert-scf-to-cf",
    "fold-memref-subview-ops": "fold-memref-alias-ops",
    "for-loop-specialization": "scf-for-loop-specialization",
    "linalg-fusion-for-tensor-ops": "linalg-fuse-elementwise-ops",
    "linalg-init-tensor-to-alloc-tensor": "empty-tensor-to-alloc-tensor",
    "loop-coalescing": "affine-loop-coalescing",
    "memref-dataflow-opt": "affine-scalrep",
    "parallel-loop-fusion": "scf-parallel-loop-fusion",
    "parallel-loop-tiling": "scf-parallel-loop-tiling",
    "simplify-affine-structures": "affine-simplify-structures",
    "simplify-extract-strided-metadata": "expand-strided-metadata",
    "sparse-compiler": "sparsifier",
}
_ONE_DIALECT_BUFFERIZERS = ("arith", "bufferization", "linalg", "scf", "std", "tensor", "tensor-constant", "vector")
_WITH_SIGNATURES = "use 'one-shot-bufferize' with its option 'bufferize-function-boundaries'"
#: The removed passes, with what to do in place of each.
REMOVED = {
    **{f"{name}-bufferize": "use 'one-shot-bufferize', once for all dialects" for name in _ONE_DIALECT_BUFFERIZERS},
    "func-bufferize": _WITH_SIGNATURES,
    "linalg-comprehensive-module-bufferize": _WITH_SIGNATURES,
    "finalizing-bufferize": "drop it, as 'one-shot-bufferize' needs no such step",
    "buffer-deallocation": (
        "mlir-opt has 'buffer-deallocation-pipeline'; in mlir-lsp, give 'one-shot-bufferize' its option 'free-buffers'"
    ),
    "convert-std-to-llvm": (
        "the std dialect was split, so use 'convert-to-llvm', "
        "or 'convert-arith-to-llvm', 'convert-cf-to-llvm' and 'convert-func-to-llvm'"
    ),
    "convert-linalg-to-llvm": "use 'convert-linalg-to-loops', then 'convert-scf-to-cf' and 'convert-to-llvm'",
    "std-expand": "mlir-opt has 'arith-expand' and 'memref-expand'; in mlir-lsp, 'convert-to-llvm' needs neither",
    "linalg-tile": "tile with a transform script, or use 'convert-linalg-to-affine-loops' and 'affine-loop-tile'",
    "gpu-to-cubin": "mlir-opt has 'nvvm-attach-target' and 'gpu-module-to-binary'",
}
#: The same for removed options, by pass and option.
_REMOVED_OPTIONS = {
    ("affine-loop-unroll", "unroll-full"): "write 'unroll-factor=-1'",
    ("one-shot-bufferize", "allow-return-allocs"): (
        "a function may always return a new buffer, and for loops there is 'allow-return-allocs-from-loops'"
    ),
    ("one-shot-bufferize", "create-deallocs"): "buffers are not freed, unless you give mlir-lsp's 'free-buffers'",
}


def fate_of_pass(name: str) -> str | None:
    """Says what became of an old pass, completing a sentence that starts with its name."""
    if name in RENAMED:
        return f"was renamed to '{RENAMED[name]}'"
    return f"was removed from MLIR: {REMOVED[name]}" if name in REMOVED else None


def fate_of_option(pass_name: str, option: str) -> str | None:
    """Says what became of an old option, completing a sentence that starts with its name."""
    if option == "use-opaque-pointers":
        return "was removed from MLIR: drop it, as all pointers are opaque"
    advice = _REMOVED_OPTIONS.get((pass_name, option))
    return advice and f"was removed from MLIR: {advice}"
