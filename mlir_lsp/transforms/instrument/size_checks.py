"""Size checks, which stop a program at an op whose sizes disagree. Lowering would follow just one of the sizes.

These are linalg ops on memrefs, and reshapes and the like on tensors.
"""

from collections.abc import Sequence

from mlir_lsp.analysis.shape_claims import claims_tensor_sizes
from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.ir.affine import AffineMap, Dim
from mlir_lsp.ir.operation import Operation
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.instrument.runtime_checks import Checker
from mlir_lsp.transforms.instrument.shape_checks import check_claims
from mlir_lsp.transforms.linalg.building import payload
from mlir_lsp.transforms.tensor_ops import has_dynamic_loops


def insert_size_checks(b: Rewriter, root: Operation) -> list[Operation]:
    checker = Checker(b, root)
    with b.recording() as made:
        for op in filter(claims_tensor_sizes, payload(root)):
            b.at(op)
            check_claims(checker, op)
        for op in filter(has_dynamic_loops, payload(root)):
            b.at(op)
            _check_loop_sizes(checker, op)
    return made


def _check_loop_sizes(checker: Checker, op: Operation) -> None:
    maps = _maps(op)
    sources = indexing.first_uses(maps)
    for operand, map_ in enumerate(maps):
        for dim, index in enumerate(map_.results):
            if isinstance(index, Dim) and sources[index.position] != (operand, dim):
                _require_same(checker, op, sources[index.position], (operand, dim))


def _maps(op: Operation) -> Sequence[AffineMap]:
    if op.name == "linalg.softmax":
        return [AffineMap.identity(len(indexing.shape_of(type_))) for type_ in op.operand_types]
    return indexing.indexing_maps(op)


def _require_same(c: Checker, op: Operation, *places: tuple[int, int]) -> None:
    """Checks that two dimensions have the same size. Each place is an operand's index and one of its dimensions."""
    first, second = (c.size(op.operands[operand], dim) for operand, dim in places)
    here, there = (f"dimension #{dim} of operand #{operand} is " for operand, dim in places)
    c.require([c.test("eq", first, second)], "sizes must agree, but ", here, first, " and ", there, second)
