"""What the messages of linalg's rules share."""

from collections.abc import Sequence

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.verify.rules import problem


def blame(op: Operation, message: str, culprit: int | str, code: str = "invalid-op") -> Problem:
    """Points at an operand or an attribute. These ops span lines, so a note leads back to the op's name."""
    at = At("operand" if isinstance(culprit, int) else "attribute", culprit)
    return problem(op, message, at, code, [(At(), f"in this '{op.name}'")])


def spelt(shape: Sequence[int | None]) -> str:
    return f"[{', '.join(map(size_text, shape))}]"


def size_text(size: int | None) -> str:
    return "?" if size is None else str(size)
