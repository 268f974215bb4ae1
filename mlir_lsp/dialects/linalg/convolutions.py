"""Which maps a convolution or a pooling may have."""

from functools import lru_cache

from mlir_lsp.dialects.linalg.indexing import Nest
from mlir_lsp.ir.affine import AffineExpr, Binary, Const, Dim


def _window(index: AffineExpr) -> list[AffineExpr]:
    """The two terms of `a * stride + b * dilation`, without their factors."""
    terms = [index.left, index.right] if isinstance(index, Binary) and index.kind == "+" else []
    return [t.left if isinstance(t, Binary) and t.kind == "*" and isinstance(t.right, Const) else t for t in terms]


@lru_cache(maxsize=256)
def why_not_convolution(nest: Nest) -> str | None:
    image, kernel, *_, output = nest.maps
    read = [loop for index in image.results for loop in _window(index) or [index]]
    if len(set(read)) < len(read) or not all(isinstance(loop, Dim) for loop in read):
        return "unexpected input index map for convolutions: each index must be a loop or a window, and no loop repeat"
    if not kernel.is_projected_permutation() or not output.is_projected_permutation():
        return "expected output/filter indexing maps to be projected permutations"
    for position, iterator in enumerate(nest.iterators):
        loop = Dim(position)
        uses = (loop in read) + (loop in kernel.results) + (loop in output.results)
        if uses < 2 or (uses == 3 and loop not in image.results):
            return f"unexpected loop dimension for convolution op: d{position} plays no part that a convolution has"
        if loop in output.results and iterator != "parallel":
            return f"expected all iterators used to access outputs to be parallel, but d{position} is not"
        if loop not in output.results and iterator != "reduction":
            return f"expected all iterators not used to access outputs to be reduction, but d{position} is not"
    return None
