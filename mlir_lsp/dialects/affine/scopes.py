"""Holds the operands of each affine op to being valid dimensions and symbols."""

from mlir_lsp.dialects.affine.dma import accesses
from mlir_lsp.dialects.affine.operands import input_count
from mlir_lsp.dialects.affine.reasons import NotAffine, Role
from mlir_lsp.dialects.affine.validity import Validity
from mlir_lsp.ir.affine import AffineMap, IntegerSet
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import INDEX
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem

#: Ops with one map or set: its attribute, and the first operand that is an input of it.
_SINGLE = {
    "affine.load": ("map", 1),
    "affine.vector_load": ("map", 1),
    "affine.store": ("map", 2),
    "affine.vector_store": ("map", 2),
    "affine.if": ("condition", 0),
}
#: MLIR lets a dimension stand for a symbol in these.
_LENIENT = ("affine.prefetch", "affine.dma_start", "affine.dma_wait")
_MESSAGES = {
    Role.DIMENSION: ("affine-dimension", "operand cannot be used as a dimension id"),
    Role.SYMBOL: ("affine-symbol", "operand cannot be used as a symbol"),
}


def _spans(op: Operation) -> list[tuple[int, int, int]]:
    """For each map: where its inputs start, how many are dimensions, and where they stop."""
    name, count = op.name, len(op.operands)
    if name in _SINGLE:
        attribute, start = _SINGLE[name]
        form = op.attributes[attribute]
        assert isinstance(form, AffineMap | IntegerSet)
        return [(start, form.dims, count)]
    if name == "affine.for":
        lower, upper, _ = op.attribute(OPERAND_SEGMENTS, DenseArrayAttr).values if count else (0, 0, 0)
        sides = (("lowerBoundMap", 0, lower), ("upperBoundMap", lower, lower + upper))
        maps = [(op.attribute(attribute, AffineMap), start, stop) for attribute, start, stop in sides]
        return [(start, map_.dims, stop) for map_, start, stop in maps if input_count(map_)]
    if name == "affine.parallel":
        first, second = op.attribute("lowerBoundsMap", AffineMap), op.attribute("upperBoundsMap", AffineMap)
        return [(0, first.dims, input_count(first)), (input_count(first), second.dims, count)]
    if name == "affine.prefetch":
        return [(1, count, count)]
    if name in _LENIENT:
        return [(place + 1, count, place + 1 + input_count(map_)) for _, map_, place in accesses(op)]
    return []


def _is_plainly_valid(value: Value, is_dimension: bool) -> bool:
    """The common cases, which need no watching: whatever uses a block's arguments is rechecked with its op."""
    block = value.owner
    if type(block) is not Block or value.type is not INDEX or block.parent is None or block.parent.parent is None:
        return False
    definition = block.parent.parent.definition
    if definition.name == "affine.for":
        return is_dimension and block.arguments[0] is value
    return "AffineScope" in definition.traits


@context_rule(*_SINGLE, *_LENIENT, "affine.for", "affine.parallel")
def _operands_are_affine(op: Operation, context: Context) -> Findings:
    operands, found = op.operands, []
    for start, dims, stop in _spans(op) if operands else ():
        for index, value in enumerate(operands[start:stop]):
            if not _is_plainly_valid(value, index < dims):
                validity = Validity(context)
                verdict = validity.dimension(value, op) if index < dims else validity.symbol(value, op)
                if isinstance(verdict, NotAffine):
                    found.append(_misuse(op, start + index, verdict))
    yield found


@context_rule("affine.apply")
def _symbols_are_no_dimensions(op: Operation, context: Context) -> Findings:
    """affine.apply takes any index, except a mere dimension in the place of a symbol."""
    dims, found = op.attribute("map", AffineMap).dims, []
    for index, value in enumerate(op.operands[dims:], dims):
        if not _is_plainly_valid(value, is_dimension=False):
            validity = Validity(context)
            verdict = validity.symbol(value, op)
            if isinstance(verdict, NotAffine) and validity.dimension(value, op) is True:
                found.append(_misuse(op, index, verdict, "dimensional operand cannot be used as a symbol"))
    yield found


def _misuse(op: Operation, index: int, reason: NotAffine, headline: str = "") -> Problem:
    code, usual = _MESSAGES[reason.role]
    if op.name in _LENIENT:
        usual = "index must be a valid dimension or symbol identifier"
    message = f"{headline or usual}: {reason.story}. {reason.cure(op)}"
    return problem(op, message, At("operand", index), code, reason.notes(), reason=reason)
