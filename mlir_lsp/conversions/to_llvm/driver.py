"""Applies the patterns. What has none, or what its pattern declines, stays, joined to the rest by casts."""

from importlib import import_module

from mlir_lsp.conversions.to_llvm.lowering import PATTERNS, Lowering
from mlir_lsp.conversions.to_llvm.types import Unsupported
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX
from mlir_lsp.pipeline.registry import Options
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.tensor_ops import is_implied
from mlir_lsp.transforms.vector.limits import refuse_huge_vectors

MODULES = (
    "func",
    "cf",
    "arith",
    "floats",
    "math",
    "allocation",
    "access",
    "views",
    "printing",
    "gpu",
    "vector",
    "complex",
)

for _module in MODULES:
    import_module(f"{__package__}.{_module}")


def run(root: Operation, rewriter: Rewriter, options: Options, dialect: str | None = None) -> None:
    """Given a dialect, only its ops are converted, and those that their patterns build."""
    refuse_huge_vectors(root)
    b = Lowering(rewriter.registry, rewriter.loaded, rewriter.pass_name)
    # Symbols go first, so that a pattern that needs one finds it converted.
    chosen = (op for op in root.walk() if op.name in PATTERNS and dialect in (None, op.definition.dialect))
    pending = sorted(chosen, key=lambda op: op.symbol_name is None)[::-1]
    while pending:
        op = pending.pop()
        if op.parent is None:
            continue
        rewriter.origin = op.origin
        try:
            _convert(b, op)
        except Unsupported as reason:
            if options["strict"]:
                raise PassError(f"'{op.name}' cannot be lowered: {reason}", op.origin) from None
            b.undo()
        else:
            # A function's body is waiting already, behind the other symbols.
            built = (inner for made in b.made if made.symbol_name is None for inner in made.walk())
            pending += [inner for inner in built if inner.name in PATTERNS][::-1]
    b.tidy()


def _convert(b: Lowering, op: Operation) -> None:
    b.made = []
    if _feeds_affine_op(op):
        raise Unsupported("an affine op uses its result, which would no longer be a valid dimension or symbol")
    if op.parent_op and is_implied(op):
        raise Unsupported(f"it is in the body of a '{op.parent_op.name}', which must be lowered first")
    values = PATTERNS[op.name](b.at(op), op)
    b.at(op).finish(op, values)


def _feeds_affine_op(op: Operation) -> bool:
    uses = (user for result in op.results if result.type is INDEX for user in result.users)
    holder = op.parent_op
    return bool(holder and not holder.has_trait("AffineScope") and any(u.name.startswith("affine.") for u in uses))
