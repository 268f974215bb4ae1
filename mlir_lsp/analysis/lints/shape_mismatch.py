"""The lint for reshapes, casts and the like whose sizes are certainly wrong, although MLIR's verifier accepts them.

The claims are imported only for a file that may have such an op, to keep the start of `check` quick.
"""

from mlir_lsp.analysis.lints.base import Survey
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem


def applies_to(definition: OpDef) -> bool:
    if definition.dialect not in ("tensor", "linalg") and "ViewLikeOpInterface" not in definition.traits:
        return False
    from mlir_lsp.analysis.shape_claims import CLAIMS

    return definition.name in CLAIMS


def check(op: Operation, survey: Survey) -> Problem | None:
    from mlir_lsp.analysis.lints.known_sizes import KnownSizes
    from mlir_lsp.analysis.shape_claims import claims_of

    known = KnownSizes(survey)
    for claim in claims_of(op):
        left = known.value(claim.left)
        right = known.value(claim.right)
        if left is not None and right is not None and (left != right if claim.relation == "==" else left < right):
            parts = (part if isinstance(part, str) else known.value(part) for part in claim.message)
            return Problem("shape-mismatch", "".join("?" if part is None else str(part) for part in parts))
    return None
