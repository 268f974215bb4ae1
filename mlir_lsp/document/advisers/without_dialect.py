"""Ops that are both misspelt and written without their dialect, such as `retrun`."""

from mlir_lsp.document.advice import Advice, advises, did_you_mean
from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem
from mlir_lsp.source.similarity import closest
from mlir_lsp.verify.store import Holder

#: Searching all dialects would load them all.
_SEARCHED = ("builtin", "func", "arith", "math", "scf", "cf", "memref", "tensor", "affine", "vector", "linalg")
_MOST_GUESSES = 4


@advises("unknown-op")
def _misspelt_bare_op(problem: Problem, node: Holder, part: Part) -> Advice | None:
    region = node.parent.parent if isinstance(node, Operation) and node.parent else None
    if not isinstance(node, Operation) or region is None or "." in node.name:
        return None
    default = region.default_dialect or ""
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys((default, *_SEARCHED)):
        dialect = part.registry.dialect(name) if name else None
        for op in dialect.ops if dialect else ():
            short = op.partition(".")[2]
            # A function's `constant` is not the one that most people mean.
            is_bare = name == default and short != "constant"
            spellings.setdefault(short, []).append(short if is_bare else op)
    guesses = [spelling for short in closest(node.name, spellings) for spelling in spellings[short]]
    guesses = [guess for guess in guesses if "." not in guess] or guesses
    # The ops around it tell which `yield` is meant.
    around = region.parent.definition.dialect if region.parent else ""
    guesses.sort(key=lambda guess: around == "func" or not guess.startswith(f"{around}."))
    return did_you_mean(guesses[:_MOST_GUESSES])
